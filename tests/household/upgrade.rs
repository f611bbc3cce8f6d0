//! Reminders, tasks, alerts, lists and their posted buttons, as the database of format 9 holds them.

use std::fs;

use chrono::DateTime;

use super::week::Week;
use crate::support::discord::{Button, DAD, GENERAL, MOM, Message};
use crate::support::household::Household;
use crate::support::model::Say;

fn millis(local: &str) -> i64 {
    DateTime::parse_from_rfc3339(&format!("2027-{local}:00+09:00")).unwrap().timestamp_millis()
}

fn upgraded() -> Week {
    let house = Household::new();
    let path = house.home.path(".u1z/u1z.db");
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let database = rusqlite::Connection::open(path).unwrap();
    let mut migrations: Vec<_> = fs::read_dir("migrations").unwrap().map(|file| file.unwrap().path()).collect();
    migrations.sort();
    for migration in &migrations[..9] {
        database.execute_batch(&fs::read_to_string(migration).unwrap()).unwrap();
    }
    let (dm, set, yesterday) = (house.discord.dm(MOM), millis("02-01T12:00"), millis("03-01T20:00"));
    let [eight, nine, ten, evening] = ["03-02T08:00", "03-02T09:00", "03-02T10:00", "03-02T20:00"].map(millis);
    let event = "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nUID:a\r\nDTSTART:20270303T060000Z\r\nSUMMARY:치과\r\n\
                 BEGIN:VALARM\r\nACTION:DISPLAY\r\nTRIGGER:-P1D\r\nEND:VALARM\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n";
    database
        .execute_batch(&format!(
            "PRAGMA user_version = 9;
             INSERT INTO jobs (id, text, creator, person, address, audience, task_scope, cron, due, last, paused) VALUES
               (1, '영양제', {MOM}, {MOM}, '{dm}', {MOM}, NULL, '0 8 * * 1-5', {eight}, {set}, 0),
               (2, '깜짝 선물', {MOM}, {DAD}, '@{DAD}', {MOM}, NULL, NULL, {nine}, {set}, 0),
               (3, '분리수거', {MOM}, NULL, '{GENERAL}', NULL, NULL, '0 20 * * *', {evening}, {yesterday}, 0),
               (4, '아침 소식을 찾아줘', {MOM}, {MOM}, '{dm}', {MOM}, 'user/{MOM}', '0 10 * * *', {ten}, {set}, 0),
               (5, '멈춘 일', {DAD}, {DAD}, '{GENERAL}', NULL, 'channel/{GENERAL}', '0 10 * * *', {set}, {set}, 1);
             UPDATE sqlite_sequence SET seq = 9 WHERE name = 'jobs';
             INSERT INTO posted_reminders (job_id, due, text, creator, person, address, audience) VALUES
               (3, {yesterday}, '분리수거', {MOM}, NULL, '{GENERAL}', NULL),
               (7, {yesterday}, '우산', {MOM}, {DAD}, '@{DAD}', {DAD});
             INSERT INTO calendar_events (shelf, uid, ics, alert_to, alert_member, alerted_until, alert_due)
               VALUES ('household', 'a', '{event}', '{GENERAL}', '{MOM}', {set}, 0);
             INSERT INTO lists (id, name, key, owner) VALUES (1, '장보기', '장보기', NULL), (2, '선물', '선물', {MOM});
             INSERT INTO list_items (id, list_id, text, key, added_by) VALUES (1, 1, '우유', '우유', {DAD}), (2, 2, '시계', '시계', {MOM});"
        ))
        .unwrap();
    Week::of(house)
}

/// Presses a button that was posted before the upgrade.
fn press_old(week: &Week, member: u64, channel: u64, action: &str) -> Message {
    let post = week.command(member, channel, "today");
    let buttons = vec![Button { id: action.into(), label: "옛 버튼".into(), style: Button::SUCCESS }];
    week.press(member, &Message { buttons, ..post }, "옛 버튼")
}

#[test]
fn what_was_stored_is_seen_by_the_same_people_and_comes_as_it_would_have() {
    let week = upgraded();
    let his = week.command(DAD, week.dm(DAD), "reminders").text;
    for (part, is_seen) in
        [("매일 저녁 8시", true), ("우산", true), ("멈춤", true), ("치과", true), ("영양제", false), ("깜짝", false)]
    {
        assert_eq!(his.contains(part), is_seen, "{part} in {his}");
    }
    assert!(week.command(MOM, week.dm(MOM), "today").text.contains("선물 (나만 보기): 시계"));
    assert!(!week.command(DAD, week.dm(DAD), "today").text.contains("시계"));

    week.house.home.model.script([Say::text("오늘의 소식이에요")]);
    for time in ["03-02T08:00", "03-02T09:00", "03-02T10:00", "03-02T15:00", "03-02T20:00", "03-03T08:00"] {
        week.go_to(time);
    }
    week.house.discord.wait_post(week.dm(MOM), "오늘의 소식이에요");
    let subjects = |channel| {
        Vec::from_iter(week.reminders(channel).iter().map(|post| post.text.split(" <@").next().unwrap().to_owned()))
    };
    assert_eq!(subjects(week.dm(MOM)), ["⏰ 영양제"; 2]);
    assert_eq!(subjects(week.dm(DAD)), ["⏰ 깜짝 선물"]);
    assert!(matches!(&subjects(GENERAL)[..], [alert, chore] if alert.contains("치과") && chore == "⏰ 분리수거"));
    // The alert took the next id, and not that of a job that was cancelled.
    assert_eq!(super::count(&week.house.home, "jobs WHERE id = 10 AND kind = 'alert'"), 1);
}

#[test]
fn buttons_that_were_posted_go_on_working() {
    let week = upgraded();
    let yesterday = millis("03-01T20:00");
    assert!(
        press_old(&week, DAD, GENERAL, &format!("reminder:done:3:{yesterday}")).text.ends_with("아빠 님이 완료했어요.")
    );
    assert!(press_old(&week, DAD, GENERAL, &format!("reminder:soon:7:{yesterday}")).ephemeral);
    assert!(press_old(&week, DAD, week.dm(DAD), &format!("reminder:soon:7:{yesterday}")).text.contains("💤"));
    assert!(press_old(&week, DAD, GENERAL, "reminder:resume:5:0").text.starts_with("▶️"));
    assert!(press_old(&week, MOM, week.dm(MOM), "reminder:cancel:1:0").text.starts_with("🗑️ 취소했어요: 영양제"));
    assert!(press_old(&week, MOM, GENERAL, "list:1:tick:0:1").text.contains("✅ 우유 · 아빠"));
    week.go_to("03-02T07:20");
    assert!(week.reminders(week.dm(DAD)).last().unwrap().text.starts_with("⏰ 우산"));
}
