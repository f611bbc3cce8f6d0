//! What a control's label and its page give away about a press.

use super::PressTarget;
use super::route::Route;
use super::word_lists::{folded, has_phrase, has_stem, letters, list};

/// From the least to the most binding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    #[default]
    Other,
    /// It confirms or cancels something: 예약 확정.
    Commits,
    /// It speaks of money, and may only be a heading or an option: 자동결제로 예약하기.
    MentionsPayment,
    Pays,
}

/// From the least to the most guarded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum PageKind {
    #[default]
    Other,
    Account,
    /// It asks for a deposit or a fee.
    Deposit,
    /// It shows a total beside an address or a way to pay.
    Checkout,
}

impl Label {
    pub fn of(target: &PressTarget) -> Self {
        let declines = target.labels.iter().any(|label| has_phrase("declining labels", label));
        let answers = |questions| !declines && has_phrase(questions, &target.surroundings);
        let by_question = match (answers("pay questions"), answers("commit questions")) {
            (true, _) => Self::Pays,
            (_, true) => Self::Commits,
            _ => Self::Other,
        };
        target.labels.iter().map(|label| Self::of_text(label, target.is_link)).fold(by_question, Self::max)
    }

    /// A link with a price is a product, and a button with one is a purchase.
    fn of_text(label: &str, is_link: bool) -> Self {
        let mentions = has_stem("payment words", label) && !has_stem("topic words", label);
        let has_price = !is_link && has_amount(label);
        if has_phrase("pay labels", label) || mentions && (has_price || has_stem("finishing words", label)) {
            Self::Pays
        } else if mentions || has_price {
            Self::MentionsPayment
        } else if has_phrase("commit labels", label) {
            Self::Commits
        } else {
            Self::Other
        }
    }
}

impl PageKind {
    pub fn of(target: &PressTarget) -> Self {
        let mut texts = target.labels.iter().chain([&target.page_text, &target.surroundings]);
        if is_checkout(target) {
            Self::Checkout
        } else if texts.any(|text| takes_deposit(text)) {
            Self::Deposit
        } else if target.pages.iter().any(|page| Route::of(page, &[]).without_names().has(&["accounts"])) {
            Self::Account
        } else {
            Self::Other
        }
    }
}

/// Whether the control says that it puts something in a cart, or changes one.
pub fn names_a_cart(target: &PressTarget) -> bool {
    target.labels.iter().any(|label| has_phrase("cart labels", label))
}

/// The page's markup counts as its text does, since programmers name things in English in every country.
fn is_checkout(target: &PressTarget) -> bool {
    let mut text = letters(&format!("{} {}", target.page_text, target.page_markup.join(" ")));
    for other in list("other addresses") {
        text = text.replace(other, "");
    }
    let has_total = has_phrase("totals", &text) && has_amount(&target.page_text);
    has_total && (has_phrase("addresses", &text) || has_phrase("ways to pay", &text))
}

/// The line with the page's total, as in `합계 35,300원`.
pub fn total_line(page_text: &str) -> Option<&str> {
    page_text.lines().rfind(|line| has_amount(line) && has_phrase("totals", line))
}

/// Whether a number above zero stands next to a currency.
fn has_amount(text: &str) -> bool {
    let text = text.to_lowercase();
    let is_number = |sign: &char| sign.is_ascii_digit() || ".,".contains(*sign);
    let is_above_zero = |digit: char| ('1'..='9').contains(&digit);
    list("currencies").iter().flat_map(|currency| text.match_indices(currency)).any(|(at, currency)| {
        // A number and its currency in two boxes are read as two lines.
        let before = text[..at].trim_end().chars().rev().take_while(is_number);
        let after = text[at + currency.len()..].trim_start().chars().take_while(is_number);
        // 원 only follows its number: "인원 4" is no price.
        before.chain(after.filter(|_| !currency.ends_with('원'))).any(is_above_zero)
    })
}

/// Whether any deposit or fee is named without being waived.
/// "예약금은 따로 없어요" and "No deposit" take none; "예약금 없음. 노쇼 시 위약금이 있어요" does.
fn takes_deposit(text: &str) -> bool {
    let text = without_spaces(text);
    let mut rest = text.as_str();
    while let Some(at) = rest.char_indices().map(|(at, _)| at).find(|at| strip("deposits", &rest[*at..]).is_some()) {
        let is_denied = rest[..at].ends_with("no");
        rest = after_deposits(&rest[at..]);
        let is_waived = strip("waivers", rest).is_some() && strip("false waivers", rest).is_none();
        if !is_denied && !is_waived {
            return true;
        }
    }
    false
}

/// Only the word "no" keeps that ending, or "Il Forno, deposit $20" would read as "no deposit".
fn without_spaces(text: &str) -> String {
    let words = text.split(|sign: char| !sign.is_alphanumeric()).map(str::to_lowercase);
    let words = words.map(|word| if word == "no" { word } else { word.trim_end_matches("no").into() });
    folded(&words.collect::<String>())
}

/// What follows a deposit and any others joined to it: of "예약금과위약금은없어요", "없어요".
/// With no particle between them, the second may begin another line, and is judged by itself.
fn after_deposits(mut text: &str) -> &str {
    while let Some(after_name) = strip("deposits", text) {
        text = after_name;
        while let Some(after_particle) = strip("particles", text) {
            text = after_particle;
        }
        if text == after_name {
            break;
        }
    }
    text
}

/// What follows the first phrase of the list that `text` begins with.
fn strip<'a>(name: &str, text: &'a str) -> Option<&'a str> {
    list(name).iter().find_map(|phrase| text.strip_prefix(phrase))
}
