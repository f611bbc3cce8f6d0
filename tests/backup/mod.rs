//! Scenarios: backing up a running home, and restoring it.

mod nightly;
mod upgrade;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::discord::MOM;
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::{Kind, Say};

const FILE: &str = "home.tar.gz";

/// The names in an archive, as the system's tar reads them.
fn listing(home: &Home, file: &str) -> String {
    let listed = Command::new("tar").arg("-tzf").arg(home.outside(file)).env("LC_ALL", "C.UTF-8").output().unwrap();
    assert!(listed.status.success(), "{listed:?}");
    String::from_utf8(listed.stdout).unwrap()
}

/// A home with one conversation, and its backup in [`FILE`].
fn backed_up() -> Home {
    let home = Home::new();
    home.chat("안녕");
    home.run(&["backup", FILE]).success();
    home
}

#[test]
fn a_home_backed_up_in_mid_turn_comes_back_whole_and_answers_nothing_old() {
    let mut house = Household::running();
    let (dm, long_name) = (house.discord.dm(MOM), format!("doc/{}/가정통신문.md", "긴 이름".repeat(20)));
    let files = [long_name.as_str(), "private/1/일기.md", ".u1z/memory/MEMORY.txt"];
    files.iter().for_each(|file| house.home.write(file, file));
    house.ask(MOM, "보일러 고쳤어");
    house.home.model.script([Say::hang()]);
    house.discord.say(MOM, dm, "백업 중에 온 말");
    house.home.model.wait_for(Kind::Conversation, 2);
    house.home.run(&["backup", FILE]).success();
    house.kill();
    house.discord.say(MOM, dm, "백업 뒤에 온 말");

    fs::remove_dir_all(house.home.root()).unwrap();
    house.home.write(".u1z/.env", "KEPT=1");
    house.home.write(".u1z-unfinished-restore/home/doc/half", "");
    house.home.run(&["restore", FILE]).success();
    assert!(!house.home.path(".u1z-unfinished-restore").exists());
    assert_eq!(files.map(|file| house.home.read(file)), files);
    assert_eq!(house.home.read(".u1z/.env"), "KEPT=1");
    house.start();
    house.ask(MOM, "돌아왔네");
    assert_eq!(house.discord.texts(dm), ["답: 보일러 고쳤어", "답: 돌아왔네"]);
    assert!(house.home.model.wait_for(Kind::Light, 1).text().contains("보일러 고쳤어"));
}

#[test]
fn a_backup_is_private_and_holds_no_keys_no_backups_and_nothing_derived() {
    let home = backed_up();
    for file in [".env", ".env.bak", "index.db-wal", "u1z.db.v3.bak", "backups/old", "browser/1/Cookies", "media/1"] {
        home.write(format!(".u1z/{file}"), "X=1");
    }
    fs::rename(home.outside(FILE), home.path("earlier.tgz")).unwrap();
    home.run(&["backup", "u1z/inside.tgz"]).success();
    let names = listing(&home, "u1z/inside.tgz");
    for absent in [".env", "index.db", "u1z.db-", ".bak", "backups", "browser", "media", ".lock", ".tgz", "unfinished"]
    {
        assert!(!names.contains(absent), "{absent} in {names}");
    }
    assert!(names.contains(".u1z/u1z.db\n") && names.contains(".u1z/prompt/BASE.md\n"), "{names}");
    assert_eq!(fs::metadata(home.path("inside.tgz")).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_backup_goes_over_no_other_file_and_into_no_conversations_folder() {
    let home = backed_up();
    home.write("notes.txt", "메모");
    for (file, cause) in [("u1z/notes.txt", "not a backup"), ("u1z/doc/all.tgz", "private"), ("usb/all.tgz", "usb")] {
        assert!(home.run(&["backup", file]).failure().contains(cause), "{file}");
    }
    assert_eq!(home.read("notes.txt"), "메모");
    home.run(&["backup", FILE]).success();
}

#[test]
fn restore_refuses_a_home_that_is_in_use() {
    let home = backed_up();
    assert!(home.run(&["restore", FILE]).failure().contains("u1z.db"), "it has a conversation");
    fs::remove_dir_all(home.root()).unwrap();
    for file in [".u1z/memory/MEMORY.txt", ".u1z/prompt/BASE.md", ".u1z/u1z.db", "doc/메모.md"] {
        home.run(&["init"]).success();
        home.write(file, "내 것");
        assert!(home.run(&["restore", FILE]).failure().contains(file));
        assert_eq!(home.read(file), "내 것");
        fs::remove_file(home.path(file)).unwrap();
    }
}

#[test]
fn a_new_pi_that_was_set_up_and_started_takes_a_backup_once_it_is_stopped() {
    let old = Home::new();
    old.config("language = 'en'");
    old.write(".u1z/memory/MEMORY.txt", "옛 기억");
    old.chat("안녕");
    old.run(&["backup", FILE]).success();
    let file = old.outside(FILE);
    let restore = ["restore", file.to_str().unwrap()];

    let mut house = Household::new();
    house.home.run(&["init"]).success();
    house.home.config("time_zone = 'Asia/Dubai'");
    let keys = house.home.read(".u1z/.env");
    house.start();
    assert!(house.home.run(&restore).failure().contains("stop it first"));
    house.stop();
    house.home.run(&restore).success();
    let files = [".env", "memory/MEMORY.txt", "config.toml", "config.toml.before-restore"];
    assert_eq!(
        files.map(|file| house.home.read(format!(".u1z/{file}"))),
        [&keys, "옛 기억", "language = 'en'", "time_zone = 'Asia/Dubai'"]
    );
    house.start();
    assert_eq!(house.ask(MOM, "돌아왔네").text, "답: 돌아왔네");
    assert!(house.home.model.wait_for(Kind::Light, 1).text().contains("안녕"));
}

#[test]
fn a_damaged_or_newer_archive_restores_nothing() {
    let home = backed_up();
    let sound = fs::read(home.outside(FILE)).unwrap();
    home.database().pragma_update(None, "user_version", 999).unwrap();
    home.run(&["backup", FILE]).success();
    let newer = fs::read(home.outside(FILE)).unwrap();
    let mut wrong_checksum = sound.clone();
    wrong_checksum[sound.len() - 6] ^= 1;
    fs::remove_dir_all(home.root()).unwrap();
    let cut = &sound[..sound.len() / 2];
    for (bytes, cause) in [(cut, "damaged"), (&wrong_checksum, "damaged"), (b"text", "damaged"), (&newer, "newer")] {
        fs::write(home.outside(FILE), bytes).unwrap();
        let said = home.run(&["restore", FILE]).failure();
        assert!(said.contains(cause), "{said}");
        assert_eq!(fs::read_dir(home.root()).unwrap().count(), 0);
    }
}
