//! Words of receipts and undoing.

words! {
    undo_label() { ko: "되돌리기", en: "Undo" }
    undone(summary) { ko: "↩️ 되돌렸어요: {summary}", en: "↩️ Undone: {summary}" }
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
