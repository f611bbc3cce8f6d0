//! Words of receipts and undoing.

use super::Words;

words! {
    undo_label() { ko: "되돌리기", en: "Undo" }
    undone_lines(lines) { ko: "↩️ 되돌렸어요.\n{lines}", en: "↩️ Undone.\n{lines}" }
    undone_by(name) { ko: "↩️ {name} 님이 되돌렸어요.", en: "↩️ Undone by {name}." }
    already_undone(summary) { ko: "이미 되돌렸어요: {summary}", en: "Already undone: {summary}" }
    changed_since(summary) {
        ko: "그 뒤에 다시 바뀌어서 그대로 뒀어요: {summary}",
        en: "It has been changed since, so I left it as it is: {summary}",
    }
    cannot_undo(summary, reason) { ko: "되돌리지 못했어요({reason}): {summary}", en: "I could not undo it ({reason}): {summary}" }
    undo_is_for_adults() { ko: "이건 어른만 되돌릴 수 있어요.", en: "Only an adult can undo this." }
    nothing_to_undo() {
        ko: "되돌릴 수 없어요. 30일이 지났거나, 잊어 달라고 한 내용이거나, 다른 사람만 바꿀 수 있는 것이에요.",
        en: "That cannot be undone: it is over 30 days old, was forgotten, or is someone else's to change.",
    }
    more_changes(count) { ko: "그 밖에 {count}건", en: "and {count} more" }
}

impl Words {
    /// The receipt is struck through, or its "cancelled" would read as what has just happened.
    pub fn undone(self, receipt: &str) -> String {
        let lines: Vec<_> = receipt.lines().map(|line| format!("~~{line}~~")).collect();
        self.undone_lines(lines.join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_of_an_undone_receipt_reads_as_if_it_held() {
        let said = Words::Korean.undone("취소했어요: 아침 약\n취소했어요: 저녁 약");
        assert_eq!(said, "↩️ 되돌렸어요.\n~~취소했어요: 아침 약~~\n~~취소했어요: 저녁 약~~");
    }
}
