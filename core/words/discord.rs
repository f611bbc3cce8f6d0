//! Words that only Discord needs.

words! {
    files_left_out(names) {
        ko: "이 파일은 올리지 못했어요: {names}\nDiscord의 크기 제한(20 MB)을 넘거나, 이 채널에 파일 첨부 권한이 없어요.",
        en: "I could not attach {names}.\nIt is too large for Discord (20 MB), or I may not attach files here.",
    }
}
