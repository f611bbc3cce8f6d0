//! Finding a notice that was photographed or scanned, and sharing it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};

use super::run;
use crate::support::discord::{DAD, GENERAL, MOM, Say as Write};
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::Say;
use crate::support::server::wait_for;

/// As jpg, pdf and heic.
fn notice(home: &Home) -> [Vec<u8>; 3] {
    let script = include_str!("../../fixtures/papers/notice.py");
    run(Command::new("/usr/bin/python3").args(["-c", script]).current_dir(home.outside("")));
    ["jpg", "pdf", "heic"].map(|kind| fs::read(home.outside(format!("notice.{kind}"))).unwrap())
}

/// The files that `u1z search` finds, in the order of their names.
fn found(home: &Home, query: &str) -> Vec<String> {
    let hits: Vec<Value> = serde_json::from_str(&home.run(&["search", query, "--json"]).success()).unwrap();
    let root = format!("{}/", home.root().display());
    let mut paths: Vec<_> = hits.iter().map(|hit| hit["path"].as_str().unwrap().replace(&root, "")).collect();
    paths.sort();
    paths
}

/// Puts a script before Tesseract that notes each run, and gives their number.
fn count_runs(home: &mut Home) -> impl Fn() -> usize + use<> {
    let (script, log) = (home.outside("counting"), home.outside("runs"));
    fs::write(&script, format!("#!/bin/sh\nprintf x >>{}\nexec /usr/bin/tesseract \"$@\"", log.display())).unwrap();
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();
    home.install("tesseract", &script);
    move || fs::read(&log).map_or(0, |runs| runs.len())
}

fn search_in(house: &Household, member: u64, channel: u64, query: &str) -> String {
    let done = format!("끝 {}", fastrand::u32(..));
    house.home.model.script([Say::call("search_doc", json!({"query": query})), Say::text(&done)]);
    house.discord.mention(member, channel, "찾아 줘");
    house.discord.wait_post(channel, &done);
    house.home.model.last().last_result()
}

#[test]
fn a_tilted_notice_is_found_by_its_phone_number_and_a_sentence_and_is_read_once() {
    let mut home = Home::new();
    let ([jpeg, pdf, heic], runs) = (notice(&home), count_runs(&mut home));
    home.write("doc/inbox/a.jpg", &jpeg);
    home.write("doc/inbox/b.heic", heic);
    home.write("doc/scan.pdf", pdf);
    home.write("doc/사진/unasked.jpg", [&jpeg[..], b"another"].concat());
    for query in ["02-345-6789", "023456789", "비가 오면 실내 체육관에서 진행합니다"] {
        assert_eq!(found(&home, query), ["doc/inbox/a.jpg", "doc/inbox/b.heic", "doc/scan.pdf"], "{query}");
    }
    let shown = home.run(&["search", "체육관"]).success();
    assert_eq!(shown.matches("비가 오면 실내 체육관에서 진행합니다").count(), 3, "{shown}");

    fs::rename(home.path("doc/inbox/a.jpg"), home.path("doc/filed.jpg")).unwrap();
    fs::remove_file(home.path(".u1z/index.db")).unwrap();
    assert_eq!(found(&home, "체육관"), ["doc/filed.jpg", "doc/inbox/b.heic", "doc/scan.pdf"]);
    assert_eq!(runs(), 3);
}

#[test]
fn a_ruled_table_is_read_whichever_way_up_it_was_photographed() {
    let home = Home::new();
    let (script, inbox) = (include_str!("../../fixtures/papers/boxed.py"), home.path("doc/inbox"));
    fs::create_dir_all(&inbox).unwrap();
    run(Command::new("/usr/bin/python3").args(["-c", script]).current_dir(inbox));
    let photos = ["exif", "sideways", "upright", "upside-down"].map(|name| format!("doc/inbox/{name}.jpg"));
    for query in ["031-987-6543", "실내화"] {
        assert_eq!(found(&home, query), photos, "{query}");
    }
}

#[test]
fn without_tesseract_search_says_so_and_reads_them_once_it_is_there() {
    let mut home = Home::new();
    home.write("doc/inbox/a.jpg", &notice(&home)[0]);
    let nowhere = home.outside("none");
    assert!(home.set("PATH", nowhere).run(&["search", "체육관"]).stderr.contains("apt install tesseract-ocr"));
    assert_eq!(found(home.set("PATH", std::env::var("PATH").unwrap()), "체육관"), ["doc/inbox/a.jpg"]);
}

#[test]
fn text_from_a_scan_is_outside_content_wherever_it_lies() {
    let house = Household::running();
    house.home.write("doc/scan.pdf", &notice(&house.home)[1]);
    found(&house.home, "체육관");
    assert!(search_in(&house, MOM, GENERAL, "체육관").contains("실내 체육관"));
    let query = "SELECT content ->> 'outside' FROM conversation_messages WHERE instr(content, '실내 체육관')";
    assert_eq!(house.home.database().query_row(query, [], |row| row.get(0)), Ok(true));
}

#[test]
fn a_photo_from_a_dm_is_read_unasked_and_stays_private_until_it_is_shared() {
    let house = Household::running();
    let (dm, [.., heic]) = (house.discord.dm(MOM), notice(&house.home));
    house.home.model.script([Say::text("봤어요")]);
    house.discord.send(Write::new(MOM, dm, "소풍 안내야").attach("IMG_1.HEIC", &heic));
    let answer = house.discord.wait_post(dm, "봤어요");
    assert!(house.home.model.last().media()[0].starts_with("data:image/jpeg"));
    let texts = || fs::read_dir(house.home.path(format!(".u1z/scans/{}", heic.len()))).ok()?.next();
    wait_for("the photo to be read", texts).unwrap();

    // The conversation's summary and its hits name the file.
    let saved = house.home.path(format!("private/{MOM}/inbox/IMG_1.HEIC"));
    house.discord.command(MOM, dm, "new", &[]).answer();
    let told = search_in(&house, MOM, dm, "소풍 안내야");
    assert!(told.contains(&format!("Sent with it: {}", saved.display())), "{told}");
    let page = fs::read_dir(house.home.path(format!(".u1z/memory/user/{MOM}"))).unwrap().next().unwrap().unwrap();
    assert!(house.home.read(page.path()).contains(&format!("- 📎 `{}`", saved.display())));

    fs::rename(saved, house.home.path(format!("private/{MOM}/소풍 안내.heic"))).unwrap();
    assert!(search_in(&house, DAD, GENERAL, "02-345-6789").starts_with("Nothing found."));
    for _ in 0..2 {
        assert!(house.discord.press(MOM, &answer, "가족과 공유").answer().text.contains("`소풍 안내.heic`"));
    }
    assert_eq!(fs::read_dir(house.home.path("doc/inbox")).unwrap().count(), 1);
    assert!(search_in(&house, DAD, GENERAL, "02-345-6789").contains("doc/inbox/소풍 안내.heic"));

    house.home.write(format!("private/{MOM}/소풍 안내.heic"), vec![0; heic.len()]);
    assert!(house.discord.press(MOM, &answer, "가족과 공유").answer().text.contains("공유하지 않았어요"));
}
