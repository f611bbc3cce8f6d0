use std::fs::{self, File};
use std::os::unix::fs::symlink;

use chrono::{NaiveDate, Utc};
use flate2::write::GzEncoder;
use tar::{EntryType, Header};
use tempfile::TempDir;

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
        let home = Self { folder, nightly: NightlyBackup { contents, settings: BackupSettings::default() } };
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

    /// Whether that night of March makes a backup.
    fn night(&self, day: u32) -> io::Result<bool> {
        self.nightly.make(NaiveDate::from_ymd_opt(2027, 3, day).unwrap()).map(|made| made.is_some())
    }

    fn nights_kept(&self) -> Vec<u32> {
        (1..=31).filter(|day| self.path(&format!("doc/backups/u1z-2027-03-{day:02}.tar.gz")).exists()).collect()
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
fn the_last_seven_nights_are_kept_and_other_files_are_left_alone() {
    let home = Home::new();
    home.write("doc/backups/mine.tar.gz", b"mine");
    for day in 11..=19 {
        home.write("doc/a.md", &noise(day as usize, day));
        assert!(home.night(day).unwrap());
    }
    assert_eq!(home.nights_kept(), [13, 14, 15, 16, 17, 18, 19]);
    home.write("doc/b.md", b"");
    home.night(1).unwrap();
    assert_eq!(home.nights_kept(), [1, 14, 15, 16, 17, 18, 19], "a wrong clock loses no new backup");
    assert!(home.path("doc/backups/mine.tar.gz").exists());
}

#[test]
fn the_last_backup_with_a_disks_files_outlasts_the_nights_without_it() {
    let home = Home::new();
    home.night(1).unwrap();
    fs::create_dir(home.path("private")).and_then(|()| symlink("/no/such/disk", home.path("private/1"))).unwrap();
    for day in 2..=9 {
        home.write("doc/a.md", &noise(day as usize, day));
        home.night(day).unwrap();
    }
    assert_eq!(home.nights_kept(), [1, 3, 4, 5, 6, 7, 8, 9]);
}

#[test]
fn the_copy_that_an_upgrade_made_rotates_out_too() {
    let home = Home::new();
    let copies = [(".u1z/u1z.db.v1.bak", 8), (".u1z/u1z.db.v2.bak", 6), (".u1z/u1z.db.very-old.bak", 8)];
    for (name, days) in copies {
        home.write(name, b"");
        File::open(home.path(name)).unwrap().set_modified((Utc::now() - chrono::Days::new(days)).into()).unwrap();
    }
    home.night(1).unwrap();
    assert_eq!(copies.map(|(name, _)| home.path(name).exists()), [false, true, true]);
}

#[test]
fn backups_stay_within_their_size_and_one_too_large_removes_none() {
    let mut home = Home::new();
    home.nightly.settings.limit_mb = NonZeroU32::MIN;
    for day in 1..=3 {
        home.write("doc/photo", &noise(400 + day as usize, day));
        home.night(day).unwrap();
    }
    home.write("doc/photo", &noise(1100, 0));
    assert!(home.night(4).unwrap_err().to_string().contains("limit_mb"));
    assert_eq!(names_under(&home.path("doc/backups")), ["u1z-2027-03-02.tar.gz", "u1z-2027-03-03.tar.gz"]);
}

#[tokio::test]
async fn an_unchanged_home_makes_no_new_backup() {
    let home = Home::new();
    let database = Database::open(&home.path(".u1z/u1z.db")).unwrap();
    assert!(home.night(1).unwrap());
    home.write(".u1z/index.db", b"rebuilt");
    database.with_connection(|connection| connection.execute_batch("VACUUM")).await.unwrap();
    assert!(!home.night(2).unwrap());
    database.write(|tx| tx.execute("INSERT INTO people VALUES (1, '엄마', '')", [])).await.unwrap();
    assert!(home.night(3).unwrap());
    fs::rename(home.path("doc/a.md"), home.path("doc/b.md")).unwrap();
    assert!(home.night(4).unwrap());
}

#[test]
fn documents_beside_the_backups_are_backed_up_and_the_backups_are_not() {
    let mut home = Home::new();
    home.nightly.contents.backups = home.path("doc");
    home.night(1).unwrap();
    home.write("doc/b.md", b"");
    home.night(2).unwrap();
    let copy = home.folder.path().join("copy");
    restore(&home.path("doc/u1z-2027-03-02.tar.gz"), &copy, &[], Utc::now()).unwrap();
    assert_eq!(names_under(&copy), [".u1z/memory/MEMORY.txt", "doc/a.md", "doc/b.md"]);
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
    restore(&file, &copy, &[], Utc::now()).unwrap();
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
        assert!(restore(&file, &home, &[], Utc::now()).is_err(), "{entries:?}");
        assert_eq!(names_under(folder.path()), ["backup"], "{entries:?}");
    }
}
