//! Words of errands.

words! {
    waiting_for_browser() {
        ko: "⏳ 다른 심부름에 브라우저를 쓰고 있어요. 그 일이 끝나는 대로 이어서 할게요.",
        en: "⏳ The browser is busy with another errand. I'll go on as soon as that is done.",
    }
}
