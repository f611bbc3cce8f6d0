//! The index follows the files, whatever happens to either.

use std::fs;

use super::{paths, told};
use crate::support::discord::{GENERAL, MOM};
use crate::support::home::Home;
use crate::support::household::Household;

/// The files that the running server finds, from `doc/`.
fn found(house: &Household, query: &str) -> Vec<String> {
    let doc = format!("{}/", house.home.path("doc").display());
    let told = told(house, MOM, GENERAL, query);
    told.lines().filter_map(|line| Some(line.strip_prefix(&doc)?.split_once(" (")?.0.to_owned())).collect()
}

#[test]
fn every_change_shows_in_the_servers_next_search() {
    let house = Household::running();
    let (home, none) = (&house.home, [""; 0]);
    let rename = |from, to| fs::rename(home.path(from), home.path(to)).unwrap();
    assert_eq!(found(&house, "우유"), none);

    home.write("doc/a/b/c.md", "우유");
    home.write("doc/a.md", "계란");
    assert_eq!(found(&house, "우유"), ["a/b/c.md"]);
    home.write("doc/a/b/c.md", "두부");
    assert_eq!([found(&house, "우유"), found(&house, "두부")], [vec![], vec!["a/b/c.md"]]);

    rename("doc/a", "doc/z");
    assert_eq!([found(&house, "두부"), found(&house, "계란")], [["z/b/c.md"], ["a.md"]]);
    home.write("doc/z/b/c.md", "치즈");
    assert_eq!(found(&house, "치즈"), ["z/b/c.md"]);
    rename("doc/z", "doc/.trash");
    assert_eq!(found(&house, "치즈"), none);

    fs::remove_dir_all(home.path("doc")).unwrap();
    home.write("doc/new.md", "계란");
    assert_eq!(found(&house, "계란"), ["new.md"]);
    fs::remove_file(home.path("doc/new.md")).unwrap();
    assert_eq!(found(&house, "계란"), none);
}

#[test]
fn a_change_shows_even_when_the_kernel_drops_its_event() {
    let house = Household::running();
    house.home.write("doc/.a", "");
    assert_eq!(found(&house, "우유"), [""; 0]);
    let kept: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap().trim().parse().unwrap();
    let (one, other) = (house.home.path("doc/.a"), house.home.path("doc/.b"));
    for _ in 0..kept / 4 + 1 {
        fs::rename(&one, &other).and_then(|()| fs::rename(&other, &one)).unwrap();
    }
    house.home.write("doc/a.md", "우유");
    assert_eq!(found(&house, "우유"), ["a.md"]);
}

#[test]
fn a_damaged_or_outdated_index_rebuilds_itself() {
    let home = Home::new();
    home.write("doc/a.md", "우유");
    let file = home.path(".u1z/index.db");
    let spoilers: [&dyn Fn(); 4] = [
        &|| {},
        &|| fs::write(&file, "not a database").unwrap(),
        &|| fs::File::options().write(true).open(&file).unwrap().set_len(8192).unwrap(),
        &|| {
            rusqlite::Connection::open(&file)
                .unwrap()
                .execute_batch("DELETE FROM sections; PRAGMA user_version = 2")
                .unwrap()
        },
    ];
    for spoil in spoilers {
        spoil();
        assert_eq!(paths(&home, "우유", &[]), ["doc/a.md"]);
    }
}

#[test]
fn the_server_and_the_command_share_the_index() {
    let house = Household::running();
    assert!(!house.home.path(".u1z/index.db").exists());
    house.home.write("doc/a.md", "우유");
    std::thread::scope(|threads| {
        for _ in 0..3 {
            threads.spawn(|| assert_eq!(paths(&house.home, "우유", &[]), ["doc/a.md"]));
        }
        assert_eq!(found(&house, "우유"), ["a.md"]);
    });
    fs::remove_file(house.home.path(".u1z/index.db")).unwrap();
    house.home.write("doc/b.md", "계란");
    assert_eq!(paths(&house.home, "계란", &[]), ["doc/b.md"]);
    assert_eq!([found(&house, "우유"), found(&house, "계란")], [["a.md"], ["b.md"]]);
}

#[test]
fn an_unplugged_disk_is_reported_and_found_again() {
    let mut house = Household::new();
    let (disk, drawer) = (house.home.outside("usb"), house.home.outside("drawer"));
    house.home.config("folders = ['~/usb']");
    house.home.write(disk.join("a.md"), "우유를 산다");
    house.start();
    assert!(told(&house, MOM, GENERAL, "우유").contains("우유를 산다"));
    fs::rename(&disk, &drawer).unwrap();
    let unplugged = told(&house, MOM, GENERAL, "우유");
    assert!(unplugged.starts_with("Nothing found") && unplugged.contains("unplugged"), "{unplugged}");
    fs::rename(&drawer, &disk).unwrap();
    assert!(told(&house, MOM, GENERAL, "우유").contains("우유를 산다"));
}
