//! Tasks that the assistant does by itself.

use serde_json::json;
use u1z_core::turn::NOTHING_TO_SAY;

use super::{call, count, make_due};
use crate::support::discord::{DAD, GENERAL, MOM};
use crate::support::household::Household;
use crate::support::model::{Fault, Kind, Latch, Say};
use crate::support::server::wait_for;

fn set_task(house: &Household, channel: u64) {
    let task = json!({"action": "add", "text": "아침 소식", "cron": "0 7 29 2 *", "run": true});
    let said = call(house, MOM, channel, "schedule", task);
    assert!(said.starts_with("Set task"), "{said}");
}

/// Makes the task due, and waits until the scheduler has dealt with that.
fn come_due(house: &Household) {
    make_due(&house.home, 0);
    wait_for("the next due time", || {
        (count(&house.home, "jobs WHERE due > unixepoch() * 1000 + 5000") == 1).then_some(())
    });
}

fn wait_until_idle(house: &Household) {
    wait_for("the run to end", || (count(&house.home, "inbox") + count(&house.home, "outbox") == 0).then_some(()));
}

#[test]
fn a_private_task_has_its_own_conversation_and_answers_where_it_was_set() {
    let house = Household::running();
    let dm = house.discord.dm(MOM);
    call(&house, MOM, dm, "list", json!({"action": "add", "name": "선물", "items": ["시계"]}));
    set_task(&house, dm);
    house.ask(DAD, "나 왔어");
    house.home.model.script([
        Say::call("list", json!({"action": "show", "name": "선물"})),
        Say::call("schedule", json!({"action": "add", "text": "또", "cron": "0 8 * * *", "run": true})),
        Say::text("시계를 사야 해요"),
    ]);
    come_due(&house);
    house.discord.wait_post(dm, "시계를 사야 해요");

    let asked = house.home.model.last();
    assert_eq!(asked.last_user_text(), "아침 소식");
    assert!(asked.results()[0].contains("시계") && asked.results()[1].contains("cannot change the schedule"));
    assert!(!asked.text().contains("부탁해") && !asked.text().contains("나 왔어"));
    assert_eq!((house.discord.posts(house.discord.dm(DAD)).len(), count(&house.home, "jobs")), (1, 1));
}

#[test]
fn a_slow_task_is_started_once_and_may_have_nothing_to_say() {
    let house = Household::running();
    set_task(&house, GENERAL);
    wait_until_idle(&house);
    let (latch, posts) = (Latch::default(), house.discord.posts(GENERAL).len());
    house.home.model.script([Say::text(NOTHING_TO_SAY).when(&latch)]);
    come_due(&house);
    house.home.model.wait_for(Kind::Conversation, 3);
    come_due(&house);
    latch.open();
    wait_until_idle(&house);
    assert_eq!((house.home.model.requests().len(), house.discord.posts(GENERAL).len()), (3, posts));
}

#[test]
fn three_failures_pause_a_task_and_its_creator_can_resume_it() {
    let mut house = Household::new();
    house.home.config("[models]\nretry_wait_ms = 0");
    house.start();
    set_task(&house, GENERAL);
    house.home.model.respond(|_| Some(Say::fault(Fault::Overloaded)));
    for failures in 1..=3 {
        come_due(&house);
        let counted = format!("jobs WHERE failures = {failures}");
        wait_for("the failure", || (count(&house.home, &counted) == 1).then_some(()));
    }
    let notice = house.discord.wait_post(house.discord.dm(MOM), "3번 연속 실패");
    assert!(house.discord.command(DAD, GENERAL, "reminders", &[]).answer().text.contains("멈춤"));

    house.home.model.respond(|_| Some(Say::text("맑아요")));
    house.discord.press(MOM, &notice, "다시 시작").answer();
    come_due(&house);
    house.discord.wait_post(GENERAL, "맑아요");
}
