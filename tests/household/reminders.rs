//! Reminders, from being set to being answered.

use chrono::{DateTime, Timelike, Utc};
use serde_json::json;

use super::{COMING, SOME_DAY, call, call_in_terminal, count, make_due};
use crate::support::discord::{DAD, GENERAL, KITCHEN, MOM, Say};
use crate::support::household::Household;
use crate::support::server::wait_for;

fn remind(house: &Household, member: u64, channel: u64, text: &str) -> String {
    call(house, member, channel, "schedule", json!({"action": "add", "text": text, "at": SOME_DAY}))
}

fn due(house: &Household) -> DateTime<Utc> {
    let millis = house.home.database().query_row("SELECT min(due) FROM jobs", [], |row| row.get(0));
    DateTime::from_timestamp_millis(millis.unwrap()).unwrap()
}

#[test]
fn a_reminder_pings_only_its_person_with_no_model_and_its_buttons_outlive_a_restart() {
    let mut house = Household::running();
    let said = remind(&house, MOM, GENERAL, "@everyone 약 먹기");
    assert!(said.contains("(the family's): @everyone 약 먹기; next Thursday 2099-03-05T07:30"), "{said}");
    let asked = house.home.model.requests().len();
    make_due(&house.home, 1);
    let post = house.discord.next_post(GENERAL);
    assert_eq!((&post.text, &post.pings), (&format!("⏰ @everyone 약 먹기 <@{MOM}>"), &vec![MOM]));

    house.restart();
    assert!(house.discord.press(DAD, &post, "완료").answer().ephemeral);
    assert_eq!(house.discord.press(MOM, &post, "10분 뒤").answer().buttons, []);
    house.home.database().execute("UPDATE occurrences SET again = 0", []).unwrap();
    let again = house.discord.wait_post(GENERAL, "⏰");
    assert!(house.discord.press(MOM, &again, "완료").answer().text.ends_with("엄마 님이 완료했어요."));
    assert_eq!((count(&house.home, COMING), house.home.model.requests().len()), (0, asked));
}

#[test]
fn a_rule_keeps_the_households_time_on_a_machine_set_to_utc() {
    let mut house = Household::running();
    call(&house, MOM, GENERAL, "schedule", json!({"action": "add", "text": "약", "cron": "0 9 * * *"}));
    assert_eq!(due(&house).hour(), 0);
    house.home.config("time_zone = 'Asia/Dubai'");
    house.restart();
    wait_for("the rule to follow the new zone", || (due(&house).hour() == 5).then_some(()));
}

#[test]
fn one_picked_up_just_before_a_kill_arrives_once_after_the_restart() {
    let mut house = Household::running();
    remind(&house, MOM, GENERAL, "약 먹기");
    house.discord.set_offline(true);
    make_due(&house.home, 0);
    wait_for("it to be picked up", || (count(&house.home, COMING) == 0).then_some(()));
    house.kill();
    house.discord.set_offline(false);
    house.start();
    house.discord.wait_post(GENERAL, "⏰ 약 먹기");
    assert_eq!(house.ask_in(MOM, GENERAL, "안녕").buttons, []);
}

#[test]
fn one_missed_while_off_comes_late_and_a_reply_to_it_is_understood() {
    let mut house = Household::running();
    let dm = house.discord.dm(DAD);
    call(
        &house,
        MOM,
        GENERAL,
        "schedule",
        json!({"action": "add", "text": "세탁소", "at": SOME_DAY, "to": ["me", DAD]}),
    );
    house.stop();
    make_due(&house.home, -3600);
    house.start();
    let post = house.discord.next_post(dm);
    assert!(post.text.contains("엄마 님이 보낸") && post.text.contains("늦게 전해요"), "{}", post.text);
    house.discord.send(Say::new(DAD, dm, "이거 어디야?").reply_to(post.id));
    house.discord.next_post(dm);
    assert!(house.home.model.last().text().contains(&format!("replies to:\n[u1z] ⏰ 세탁소 <@{DAD}>")));
}

#[test]
fn a_running_conversation_learns_of_a_reminder_without_a_quote() {
    let house = Household::running();
    remind(&house, MOM, house.discord.dm(MOM), "약 먹기");
    make_due(&house.home, 0);
    house.discord.wait_post(house.discord.dm(MOM), "⏰");
    wait_for("the post to be noted", || (count(&house.home, "outbox") == 0).then_some(()));
    house.ask(MOM, "한 시간 뒤에 다시");
    assert!(house.home.model.last().text().contains("⏰"));
}

#[test]
fn one_whose_thread_is_deleted_goes_to_its_creators_dm() {
    let house = Household::running();
    let thread = house.discord.thread(GENERAL);
    remind(&house, DAD, thread, "여권 챙기기");
    house.discord.delete_channel(thread);
    make_due(&house.home, 0);
    let post = house.discord.wait_post(house.discord.dm(DAD), "여권 챙기기");
    assert!(house.discord.press(DAD, &post, "완료").answer().text.contains("완료했어요"));
}

#[test]
fn those_set_in_the_terminal_reach_the_owner_and_the_familys_channel() {
    let mut house = Household::new();
    house.home.config(&format!("family_channels = [{KITCHEN}, {GENERAL}]"));
    house.start();
    let at = (Utc::now() + chrono::TimeDelta::days(1)).to_rfc3339();
    call_in_terminal(&house.home, "schedule", json!({"action": "add", "text": "밥", "at": at, "to": ["me", "family"]}));
    make_due(&house.home, 0);
    assert_eq!(house.discord.next_post(house.discord.dm(MOM)).pings, [MOM]);
    assert_eq!(house.discord.next_post(KITCHEN).pings, [MOM, DAD]);
}

#[test]
fn a_write_that_fails_holds_up_no_other_reminder() {
    let house = Household::running();
    remind(&house, MOM, GENERAL, "첫째");
    remind(&house, MOM, GENERAL, "둘째");
    let fault = "CREATE TRIGGER fault BEFORE INSERT ON jobs WHEN new.id = 1 BEGIN SELECT raise(FAIL, 'worn out'); END";
    house.home.database().execute(fault, []).unwrap();
    make_due(&house.home, 0);
    let posted = || Vec::from_iter(house.discord.texts(GENERAL).into_iter().filter(|text| text.starts_with('⏰')));
    wait_for("both to arrive", || (posted().len() == 2).then_some(()));
    house.home.database().execute("DROP TRIGGER fault", []).unwrap();
    wait_for("the first to be stored", || (count(&house.home, COMING) == 0).then_some(()));
    house.ask_in(MOM, GENERAL, "안녕");
    assert_eq!(posted().len(), 2);
}

#[test]
fn nothing_due_before_a_restore_fires() {
    let mut house = Household::running();
    remind(&house, MOM, GENERAL, "지난 일");
    house.stop();
    make_due(&house.home, -60);
    house.home.database().execute("INSERT INTO restores VALUES (?)", [Utc::now().timestamp_millis()]).unwrap();
    house.start();
    wait_for("it to be dropped", || (count(&house.home, COMING) == 0).then_some(()));
    assert_eq!(house.ask_in(MOM, GENERAL, "안녕").buttons, []);
}

#[test]
fn the_listing_shows_and_cancels_only_what_the_place_sees() {
    let house = Household::running();
    let dm = house.discord.dm(MOM);
    remind(&house, MOM, dm, "선물 포장");
    remind(&house, MOM, GENERAL, "분리수거");
    let listing = |member, channel| house.discord.command(member, channel, "reminders", &[]).answer();
    for (member, channel) in [(MOM, GENERAL), (DAD, house.discord.dm(DAD))] {
        let text = listing(member, channel).text;
        assert!(text.contains("1개") && text.contains("분리수거") && !text.contains("선물"), "{text}");
    }
    let rest = house.discord.press(MOM, &listing(MOM, dm), "선물 포장").answer();
    assert!(rest.text.starts_with("🗑️ 취소했어요: 선물 포장") && rest.buttons.len() == 2, "{rest:?}");
    assert_eq!(count(&house.home, COMING), 1);
}

#[test]
fn each_member_has_five_hundred_reminders_and_twenty_tasks() {
    let house = Household::running();
    for (run, most) in [(false, 500), (true, 20)] {
        let job = json!({"action": "add", "text": "약", "at": SOME_DAY, "run": run});
        let add = |member| call(&house, member, GENERAL, "schedule", job.clone());
        add(MOM);
        let copies = "INSERT INTO jobs (kind, text, creator, recipients, audience, status, task_scope, due, last)
                      WITH RECURSIVE copies (n) AS (SELECT 3 UNION ALL SELECT n + 1 FROM copies WHERE n < ?)
                      SELECT kind, text, creator, recipients, audience, status, task_scope, due, last FROM jobs, copies
                      WHERE id = (SELECT max(id) FROM jobs)";
        house.home.database().execute(copies, [most]).unwrap();
        assert!(add(MOM).starts_with("Set "));
        assert!(add(MOM).contains(&format!("A member can have {most} ")));
        assert!(add(DAD).starts_with("Set "));
    }
}
