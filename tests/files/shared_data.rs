//! Files that Hancom Office, Word and Excel wrote. What is expected is what pyhwp and LibreOffice show.

use super::read;
use crate::support::home::Home;
use crate::support::shared;

#[test]
fn real_files_read_as_other_readers_show_them() {
    let Some(shared) = shared() else { return eprintln!("skipped: ../shared is missing") };
    let home = Home::new();
    let text = |name: &str| read(&home, &shared.join("data/office").join(name));
    let row = |row| (0..7).map(|column| format!("{row},{column}")).collect::<Vec<_>>().join(" | ");
    let merged = "# Sheet1\nRow Merge | ← | Not Merged\nColumn Merge | Chunk Merged | ← | ←\n\
                  ↑Column Merge | ↑Chunk Merged | ← | ←\n↑Column Merge | ↑Chunk Merged | ← | ←";
    let cases = [
        ("merging-cell.hwp", &*(0..7).map(row).collect::<Vec<_>>().join("\n")),
        ("removing-row.hwp", "| \n | \n |"),
        ("strikethrough.docx", "<del>Today's Special: Salmon</del> Sold out"),
        ("tables.docx", "Above\nTop left | Top right\nBottom left | Bottom right\nBelow"),
        ("date.xls", "# Sheet1\n2021-01-01 | 15\n2021-01-02 | 16\n255:10:10 | 17"),
        ("merge_cells.xls", merged),
    ];
    for (name, expected) in cases {
        assert_eq!(text(name), expected, "{name}");
    }
    let marks = text("table.hwpx");
    assert!(
        marks.contains("이름 | 국어 | 영어 | 수학\n개똥이 | 89 | 65 | 78\n") && marks.ends_with("합계 |  |  |"),
        "{marks}"
    );
    let notice = text("distribution.hwp");
    assert!(notice.contains("\n1. 입찰에 부치는 사항\n") && notice.contains("\n10. 기타사항\n"), "{notice}");
    assert!(!notice.contains("<del>"), "{notice}");
}
