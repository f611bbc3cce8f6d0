//! Words of files and search.

words! {
    attachment_too_large(name, megabytes) {
        ko: "`{name}` 파일은 {megabytes}MB가 넘어서 받지 못했어요.",
        en: "I could not take `{name}`: it is over {megabytes} MB.",
    }
    attachment_not_saved(name, cause) {
        ko: "`{name}` 파일을 받지 못했어요. 다시 보내 주세요. ({cause})",
        en: "I could not save `{name}`. Please send it again. ({cause})",
    }
    attachment_not_read(name, why) {
        ko: "`{name}` 파일은 저장했지만 읽지는 못했어요. {why}",
        en: "I saved `{name}`, but could not read it. {why}",
    }
    recording_silent() {
        ko: "말소리가 들리지 않아요.",
        en: "No speech can be heard in it.",
    }
    unreadable_kind() {
        ko: "읽을 수 없는 형식이에요.",
        en: "Files of this type cannot be read.",
    }
    unreadable_picture_kind() {
        ko: "읽을 수 없는 사진 형식이에요. JPEG나 PNG로 바꾸거나 화면을 캡처해 주세요.",
        en: "This picture format cannot be read. Save it as JPEG or PNG, or take a screenshot.",
    }
    unreadable_old_kind() {
        ko: "읽을 수 없는 예전 문서 형식이에요. PDF나 hwpx, docx, xlsx로 저장해 주세요.",
        en: "This older document format cannot be read. Save it as PDF, hwpx, docx or xlsx.",
    }
    unreadable_encoding() {
        ko: "글자 인코딩이 UTF-8이 아니에요. UTF-8로 다시 저장해 주세요. 엑셀에서는 xlsx나 ‘CSV UTF-8’을 고르면 돼요.",
        en: "Its text is not UTF-8. Save it again with the encoding UTF-8; in Excel, as xlsx or “CSV UTF-8”.",
    }
    unreadable_damaged() {
        ko: "손상되었거나 암호가 걸려 있어요.",
        en: "It is damaged, or locked with a password.",
    }
    unreadable_size() {
        ko: "내용이 너무 커요. 여러 파일로 나눠 주세요.",
        en: "Its content is too large. Split it into several files.",
    }
    unreadable_pixels() {
        ko: "해상도가 너무 높아요. 크기를 줄여 주세요.",
        en: "It has too many pixels. Scale it down.",
    }
    unreadable_time() {
        ko: "읽는 데 너무 오래 걸려요. 여러 파일로 나눠 주세요.",
        en: "Reading it takes too long. Split it into several files.",
    }
    unreadable_without_poppler() {
        ko: "PDF의 글을 읽으려면 `sudo apt install poppler-utils`가 필요해요.",
        en: "Reading a PDF's text needs `sudo apt install poppler-utils`.",
    }
    unreadable_hard_link() {
        ko: "하드 링크라서 읽지 않아요. 복사본을 만들어 주세요.",
        en: "It is a hard link, which is not followed. Make a copy of it.",
    }
    unreadable_access() {
        ko: "파일을 열지 못했어요. 권한과 디스크를 확인해 주세요.",
        en: "It could not be opened. Check its permissions and the disk.",
    }
    search_found_nothing() {
        ko: "찾은 것이 없어요.",
        en: "Nothing found.",
    }
    search_name_only(path, why) {
        ko: "이름만 검색했어요: {path}: {why}",
        en: "Searched by name only: {path}: {why}",
    }
    search_folder_missing(path) {
        ko: "검색하지 못했어요: {path}: 디스크가 빠져 있거나 쓸 수 없는 폴더예요.",
        en: "Not searched: {path}: its disk is unplugged, or the folder cannot be used.",
    }
}
