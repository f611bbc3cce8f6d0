//! `text_editor`, which needs no sandbox.

use serde_json::{Value, json};

use super::{assert_says, results, working};
use crate::support::home::Home;

fn edit(home: &Home, arguments: Value) -> String {
    let [result] = results(home, [("text_editor", arguments)]);
    result
}

#[test]
fn a_note_is_written_changed_and_its_old_version_kept() {
    let home = Home::new();
    let calls = [
        json!({"command": "create", "path": "메모/장보기.md", "file_text": "우유\n빵\n"}),
        json!({"command": "str_replace", "path": "메모/장보기.md", "old_str": "빵", "new_str": "계란"}),
        json!({"command": "insert", "path": "메모/장보기.md", "insert_line": 0, "new_str": "# 장보기"}),
        json!({"command": "view", "path": "메모/장보기.md", "view_range": [2, -1]}),
        json!({"command": "view", "path": "."}),
    ];
    let [_, replaced, _, file, folder] = results(&home, calls.map(|call| ("text_editor", call)));
    assert_eq!(home.read(working("메모/장보기.md")), "# 장보기\n우유\n계란\n");
    assert_eq!(file.trim_end(), "2\t우유\n3\t계란");
    assert!(folder.ends_with("private/0/\n.trash/\n메모/"), "{folder}");
    let kept = replaced.split(" at ").last().unwrap().split_inclusive(".md").next().unwrap();
    assert_eq!(home.read(kept), "우유\n빵\n");
}

#[test]
fn edits_are_undone_one_after_the_other() {
    let home = Home::new();
    edit(&home, json!({"command": "create", "path": "메모/a.md", "file_text": "우유"}));
    edit(&home, json!({"command": "str_replace", "path": "메모/a.md", "old_str": "우유", "new_str": "빵"}));
    let [too_early, _] = results(&home, [("undo", json!({"id": 1})), ("undo", json!({}))]);
    assert_says(&too_early, &["다시 바뀌어서"]);
    assert_eq!(home.read(working("메모/a.md")), "우유");
    results(&home, [("undo", json!({"id": 1}))]);
    assert!(!home.path(working("메모")).exists());
}

#[test]
fn an_argument_that_is_filled_in_with_nothing_is_not_what_is_inserted() {
    let home = Home::new();
    home.write(working("a.md"), "우유\n");
    edit(&home, json!({"command": "insert", "path": "a.md", "insert_line": 1, "new_str": "", "file_text": "빵"}));
    assert_eq!(home.read(working("a.md")), "우유\n빵\n");
}

#[test]
fn an_empty_text_makes_an_empty_file_and_a_missing_one_empties_none() {
    let home = Home::new();
    home.write(working("a.md"), "우유\n");
    let calls = [
        json!({"command": "create", "path": "빈 메모.md", "file_text": ""}),
        json!({"command": "create", "path": "a.md"}),
        json!({"command": "view", "path": "a.md", "file_text": ""}),
    ];
    let [_, refused, viewed] = results(&home, calls.map(|call| ("text_editor", call)));
    assert_eq!(home.read(working("빈 메모.md")), "");
    assert_says(&refused, &["needs file_text"]);
    assert_says(&viewed, &["우유"]);
}

#[test]
fn a_disk_that_cannot_hide_its_backups_is_left_out_and_the_rest_works() {
    let home = Home::new();
    home.write("../usb/in-the-way", "");
    home.config("folders = ['../usb']\n[backup]\nfolder = '../usb/in-the-way/backups'");
    edit(&home, json!({"command": "create", "path": "a.md", "file_text": "우유"}));
    assert_eq!(home.read(working("a.md")), "우유");
}

#[test]
fn a_file_from_windows_with_a_name_from_a_mac_stays_as_it_was_saved() {
    let home = Home::new();
    let name = "doc/\u{110b}\u{116e}\u{110b}\u{1172}.csv";
    home.write(name, "\u{feff}품목,값\r\n우유,3000\r\n");
    let path = "$U1Z_HOME/doc/우유.csv";
    edit(
        &home,
        json!({"command": "str_replace", "path": path, "old_str": "값\n우유,3000", "new_str": "값\n우유,3200"}),
    );
    assert_eq!(home.read(name), "\u{feff}품목,값\r\n우유,3200\r\n");
}

#[test]
fn a_statement_in_cp949_is_shown_and_edited_and_stays_in_cp949() {
    use crate::files::samples::cp949;
    let home = Home::new();
    home.write(working("a.csv"), cp949("거래일,적요,출금액\r\n03-05,마트,100\r\n"));
    assert_says(&edit(&home, json!({"command": "view", "path": "a.csv"})), &["1\t거래일,적요,출금액"]);
    edit(&home, json!({"command": "str_replace", "path": "a.csv", "old_str": "마트", "new_str": "약국"}));
    let saved = std::fs::read(home.path(working("a.csv"))).unwrap();
    assert_eq!(saved, cp949("거래일,적요,출금액\r\n03-05,약국,100\r\n"));

    home.write(working("a.xls"), "<table><tr><td>거래일<td>적요</table>");
    assert_says(&edit(&home, json!({"command": "view", "path": "a.xls"})), &["거래일 | 적요"]);
}

#[test]
fn a_binary_file_is_described_and_never_edited() {
    let home = Home::new();
    home.write(working("a.bin"), b"\0\x01\xffMARK".repeat(1000));
    let seen = edit(&home, json!({"command": "view", "path": "a.bin"}));
    assert!(seen.len() < 600 && !seen.contains("MARK"), "{seen}");
    let refused = edit(&home, json!({"command": "insert", "path": "a.bin", "insert_line": 0, "new_str": "a"}));
    assert_says(&refused, &["not UTF-8"]);
}

#[test]
fn a_skill_is_not_changed_from_a_dm_unless_a_member_agrees() {
    let home = Home::new();
    home.write(".u1z/skills/tea/SKILL.md", "차 끓이기");
    std::fs::create_dir_all(home.path(working(""))).unwrap();
    std::os::unix::fs::symlink(home.path(".u1z/skills/tea"), home.path(working("tea"))).unwrap();
    assert_says(&edit(&home, json!({"command": "view", "path": "tea/SKILL.md"})), &["차 끓이기"]);
    edit(&home, json!({"command": "create", "path": "tea/SKILL.md", "file_text": "커피"}));
    assert_eq!(home.read(".u1z/skills/tea/SKILL.md"), "차 끓이기");
}
