//! Scenarios: nights pass, and restic keeps them.

use std::fs;
use std::path::Path;

use crate::durability::clock::{shift_clock, with_shiftable_clock};
use crate::support::discord::MOM;
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::Kind;
use crate::support::server::wait_for;

const PHOTO_BYTES: u64 = 2_000_000;
const SETTINGS: &str = "[backup]\nfolder = '~/usb/u1z-backups'\nstart_delay_seconds = 0\nkeep = 2";

/// Its backups go to the disk `usb`. It is not started yet.
fn with_backup_disk() -> Household {
    let house = with_shiftable_clock();
    house.home.config(SETTINGS);
    fs::create_dir(house.home.outside("usb")).unwrap();
    house
}

fn wait_for_backups(house: &Household, count: usize) {
    wait_for("the backup", || (house.log().matches("is backed up").count() == count).then_some(()));
}

fn photo(seed: u64) -> Vec<u8> {
    let mut bytes = vec![0; PHOTO_BYTES as usize];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

fn bytes_in(folder: &Path) -> u64 {
    let size = |entry: fs::DirEntry| match entry.metadata().unwrap() {
        found if found.is_dir() => bytes_in(&entry.path()),
        file => file.len(),
    };
    fs::read_dir(folder).unwrap().flatten().map(size).sum()
}

#[test]
fn nights_cost_one_copy_and_their_changes_and_a_new_pi_restores_from_the_disk_alone() {
    let mut house = with_backup_disk();
    house.home.write("doc/1.jpg", photo(1));
    house.home.write("doc/버린 것.jpg", photo(0));
    house.start();
    wait_for_backups(&house, 1);
    fs::remove_file(house.home.path("doc/버린 것.jpg")).unwrap();
    house.ask(MOM, "보일러 고쳤어");
    for night in [2, 3] {
        house.home.write(format!("doc/{night}.jpg"), photo(night));
        shift_clock(&house, &format!("+{}d", night - 1));
        wait_for_backups(&house, night as usize);
    }
    house.stop();
    let disk = house.home.outside("usb");
    assert_eq!(bytes_in(&disk) / PHOTO_BYTES, 3, "three photos once each, and none that has rotated out");

    let (disk, new_pi) = (disk.to_str().unwrap(), Home::new());
    let listed = new_pi.run(&["restore", disk, "--list"]).success();
    assert_eq!(listed.lines().map(|line| &line[..1]).collect::<Vec<_>>(), ["2", "3"]);
    new_pi.run(&["restore", disk]).success();
    assert!((1..=3).all(|night| fs::read(new_pi.path(format!("doc/{night}.jpg"))).unwrap() == photo(night)));
    assert_eq!(new_pi.read(".u1z/config.toml"), SETTINGS);
    let said = "SELECT count(*) FROM conversation_messages WHERE content LIKE '%보일러 고쳤어%'";
    assert!(new_pi.database().query_row(said, [], |row| row.get::<_, i64>(0)).unwrap() > 0);

    let earlier = Home::new();
    earlier.run(&["restore", disk, "--number", "2"]).success();
    assert!(earlier.path("doc/2.jpg").exists() && !earlier.path("doc/3.jpg").exists());
}

#[test]
fn a_start_a_year_ahead_empties_no_trash_and_its_backup_does_not_stay_the_latest() {
    let mut house = with_backup_disk();
    let trashed = format!("doc/.trash/{}/a.md", chrono::Utc::now().date_naive());
    house.home.write(&trashed, "버린 것");
    for (count, offset) in [(1, "+365d"), (2, "+0")] {
        house.home.write("doc/clock", offset);
        shift_clock(&house, offset);
        house.start();
        wait_for_backups(&house, count);
        house.stop();
    }
    let new_pi = Home::new();
    new_pi.run(&["restore", house.home.outside("usb").to_str().unwrap()]).success();
    assert_eq!([new_pi.read("doc/clock"), new_pi.read(&trashed)], ["+0", "버린 것"]);
}

#[test]
fn the_owner_hears_of_a_missing_disk_and_a_new_home_pushes_out_no_other_homes_backup() {
    let mut house = Household::new();
    house.home.config(&SETTINGS.replace("keep = 2", "keep = 1"));
    house.home.write("doc/a.md", "옛집");
    house.start();
    house.discord.wait_post(house.discord.dm(MOM), "백업을 만들지 못했어요");
    fs::create_dir(house.home.outside("usb")).unwrap();
    house.restart();
    wait_for_backups(&house, 1);
    house.stop();

    fs::remove_dir_all(house.home.root()).unwrap();
    house.home.config(&SETTINGS.replace("keep = 2", "keep = 1"));
    house.start();
    wait_for_backups(&house, 2);
    house.stop();
    assert!(house.home.run(&["restore"]).failure().contains("several homes"));
    house.home.run(&["restore", "--number", "1"]).success();
    assert_eq!(house.home.read("doc/a.md"), "옛집");
}

#[test]
fn a_lost_database_is_told_once_and_restored_by_that_command_with_newer_files_kept() {
    let mut house = with_backup_disk();
    house.home.chat("보일러 고쳤어");
    house.start();
    wait_for_backups(&house, 1);
    house.stop();
    assert!(house.home.run(&["restore", "--database"]).failure().contains("not damaged"));
    house.home.write("doc/오늘.md", "백업 뒤에 쓴 것");
    house.home.write(".u1z/u1z.db", "");

    for arguments in [&["server"][..], &["server"], &["chat", "안녕"], &["backup", "all.tgz"], &["doctor"]] {
        assert!(house.home.run(arguments).failure().contains("u1z restore --database"), "{arguments:?}");
    }
    let [told] = house.discord.texts(house.discord.dm(MOM)).try_into().unwrap();
    let command: Vec<_> = told.lines().find_map(|line| line.strip_prefix("u1z ")).unwrap().split(' ').collect();
    house.home.run(&command).success();
    house.start();
    assert_eq!(house.home.read("doc/오늘.md"), "백업 뒤에 쓴 것");
    assert!(house.home.model.wait_for(Kind::Light, 1).text().contains("보일러 고쳤어"));
}

mod sandboxed {
    use super::*;
    use crate::durability::disk::sandboxed::on_small_disk;

    #[test]
    fn a_backup_that_would_fill_the_card_is_not_made_and_the_owner_hears() {
        let mut house = Household::new();
        house.home.config("[backup]\nstart_delay_seconds = 0");
        house.launch_by(on_small_disk(&house, 80, "head -c 10M /dev/urandom > video"));
        assert!(house.discord.wait_post(house.discord.dm(MOM), "백업을 만들지 못했어요").text.contains("too full"));
        let home = format!("/proc/{}/root{}", house.pid(), house.home.root().display());
        assert!(bytes_in(Path::new(&home)) < 16 << 20);
    }
}
