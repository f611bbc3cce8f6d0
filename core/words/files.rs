//! Words of files and search.

words! {
    attachment_too_large(name, megabytes) {
        ko: "`{name}` 파일은 {megabytes}MB가 넘어서 받지 못했어요.",
        en: "I could not take `{name}`: it is over {megabytes} MB.",
    }
    attachment_not_saved(name) because cause {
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
        ko: "읽을 수 없는 형식이에요. 문서라면 PDF로 저장하거나 화면을 캡처해 주세요.",
        en: "Files of this type cannot be read. If it is a document, save it as PDF or take a screenshot.",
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
        ko: "글자를 알아볼 수 없어요. 파일을 열어 내용을 붙여 넣거나 화면을 캡처해 주세요.",
        en: "Its text cannot be made out. Open it and paste the text, or take a screenshot.",
    }
    unreadable_damaged() {
        ko: "파일이 손상됐거나 보안 프로그램으로 잠겨 있어요. 다시 내려받아 보내거나, 열린다면 화면을 캡처해 주세요.",
        en: "It is damaged, or sealed by security software. Download it again or, if it opens, take a screenshot.",
    }
    unreadable_locked() {
        ko: "암호가 걸려 있어요. 암호는 채팅에 적지 말고, 파일을 열어 화면을 캡처하거나 암호 없이 저장해 보내 주세요.",
        en: "It is locked with a password. Don't send that: open the file, and take a screenshot or save it unlocked.",
    }
    unreadable_without_libheif() {
        ko: "HEIC 사진을 읽으려면 `sudo apt install libheif-examples`가 필요해요. 지금은 화면을 캡처해 주세요.",
        en: "Reading HEIC needs `sudo apt install libheif-examples`. For now, take a screenshot.",
    }
    unreadable_without_tesseract() {
        ko: "사진과 스캔 속의 글을 찾으려면 `sudo apt install tesseract-ocr tesseract-ocr-kor`가 필요해요.",
        en: "Searching photos and scans needs `sudo apt install tesseract-ocr tesseract-ocr-kor`.",
    }
    scan_pending() {
        ko: "사진 속의 글을 아직 읽고 있어요. 잠시 뒤에 다시 찾아 주세요.",
        en: "The text in its pictures is still being read. Search again in a while.",
    }
    attachment_partly_seen(name, pages) {
        ko: "`{name}` 파일은 저장했지만, 한 번에 보기엔 커서 스캔한 {pages}쪽은 보지 못했어요. 필요한 쪽을 말해 주면 볼게요.",
        en: "I saved `{name}`, but had no room to look at {pages} of its scanned pages. Tell me which you need.",
    }
    attachment_beginning_seen(name) {
        ko: "`{name}` 파일은 저장했지만, 한 번에 보기엔 길어서 우선 앞부분만 읽었어요.",
        en: "I saved `{name}`, but it is long, so I have read only its beginning so far.",
    }
    attachment_pictures_unseen(name) {
        ko: "`{name}` 파일은 저장했지만, 한 번에 보기엔 커서 그림은 빼고 글만 읽었어요.",
        en: "I saved `{name}`, but it is large, so I have read its text without its pictures.",
    }
    document_tools_installed() {
        ko: "문서와 사진을 읽고, 그래프와 엑셀, 워드, PDF를 만들 수 있어요.",
        en: "Documents and photos can be read, and charts, xlsx, docx and PDF made.",
    }
    document_tools_missing(packages) {
        ko: "읽거나 만들지 못하는 문서가 있어요. `sudo apt install --no-install-recommends {packages}` 명령으로 설치해 주세요.",
        en: "Some documents cannot be read or made; run `sudo apt install --no-install-recommends {packages}`.",
    }
    share_with_family() {
        ko: "가족과 공유",
        en: "Share with the family",
    }
    shared_with_family(name) {
        ko: "`{name}` 파일을 가족 문서함에 넣었어요. 이제 가족 누구나 찾을 수 있어요.",
        en: "`{name}` is now among the family's documents, where every member can find it.",
    }
    file_to_share_is_gone() {
        ko: "그 파일은 지워졌거나 바뀌어서 공유하지 않았어요. 다시 보내 주세요.",
        en: "That file has been deleted or changed, so nothing was shared. Please send it again.",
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
