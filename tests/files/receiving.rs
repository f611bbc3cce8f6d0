//! Attachments.

use std::fs;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::samples;
use crate::support::discord::{BOT, DAD, GENERAL, MOM, Say as Write};
use crate::support::household::Household;
use crate::support::model::{Latch, Say};
use crate::support::server::wait_for;

/// Sends files in Mum's DM, and gives all that is posted there once the model has answered.
fn send(house: &Household, text: &str, files: &[(&str, &[u8])]) -> String {
    let dm = house.discord.dm(MOM);
    house.home.model.script([Say::text("봤어요")]);
    house.discord.send(files.iter().fold(Write::new(MOM, dm, text), |say, (name, bytes)| say.attach(name, bytes)));
    house.discord.wait_post(dm, "봤어요");
    house.discord.texts(dm).join("\n")
}

fn names_in(house: &Household, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(house.home.path(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn decoded(url: &str) -> Vec<u8> {
    BASE64_STANDARD.decode(url.split_once(',').unwrap().1).unwrap()
}

#[test]
fn text_and_office_files_reach_the_model_as_text() {
    let house = Household::running();
    let cases = [
        ("메모.txt", "\u{feff}\u{110b}\u{116e}유\r\n빵".into(), "우유\n빵"),
        ("a.docx", samples::docx(), "소풍 & 운동회\n준비물 | 도시락\n"),
        ("a.hwpx", samples::hwpx(), "급식비 납부 안내\n3월\n"),
        ("b.xlsx", samples::xlsx(), " | 맨 / 끝\n"),
        ("a.xlsx", samples::xlsx(), "# 가계부\n관리비 | 2027-03-05 | 235000"),
        ("a.html", "<style>p {}</style><p>휴원 <b>안내</b></p>".into(), "a.html\n휴원 안내"),
        ("long.pdf", samples::pdf("약관", 31), "약관"),
    ];
    let files: Vec<_> = cases.iter().map(|(name, bytes, _)| (*name, bytes.as_slice())).collect();
    assert_eq!(send(&house, "", &files), "봤어요");
    let asked = house.home.model.last();
    for (name, _, text) in &cases {
        assert!(asked.user_texts().join("\n").contains(text), "{name} in {:?}", asked.user_texts());
    }
    assert!(asked.media().is_empty());
}

#[test]
fn a_photo_is_turned_upright_and_scaled_and_the_original_is_kept() {
    let house = Household::running();
    let photo = samples::photo(4096, 64);
    send(&house, "", &[("사진.JPG", &photo)]);
    let seen = image::load_from_memory(&decoded(&house.home.model.last().media()[0])).unwrap().into_luma8();
    assert_eq!(seen.dimensions(), (32, 2048));
    assert!(seen[(16, 100)][0] > 200 && seen[(16, 1900)][0] < 50);
    assert_eq!(fs::read(house.home.path(format!("private/{MOM}/inbox/사진.JPG"))).unwrap(), photo);
}

#[test]
fn a_follow_up_sees_the_same_bytes_after_the_link_the_file_and_the_server_are_gone() {
    let mut house = Household::running();
    let pdf = samples::pdf("안내", 1);
    send(&house, "읽어 줘", &[("a.pdf", &pdf), ("a.jpg", &samples::photo(16, 8))]);
    let first = house.home.model.last();
    assert_eq!((first.media().len(), decoded(&first.media()[0])), (2, pdf));

    house.discord.pass_time(Duration::from_secs(48 * 3600));
    fs::remove_dir_all(house.home.path(format!("private/{MOM}/inbox"))).unwrap();
    house.restart();
    house.ask(MOM, "날짜는?");
    assert!(house.home.model.last().extends(&first));

    house.discord.command(MOM, house.discord.dm(MOM), "new", &[]).answer();
    wait_for("the media to be removed", || names_in(&house, ".u1z/media").is_empty().then_some(()));
}

#[test]
fn ten_large_pdfs_are_all_saved_and_the_model_gets_what_fits() {
    let house = Household::running();
    // The end is repeated, since that is where a reader looks for the table of objects.
    let padded = |text: &str, pages| {
        let pdf = samples::pdf(text, pages);
        let tail = pdf[pdf.len() - 40..].to_vec();
        [pdf, vec![b' '; 2 << 20], tail].concat()
    };
    let mut files: Vec<_> =
        (0..9).map(|n| (format!("{n}.pdf"), padded(&format!("약관{n} {}", "1".repeat(41)), 1))).collect();
    files.push(("scan.pdf".into(), padded("", 12)));
    let posted = send(&house, "", &files.iter().map(|(name, bytes)| (&**name, &**bytes)).collect::<Vec<_>>());
    assert!(posted.contains("`scan.pdf` 파일은 저장했지만, 한 번에 보기엔 커서 스캔한 2쪽은"), "{posted}");
    assert_eq!(posted.matches("그림은 빼고 글만 읽었어요").count(), 9, "{posted}");
    let asked = house.home.model.last();
    assert!((0..9).all(|n| asked.text().contains(&format!("약관{n}"))), "{}", asked.text());
    assert_eq!((asked.media().len(), names_in(&house, &format!("private/{MOM}/inbox")).len()), (10, 10));
}

#[test]
fn the_sender_hears_when_only_the_beginning_was_read() {
    let posted = send(&Household::running(), "", &[("약관.txt", "제1조 목적\n".repeat(5000).as_bytes())]);
    assert!(posted.contains("앞부분만 읽었어요"), "{posted}");
}

#[test]
fn media_that_a_crash_left_behind_is_removed_at_the_start() {
    let mut house = Household::new();
    house.home.write(".u1z/media/7/picture", "x");
    house.start();
    wait_for("the media to be removed", || names_in(&house, ".u1z/media").is_empty().then_some(()));
}

#[test]
fn a_link_that_expired_while_the_message_waited_is_renewed() {
    let mut house = Household::running();
    let (dm, never) = (house.discord.dm(MOM), Latch::default());
    house.home.model.script([Say::text("…").when(&never)]);
    house.discord.say(MOM, dm, "잠깐만");
    wait_for("the first request", || house.home.model.requests().pop());
    house.discord.send(Write::new(MOM, dm, "이거").attach("a.txt", "우유".as_bytes()));
    let waiting = || house.home.database().query_row("SELECT count(*) FROM inbox", [], |row| row.get::<_, u8>(0));
    wait_for("the message to be stored", || (waiting() == Ok(2)).then_some(()));
    house.kill();
    house.discord.pass_time(Duration::from_secs(48 * 3600));
    house.start();
    house.discord.wait_post(dm, "이거");
    assert_eq!(house.home.read(format!("private/{MOM}/inbox/a.txt")), "우유");
}

#[test]
fn nothing_is_overwritten_or_saved_outside_the_inbox() {
    let house = Household::running();
    let inbox = format!("private/{MOM}/inbox");
    house.home.write(format!("{inbox}/메모.txt"), "old");
    std::os::unix::fs::symlink(house.home.outside("elsewhere"), house.home.path(&inbox).join("메모-2.txt")).unwrap();
    send(&house, "", &[("메모.txt", b"new"), ("메모.txt", b"new"), ("../../up.txt", b"up")]);
    assert_eq!(names_in(&house, &inbox), ["up.txt", "메모-2.txt", "메모-3.txt", "메모.txt"]);
    assert_eq!(["메모.txt", "메모-3.txt"].map(|name| house.home.read(format!("{inbox}/{name}"))), ["old", "new"]);
    assert!(!house.home.outside("elsewhere").exists());
}

#[test]
fn a_file_that_cannot_be_read_gets_a_sentence_and_the_rest_is_answered() {
    let mut house = Household::new();
    house.home.config("language = 'en'\n[files]\nreceive_mb = 1");
    house.start();
    let cases = [
        ("big.txt", vec![b'a'; (1 << 20) + 1], "`big.txt`: it is over 1 MB"),
        ("a.bin", vec![0; 9], "`a.bin`, but could not read it. Files of this type"),
        ("a.tif", vec![0; 10], "`a.tif`, but could not read it. This picture format"),
        ("a.hwp", samples::hwp(2), "`a.hwp`, but could not read it. It is locked with a password"),
        ("a.pdf", b"%PDF-1.4 cut".into(), "`a.pdf`, but could not read it. It is damaged"),
        ("a.jpg", samples::giant_photo(), "`a.jpg`, but could not read it. It has too many pixels"),
        ("a.docx", samples::giant_docx(), "`a.docx`, but could not read it. Its content is too large"),
    ];
    let files: Vec<_> = cases.iter().map(|(name, bytes, _)| (*name, bytes.as_slice())).collect();
    let posted = send(&house, "이것들 봐", &files);
    for (_, _, sentence) in &cases {
        assert!(posted.contains(sentence), "{sentence} in {posted}");
    }
    assert!(house.home.model.last().last_user_text().contains("이것들 봐"));
    assert_eq!(names_in(&house, &format!("private/{MOM}/inbox")).len(), cases.len() - 1);
}

#[test]
fn a_mention_that_replies_to_a_file_is_answered_with_it() {
    let house = Household::running();
    let sent = house.discord.send(Write::new(DAD, GENERAL, "").attach("안내.txt", "소풍은 금요일".as_bytes()));
    house.discord.send(Write::new(MOM, GENERAL, &format!("<@{BOT}>")).reply_to(sent));
    house.discord.next_post(GENERAL);
    assert!(house.home.model.last().text().contains("소풍은 금요일"));
    assert_eq!(names_in(&house, "doc/inbox"), ["안내.txt"]);
}

#[test]
fn a_mention_that_replies_to_ones_own_forward_brings_its_text_and_files() {
    let house = Household::running();
    let notice = Write::new(MOM, GENERAL, "학교에서 알립니다").attach("안내.txt", "소풍은 금요일".as_bytes());
    let sent = house.discord.send(notice.forwarded());
    house.discord.send(Write::new(MOM, GENERAL, &format!("<@{BOT}>")).reply_to(sent));
    house.discord.next_post(GENERAL);
    let asked = house.home.model.last().text();
    assert!(asked.contains("학교에서 알립니다") && asked.contains("소풍은 금요일"), "{asked}");
}

#[test]
fn only_a_members_own_voice_message_counts_as_their_words() {
    let house = Household::running();
    let dm = house.discord.dm(MOM);
    house.home.model.script_voice([Say::text("우유 사 와"), Say::text("남의 말"), Say::text("전해 온 말")]);
    house.discord.send(Write::voice(MOM, dm, b"OggS one"));
    assert_eq!(house.discord.next_post(dm).text, "답: (voice message) 우유 사 와");
    send(&house, "들어 봐", &[("통화.ogg", b"OggS two")]);
    house.discord.send(Write::voice(MOM, dm, b"OggS three").forwarded());
    wait_for("the forwarded recording", || house.home.model.last().text().contains("전해 온 말").then_some(()));
    let kind = |text| -> String {
        let query = "SELECT content ->> 'kind' FROM conversation_messages WHERE instr(content, ?) ORDER BY id";
        house.home.database().query_row(query, [text], |row| row.get(0)).unwrap()
    };
    assert_eq!([kind("우유 사 와"), kind("남의 말"), kind("전해 온 말")], ["message", "enclosure", "enclosure"]);
}

#[test]
fn a_voice_message_that_replies_to_a_file_is_the_members_words() {
    let house = Household::running();
    let dm = house.discord.dm(MOM);
    let file = house.discord.send(Write::new(MOM, dm, "").attach("안내.txt", "소풍".as_bytes()));
    house.discord.next_post(dm);
    house.home.model.script_voice([Say::text("이거 언제야")]);
    house.discord.send(Write::voice(MOM, dm, b"OggS one").reply_to(file));
    assert!(house.discord.next_post(dm).text.ends_with("(voice message) 이거 언제야"));
}

#[test]
fn the_editor_shows_pictures_and_describes_other_binaries() {
    let house = Household::running();
    house.home.write("doc/a.jpg", samples::photo(16, 8));
    house.home.write("doc/a.bin", [0, 159, 146, 150]);
    let view = |path| json!({"command": "view", "path": path});
    house.home.model.script([Say::call("text_editor", view("a.jpg")).and_call("text_editor", view("a.bin"))]);
    house.ask_in(MOM, GENERAL, "봐 줘");
    let asked = house.home.model.last();
    assert!(asked.media()[0].starts_with("data:image/jpeg"));
    assert!(asked.last_result().contains("A binary file of 4 bytes"), "{}", asked.last_result());
}

#[test]
fn the_editor_shows_the_lines_of_a_document_that_are_asked_for() {
    let house = Household::running();
    house.home.write("doc/a.xls", "<table><tr><td>쌀<td>1<tr><td>빵<td>2</table>");
    let view = json!({"command": "view", "path": "a.xls", "view_range": [2, -1]});
    house.home.model.script([Say::call("text_editor", view)]);
    house.ask_in(MOM, GENERAL, "봐 줘");
    let shown = house.home.model.last().last_result();
    assert!(shown.contains("2\t빵 | 2") && !shown.contains("쌀"), "{shown}");
}
