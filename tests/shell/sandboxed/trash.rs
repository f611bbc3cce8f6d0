//! Whatever a command destroys comes back: from the trash, and by `undo`.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::{assert_says, bash, in_namespaces, results, working};
use crate::support::discord::{CHILD, DAD, GENERAL, MOM};
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::Say;
use crate::support::server::wait_for;

const PHOTO: &str = "제주/IMG_0001.JPG";

/// Two trips' folders with one name in both, and an unsorted list.
fn with_trips() -> Home {
    let home = Home::new();
    for (name, content) in
        [(PHOTO, "제주"), ("부산/IMG_0001.JPG", "부산"), ("부산/IMG_0002.JPG", "바다"), ("a", "2\n1\n")]
    {
        home.write(working(name), content);
    }
    home
}

/// Every folder, link and file below `top` with what it holds, but for trashes.
fn tree(top: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(top).into_iter().flatten().flatten().filter(|entry| entry.file_name() != ".trash") {
        if entry.file_type().unwrap().is_dir() {
            found.extend(tree(&entry.path()));
        }
        found.insert(entry.path(), fs::read(entry.path()).unwrap_or_default());
    }
    found
}

fn family_files(home: &Home) -> BTreeMap<PathBuf, Vec<u8>> {
    tree(&home.path("private")).into_iter().chain(tree(&home.path("doc"))).collect()
}

/// What the files in the working folder's trash hold.
fn trashed(home: &Home) -> Vec<String> {
    let files = tree(&home.path(working(".trash"))).into_iter().filter(|(path, _)| path.is_file());
    files.map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect()
}

fn undo(home: &Home) -> String {
    let [result] = results(home, [("undo", json!({}))]);
    result
}

#[test]
fn whatever_program_destroys_a_file_it_is_in_the_trash_and_undo_brings_it_back() {
    let merge = "python3 -c 'import os, shutil\nfor name in os.listdir(\"부산\"): shutil.move(\"부산/\" + name, \"제주/\" + name)\nos.rmdir(\"부산\")'";
    let cases = [
        (merge, "제주"),
        ("sort a > a", "2\n1\n"),
        ("iconv -f utf-8 -t cp949 a > a", "2\n1\n"),
        ("cp 부산/IMG_0001.JPG 제주/", "제주"),
        ("sed -i s/1/3/ a", "2\n1\n"),
        ("find 제주 -delete", "제주"),
        ("python3 -c 'import os; os.remove(\"a\")'", "2\n1\n"),
        ("python3 -c 'import os; os.truncate(\"a\", 1)'", "2\n1\n"),
        ("/bin/rm -rf 제주", "제주"),
        ("echo 3 >> a; echo 4 >> a; mv a b", "2\n1\n"),
        ("printf x | dd of=a conv=notrunc", "2\n1\n"),
        ("sort a > sorted && mv sorted a", "2\n1\n"),
        ("ln -s ~/a /tmp/link; echo > /tmp/link", "2\n1\n"),
        ("mkdir /tmp/d; touch /tmp/d/x; rm -r /tmp/d; ln -s ~ /tmp/d; echo > /tmp/d/a", "2\n1\n"),
        ("ln -s ~ /tmp/l; mkdir /tmp/d; touch /tmp/d/x; mv /tmp/d /tmp/e; mv /tmp/l /tmp/d; rm /tmp/d/a", "2\n1\n"),
        ("exec 3< a; echo > /dev/fd/3", "2\n1\n"),
        ("mv a /tmp/", "2\n1\n"),
        ("touch 부산/x; rm 부산/x; mv 부산/* .; rmdir 부산; touch 부산/IMG_0001.JPG; mv 제주 부산; rm 부산/*", "제주"),
        ("mv a .trash; cp a .trash; rm a", "2\n1\n"),
        ("mkdir -p 여행/봄; mv 제주 여행/봄/; mv 여행 앨범; rm 앨범/봄/제주/*; mkdir 제주; echo > 제주/x", "제주"),
    ];
    for (command, lost) in cases {
        let home = with_trips();
        let before = family_files(&home);
        assert_says(&bash(&home, command), &["now in the trash: ", "/.trash/", "[exit code 0]"]);
        assert_eq!(trashed(&home), [lost], "{command}");
        assert_says(&undo(&home), &["되돌렸어요"]);
        assert_eq!(family_files(&home), before, "{command}");
    }
}

#[test]
fn scratch_files_and_files_that_stay_the_same_are_not_kept() {
    let home = with_trips();
    let scratch = "mkdir work; cp a work/b; echo 3 >> work/b; sed -i 1d work/b; mv work done; rm -r done";
    let result = bash(
        &home,
        &format!("{scratch}; mkfifo p; rm p; touch a; sed -i s/x/y/ a; echo > /tmp/c; rm /tmp/c; cat <(echo 끝)"),
    );
    assert_eq!(result, "끝\n[exit code 0]");
    assert!(!home.path(working(".trash")).exists());
}

#[test]
fn a_file_that_is_emptied_is_kept_without_a_copy_and_its_mode_and_other_names_stay() {
    let home = with_trips();
    let listed = bash(&home, "chmod 640 a; ln a twin; echo 3 > a; stat -c %a a; cat twin; [ twin -ef .trash/*/a ]");
    assert_says(&listed, &["640\n2\n1\n[", "[exit code 0]"]);
    assert_eq!(home.read(working("a")), "3\n");
    undo(&home);
    assert_eq!(home.read(working("a")), "2\n1\n");
}

#[test]
fn a_commands_own_name_is_doubted_once_a_file_has_come_there_in_other_case_as_exfat_needs() {
    let home = with_trips();
    bash(&home, "echo 1 > note; mv a NOTE; rm note");
    assert_eq!(trashed(&home), ["1\n"]);
    bash(&home, "mkdir trip; echo 2 > trip/x; mv 제주 TRIP; rm trip/x");
    assert_eq!(trashed(&home), ["1\n", "2\n"]);
}

#[test]
fn a_move_leaves_nothing_in_the_trash_even_between_folders_and_is_undone() {
    let home = with_trips();
    home.write("doc/선물/계획.md", "비밀");
    let before = family_files(&home);
    let korean_windows = "$(printf '\\xbb\\xe7\\xc1\\xf8')";
    let result =
        bash(&home, &format!("mv $U1Z_HOME/doc/선물 . && mv 부산/IMG_0002.JPG {korean_windows} && mv 제주 여행"));
    assert!(result.starts_with("[exit code 0]"), "{result}");
    assert_eq!(home.read(working("선물/계획.md")), "비밀");
    assert_eq!(fs::read_dir(home.path("doc")).unwrap().count(), 0);
    undo(&home);
    assert_eq!(family_files(&home), before);
}

#[test]
fn a_move_between_two_folders_of_one_disk_copies_nothing() {
    let home = with_trips();
    let inode = |path: &str| fs::metadata(home.path(path)).unwrap().ino();
    let before = [PHOTO, "부산/IMG_0001.JPG", "a"].map(|name| inode(&working(name)));
    home.write("doc/a", "옛것");
    let everything = family_files(&home);
    let replace = "python3 -c 'import os, sys; os.replace(\"a\", sys.argv[1])' $U1Z_HOME/doc/a";
    let result = bash(&home, &format!("mv 제주 부산/IMG_0001.JPG $U1Z_HOME/doc/ && {replace}"));
    assert_says(&result, &["now in the trash", "/doc/.trash/", "[exit code 0]"]);
    assert_eq!(["doc/제주/IMG_0001.JPG", "doc/IMG_0001.JPG", "doc/a"].map(inode), before);
    undo(&home);
    assert_eq!(family_files(&home), everything);
}

#[test]
fn a_move_between_folders_leaves_no_way_back_into_the_private_one() {
    let home = with_trips();
    bash(&home, "mkdir out; ln a out/twin");
    bash(&home, "mv out $U1Z_HOME/doc/; echo 비밀 >> a");
    assert_eq!(home.read("doc/out/twin"), "2\n1\n");
}

#[test]
fn a_command_destroys_nothing_from_within_a_folder_that_it_has_moved_away() {
    let home = with_trips();
    let result = bash(&home, "cd 제주; mv ~/제주 $U1Z_HOME/doc/; echo > IMG_0001.JPG; rm /proc/self/cwd/IMG_0001.JPG");
    assert_says(&result, &["No such file"]);
    assert_eq!(home.read("doc/제주/IMG_0001.JPG"), "제주");
}

#[test]
fn what_a_command_may_not_change_is_not_moved_for_it() {
    let home = Home::new();
    home.config("folders = ['~/usb']\n[backup]\nfolder = '~/usb/old/backups'");
    let kept = [".u1z/skills/tea/SKILL.md", "../usb/old/backups/secret"];
    kept.iter().for_each(|path| home.write(path, "그대로"));
    let usb = home.outside("usb").display().to_string();
    let moves = format!("mv {usb}/old {usb}/new; mv {usb}/old ~/; mv $U1Z_HOME/.u1z/skills/tea ~/");
    let result =
        bash(&home, &format!("{moves}; echo > mine; mv mine $U1Z_HOME/.u1z/skills/; find ~ {usb} -name secret"));
    assert!(!result.contains("/secret"), "{result}");
    assert_eq!(kept.map(|path| home.read(path)), ["그대로"; 2]);
    assert!(!home.path(".u1z/skills/mine").exists());
}

#[test]
fn mv_puts_no_file_of_the_familys_over_another() {
    let home = with_trips();
    assert_says(&bash(&home, "mv -f 부산/* 제주/"), &["File exists", "mv never puts", "[exit code 1]"]);
    let photos = [PHOTO, "부산/IMG_0001.JPG", "제주/IMG_0002.JPG"];
    assert_eq!(photos.map(|name| home.read(working(name))), ["제주", "부산", "바다"]);
    home.write("doc/a", "가족");
    assert_says(&bash(&home, "mv -f a $U1Z_HOME/doc/"), &["mv never puts"]);
    assert_eq!([home.read(working("a")), home.read("doc/a")], ["2\n1\n", "가족"]);
    assert_says(&bash(&home, "mv a nowhere/"), &["Not a directory"]);
}

#[test]
fn undo_touches_nothing_if_any_of_it_has_changed_since() {
    let later = [("b", "고침"), ("a", "새것")];
    for (name, content) in later {
        let home = with_trips();
        bash(&home, "rm a; mv 제주 여행; echo 1 > b");
        home.write(working(name), content);
        let before = family_files(&home);
        assert_says(&undo(&home), &["다시 바뀌어서"]);
        assert_eq!(family_files(&home), before);
    }
}

#[test]
fn only_rm_for_good_erases_what_is_in_the_trash() {
    let home = with_trips();
    bash(&home, "rm a");
    let careless = "find . -name a -delete; echo > .trash/*/a; sed -i 1d .trash/*/a; rm -rf .trash; mv .trash x";
    assert_says(&bash(&home, careless), &["Only `rm --for-good`"]);
    assert_eq!(trashed(&home), ["2\n1\n"]);
    assert_eq!(bash(&home, "rm -r --for-good .trash/*; ls -A .trash"), "[exit code 0]");
    assert_says(&undo(&home), &["휴지통에 없어요"]);
    bash(&home, "rm -r --for-good 제주");
    assert_eq!(trashed(&home), ["제주"]);
}

#[test]
fn a_command_that_timed_out_or_was_stopped_is_undone_too() {
    let home = with_trips();
    let [result] = results(&home, [("bash", json!({"command": "rm a; kill -9 -1 1; sleep 600", "timeout": 3}))]);
    assert_says(&result, &["now in the trash", "timed out"]);
    undo(&home);
    assert_eq!(home.read(working("a")), "2\n1\n");

    let house = Household::running();
    house.home.write("doc/a", "하나");
    house.home.model.script([Say::call("bash", json!({"command": "rm a; sleep 600"}))]);
    house.discord.mention(MOM, GENERAL, "지워");
    wait_for("the file to go", || (!house.home.path("doc/a").exists()).then_some(()));
    house.discord.command(MOM, GENERAL, "stop", &[]).answer();
    wait_for("the record", || house.home.database().query_row("SELECT 1 FROM changes", [], |_| Ok(())).ok());
    house.home.model.script([Say::call("undo", json!({"last": true}))]);
    house.discord.mention(MOM, GENERAL, "방금 거 취소");
    house.discord.wait_post(GENERAL, "되돌렸어요");
    assert_eq!(house.home.read("doc/a"), "하나");
}

#[test]
fn the_receipt_names_the_files_and_its_button_works_after_a_restart() {
    let mut house = Household::running();
    ["doc/a.md", "doc/b.md", "doc/c.md"].iter().for_each(|name| house.home.write(name, name));
    let before = family_files(&house.home);
    let command = "rm a.md; echo >> b.md; mv c.md d.md; touch 1 2 3 4 5 .settings";
    house.home.model.script([Say::call("bash", json!({"command": command})), Say::text("정리했어요.")]);
    let post = house.ask_in(MOM, GENERAL, "정리해 줘");
    let receipt = "📄 새 파일: 1, 2, 3 외 2개\n✏️ 고친 파일: b.md\n📁 옮김: d.md\n🗑️ 휴지통으로: a.md";
    assert!(post.text.starts_with("정리했어요.") && post.text.ends_with(receipt), "{}", post.text);
    house.restart();
    house.discord.press(DAD, &post, "되돌리기").answer();
    assert_eq!(family_files(&house.home), before);
}

#[test]
fn on_another_disk_the_trash_is_that_disks_and_a_write_with_no_room_for_it_is_refused() {
    let home = Home::new();
    home.config("folders = ['~/usb']");
    home.write(working("앨범/1.jpg"), "하나");
    let usb = home.outside("usb").display().to_string();
    let shell = |command: &str| Say::call("bash", json!({"command": format!("cd {usb}; {command}")}));
    home.model.script([
        shell("echo > video; echo >> video; wc -c < video"),
        shell("echo 새것 > note; mv ~/앨범 .; cat .trash/*/note"),
        Say::call("undo", json!({"id": 1})),
        shell("cat note; ls"),
    ]);
    let disk = "mkdir usb; mount -t tmpfs -o size=4m disk usb; head -c 3M /dev/zero > usb/video; echo 옛것 > usb/note";
    in_namespaces(&home, "--mount", &format!("{disk}; $U1Z chat 부탁해"));
    let [refused, kept, _, undone] = home.model.last().results().try_into().unwrap();
    assert_says(&refused, &["3145728\n", "No space left", "no room to keep"]);
    assert_says(&kept, &["옛것\n", &format!("now in the trash: {usb}/.trash/")]);
    assert_eq!(undone, "옛것\nnote\nvideo\n[exit code 0]");
    assert_eq!((home.read(working("앨범/1.jpg")), trashed(&home)), ("하나".into(), Vec::new()));
}

#[test]
fn a_childs_command_changes_only_their_own_files_and_they_cannot_undo_a_parents() {
    let mut house = Household::new();
    house.home.set("U1Z_MEMBERS", format!("{MOM},{CHILD}")).config(&format!("children = [{CHILD}]"));
    ["doc/a", "doc/b"].iter().for_each(|name| house.home.write(name, "가족"));
    house.start();
    let command = "cd $U1Z_HOME/doc; rm a; echo > a; mv a ~/; echo 내 것 > ~/mine; mv ~/mine .";
    house.home.model.script([Say::call("bash", json!({"command": command})), Say::text("했어")]);
    house.ask(CHILD, "지워 줘");
    assert_says(&house.home.model.last().last_result(), &["read-only for a child"]);
    assert_eq!([house.home.read("doc/a"), house.home.read(format!("private/{CHILD}/mine"))], ["가족", "내 것\n"]);

    house.home.model.script([Say::call("bash", json!({"command": "rm b"})), Say::text("했어요")]);
    let post = house.ask_in(MOM, GENERAL, "지워 줘");
    assert_says(&house.discord.press(CHILD, &post, "되돌리기").answer().text, &["어른만"]);
}
