//! No search or snippet crosses a scope.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use super::{paths, told};
use crate::support::discord::{Button, DAD, GENERAL, KITCHEN, MOM, Say as Write};
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::Say;

/// Which of `marks` the search for each of them shows.
fn seen<'a>(house: &Household, member: u64, channel: u64, marks: &[&'a str]) -> Vec<&'a str> {
    marks.iter().copied().filter(|mark| told(house, member, channel, mark).contains(mark)).collect()
}

#[test]
fn each_place_finds_its_own_files_and_memory() {
    let house = Household::running();
    house.discord.close_channel(KITCHEN, &[MOM]);
    let files = [
        ("doc/a.md".to_owned(), "shared"),
        (".u1z/memory/MEMORY.txt".to_owned(), "household"),
        (format!("private/{MOM}/a.md"), "mumsfile"),
        (format!("private/{DAD}/a.md"), "dadsfile"),
        (format!(".u1z/memory/user/{MOM}/archive/250301.md"), "mumsarchive"),
        (format!(".u1z/memory/channel/{GENERAL}/250301.md"), "general"),
        (format!(".u1z/memory/channel/{KITCHEN}/250301.md"), "kitchen"),
        (".u1z/skills/a/SKILL.md".to_owned(), "skillful"),
    ];
    files.iter().for_each(|(path, mark)| house.home.write(path, mark));
    let marks = files.map(|(_, mark)| mark);
    let (mums, dads, thread) = (house.discord.dm(MOM), house.discord.dm(DAD), house.discord.thread(GENERAL));

    assert_eq!(seen(&house, MOM, GENERAL, &marks), ["shared", "household", "general"]);
    assert_eq!(
        seen(&house, MOM, mums, &marks),
        ["shared", "household", "mumsfile", "mumsarchive", "general", "kitchen"]
    );
    assert_eq!(seen(&house, DAD, dads, &marks), ["shared", "household", "dadsfile", "general"]);
    assert_eq!(seen(&house, MOM, thread, &marks), ["shared", "household", "general"]);
    assert_eq!(paths(&house.home, &marks.join(" "), &[]), ["doc/a.md"]);
    assert_eq!(
        paths(&house.home, "mumsfile dadsfile", &["--member", &DAD.to_string()]),
        [format!("private/{DAD}/a.md")]
    );
    assert!(house.home.run(&["search", "a", "--member", "5"]).failure().contains("5 is not a member"));
}

#[test]
fn past_conversations_are_found_by_those_who_can_view_their_channel_without_outside_content() {
    let house = Household::running();
    let (mums, dads) = (house.discord.dm(MOM), house.discord.dm(DAD));
    house.ask_in(MOM, GENERAL, "boiler");
    house.ask(MOM, "present");
    house.home.model.script([Say::text("봤어요")]);
    house.discord.send(Write::forward(MOM, mums, "forwarded"));
    house.discord.next_post(mums);
    let marks = ["boiler", "present", "forwarded"];
    assert_eq!(seen(&house, MOM, mums, &marks), ["boiler"], "not the conversation that asks");

    house.discord.command(MOM, mums, "new", &[]).answer();
    assert_eq!(seen(&house, MOM, mums, &marks), ["boiler", "present"]);
    assert_eq!(seen(&house, MOM, KITCHEN, &marks), [""; 0]);
    assert_eq!(seen(&house, DAD, dads, &marks), ["boiler"]);
    house.discord.close_channel(GENERAL, &[MOM]);
    assert_eq!(seen(&house, DAD, dads, &marks), [""; 0]);
}

#[test]
fn links_and_hidden_folders_carry_nothing_in() {
    let mut home = Home::new();
    let (disk, user) = (home.outside(""), home.outside("user"));
    home.set("HOME", user).config(&format!("folders = [{disk:?}]\n[backup]\nfolder = {:?}", disk.join("backups")));
    let hidden = ["private/1/secret.md", "private/1/b.md", ".u1z/output/1/a.txt", "doc/.trash/a.md", "../backups/a.md"];
    hidden.iter().for_each(|path| home.write(path, "secret"));
    home.write("../u1z-backups/from-before-the-setting-changed.md", "secret");
    home.write("../open.md", "no secret");
    symlink(home.path("private/1/secret.md"), home.path("doc/link.md")).unwrap();
    symlink(home.path("private/1"), home.path("doc/folder")).unwrap();
    fs::hard_link(home.path("private/1/b.md"), home.path("doc/hard.md")).unwrap();
    assert_eq!(paths(&home, "secret", &[]), [home.outside("open.md").display().to_string()]);
}

#[test]
fn a_folder_swapped_for_a_link_shows_neither_text_nor_names() {
    let house = Household::running();
    let home = &house.home;
    home.write("doc/a/old.md", "x");
    home.write(format!("private/{DAD}/diary.md"), "secret");
    told(&house, MOM, GENERAL, "secret");
    home.write("doc/a/diary.md", "x");
    fs::remove_dir_all(home.path("doc/a")).unwrap();
    symlink(home.path(format!("private/{DAD}")), home.path("doc/a")).unwrap();
    let found = told(&house, MOM, GENERAL, "secret diary");
    assert!(found.starts_with("Nothing found.") && !found.contains("diary"), "{found}");
}

#[test]
fn what_is_forgotten_leaves_the_index_file_at_once() {
    let house = Household::running();
    let dm = house.discord.dm(MOM);
    house.home.write(format!(".u1z/memory/user/{MOM}/250301.md"), "- zqxjvk\n- milk\n");
    let holds = || {
        let files = ["index.db", "index.db-wal"].map(|name| fs::read(house.home.path(".u1z").join(name)));
        files.iter().flatten().any(|bytes| bytes.windows(5).any(|part| part == b"qxjvk"))
    };
    assert!(told(&house, MOM, dm, "milk").contains("zqxjvk") && holds());

    house
        .home
        .model
        .script([Say::call("memory", json!({"action": "forget", "text": "zqxjvk"})), Say::text("잊었어요")]);
    house.ask(MOM, "잊어 줘");
    let question = house.discord.next_post(dm);
    house.discord.press_style(MOM, &question, Button::SUCCESS).answer();
    assert!(!holds());
    assert!(told(&house, MOM, dm, "milk").contains("\n- milk\n"));
}
