//! Changing and cancelling, and undoing both.

use super::*;

/// At 8:00 and 19:00 until Sunday. It is Friday, 8:10, and the morning's has come.
fn medicine() -> Rig {
    let rig = Rig::new(Tz::Asia__Seoul, "2027-03-05T07:00", None);
    rig.receipt("add", json!({"text": "약", "at": "2027-03-05T08:00", "repeat": "FREQ=DAILY;BYHOUR=8,19;COUNT=6"}));
    rig.on(minutes(70));
    rig.posts();
    rig
}

#[test]
fn a_change_keeps_what_it_is_not_given_and_neither_loses_nor_doubles_a_dose() {
    let later_mornings = "03-05 19:00, 03-06 08:30, 03-06 19:00, 03-07 08:30, 03-07 19:00";
    let cases = [
        (json!({"at": "2027-03-06T08:30"}), later_mornings),
        (json!({"at": "2027-03-05T08:30"}), later_mornings),
        (json!({"repeat": "FREQ=DAILY;BYHOUR=8,19;BYMINUTE=0,30;BYSETPOS=2,3"}), later_mornings),
        (json!({"times": "08:30,19:00"}), later_mornings),
        (json!({"times": ["19:00", "8:30"]}), later_mornings),
        (json!({"times": "08:30,19:00", "at": "2027-03-06T08:30"}), later_mornings),
        (json!({"times": "08:30, 19:15", "repeat": "UNTIL=20270306"}), "03-05 19:15, 03-06 08:30, 03-06 19:15"),
        (json!({"at": "2027-03-05T19:30"}), "03-05 19:30, 03-06 08:00, 03-06 19:30, 03-07 08:00, 03-07 19:30"),
        (
            json!({"repeat": "FREQ=DAILY;BYHOUR=9,20"}),
            "03-05 20:00, 03-06 09:00, 03-06 20:00, 03-07 09:00, 03-07 20:00",
        ),
        (json!({"repeat": "UNTIL=20270306"}), "03-05 19:00, 03-06 08:00, 03-06 19:00"),
        (json!({"repeat": "FREQ=DAILY;BYHOUR=19"}), "03-05 19:00, 03-06 19:00, 03-07 19:00"),
        (json!({"repeat": "none"}), "03-05 19:00"),
        (json!({"text": "시럽"}), "03-05 19:00, 03-06 08:00, 03-06 19:00, 03-07 08:00, 03-07 19:00"),
    ];
    for (mut change, expected) in cases {
        let rig = medicine();
        rig.receipt("done", json!({}));
        change["id"] = json!(1);
        rig.receipt("change", change.clone());
        assert_eq!(rig.next_days(5), expected, "{change}");
    }
}

#[test]
fn one_reminder_takes_times_whose_minutes_differ() {
    let rig = Rig::new(Tz::Asia__Seoul, "2027-03-05T08:00", None);
    let add = |repeat: &str, times: &str| json!({"text": "약", "repeat": repeat, "times": times});
    assert!(rig.ask("add", add("FREQ=DAILY", "07:30,25:00")).contains("`times` are times of day"));
    assert!(rig.ask("add", add("FREQ=HOURLY", "07:30")).contains("sets its own times"));
    assert!(rig.ask("add", add("none", "07:30")).contains("`times` needs `repeat`"));
    rig.receipt("add", add("FREQ=DAILY;COUNT=4", "07:30,13:00,20:15"));
    assert_eq!(rig.next_days(3), "03-05 13:00, 03-05 20:15, 03-06 07:30, 03-06 13:00");
}

#[test]
fn a_dose_that_is_still_open_comes_again_at_todays_new_time() {
    let rig = medicine();
    rig.receipt("change", json!({"id": 1, "at": "2027-03-05T08:30"}));
    assert_eq!(rig.next_days(1), "03-05 08:30, 03-05 19:00");
}

#[test]
fn a_new_time_keeps_the_named_days_and_the_fortnights_rhythm() {
    let rig = Rig::seoul();
    rig.receipt(
        "add",
        json!({"text": "분리수거", "at": "2027-03-10T20:00", "repeat": "FREQ=WEEKLY;INTERVAL=2;BYDAY=WE"}),
    );
    let said = rig.ask("change", json!({"id": 1, "at": "2027-03-06T21:00"}));
    assert!(said.ends_with("Give `repeat` to change them."), "{said}");
    assert_eq!(rig.next_days(25), "03-10 21:00, 03-24 21:00");
}

#[test]
fn one_occurrence_or_one_day_can_be_left_out() {
    let rig = medicine();
    assert_eq!(
        rig.receipt("cancel", json!({"id": 1, "at": "2027-03-05T19:00"})),
        "⏭️ 한 번 건너뛰어요: 약 · 오늘 저녁 7시"
    );
    rig.receipt("cancel", json!({"id": 1, "at": "2027-03-07"}));
    assert!(rig.ask("cancel", json!({"id": 1, "at": "2027-03-06T12:00"})).starts_with("Error: Nothing changed"));
    assert_eq!(rig.next_days(5), "03-06 08:00, 03-06 19:00");
}

#[test]
fn cancelling_several_is_all_or_nothing() {
    let rig = medicine();
    rig.call(dad(), dm(&dad()), json!({"action": "add", "text": "비밀", "at": "2027-03-05T12:00"}));
    rig.receipt("add", json!({"text": "비타민", "at": "2027-03-05T13:00"}));
    assert_eq!(rig.ask("cancel", json!({"id": [1, 2, 3]})), "Error: There is no #2 here. `list` shows the ids.");
    assert_eq!(rig.receipt("cancel", json!({"id": "1, 3"})).lines().count(), 2);
    assert_eq!(rig.next_days(5), "03-05 12:00");
}

#[test]
fn undoing_repeats_nothing_that_has_come_since() {
    for (action, arguments) in [("cancel", json!({"id": 1})), ("change", json!({"id": 1, "text": "시럽"}))] {
        let rig = medicine();
        rig.receipt(action, arguments);
        rig.on(hours(24));
        rig.posts();
        assert_eq!(rig.undo(1), UndoOutcome::Restored);
        assert_eq!(rig.store.state().jobs[&1].setup.text, "약");
        assert_eq!(rig.next_days(5), "03-06 19:00, 03-07 08:00, 03-07 19:00", "{action}");
    }
}

#[test]
fn undoing_overwrites_no_later_change() {
    let rig = medicine();
    rig.receipt("change", json!({"id": 1, "text": "시럽"}));
    assert_eq!(rig.undo(0), UndoOutcome::ChangedSince);
    assert_eq!([rig.undo(1), rig.undo(0)], [UndoOutcome::Restored, UndoOutcome::Restored]);
    assert_eq!(rig.next_days(5), "");
}

#[test]
fn undoing_done_gives_every_copy_its_buttons_back() {
    let rig = Rig::seoul();
    rig.receipt("add", json!({"text": "약", "at": "2027-03-05T09:00", "to": ["엄마", "아빠"]}));
    rig.on(hours(1));
    let posted = rig.posts();
    rig.press(dad(), dm(&dad()), &posted[1].post, "완료");
    assert!(rig.posts().iter().all(|edit| edit.post.buttons.is_empty() && edit.post.text.contains("아빠 님이 완료")));
    assert_eq!(rig.undo(1), UndoOutcome::Restored);
    let shown = |Outgoing { to, post }| (to, post.key, post.text, post.buttons);
    assert_eq!(Vec::from_iter(rig.posts().into_iter().map(shown)), Vec::from_iter(posted.into_iter().map(shown)));
}
