//! What a control's label says that pressing it will do.

use super::PressTarget;
use super::word_lists::{has_amount, has_phrase, has_stem};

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

/// Whether the control says that it puts something in a cart, or changes one.
pub fn names_a_cart(target: &PressTarget) -> bool {
    target.labels.iter().any(|label| has_phrase("cart labels", label))
}
