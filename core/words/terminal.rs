//! Words that only the terminal needs.

words! {
    terminal_welcome() {
        ko: "무엇이든 말씀하세요. /help 는 도움말, Ctrl-C는 멈춤, Ctrl-D는 끝내기예요.",
        en: "Ask me anything. /help helps, Ctrl-C stops what I am doing, and Ctrl-D leaves.",
    }
    working() { ko: "⋯ 생각하고 있어요", en: "⋯ working" }
    answer_yes_or_no(yes, no) { ko: "y: {yes} · n: {no}", en: "y: {yes} · n: {no}" }
    type_a_number() { ko: "번호를 입력해서 고르세요.", en: "Type a number to choose." }
    nobody_to_approve() {
        ko: "물어볼 터미널이 없어서 거절했어요.",
        en: "Refused, because there is no terminal to ask at.",
    }
    form_needs_terminal(name) {
        ko: "/{name} 명령은 터미널에서 `u1z chat`을 열고 써 주세요.",
        en: "Open `u1z chat` in a terminal to use /{name}.",
    }
    file_saved(path) { ko: "파일: {path}", en: "File: {path}" }
}
