//! Folders named in the settings.

use std::fs;

use super::{assert_says, bash};
use crate::support::home::Home;

/// A home whose settings name the folder `usb`, beside it, with backups deep inside.
fn with_disk() -> Home {
    let home = Home::new();
    home.config("folders = ['~/usb']\n[backup]\nfolder = '~/usb/family/backups'");
    home.write(home.outside("usb/family/backups/old.tar.gz"), "비밀");
    home
}

#[test]
fn five_thousand_photos_and_a_4_gb_video_are_sorted() {
    let home = with_disk();
    let usb = home.outside("usb");
    for number in 0..5000 {
        fs::write(usb.join(format!("2026{:02}_{number}.jpg", number % 12 + 1)), "").unwrap();
    }
    // Sparse, and written to at its end, which a limit on file size would refuse.
    let sort = "truncate -s 4G 202603.mp4 && echo end >> 202603.mp4 && \
        for month in $(seq -w 12); do mkdir ${month}월 && mv -t ${month}월 2026$month*; done && \
        find *월 -type f | wc -l && rm 01월/* && ls .trash/*/01월 | wc -l";
    assert_says(&bash(&home, &format!("cd {} && {sort}", usb.display())), &["5001\n417\n", "407 more]\n[exit code 0]"]);
    assert_eq!(usb.join("03월/202603.mp4").metadata().unwrap().len(), (4 << 30) + 4);
}

#[test]
fn backups_on_the_disk_stay_hidden_and_in_place() {
    let home = with_disk();
    let usb = home.outside("usb");
    let result =
        bash(&home, &format!("cd {}; /bin/mv family moved; rm -rf family; grep -r 비밀 . | wc -l", usb.display()));
    assert!(result.starts_with("0\n"), "{result}");
    assert_eq!(home.read(usb.join("family/backups/old.tar.gz")), "비밀");
}

#[test]
fn a_folder_that_holds_the_home_shows_no_more_of_it() {
    let mut home = Home::new();
    let [user, keys] = ["user", "keys"].map(|name| home.outside(name));
    home.set("HOME", user).set("GNUPGHOME", keys);
    home.config("folders = ['..']");
    for secret in ["u1z/private/7/diary.md", "u1z/.u1z/notes", "keys/key", "user/.profile"] {
        home.write(home.outside(secret), "SECRET");
    }
    home.write(home.outside("사진/a.txt"), "PUBLIC");
    assert_eq!(bash(&home, "grep -rhE '^(SECRET|PUBLIC)' $U1Z_HOME/.."), "PUBLIC\n[exit code 0]");
    home.config("folders = ['~']");
    assert_says(&bash(&home, &format!("cat {}/.profile", home.outside("user").display())), &["narrower folder"]);
}

#[test]
fn an_unplugged_disk_is_reported_and_works_once_it_is_back() {
    let home = Home::new();
    home.config("folders = ['~/usb']");
    let list = format!("ls {}", home.outside("usb").display());
    assert_says(&bash(&home, &list), &["unplugged"]);
    fs::create_dir(home.outside("usb")).unwrap();
    assert_says(&bash(&home, &list), &["no disk is mounted there"]);
    home.write(home.outside("usb/a.jpg"), "");
    assert_eq!(bash(&home, &list), "a.jpg\n[exit code 0]");
}

#[test]
fn backups_stay_hidden_after_the_setting_has_changed_and_until_they_are_gone() {
    let home = Home::new();
    let settings = |folder| format!("folders = ['~/usb']\n[backup]\nfolder = '~/usb/{folder}'");
    home.write("../usb/old/restic/config", "비밀");
    home.config(&settings("old"));
    home.chat("안녕");
    home.config(&settings("new"));
    let read_all = format!("find {} -type f -exec cat {{}} +", home.outside("usb").display());
    assert_eq!(bash(&home, &read_all), "[exit code 0]");

    fs::remove_dir_all(home.outside("usb/old/restic")).unwrap();
    home.write("../usb/old/note", "메모");
    assert_eq!(bash(&home, &read_all), "메모\n[exit code 0]");
}

#[test]
fn backups_that_went_among_the_documents_are_not_shown_after_the_setting_has_changed() {
    let home = Home::new();
    home.write("doc/restic/config", "비밀");
    home.config("[backup]\nfolder = 'doc'");
    home.chat("안녕");
    home.config("[backup]\nfolder = '~/backups'");
    let read = "cat $U1Z_HOME/doc/restic/config";
    let refused = bash(&home, read);
    assert!(refused.contains("also holds backups") && !refused.contains("비밀"), "{refused}");

    fs::remove_dir_all(home.path("doc/restic")).unwrap();
    assert_eq!(bash(&home, "echo 우유"), "우유\n[exit code 0]");
}
