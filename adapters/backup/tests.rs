use std::fs::{self, File};
use std::io;
use std::num::NonZeroU32;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use chrono::{NaiveDate, Utc};
use flate2::write::GzEncoder;
use tar::{EntryType, Header};
use tempfile::TempDir;

use super::nightly::Warning;
use super::*;
use crate::sqlite::Database;

struct Home {
    folder: TempDir,
    nightly: NightlyBackup,
}

impl Home {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().join("home");
        let contents = Contents { backups: home.join("doc/backups"), home };
        let programs = std::env::var_os("PATH").unwrap();
        let home = Self { folder, nightly: NightlyBackup { contents, settings: BackupSettings::default(), programs } };
        home.write(".u1z/memory/MEMORY.txt", b"");
        home.write("doc/a.md", b"");
        home
    }

    fn path(&self, name: &str) -> PathBuf {
        self.nightly.contents.home.join(name)
    }

    fn write(&self, name: &str, content: &[u8]) {
        crate::home::write_atomically(&self.path(name), content).unwrap();
    }

    /// What that night of March comes to.
    fn night(&self, day: u32) -> io::Result<Option<Vec<Warning>>> {
        self.nightly.make(NaiveDate::from_ymd_opt(2027, 3, day).unwrap())
    }

    fn backups(&self) -> BackupFolder {
        BackupFolder::open(&self.nightly.contents.backups, &self.nightly.programs).unwrap()
    }
}

fn noise(kilobytes: usize, seed: u32) -> Vec<u8> {
    let mut bytes = vec![0; kilobytes * 1024];
    fastrand::Rng::with_seed(seed.into()).fill(&mut bytes);
    bytes
}

fn names_under(root: &Path) -> Vec<String> {
    let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| !entry.file_type().is_dir());
    files.map(|entry| entry.path().strip_prefix(root).unwrap().display().to_string()).collect()
}

#[test]
fn the_archives_and_upgrade_copies_of_an_earlier_u1z_rotate_out_and_other_files_stay() {
    let mut home = Home::new();
    home.nightly.settings.keep = 2;
    let files = [
        ("doc/backups/u1z-2027-03-01.tar.gz", 0, false),
        ("doc/backups/u1z-2027-03-02.tar.gz", 0, true),
        ("doc/backups/mine.tar.gz", 9, true),
        (".u1z/u1z.db.v1.bak", 3, false),
        (".u1z/u1z.db.v2.bak", 1, true),
        (".u1z/u1z.db.very-old.bak", 3, true),
    ];
    for (name, days, _) in files {
        home.write(name, b"");
        File::open(home.path(name)).unwrap().set_modified((Utc::now() - chrono::Days::new(days)).into()).unwrap();
    }
    home.night(3).unwrap();
    assert_eq!(files.map(|(name, ..)| home.path(name).exists()), files.map(|(.., stays)| stays));
}

#[test]
fn a_limit_shortens_the_history_aloud_and_a_home_over_it_removes_nothing() {
    let mut home = Home::new();
    home.nightly.settings.limit_mb = Some(NonZeroU32::MIN);
    let night_with_photo = |day, kilobytes| {
        home.write("doc/photo", &noise(kilobytes, day));
        home.night(day)
    };
    assert_eq!(night_with_photo(1, 600).unwrap(), Some(Vec::new()));
    assert_eq!(night_with_photo(2, 600).unwrap(), Some(vec![Warning::HistoryShortened { nights: 1 }]));
    assert!(night_with_photo(3, 1100).unwrap_err().to_string().contains("limit_mb"));
    assert_eq!(home.backups().snapshots.iter().map(|snapshot| snapshot.number).collect::<Vec<_>>(), [2]);
}

#[tokio::test]
async fn only_a_real_change_gives_the_home_another_fingerprint() {
    let home = Home::new();
    let fingerprint = || home.nightly.contents.survey().unwrap().fingerprint;
    let database = Database::open(&home.path(".u1z/u1z.db")).unwrap();
    let first = fingerprint();
    home.write(".u1z/index.db", b"rebuilt");
    database.with_connection(|connection| connection.execute_batch("VACUUM")).await.unwrap();
    drop(staging::Staging::make(&home.nightly.contents).unwrap());
    assert_eq!(fingerprint(), first);
    database.write(|tx| tx.execute("INSERT INTO restores (restored_at) VALUES (1)", [])).await.unwrap();
    let second = fingerprint();
    fs::rename(home.path("doc/a.md"), home.path("doc/b.md")).unwrap();
    assert!(first != second && second != fingerprint());
}

#[test]
fn a_night_follows_the_owners_links_and_leaves_out_keys_and_backups() {
    let home = Home::new();
    let [disk, copy] = ["disk", "copy"].map(|name| home.folder.path().join(name));
    for name in [".u1z/.env", "doc/backups/beside.md", "doc/사진/[1]*.jpg", "private/1/일기.md", "-notes"] {
        home.write(name, b"x");
    }
    symlink(home.path(".u1z/.env"), home.path("doc/keys")).unwrap();
    symlink("/no/such/disk", home.path("private/2")).unwrap();
    fs::rename(home.path("doc"), &disk).and_then(|()| symlink(&disk, home.path("doc"))).unwrap();
    write(&home.nightly.contents, &home.path("doc/backups/by-hand.tar.gz")).unwrap();
    assert_eq!(home.night(1).unwrap(), Some(vec![Warning::LacksFiles(1)]));
    assert_eq!(home.night(2).unwrap(), None, "nothing has changed");

    restore(&home.backups().choose(None, None, NaiveDate::MAX).unwrap(), &copy, &[], Utc::now()).unwrap();
    let documents = ["doc/a.md", "doc/backups/beside.md", "doc/keys", "doc/사진/[1]*.jpg", "private/1/일기.md"];
    assert_eq!(names_under(&copy), [&["-notes", ".u1z/memory/MEMORY.txt"][..], &documents].concat());
    assert!(copy.join("doc/keys").is_symlink());
}

#[test]
fn a_bad_sector_in_the_backups_is_reported_and_restores_nothing() {
    let home = Home::new();
    home.write("doc/photo", &noise(100, 1));
    home.night(1).unwrap();
    let packs = names_under(&home.path("doc/backups/restic/data"));
    let packs = packs.iter().map(|name| home.path("doc/backups/restic/data").join(name));
    let largest = packs.max_by_key(|pack| pack.metadata().unwrap().len()).unwrap();
    fs::remove_file(&largest).and_then(|()| fs::write(&largest, noise(50, 2))).unwrap();

    let copy = home.folder.path().join("copy");
    let source = home.backups().choose(None, None, NaiveDate::MAX).unwrap();
    assert!(restore(&source, &copy, &[], Utc::now()).unwrap_err().to_string().contains("damaged"));
    assert_eq!(names_under(&copy), [""; 0]);
    home.write("doc/b.md", b"");
    assert_eq!(home.night(2).unwrap(), Some(vec![Warning::Damaged]));
}

#[test]
fn no_folder_is_made_in_the_place_of_a_missing_disk() {
    let mut home = Home::new();
    home.nightly.contents.backups = home.folder.path().join("usb/backups");
    assert!(home.night(1).unwrap_err().to_string().contains("not plugged in"));
    assert!(!home.folder.path().join("usb").exists());
}

#[test]
fn the_owners_links_are_followed_and_a_conversations_are_not() {
    let home = Home::new();
    let [disk, file, copy] = ["disk", "backup", "copy"].map(|name| home.folder.path().join(name));
    home.write(".u1z/.env", b"secret");
    symlink(home.path(".u1z/.env"), home.path("doc/keys")).unwrap();
    fs::rename(home.path("doc"), &disk).and_then(|()| symlink(&disk, home.path("doc"))).unwrap();
    write(&home.nightly.contents, &file).unwrap();
    restore(&Source::Archive(file.clone()), &copy, &[], Utc::now()).unwrap();
    assert_eq!(names_under(&copy), [".u1z/memory/MEMORY.txt", "doc/a.md", "doc/keys"]);
    assert!(copy.join("doc/keys").is_symlink());

    fs::remove_dir_all(disk).unwrap();
    assert_eq!(write(&home.nightly.contents, &file).unwrap().unreadable[0].0, Path::new("doc"));
}

#[test]
fn an_archive_that_reaches_outside_restores_nothing() {
    use EntryType::{Directory, Fifo, Link, Regular, Symlink};
    let cases: [&[(EntryType, &str)]; 8] = [
        &[(Regular, "../../../outside/file")],
        &[(Symlink, "doc/out"), (Regular, "doc/out/file")],
        &[(Symlink, "doc/out"), (Symlink, "doc/out/file")],
        &[(Symlink, "private/1")],
        &[(Symlink, "./.u1z/u1z.db")],
        &[(Link, "doc/hard")],
        &[(Fifo, "doc/pipe")],
        &[(Regular, ".u1z/u1z.db")],
    ];
    for entries in cases {
        let folder = tempfile::tempdir().unwrap();
        let [file, outside, home] = ["backup", "outside", "home"].map(|name| folder.path().join(name));
        fs::create_dir(&outside).unwrap();
        let mut tar = tar::Builder::new(GzEncoder::new(File::create(&file).unwrap(), Default::default()));
        for (kind, name) in [(Directory, ".u1z")].iter().chain(entries) {
            let mut header = Header::new_gnu();
            header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
            header.set_entry_type(*kind);
            header.set_link_name(&outside).unwrap();
            header.set_mode(0o700);
            header.set_size(0);
            header.set_cksum();
            tar.append(&header, io::empty()).unwrap();
        }
        tar.into_inner().unwrap().finish().unwrap();
        assert!(restore(&Source::Archive(file), &home, &[], Utc::now()).is_err(), "{entries:?}");
        assert_eq!(names_under(folder.path()), ["backup"], "{entries:?}");
    }
}
