//! Words of errands.

words! {
    waiting_for_browser() {
        ko: "⏳ 다른 심부름에 브라우저를 쓰고 있어요. 그 일이 끝나는 대로 이어서 할게요.",
        en: "⏳ The browser is busy with another errand. I'll go on as soon as that is done.",
    }
    tap_to_shop() { ko: "🛒 하나씩 눌러서 담아 주세요.", en: "🛒 Tap each one to put it in your cart." }

    sent_place() { ko: "장소", en: "Place" }
    sent_date() { ko: "날짜", en: "Date" }
    sent_time() { ko: "시간", en: "Time" }
    sent_people() { ko: "인원", en: "People" }
    sent_amount() { ko: "금액", en: "Amount" }
    sent_more(count) { ko: "그 밖에 {count}가지", en: "and {count} more" }
    sent_to() { ko: "보낼 곳", en: "Sent to" }
}
