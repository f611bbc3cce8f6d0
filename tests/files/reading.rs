//! One school menu in each format that LibreOffice cannot write, and files that are not what they are called.

use std::io::{Cursor, Write};
use std::process::Command;

use super::samples::{self, hwp_paragraph, hwp_record};
use super::{read, run};
use crate::support::home::Home;

pub const MENU: &str = "\
구분 | 월요일 | 화요일 | 수요일
중식 | 쌀밥 | 재량휴업일 | ←
↑중식 |  | 땅콩조림 | <del>새우</del>두부";

/// Row, column, rows, columns and text. In the last cell, the first two letters are struck out.
const CELLS: [(u16, u16, u16, u16, &str); 10] = [
    (0, 0, 1, 1, "구분"),
    (0, 1, 1, 1, "월요일"),
    (0, 2, 1, 1, "화요일"),
    (0, 3, 1, 1, "수요일"),
    (1, 0, 2, 1, "중식"),
    (1, 1, 1, 1, "쌀밥"),
    (1, 2, 1, 2, "재량휴업일"),
    (2, 1, 1, 1, ""),
    (2, 2, 1, 1, "땅콩조림"),
    (2, 3, 1, 1, "새우두부"),
];

/// The menu's rows in a markup. `cell` is given a cell's place and spans, and its struck and plain text.
fn rows(tag: &str, cell: impl Fn([u16; 4], &str, &str) -> String) -> String {
    let row = |cells: &[(u16, u16, u16, u16, &str)]| {
        let cells = cells.iter().map(|&(row, column, rows, columns, text)| {
            let (struck, plain) = text.split_at(if text == "새우두부" { "새우".len() } else { 0 });
            cell([row, column, rows, columns], struck, plain)
        });
        format!("<{tag}>{}</{tag}>", cells.collect::<String>())
    };
    CELLS.chunk_by(|one, next| one.0 == next.0).map(row).collect()
}

fn hwpx() -> Vec<u8> {
    let rows = rows("tr", |[row, column, rows, columns], struck, plain| {
        format!(
            "<tc><subList><p><run charPrIDRef='1'><t>{struck}</t></run><run charPrIDRef='0'>\
             <t><deleteBegin/>지운 말<deleteEnd/>{plain}</t></run></p></subList>\
             <cellAddr colAddr='{column}' rowAddr='{row}'/><cellSpan colSpan='{columns}' rowSpan='{rows}'/></tc>"
        )
    });
    let shapes = "<charPr id='0'><strikeout shape='3D'/></charPr><charPr id='1'><strikeout shape='SOLID'/></charPr>";
    samples::zip(&[
        ("Contents/header.xml", &format!("<head>{shapes}</head>")),
        ("Contents/section0.xml", &format!("<sec><p><run><tbl>{rows}</tbl></run></p></sec>")),
    ])
}

fn hwpml() -> Vec<u8> {
    let rows = rows("ROW", |[row, column, rows, columns], struck, plain| {
        format!(
            "<CELL ColAddr='{column}' RowAddr='{row}' ColSpan='{columns}' RowSpan='{rows}'><PARALIST><P>\
             <TEXT CharShape='1'><CHAR>{struck}</CHAR></TEXT><TEXT CharShape='0'><CHAR>{plain}</CHAR></TEXT>\
             </P></PARALIST></CELL>"
        )
    });
    format!(
        "<?xml version='1.0'?><!DOCTYPE HWPML [<!ENTITY nbsp '&#160;'>]><HWPML><HEAD><CHARSHAPE Id='0'/>\
         <CHARSHAPE Id='1'><STRIKEOUT Type='Continuous' Shape='Solid'/></CHARSHAPE></HEAD>\
         <BODY><SECTION><P><TEXT><TABLE>{rows}</TABLE></TEXT></P></SECTION></BODY></HWPML>"
    )
    .into()
}

fn hwp() -> Vec<u8> {
    let shape = |properties: u32| hwp_record(21, 1, &[&[0; 46][..], &properties.to_le_bytes()].concat());
    let mut body = hwp_paragraph(0, "\x0bfiller\x0b", &[]);
    body.extend([hwp_record(71, 1, b" lbt"), hwp_record(77, 2, &[0; 8])].concat());
    for (row, column, rows, columns, text) in CELLS {
        let fields: Vec<_> = [1, 0, 0, 0, column, row, columns, rows].into_iter().flat_map(u16::to_le_bytes).collect();
        body.extend(hwp_record(72, 2, &fields));
        body.extend(hwp_paragraph(2, text, if text == "새우두부" { &[0, 1, 2, 0] } else { &[0, 0] }));
    }
    samples::hwp_of(0, &[shape(1 << 18 | 15 << 26), shape(1 << 18)].concat(), &body)
}

fn html() -> Vec<u8> {
    let rows = rows("TR", |[_, _, rows, columns], struck, plain| {
        format!("\r\n <td rowspan={rows} colspan={columns}><font class=old>{struck}</font>{plain}&nbsp;")
    });
    samples::cp949(&format!("\r\n<style><!-- .old {{text-decoration:line-through}} --></style><table>{rows}</table>"))
}

fn excel_xml() -> Vec<u8> {
    let rows = rows("Row", |[_, column, rows, columns], struck, plain| {
        let (index, down, across) = (column + 1, rows - 1, columns - 1);
        format!(
            "<Cell Index='{index}' MergeDown='{down}' MergeAcross='{across}'><Data><S>{struck}</S>{plain}</Data></Cell>"
        )
    });
    format!("<?xml version='1.0'?><Workbook><Worksheet><Table>{rows}</Table></Worksheet></Workbook>").into()
}

#[track_caller]
fn text_of(home: &Home, name: &str, bytes: &[u8]) -> String {
    home.write(name, bytes);
    read(home, &home.path(name))
}

#[test]
fn the_peanuts_stay_under_tuesday_whatever_the_file_is_called() {
    let home = Home::new();
    for (format, bytes) in [("hwpx", hwpx()), ("hml", hwpml()), ("hwp", hwp()), ("html", html()), ("xml", excel_xml())]
    {
        for extension in [format, "hwpx", "xls", "dat"] {
            assert_eq!(text_of(&home, &format!("a.{extension}"), &bytes), MENU, "{format} as {extension}");
        }
    }
}

#[test]
fn what_word_tracked_as_deleted_or_struck_by_a_style_is_not_current() {
    let styles = "<styles><style styleId='old'><rPr><dstrike/></rPr></style>\
                  <style styleId='older'><basedOn val='old'/></style></styles>";
    let document = "<document><body>\
        <p><del><r><delText>금요일</delText></r></del><ins><r><t>월요일</t></r></ins></p>\
        <p><pPr><pStyle val='older'/></pPr><r><t>우천 시 취소</t></r><r><rPr><dstrike val='0'/></rPr><t>강당</t></r></p>\
        <tbl><tr><trPr><del/></trPr><tc><p><r><t>없앤 줄</t></r></p></tc></tr>\
        <tr><trPr><gridBefore val='1'/></trPr><sdt><sdtContent><tc><p><r><t>둘째 칸</t></r></p></tc></sdtContent></sdt></tr>\
        </tbl></body></document>";
    let docx = samples::zip(&[("word/styles.xml", styles), ("word/document.xml", document)]);
    assert_eq!(text_of(&Home::new(), "a.docx", &docx), "월요일\n<del>우천 시 취소</del>강당\n | 둘째 칸");
}

#[test]
fn words_automatic_numbers_are_read() {
    let level = |level: u8, format: &str, text: &str| {
        format!("<lvl ilvl='{level}'><start val='1'/><numFmt val='{format}'/><lvlText val='{text}'/></lvl>")
    };
    let levels = [level(0, "decimal", "%1."), level(1, "ganada", "%1-%2)"), level(2, "bullet", "o")].concat();
    let numbering = format!(
        "<numbering><abstractNum abstractNumId='7'>{levels}</abstractNum><num numId='1'><abstractNumId val='7'/></num>\
         <num numId='2'><abstractNumId val='7'/><lvlOverride ilvl='0'><startOverride val='1'/></lvlOverride></num>\
         </numbering>"
    );
    let styles = "<styles><style styleId='item'><pPr><numPr><numId val='1'/></numPr></pPr></style></styles>";
    let in_list = |list: u8, level: u8| format!("<numPr><ilvl val='{level}'/><numId val='{list}'/></numPr>");
    let paragraphs = [
        (in_list(1, 0), "일시"),
        (in_list(1, 1), "오전"),
        (in_list(1, 1), "오후"),
        (in_list(1, 2), "간식"),
        (in_list(1, 0) + "<rPr><del/></rPr>", ""),
        ("<pStyle val='item'/>".into(), "장소"),
        (in_list(1, 1), "강당"),
        (format!("<pStyle val='item'/>{}", in_list(0, 0)), "붙임"),
        (in_list(2, 0), "동의서"),
        (in_list(2, 0), "신청서"),
    ];
    let body = paragraphs.map(|(properties, text)| format!("<p><pPr>{properties}</pPr><r><t>{text}</t></r></p>"));
    let document = format!("<document><body>{}</body></document>", body.concat());
    let parts = [("word/styles.xml", styles), ("word/numbering.xml", &numbering), ("word/document.xml", &document)];
    let expected = "1. 일시\n1-가) 오전\n1-나) 오후\n간식\n2. 장소\n2-가) 강당\n붙임\n1. 동의서\n2. 신청서";
    assert_eq!(text_of(&Home::new(), "a.docx", &samples::zip(&parts)), expected);
}

#[test]
fn a_formula_shows_its_value_or_else_itself_and_a_percentage_its_sign() {
    let home = Home::new();
    let make = r#"
import openpyxl
book = openpyxl.Workbook()
book.active.append([0.035, 1, 7, None, "=SUM(B1:C1)"])
for cell, code in zip(book.active[1], ["0.0%", "0%", '0"%"', "0%"]):
    cell.number_format = code
book.save("a.xlsx")"#;
    home.write("make.py", make);
    run(Command::new("/usr/bin/python3").arg("make.py").current_dir(home.root()));
    assert_eq!(read(&home, &home.path("a.xlsx")), "# Sheet\n3.5% | 100% | 7 |  | =SUM(B1:C1)");
    for format in ["xlsx", "xls"] {
        let convert = ["--headless", "--convert-to", format, "--outdir", "saved", "a.xlsx"];
        run(Command::new("soffice").args(convert).env("HOME", home.outside("")).current_dir(home.root()));
        assert_eq!(read(&home, &home.path(format!("saved/a.{format}"))), "# Sheet\n3.5% | 100% | 7 |  | 8", "{format}");
    }
}

#[test]
fn a_zip_from_korean_windows_lists_its_names() {
    let (name, placeholder) = (samples::cp949("가정통신문.hwp"), "0123456789.hwp");
    let mut zip = samples::zip(&[(placeholder, "12345"), ("급식표.txt", "")]);
    while let Some(at) = zip.windows(name.len()).position(|bytes| bytes == placeholder.as_bytes()) {
        zip[at..at + name.len()].copy_from_slice(&name);
    }
    assert_eq!(text_of(&Home::new(), "a.zip", &zip), "[zip]\n가정통신문.hwp (5 bytes)\n급식표.txt (0 bytes)");
}

#[test]
fn a_locked_file_is_not_called_damaged_nor_the_other_way_round() {
    let home = Home::new();
    let mut office = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    office.create_stream("EncryptedPackage").unwrap().write_all(&[7; 64]).unwrap();
    let manifest = ("META-INF/manifest.xml", "<manifest><encryption-data/></manifest>");
    home.write("locked.xlsx", office.into_inner().into_inner());
    home.write("locked.hwpx", samples::zip(&[manifest, ("Contents/section0.xml", "?")]));
    home.write("locked.hwp", samples::hwp(2));
    let lock = "from reportlab.pdfgen.canvas import Canvas as C; c = C('locked.pdf', encrypt='900101'); c.showPage(); c.save()";
    run(Command::new("/usr/bin/python3").args(["-c", lock]).current_dir(home.root()));
    home.write("damaged.hwp", &hwp()[..900]);
    home.write("damaged.hwpx", &hwpx()[..200]);
    home.write("damaged.pdf", "%PDF-1.4 cut");
    for entry in std::fs::read_dir(home.root()).unwrap() {
        let path = entry.unwrap().path();
        let said = home.run(&["read", path.to_str().unwrap()]).failure();
        assert!(said.contains(&format!("It is {}", path.file_stem().unwrap().display())), "{said}");
    }
}
