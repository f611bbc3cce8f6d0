//! The school menu, as LibreOffice writes it in each format.

use std::process::Command;

use super::reading::MENU;
use super::{read, run};
use crate::support::home::Home;

const SOURCE: &str = include_str!("../../fixtures/papers/menu.xml");

#[derive(Default)]
struct Menu<'a> {
    kind: &'a str,
    extension: &'a str,
    before: &'a str,
    more_rows: &'a str,
    after: &'a str,
}

impl Menu<'_> {
    fn check(&self, formats: &[&str], expected: &str) {
        let (home, name) = (Home::new(), format!("menu.{}", self.extension));
        let source = SOURCE.replace("@KIND@", self.kind).replace("@MORE_ROWS@", self.more_rows);
        home.write(&name, source.replace("@BEFORE@", self.before).replace("@AFTER@", self.after));
        for format in formats {
            let mut command = Command::new("soffice");
            command.env("HOME", home.outside("")).current_dir(home.root());
            run(command.args(["--headless", "--convert-to", format, &name]));
            assert_eq!(read(&home, &home.path(format!("menu.{format}"))), expected, "{format}");
        }
    }
}

#[test]
fn text_documents() {
    let menu = Menu { kind: "text", extension: "fodt", before: "<text:p>3월 식단</text:p>", ..Menu::default() };
    menu.check(&["docx", "odt", "html"], &format!("3월 식단\n{MENU}"));
}

#[test]
fn a_numbered_list() {
    let items = ["일시", "장소"].map(|item| format!("<text:list-item><text:p>{item}</text:p></text:list-item>"));
    let before = format!(r#"<text:list text:style-name="L1">{}</text:list>"#, items.concat());
    let menu = Menu { kind: "text", extension: "fodt", before: &before, ..Menu::default() };
    menu.check(&["docx"], &format!("1. 일시\n2. 장소\n{MENU}"));
}

/// The long texts make xls continue its table of strings in further records.
#[test]
fn spreadsheets() {
    let (korean, english) = ("가".repeat(5000), "a".repeat(9000));
    let more_rows = format!(
        r#"<table:table-row>
        <table:table-cell><text:p>{korean}</text:p></table:table-cell>
        <table:table-cell><text:p>{english}<text:span text:style-name="T1">b</text:span></text:p></table:table-cell>
        <table:table-cell><text:p>새우두부</text:p></table:table-cell>
        </table:table-row><table:table-row>
        <table:table-cell table:style-name="ce1"><text:p>간식</text:p></table:table-cell>
        <table:table-cell office:value-type="float" office:value="4500" table:style-name="ce1"/>
        <table:table-cell office:value-type="float" office:value="5000"/>
        </table:table-row>"#
    );
    let menu = Menu { kind: "spreadsheet", extension: "fods", more_rows: &more_rows, ..Menu::default() };
    let more = format!("{korean} | {english}<del>b</del> | 새우두부\n<del>간식</del> | <del>4500</del> | 5000");
    menu.check(&["xlsx", "xls", "ods"], &format!("# 급식\n{MENU}\n{more}"));
}

#[test]
fn slides() {
    let before = r#"<draw:page><draw:frame svg:x="1cm" svg:y="1cm" svg:width="20cm" svg:height="9cm">"#;
    let after = "</draw:frame></draw:page>";
    Menu { kind: "presentation", extension: "fodp", before, after, ..Menu::default() }.check(&["pptx", "odp"], MENU);
}
