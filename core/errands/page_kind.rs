//! What a page shows of money and accounts, which decides how closely a press on it is guarded.

use super::PressTarget;
use super::route::Route;
use super::word_lists::{folded, has_amount, has_phrase, letters, list};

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
    let words = text.split(|character: char| !character.is_alphanumeric()).map(str::to_lowercase);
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
