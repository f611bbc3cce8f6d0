//! Tasks for the assistant.

use super::*;
use crate::base::{Address, Lifecycle, TurnOutcome, UserId};
use crate::chat::Incoming;
use crate::schedule::Status;
use crate::tool::{Effect, Instructions};

fn every_quarter_hour() -> Rig {
    let rig = Rig::seoul();
    rig.add(json!({"text": "날씨를 찾아서 알려줘", "title": "날씨", "cron": "*/15 * * * *", "run": true}));
    rig
}

/// Ends the runs that have started, and returns them.
fn finish(rig: &Rig, outcome: TurnOutcome) -> Vec<Incoming> {
    let runs = std::mem::take(&mut rig.store.state().inbox);
    runs.iter().for_each(|run| rig.clock.run(rig.scheduler().turn_ended(&run.place, outcome)));
    runs
}

#[test]
fn a_task_runs_in_a_channel_of_its_own_with_the_scope_where_it_was_set() {
    let rig = Rig::seoul();
    let thread = Place::shared(ChannelId::Chat(201), Some(ChannelId::Chat(200)));
    rig.call(dad(), thread, json!({"action": "add", "text": "날씨 알려줘", "at": "2027-03-05T09:00", "run": true}));
    rig.on(hours(1));
    let place = Place { channel: ChannelId::Job(1), ..thread };
    let run = Incoming::new(MessageId(1), place, dad(), rig.clock.now(), "날씨 알려줘".into());
    assert_eq!((finish(&rig, TurnOutcome::Answered), rig.posts()), (vec![run], vec![]));
}

#[test]
fn a_task_does_not_start_while_its_last_run_is_unfinished() {
    let rig = every_quarter_hour();
    rig.on(minutes(50));
    assert_eq!(finish(&rig, TurnOutcome::Answered).len(), 1);
    rig.on(minutes(10));
    assert_eq!(finish(&rig, TurnOutcome::Answered)[0].id, MessageId(2));
}

#[test]
fn a_late_run_says_so_and_has_no_other_on_its_heels() {
    let rig = every_quarter_hour();
    rig.off(minutes(58));
    rig.during(async {
        rig.pass(minutes(1)).await;
        assert!(rig.store.state().inbox.pop().unwrap().text.contains("오전 8:45"));
        rig.pass(minutes(15)).await;
        assert_eq!(rig.store.state().inbox, []);
        rig.pass(minutes(1)).await;
        assert_eq!(rig.store.state().inbox.len(), 1);
    });
}

#[test]
fn three_failures_in_a_row_pause_a_task_until_it_is_resumed() {
    use TurnOutcome::{Answered, Failed, Stopped};
    let rig = every_quarter_hour();
    for outcome in [Failed, Failed, Answered, Failed, Stopped, Failed, Failed] {
        assert_eq!(rig.posts(), []);
        rig.on(minutes(15));
        assert_eq!(finish(&rig, outcome).len(), 1);
    }
    let notice = rig.posts().remove(0);
    assert_eq!(notice.to, Address::Member(mum().id));
    assert!(notice.post.text.contains("3번 연속 실패해서 멈췄어요: 날씨\n"));
    rig.press(dad(), dm(&dad()), &notice.post, "다시 시작");
    rig.on(hours(5));
    assert_eq!(finish(&rig, Failed), []);

    rig.press(mum(), dm(&mum()), &notice.post, "다시 시작");
    rig.on(minutes(15));
    assert_eq!((finish(&rig, Failed).len(), rig.posts()), (1, vec![]));
}

#[test]
fn the_task_of_someone_who_left_the_household_is_paused() {
    let rig = Rig::seoul();
    let guest = Member { id: UserId(9), name: "손님".into() };
    rig.call(guest, family_channel(), json!({"action": "add", "text": "뉴스", "cron": "0 9 * * *", "run": true}));
    rig.on(hours(48));
    assert_eq!(finish(&rig, TurnOutcome::Answered), []);
    assert_eq!(rig.store.state().jobs[&1].status, Status::Paused);
}

#[test]
fn a_task_can_read_the_schedule_but_not_change_it() {
    let rig = every_quarter_hour();
    let call = |arguments| rig.call(mum(), Place { channel: ChannelId::Job(1), ..dm(&mum()) }, arguments);
    let refused = "Error: A scheduled task cannot change the schedule.";
    assert_eq!(call(json!({"action": "add", "text": "또", "at": "2027-03-06T09:00"})), refused);
    assert_eq!(call(json!({"action": "cancel", "id": 1})), refused);
    assert!(call(json!({"action": "list"})).starts_with("task #1 (private): 날씨: 날씨를 찾아서 알려줘; 매일"));
}

#[test]
fn only_a_tasks_instructions_count_as_orders_and_the_question_reads_as_people_say_it() {
    let rig = Rig::seoul();
    rig.add(json!({"text": "약", "cron": "0 21 * * *"}));
    rig.add(json!({"text": "가계부를 열어 합계를 내줘", "title": "식비 예산 확인", "cron": "0 21 * * *", "run": true}));
    rig.ask("change", json!({"id": 2, "at": "2027-03-05T22:00"}));
    let asked = lock(&rig.asked).clone();
    let [asked] = &asked[..] else { panic!("{asked:?}") };
    assert_eq!(asked.effects, [Effect::WriteInstructions(Instructions::Task)]);
    assert_eq!(asked.summary.as_deref(), Some("매일 밤 9시: 식비 예산 확인"));
    assert!(asked.action.contains("가계부를 열어 합계를 내줘"));
}

#[test]
fn new_instructions_run_as_whoever_gave_them_and_only_come_from_where_the_task_was_set() {
    let rig = Rig::seoul();
    rig.receipt("add", json!({"text": "뉴스", "cron": "0 9 * * *", "run": true}));
    let reword = json!({"action": "change", "id": 1, "text": "날씨"});
    assert!(rig.call(dad(), dm(&dad()), reword.clone()).contains("only be changed where it was set"));
    rig.call(dad(), family_channel(), reword);
    rig.on(hours(1));
    let run = finish(&rig, TurnOutcome::Answered).remove(0);
    assert_eq!((run.author, &*run.text, lock(&rig.asked).len()), (dad(), "날씨", 2));
}

#[test]
fn people_see_a_tasks_title_and_never_its_instructions() {
    let rig = Rig::seoul();
    let task = |title| json!({"text": "가계부를 열어", "title": title, "cron": "0 21 * * *", "run": true});
    let shown = [
        rig.receipt("add", task("식비 확인")),
        rig.receipt("add", task("")),
        format!("{:?}", rig.listing(dad(), dm(&dad()))),
    ];
    assert!(shown[0].contains("식비 확인") && shown[1].contains("예약 작업"), "{shown:?}");
    assert!(shown.iter().all(|shown| !shown.contains("가계부") && !shown.contains("* *")), "{shown:?}");
}
