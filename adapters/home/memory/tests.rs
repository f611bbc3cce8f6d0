use u1z_core::files::{PromptFileStore, Skill};

use super::*;

const SCOPE: Scope = Scope::Member(UserId(1));

/// A home with these files in its `.u1z`.
fn home(files: &[(&str, &[u8])]) -> (tempfile::TempDir, MemoryFiles) {
    let home = tempfile::tempdir().unwrap();
    for (name, content) in files {
        write_atomically(&home.path().join(".u1z").join(name), content).unwrap();
    }
    let files = MemoryFiles::new(home.path(), Arc::default());
    (home, files)
}

fn page(name: &str, text: &str) -> MemoryPage {
    MemoryPage { span: DayRange::of_file(name).unwrap(), text: text.into() }
}

#[tokio::test]
async fn pages_read_as_clean_files_and_strays_break_nothing() {
    let (_home, files) = home(&[
        ("memory/user/1/270305.md", "\u{feff}\u{110b}\u{116e}유\r\n".as_bytes()),
        ("memory/user/1/261201~270101.md", b"old"),
        ("memory/user/1/270306.md/inside", b"a folder"),
        ("memory/user/1/.DS_Store", b"\0\xff"),
        ("memory/user/Thumbs.db", b"\0"),
        ("memory/user/2", b"a file"),
    ]);
    assert_eq!(files.pages(SCOPE).await.unwrap(), [page("261201~270101.md", "old"), page("270305.md", "우유\n")]);
    assert_eq!(files.everything(SCOPE).await.unwrap().len(), 2);
    assert_eq!(files.sizes().await.unwrap(), [(SCOPE, 17), (Scope::Member(UserId(2)), 0)]);
}

#[tokio::test]
async fn a_page_in_cp949_is_read_and_one_in_utf16_is_named() {
    let (_home, files) = home(&[("memory/user/1/270305.md", b"\xbf\xec\xc0\xaf")]);
    assert_eq!(files.pages(SCOPE).await.unwrap(), [page("270305.md", "우유")]);
    let (_home, files) = home(&[("memory/user/1/270305.md", b"\xff\xfe\xb0\xc6\x20\xc7")]);
    let error = files.pages(SCOPE).await.unwrap_err().0;
    assert!(error.contains("270305.md") && error.contains("not UTF-8"), "{error}");
}

#[tokio::test]
async fn archiving_overwrites_no_original() {
    let (_home, files) = home(&[
        ("memory/user/1/270101~270301.md", b"first summary"),
        ("memory/user/1/270201.md", b"late"),
        ("memory/user/1/archive/270201.md", b"early"),
    ]);
    let originals: Vec<_> = files.pages(SCOPE).await.unwrap().iter().map(|page| page.span).collect();
    let summary = page("270101~270301.md", "second");
    files.archive(SCOPE, &originals, &summary).await.unwrap();
    let archived = |name: &str, text: &str| (MemoryFile::Other(SCOPE, format!("archive/{name}")), text.to_owned());
    let expected = [
        (MemoryFile::Page(SCOPE, summary.span), summary.text),
        archived("270101~270301.md", "first summary"),
        archived("270201.2.md", "late"),
        archived("270201.md", "early"),
    ];
    assert_eq!(files.everything(SCOPE).await.unwrap(), expected);
}

#[tokio::test]
async fn an_unreadable_skill_is_left_out() {
    let described = "---\ndescription: 서류\n---\n";
    let (_home, files) = home(&[
        ("prompt/BASE.md", b""),
        ("skills/bad/SKILL.md", b"\xff\xfe"),
        ("skills/pdf/SKILL.md", format!("\u{feff}{}", described.replace('\n', "\r\n")).as_bytes()),
        ("skills/notes.txt", b""),
    ]);
    assert_eq!(files.prompt_files().await.unwrap().skills, [Skill::described("pdf", described).unwrap()]);
}

#[tokio::test]
async fn adopted_memory_joins_the_heirs_once_even_after_a_crash() {
    let (_home, files) = home(&[
        ("memory/user/0/270301.md", b"moved\n"),
        ("memory/user/1/270301.md", b"own\nmoved\n"),
        ("memory/user/0/270302.md", b"terminal\n"),
        ("memory/user/1/270302.md", b"discord"),
        ("memory/user/0/archive/270101.md", b"old\n"),
    ]);
    files.adopt(UserId::LOCAL, UserId(1)).await.unwrap();
    let texts: Vec<_> = files.everything(SCOPE).await.unwrap().into_iter().map(|(_, text)| text).collect();
    assert_eq!(texts, ["own\nmoved\n", "discord\nterminal\n", "old\n"]);
    assert_eq!(files.everything(Scope::Member(UserId::LOCAL)).await.unwrap(), []);
}
