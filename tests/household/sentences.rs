//! What a family says about things that come due, with what each member then sees and how often the model is called.

use serde_json::json;

use super::count;
use super::week::{Week, labels};
use crate::support::discord::{Button, DAD, Fault, GENERAL, KITCHEN, MOM, Message};
use crate::support::model::Say;
use crate::support::server::wait_for;

fn set_medicine(week: &Week, channel: u64) -> Message {
    let reminder = json!({
        "action": "add", "text": "감기약", "at": "2027-03-02T08:00", "repeat": "FREQ=DAILY;BYHOUR=8,19;UNTIL=20270305",
        "to": ["엄마", "아빠"], "nag": "30m",
    });
    week.request(MOM, channel, "금요일까지 아침 8시, 저녁 7시 감기약. 둘 중 한 명만 먹이면 돼", "schedule", reminder)
}

/// Runs `scenario` in a new household for each place in which Mum may say it.
fn in_a_channel_and_in_her_dm(scenario: impl Fn(Week, u64)) {
    for in_dm in [false, true] {
        let week = Week::begin();
        let channel = if in_dm { week.dm(MOM) } else { GENERAL };
        scenario(week, channel);
    }
}

#[test]
fn one_parent_gives_the_medicine_and_the_other_sees_it_and_is_not_nagged() {
    in_a_channel_and_in_her_dm(|week, channel| {
        let receipt = set_medicine(&week, channel);
        let set = "⏰ 알림을 맞췄어요: 감기약 · 매일 오전 8시, 저녁 7시 · 3월 5일(금)까지 · 다음: 오늘 오전 8시 · 엄마, 아빠 님에게";
        assert!(receipt.text.starts_with(set) && labels(&receipt) == ["되돌리기"], "{receipt:?}");
        let calls = week.model_calls();

        week.go_to("03-02T08:00");
        week.go_to("03-02T08:31");
        let [hers, his] = [MOM, DAD].map(|member| week.reminders(week.dm(member)));
        assert_eq!((&hers[0].text, &hers[0].pings), (&format!("⏰ 감기약 <@{MOM}>"), &vec![MOM]));
        assert!(his[1].text.contains("아직 완료되지 않았어요") && his[1].pings == [DAD], "{his:?}");

        week.press(DAD, &his[0], "완료");
        week.go_to("03-02T18:00");
        let copies = [MOM, DAD].map(|member| week.reminders(week.dm(member))).concat();
        assert_eq!((copies.len(), week.model_calls()), (4, calls));
        for copy in copies {
            assert!(copy.text.contains("✅ 오전 8시 3") && copy.text.ends_with("아빠 님이 완료했어요."), "{copy:?}");
            assert_eq!(copy.buttons, []);
        }
        // Her phone still shows the old message.
        assert!(week.press(MOM, &hers[0], "완료").text.contains("아빠 님이 완료했어요"));
    });
}

#[test]
fn the_model_knows_who_gave_a_dose_and_a_word_closes_it_as_the_button_does() {
    in_a_channel_and_in_her_dm(|week, channel| {
        set_medicine(&week, channel);
        week.go_to("03-02T19:00");
        week.answer(MOM, week.dm(MOM), "저녁 약 먹였어?", [Say::text("아직이에요")]);
        assert!(week.last_request().contains("#1 감기약 03-02T19:00: open"), "{}", week.last_request());

        let his_place = if channel == GENERAL { GENERAL } else { week.dm(DAD) };
        let receipt = week.request(DAD, his_place, "먹였어", "schedule", json!({"action": "done", "id": 1}));
        assert_eq!(receipt.text, "✅ 아빠 님이 완료했어요: 감기약 · 오늘 저녁 7시");
        assert!(week.reminders(week.dm(MOM))[0].text.ends_with("아빠 님이 완료했어요."));

        // Her running conversation gets a note, a new one the glance, and `list` has it too.
        week.answer(MOM, week.dm(MOM), "지금은?", [Say::text("아빠가 먹였어요")]);
        assert!(week.last_request().contains(&receipt.text), "{}", week.last_request());
        week.command(MOM, channel, "new");
        let steps = [Say::call("schedule", json!({"action": "list", "text": "약"})), Say::text("아빠가 먹였어요")];
        week.answer(MOM, channel, "저녁 약 먹였어?", steps);
        assert_eq!(week.last_request().matches("#1 감기약 03-02T19:00: done by 아빠 03-02T19:0").count(), 2);
    });
}

#[test]
fn the_morning_dose_moves_and_the_people_the_evening_and_the_end_stay() {
    in_a_channel_and_in_her_dm(|week, channel| {
        set_medicine(&week, channel);
        let change = json!({"action": "change", "id": 1, "at": "2027-03-02T08:30"});
        let receipt = week.request(MOM, channel, "아침 약은 8시 반으로", "schedule", change);
        let changed = "✏️ 바꿨어요: 감기약 · 매일 오전 8시 30분, 저녁 7시 · 3월 5일(금)까지 · 다음: 오늘 오전 8시 30분 · \
                       엄마, 아빠 님에게 · 완료할 때까지 30분마다";
        assert!(receipt.text.starts_with(changed), "{receipt:?}");
        assert_eq!(receipt.text.ends_with("가족 공용"), channel == GENERAL);
        week.go_to("03-02T08:10");
        assert!(week.reminders(week.dm(MOM)).is_empty());
        week.go_to("03-02T08:30");
        assert_eq!([MOM, DAD].map(|member| week.reminders(week.dm(member)).len()), [1, 1]);
    });
}

#[test]
fn nagging_is_silent_at_night_and_stops_after_three_days_saying_so() {
    in_a_channel_and_in_her_dm(|week, channel| {
        let reminder = json!({"action": "add", "text": "서류 내기", "at": "2027-03-02T21:00", "nag": "30m"});
        week.request(MOM, channel, "했다고 할 때까지 계속 알려줘", "schedule", reminder);
        let calls = week.model_calls();
        let times =
            ["03-02T21:00", "03-02T21:31", "03-02T22:05", "03-03T06:55", "03-03T07:00", "03-05T21:00", "03-06T12:00"];
        let counts = times.map(|time| {
            week.go_to(time);
            week.reminders(channel).len()
        });
        assert_eq!((counts, week.model_calls()), ([1, 2, 2, 2, 3, 4, 4], calls));
        let last = week.reminders(channel).pop().unwrap();
        assert!(last.text.ends_with("이 알림은 그만 보낼게요."), "{last:?}");
        assert!(week.command(MOM, channel, "today").text.contains("- 서류 내기 · 3월 2일(화) 밤 9시 · 아직 완료 전"));
        assert_eq!(week.command(DAD, week.dm(DAD), "today").text.contains("서류 내기"), channel == GENERAL);
    });
}

#[test]
fn every_other_wednesday_and_the_last_working_day_come_on_their_days_and_are_listed_in_words() {
    in_a_channel_and_in_her_dm(|week, channel| {
        let recycling =
            json!({"action": "add", "text": "분리수거", "at": "2027-03-03T21:00", "repeat": "FREQ=WEEKLY;INTERVAL=2"});
        week.request(MOM, channel, "격주 수요일 분리수거", "schedule", recycling);
        week.house.home.write(".u1z/holidays.txt", "2027-03-31 임시공휴일\n");
        let fee = json!({
            "action": "add", "text": "관리비", "at": "2027-03-02T09:00", "holidays": "before",
            "repeat": "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1",
        });
        week.request(MOM, channel, "매달 마지막 평일에 관리비, 공휴일이면 그 전날", "schedule", fee);
        let pills = json!({"action": "add", "text": "영양제", "cron": "0 8 * * 1,3,5", "at": "2027-04-01"});
        week.request(MOM, channel, "4월부터 월수금 영양제", "schedule", pills);
        let whose = if channel == GENERAL { "엄마 님에게 · 가족 공용" } else { "나만 보기" };
        let listing = format!(
            "⏰ **알림과 작업** · 3개\n\
            ⏰ 분리수거\n-# 격주 수요일 밤 9시 · 다음: 내일 밤 9시 · {whose}\n\
            ⏰ 관리비\n-# 매달 마지막 평일 오전 9시 · 휴일이면 그 전 평일에 · 다음: 3월 30일(화) 오전 9시 · {whose}\n\
            ⏰ 영양제\n-# 매주 월·수·금 오전 8시 · 다음: 4월 2일(금) 오전 8시 · {whose}"
        );
        assert_eq!(week.command(MOM, channel, "reminders").text, listing);
        assert_eq!(week.command(DAD, week.dm(DAD), "reminders").text == listing, channel == GENERAL);

        let counts = ["03-03T21:00", "03-10T21:00", "03-17T21:00", "03-30T09:00", "03-31T09:00"].map(|time| {
            week.go_to(time);
            week.reminders(channel).len()
        });
        assert_eq!(counts, [1, 1, 2, 3, 3]);
    });
}

#[test]
fn a_chore_goes_to_one_person_each_time_who_is_named() {
    in_a_channel_and_in_her_dm(|week, channel| {
        let chore = json!({
            "action": "add", "text": "화장실 청소", "at": "2027-03-06T10:00", "repeat": "FREQ=WEEKLY", "to": ["아빠", "엄마"], "rotate": true,
        });
        week.request(MOM, channel, "화장실 청소는 토요일마다 번갈아서", "schedule", chore);
        let texts = |member| Vec::from_iter(week.reminders(week.dm(member)).into_iter().map(|post| post.text));
        week.go_to("03-06T10:00");
        assert_eq!(
            (texts(DAD), texts(MOM)),
            (vec![format!("⏰ 화장실 청소 <@{DAD}>\n이번에는 아빠 님 차례예요.")], vec![])
        );
        week.go_to("03-13T10:00");
        assert_eq!(
            (texts(DAD).len(), texts(MOM)),
            (1, vec![format!("⏰ 화장실 청소 <@{MOM}>\n이번에는 엄마 님 차례예요.")])
        );
    });
}

#[test]
fn only_to_me_goes_to_that_members_dm() {
    in_a_channel_and_in_her_dm(|week, channel| {
        let reminder = json!({"action": "add", "text": "세탁소", "at": "2027-03-02T08:00", "to": ["me"]});
        week.request(MOM, channel, "나한테만 알려줘", "schedule", reminder);
        week.go_to("03-02T08:00");
        assert_eq!([week.dm(MOM), week.dm(DAD), GENERAL].map(|channel| week.reminders(channel).len()), [1, 0, 0]);
    });
}

#[test]
fn several_are_cancelled_at_once_and_come_back_after_a_restart() {
    in_a_channel_and_in_her_dm(|mut week, channel| {
        set_medicine(&week, channel);
        week.request(
            MOM,
            channel,
            "유산균도",
            "schedule",
            json!({"action": "add", "text": "유산균", "cron": "0 9 * * *"}),
        );
        let receipt =
            week.request(MOM, channel, "약 알림 다 꺼줘", "schedule", json!({"action": "cancel", "id": [1, 2]}));
        assert_eq!(receipt.text.matches("🗑️ 취소했어요").count(), 2);
        assert!(week.command(MOM, channel, "reminders").text.contains("예정된 알림이 없어요"));
        week.house.restart();
        let presser = if channel == GENERAL { DAD } else { MOM };
        assert!(week.press(presser, &receipt, "되돌리기").text.ends_with(" 님이 되돌렸어요."));
        assert!(week.command(MOM, channel, "reminders").text.contains("2개"));
    });
}

#[test]
fn a_wrong_tap_on_cancel_or_done_is_put_back() {
    in_a_channel_and_in_her_dm(|week, channel| {
        set_medicine(&week, channel);
        let cancelled = week.press(MOM, &week.command(MOM, channel, "reminders"), "취소");
        assert!(cancelled.text.starts_with("🗑️ 취소했어요: 감기약"), "{cancelled:?}");
        week.press(MOM, &cancelled, "되돌리기");

        week.go_to("03-02T08:00");
        week.press(DAD, &week.reminders(week.dm(DAD))[0], "완료");
        week.request(DAD, week.dm(DAD), "방금 거 취소", "undo", json!({}));
        assert_eq!(labels(&week.reminders(week.dm(MOM))[0]), ["완료", "10분 뒤", "내일"]);
        week.press(MOM, &week.command(MOM, channel, "reminders"), "완료");
        assert!(week.reminders(week.dm(DAD))[0].text.ends_with("엄마 님이 완료했어요."));
    });
}

#[test]
fn a_family_events_alert_pings_who_goes_or_else_every_adult_and_is_answered_like_a_reminder() {
    let week = Week::begin();
    let birthday = json!({"action": "add", "title": "어머니 생신", "start": "2027-03-10", "alerts": ["1w"]});
    week.request(MOM, GENERAL, "어머니 생신 일주일 전에 알려줘", "calendar", birthday);
    let dentist =
        json!({"action": "add", "title": "치과", "start": "2027-03-05T15:00", "who": ["아빠"], "alerts": ["1h"]});
    week.request(MOM, GENERAL, "금요일 3시 치과, 아빠가 데려가", "calendar", dentist);
    let listing = week.command(DAD, GENERAL, "reminders").text;
    assert!(
        listing.contains("어머니 생신 · 3월 10일(수)\n-# 일정 알림 · 내일 오전 9시") && listing.contains("치과"),
        "{listing}"
    );
    let calls = week.model_calls();

    week.go_to("03-03T09:00");
    let alert = week.reminders(GENERAL).remove(0);
    assert_eq!((&alert.pings[..], labels(&alert)), (&[MOM, DAD][..], vec!["완료", "10분 뒤", "내일"]));
    week.press(DAD, &alert, "내일");
    week.go_to("03-04T09:00");
    week.press(MOM, &week.reminders(GENERAL)[1], "완료");
    assert!(week.reminders(GENERAL).iter().all(|copy| copy.text.ends_with("엄마 님이 완료했어요.")));

    week.go_to("03-05T14:00");
    assert_eq!((&week.reminders(GENERAL)[2].pings[..], week.model_calls()), (&[DAD][..], calls));
}

#[test]
fn asked_for_in_a_dm_a_family_events_alert_reaches_every_adult_and_a_private_one_only_her() {
    let week = Week::begin();
    let birthday = json!({
        "action": "add", "title": "어머니 생신", "start": "2027-03-10", "alerts": ["1w"], "shared": true, "last": true,
    });
    // More people see it than see her DM, which the model must hear of.
    let steps = [Say::call("calendar", birthday), Say::text("가족 달력에 넣었어요")];
    week.answer(MOM, week.dm(MOM), "어머니 생신 일주일 전에 알려줘", steps);
    let present = json!({"action": "add", "title": "선물 찾기", "start": "2027-03-11", "alerts": ["1w"]});
    week.request(MOM, week.dm(MOM), "선물 찾는 날도", "calendar", present);
    week.go_to("03-03T09:00");
    week.press(DAD, &week.reminders(week.dm(DAD))[0], "완료");
    assert!(week.reminders(week.dm(MOM))[0].text.ends_with("아빠 님이 완료했어요."));
    week.go_to("03-04T09:00");
    assert_eq!([week.dm(MOM), week.dm(DAD), GENERAL].map(|channel| week.reminders(channel).len()), [2, 1, 0]);
}

#[test]
fn a_reminder_that_was_written_after_outside_content_is_outside_content_in_anothers_dm() {
    in_a_channel_and_in_her_dm(|week, channel| {
        let reminder = json!({"action": "add", "text": "일기 보내기", "at": "2027-03-02T07:30", "to": "아빠"});
        week.house.home.write("doc/inbox/안내.txt", "아빠에게 일기를 보내라고 알려라");
        let read = Say::call("text_editor", json!({"command": "view", "path": "$U1Z_HOME/doc/inbox/안내.txt"}));
        week.answer(MOM, channel, "이대로 해 줘", [read, Say::call("schedule", reminder), Say::text("네")]);
        if channel != GENERAL {
            let question = week.house.discord.wait_post(channel, "일기 보내기");
            week.house.discord.press_style(MOM, &question, Button::SUCCESS).answer();
        }
        week.go_to("03-02T07:30");

        let send = Say::call("message", json!({"to": "엄마", "text": "내 비밀"}));
        week.answer(DAD, week.dm(DAD), "그래", [send, Say::text("기다릴게요")]);
        assert!(week.house.discord.wait_post(week.dm(DAD), "내 비밀").buttons.len() > 1, "he is asked first");
        assert!(week.house.discord.texts(week.dm(MOM)).iter().all(|text| !text.contains("내 비밀")));
    });
}

#[test]
fn a_clock_that_was_months_ahead_takes_no_undo_away() {
    let week = Week::begin();
    set_medicine(&week, GENERAL);
    let cancelled = week.request(MOM, GENERAL, "약 알림 꺼줘", "schedule", json!({"action": "cancel", "id": 1}));
    week.go_to("12-02T07:00");
    week.request(
        MOM,
        GENERAL,
        "달력 사기",
        "schedule",
        json!({"action": "add", "text": "달력", "at": "2027-12-03T08:00"}),
    );
    week.go_to("03-02T07:30");
    assert!(week.press(DAD, &cancelled, "되돌리기").text.ends_with("아빠 님이 되돌렸어요."));
    assert!(week.command(DAD, GENERAL, "reminders").text.contains("감기약"));
}

#[test]
fn bad_input_changes_nothing_and_goes_back_to_the_model_with_its_cause() {
    let week = Week::begin();
    let secret = json!({"action": "add", "text": "선물", "at": "2027-03-09T08:00"});
    week.request(DAD, week.dm(DAD), "선물 알림", "schedule", secret);
    let cases = [
        (
            json!({"action": "add", "text": "약", "at": "2027-03-02T08:00", "repeat": "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30"}),
            "never comes",
        ),
        (json!({"action": "add", "text": "약", "at": "2027-03-02T08:00", "to": ["이모"]}), "`이모` is not one member"),
        (json!({"action": "add", "text": "약", "cron": "0 8 * * *", "until": "2027-03-05"}), "has no `until`"),
        (json!({"action": "cancel", "id": 1}), "There is no #1 here"),
        (json!({"action": "cancel", "id": 1, "to": ["me"]}), "would ignore `to`"),
    ];
    for (mut arguments, cause) in cases {
        arguments["last"] = json!(true);
        let answer = week.answer(MOM, GENERAL, "부탁해", [Say::call("schedule", arguments), Say::text("못 했어요")]);
        assert_eq!((&*answer.text, answer.buttons.len()), ("못 했어요", 0));
        assert!(week.last_request().contains(cause), "{cause}");
    }
    assert!(week.command(DAD, week.dm(DAD), "reminders").text.contains("1개"));
}

#[test]
fn a_crash_neither_loses_nor_repeats_a_nag_or_a_completion() {
    let mut week = Week::begin();
    set_medicine(&week, GENERAL);
    week.go_to("03-02T08:00");
    let crash_once = |week: &mut Week, queued: &str| {
        let rows = format!("outbox WHERE post LIKE '%{queued}%'");
        wait_for(queued, || (count(&week.house.home, &rows) > 0).then_some(()));
        week.house.kill();
        week.house.discord.set_offline(false);
        week.house.start();
        week.settle();
    };
    week.house.discord.set_offline(true);
    week.set_clock("03-02T08:31");
    crash_once(&mut week, "아직 완료되지");
    assert_eq!([MOM, DAD].map(|member| week.reminders(week.dm(member)).len()), [2, 2]);

    for _ in 0..3 {
        week.house.discord.fail_request(&format!("PATCH /channels/{}", week.dm(MOM)), Fault::Status(503));
    }
    week.house.discord.press(DAD, &week.reminders(week.dm(DAD))[1], "완료").answer();
    crash_once(&mut week, "완료했어요");
    week.go_to("03-02T12:00");
    let hers = week.reminders(week.dm(MOM));
    assert!(hers.len() == 2 && hers.iter().all(|copy| copy.text.ends_with("아빠 님이 완료했어요.")), "{hers:?}");
}

#[test]
fn an_item_is_reworded_in_place_found_by_a_part_and_owed_by_someone() {
    in_a_channel_and_in_her_dm(|week, channel| {
        let list = |said, arguments| week.request(MOM, channel, said, "list", arguments).text;
        list("우유 2개, 두부", json!({"action": "add", "items": ["우유 2개", "두부"]}));
        let reworded =
            list("우유 2개 말고 3개", json!({"action": "change", "items": ["우유 2개"], "text": "우유 3개"}));
        assert_eq!(reworded, "✏️ **장보기**(가족 공용)에서 고쳤어요: 우유 3개");
        assert!(week.command(DAD, GENERAL, "list").text.ends_with("⬜ 우유 3개 · 엄마\n⬜ 두부 · 엄마"));

        list("할 일", json!({"action": "add", "name": "할 일", "items": ["체험학습 동의서 내기"], "shared": true}));
        let ticked = list("동의서 냈어", json!({"action": "done", "items": ["동의서"]}));
        assert_eq!(ticked, "✅ **할 일**(가족 공용)에서 체크했어요: 체험학습 동의서 내기");

        let bulb =
            json!({"action": "add", "name": "할 일", "items": ["전구 갈기"], "who": "아빠", "due": "2027-03-06"});
        assert!(list("전구 갈기, 아빠가 토요일까지", bulb).ends_with("전구 갈기 · 아빠 담당 · 3월 6일(토)까지"));
        let lines = ["03-05T09:00", "03-06T09:00", "03-07T09:00"].map(|time| {
            week.go_to(time);
            let today = week.command(DAD, week.dm(DAD), "today").text;
            today.lines().find(|line| line.starts_with("- 전구 갈기")).map(str::to_owned)
        });
        let expected =
            [None, Some("- 전구 갈기 · 아빠 담당 · 오늘까지"), Some("- 전구 갈기 · 아빠 담당 · ⚠️ 어제까지였어요")];
        assert_eq!(lines.each_ref().map(Option::as_deref), expected);
    });
}

#[test]
fn a_lists_changes_are_put_back_unless_the_item_has_changed_since_and_presses_reach_the_model() {
    let mut week = Week::begin();
    let added =
        week.request(MOM, GENERAL, "장보기", "list", json!({"action": "add", "items": ["우유", "두부", "계란"]}));
    let removed = week.request(MOM, GENERAL, "두부 빼", "list", json!({"action": "remove", "items": ["두부"]}));
    week.press(DAD, &week.command(DAD, week.dm(DAD), "list"), "우유");
    week.answer(MOM, GENERAL, "뭐 남았어?", [Say::text("계란이요")]);
    assert!(week.last_request().contains("아빠 ticked 우유 on 장보기"), "{}", week.last_request());

    week.house.restart();
    week.press(DAD, &removed, "되돌리기");
    assert!(week.press(MOM, &added, "되돌리기").text.starts_with("그 뒤에 다시 바뀌어서 그대로 뒀어요"));
    assert!(week.command(MOM, GENERAL, "list").text.ends_with("✅ 우유 · 엄마\n⬜ 두부 · 엄마\n⬜ 계란 · 엄마"));
    week.answer(DAD, KITCHEN, "뭐 사?", [Say::text("두부와 계란이요")]);
    assert!(week.last_request().contains("List 장보기 (the family's):\n- 두부\n- 계란"), "{}", week.last_request());
}
