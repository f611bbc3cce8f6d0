//! Reminders that come again until they are done.

use super::*;

#[test]
fn nagging_rests_at_night_and_stops_after_three_days_saying_so() {
    let rig = Rig::seoul();
    rig.add(json!({"text": "서류", "at": "2027-03-05T12:00", "nag": "8h"}));
    rig.on(TimeDelta::days(5));
    let last = rig.store.state().posts.last().unwrap().1.post.clone();
    assert!(last.text.contains("그만 보낼게요") && last.silent && last.buttons.len() == 3, "{last:?}");
    let expected =
        "03-05 12:00, 03-05 20:00, 03-06 07:00, 03-06 15:00, 03-07 07:00, 03-07 15:00, 03-08 07:00, 03-08 12:00";
    assert_eq!(rig.next_days(5), expected);
}

#[test]
fn one_that_came_due_at_night_nags_through_that_night_only() {
    let rig = Rig::seoul();
    rig.add(json!({"text": "해열제", "at": "2027-03-05T23:00", "nag": "6h"}));
    assert_eq!(rig.next_days(2), "03-05 23:00, 03-06 05:00, 03-06 11:00, 03-06 17:00, 03-07 07:00");
}

#[test]
fn the_next_occurrence_ends_it_and_every_copy_says_so() {
    let rig = Rig::seoul();
    rig.add(json!({"text": "약", "repeat": "FREQ=DAILY;BYHOUR=9,11", "nag": "1h"}));
    rig.on(hours(3));
    let posts: Vec<_> = rig.posts().into_iter().map(|outgoing| (outgoing.post.edit, outgoing.post.text)).collect();
    let expected = [
        (false, "⏰ 약 <@1>"),
        (false, "⏰ 약 <@1>\n-# 🔁 오늘 오전 9시 알림이 아직 완료되지 않았어요."),
        (false, "⏰ 약 <@1>\n-# 🔕 지난번(오늘 오전 9시) 것은 완료되지 않았어요. 그 알림은 그만 보낼게요."),
        (true, "⏰ 약 <@1>\n-# 🔕 완료되지 않았지만, 이 알림은 그만 보낼게요."),
    ];
    assert_eq!(posts, expected.map(|(edit, text)| (edit, text.to_owned())));
}

#[test]
fn done_cancel_and_taking_the_nag_away_each_end_it_and_undo_brings_it_back() {
    for (action, arguments) in
        [("done", json!({"id": 1})), ("cancel", json!({"id": 1})), ("change", json!({"id": 1, "nag": "none"}))]
    {
        let rig = Rig::seoul();
        rig.receipt("add", json!({"text": "약", "at": "2027-03-05T09:00", "nag": "30m"}));
        rig.on(minutes(70));
        rig.receipt(action, arguments);
        rig.on(hours(2));
        assert_eq!(rig.fired(), ["03-05 09:00:00"], "{action}");
        assert_eq!(rig.undo(1), UndoOutcome::Restored);
        rig.on(minutes(30));
        assert_eq!(rig.fired(), ["03-05 11:10:00", "03-05 11:40:00"], "{action}");
    }
}

#[test]
fn a_reminder_that_has_come_can_be_told_to_go_on_until_it_is_done() {
    let rig = Rig::seoul();
    rig.receipt("add", json!({"text": "약", "at": "2027-03-05T09:00"}));
    rig.on(minutes(65));
    assert!(rig.receipt("change", json!({"id": 1, "nag": "30m"})).contains("완료할 때까지 30분마다"));
    rig.on(hours(1));
    assert_eq!(rig.fired(), ["03-05 09:00:00", "03-05 09:35:00", "03-05 10:05:00"]);
}

#[test]
fn a_nag_that_an_outage_swallowed_does_not_wake_anyone() {
    let rig = Rig::seoul();
    rig.add(json!({"text": "약", "at": "2027-03-05T21:00", "nag": "30m"}));
    rig.on(hours(13));
    rig.off(hours(3));
    rig.on(hours(7));
    assert_eq!(rig.fired(), ["03-05 21:00:00", "03-06 07:00:00"]);
}
