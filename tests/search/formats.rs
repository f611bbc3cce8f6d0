//! What is read, and how it is shown.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::{hits, paths};
use crate::files::samples;
use crate::support::home::Home;

#[test]
fn every_format_is_searched() {
    let home = Home::new();
    let utf16 = "\u{feff}여권 만료".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let sheet = format!("# 가계부 관리비 | 2027-03-05 | 235000{} 맨 / 끝", " |".repeat(25));
    let cases = [
        ("a.md", "\u{feff}# \u{110b}\u{116e}\u{110b}\u{1172}를\r\n산다".into(), "우유", "# 우유를 산다"),
        ("a.txt", utf16, "여권", "여권 만료"),
        ("a.csv", "이름,번호\n기사님,010-1234-5678".into(), "01012345678", "이름,번호 기사님,010-1234-5678"),
        ("b.csv", samples::cp949("거래일,적요,출금액"), "출금액", "거래일,적요,출금액"),
        ("b.html", "<p>운동회는 <s>금요일</s> 월요일".into(), "운동회는 월요일", "운동회는 월요일"),
        ("a.html", "<script>x</script><p>휴원&nbsp;공지".into(), "휴원", "휴원 공지"),
        ("a.pdf", samples::pdf("보험증권", 1), "보험", "보험증권"),
        ("a.docx", samples::docx(), "소풍", "소풍 & 운동회 준비물 | 도시락"),
        ("a.xlsx", samples::xlsx(), "관리비", &sheet),
        ("a.pptx", samples::pptx(), "렌터카", "성산 우도 렌터카"),
        ("a.hwpx", samples::hwpx(), "급식비", "급식비 납부 안내 3월"),
        ("a.hwp", samples::hwp(0), "방학", "방학 계획"),
        ("제주도/바다.jpg", vec![0], "제주도", ""),
    ];
    cases.iter().for_each(|(name, bytes, ..)| home.write(format!("doc/{name}"), bytes));
    for (name, _, query, snippet) in cases {
        let hit = hits(&home, query, &[]).first().map(|hit| json!([hit["path"], hit["snippet"]]));
        assert_eq!(hit, Some(json!([home.path("doc").join(name), snippet])));
    }
}

#[test]
fn files_that_cannot_be_read_are_named_with_the_cause() {
    let home = Home::new();
    home.config("language = 'en'");
    let cases = [
        ("garbled.txt", b"milk\0".into(), "Its text cannot be made out"),
        ("cut.docx", samples::docx()[..99].into(), "It is damaged"),
        ("giant.docx", samples::giant_docx(), "Its content is too large"),
        ("locked.hwp", samples::hwp(2), "It is locked"),
        ("old.doc", vec![0], "This older document format"),
    ];
    cases.iter().for_each(|(name, bytes, _)| home.write(format!("doc/{name}"), bytes));
    let ran = home.run(&["search", "milk"]);
    for (name, _, cause) in cases {
        assert!(ran.stderr.contains(&format!("{name}: {cause}")), "{ran:?}");
    }
    assert_eq!(ran.success(), "Nothing found.");
    assert_eq!(paths(&home, "garbled", &[]), ["doc/garbled.txt"]);
}

#[test]
fn a_parser_that_hangs_is_stopped() {
    let mut home = Home::new();
    let script = home.outside("hang");
    fs::write(&script, "#!/bin/sh\nexec sleep 600").unwrap();
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();
    home.install("pdftotext", &script).config("language = 'en'\n[files]\nread_seconds = 1");
    home.write("doc/a.pdf", samples::pdf("보험", 1));
    assert!(home.run(&["search", "보험"]).stderr.contains("a.pdf: Reading it takes too long"));
}

#[test]
fn pdfs_are_read_once_poppler_is_installed() {
    let mut home = Home::new();
    home.write("doc/a.pdf", samples::pdf("보험", 1));
    let nowhere = home.outside("none");
    assert!(home.set("PATH", nowhere).run(&["search", "보험"]).stderr.contains("apt install poppler-utils"));
    assert_eq!(paths(home.set("PATH", std::env::var("PATH").unwrap()), "보험", &[]), ["doc/a.pdf"]);
}

#[test]
fn any_query_is_only_text() {
    let home = Home::new();
    home.write("doc/a.md", "near milk");
    for query in ["-milk", "\"milk", "milk*", "NEAR(a b)", "x NOT milk", "held:milk", "milk'; DROP TABLE terms"] {
        assert_eq!(paths(&home, query, &[]), ["doc/a.md"], "{query}");
    }
    for query in ["", "*", "\"\"", "🥛"] {
        assert_eq!(paths(&home, query, &[]), [""; 0], "{query}");
    }
}

#[test]
fn a_long_document_is_one_hit_and_crowds_out_no_other() {
    let home = Home::new();
    home.write("doc/long.md", "milk milk milk tea\n".repeat(20_000) + "boiler");
    home.write("doc/short.md", "milk and a good many other things");
    assert_eq!(paths(&home, "milk", &[]), ["doc/long.md", "doc/short.md"]);
    assert_eq!(paths(&home, "milk", &["--limit", "1"]), ["doc/long.md"]);
    assert!(hits(&home, "boiler", &[])[0]["snippet"].as_str().unwrap().ends_with("tea boiler"));
}
