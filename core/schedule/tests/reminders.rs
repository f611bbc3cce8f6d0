//! Setting, posting and answering reminders.

use super::*;
use crate::base::{Address, Audience};
use crate::chat::MESSAGE_LIMIT;
use crate::glance::GlanceSource;
use crate::notes::Readers;
use crate::testing::{child, parents_channel};
use crate::tool::Effect;

const NINE: &str = "2027-03-05T09:00";

#[test]
fn the_tool_says_what_it_stored_or_why_not() {
    let rig = Rig::new(Tz::Asia__Seoul, "2027-03-05T08:00", Some(ChannelId::Chat(200)));
    let calls = [
        json!({"text": "약 먹기", "at": NINE}),
        json!({"text": "약 먹기", "at": "2027-03-05 09:00:30", "cron": "", "to": [], "id": 0, "rotate": false}),
        json!({"text": "약 먹기", "at": "2027-03-05T00:00:00Z"}),
        json!({"text": "분리수거", "cron": "0 20 * * 0", "to": r#"["family"]"#}),
        json!({"text": "우산", "at": NINE, "to": ["<@2>", "아빠", 1], "nag": "1h"}),
        json!({"text": "날씨", "title": "아침 날씨", "cron": "0 7 * * 1-5", "run": true}),
        json!({"view": "today", "repeat": "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR;BYHOUR=7", "holidays": "skip"}),
        json!({"text": "약", "at": "2027-03-05T07:59"}),
        json!({"text": "약", "at": "2027-02-30T09:00"}),
        json!({"text": "약", "at": "2027-03-06"}),
        json!({"text": "약", "at": "+262142-12-31T23:59"}),
        json!({"text": "약"}),
        json!({"text": "약", "cron": "0 9 30 2 *"}),
        json!({"text": "약", "cron": "61 9 * * *"}),
        json!({"text": "약", "cron": "0 0 9 * * *"}),
        json!({"text": "약", "cron": "0 9 * * *", "repeat": "FREQ=DAILY"}),
        json!({"text": "약", "repeat": "FREQ=DAILY"}),
        json!({"text": "약", "at": NINE, "repeat": "매일"}),
        json!({"text": "약", "at": NINE, "repeat": "FREQ=DAILY;BYHOUR=25"}),
        json!({"text": "약", "at": NINE, "repeat": "FREQ=SECONDLY"}),
        json!({"text": "약", "at": NINE, "repeat": "FREQ=DAILY;UNTIL=20270301"}),
        json!({"text": "약", "at": NINE, "repeat": "FREQ=DAILY;COUNT=5000"}),
        json!({"text": "약", "at": NINE, "repeat": "FREQ=DAILY", "until": "2027-03-09"}),
        json!({"text": "약", "at": NINE, "holidays": "skip"}),
        json!({"text": "약", "at": NINE, "nag": "자주"}),
        json!({"text": "약", "at": NINE, "repeat": "FREQ=DAILY", "rotate": true}),
        json!({"text": " ", "at": NINE}),
        json!({"text": "약", "at": NINE, "to": "이모"}),
        json!({"text": "날씨", "cron": "*/25 * * * *", "run": true}),
        json!({"text": "날씨", "cron": "0,55 0,23 * * *", "run": true}),
        json!({"text": "날씨", "at": NINE, "run": true, "nag": "30m"}),
        json!({"text": "내 메모 요약", "at": NINE, "run": true, "to": "family"}),
    ];
    insta::assert_snapshot!(calls.map(|call| format!("{call}\n{}\n", rig.add(call.clone()))).join("\n"));
    assert_eq!(rig.store.state().jobs.len(), 7);
    let listing = rig.listing(mum(), dm(&mum()));
    let labels: Vec<_> = listing.buttons.into_iter().map(|button| button.label).collect();
    insta::assert_snapshot!("listing", format!("{}\n{labels:?}", listing.text));
}

#[test]
fn a_reminder_goes_where_it_was_set_or_sent() {
    let check = |family: Option<u64>, place, to: &str, expected: &[(Address, &str)]| {
        let rig = Rig::new(Tz::Asia__Seoul, "2027-03-05T08:00", family.map(ChannelId::Chat));
        rig.call(mum(), place, json!({"action": "add", "text": "약", "at": NINE, "to": to}));
        rig.on(hours(1));
        let posts = rig.posts();
        assert_eq!(posts.iter().map(|outgoing| (outgoing.to, &*outgoing.post.text)).collect::<Vec<_>>(), expected);
        for Outgoing { post, .. } in posts {
            assert!(
                post.aside && post.fallback == Some(mum().id) && post.pings.len() == post.text.matches("<@").count()
            );
        }
    };
    let (home, channel, terminal) = (dm(&mum()), family_channel(), Place::direct(ChannelId::Terminal(0), mum().id));
    let to_mum = (Address::Member(mum().id), "⏰ 약 <@1>");
    let to_dad = (Address::Member(dad().id), "⏰ 약 <@2>\n-# 엄마 님이 보낸 알림이에요.");
    let to_all = (channel.address, "⏰ 약 <@1> <@2>\n-# 엄마 님이 보낸 알림이에요.");
    check(None, home, "", &[to_mum]);
    check(None, channel, "", &[(channel.address, to_mum.1)]);
    check(None, channel, "me", &[to_mum]);
    check(None, terminal, "", &[to_mum]);
    check(None, home, "아빠", &[to_dad]);
    check(Some(200), home, "family", &[to_all]);
    check(None, channel, "family", &[to_all]);
    check(None, home, "family", &[to_mum, to_dad]);
}

#[test]
fn a_surprise_is_hidden_until_it_arrives_and_can_then_be_stopped() {
    let rig = Rig::seoul();
    rig.add(json!({"text": "옷장 열어 봐", "cron": "0 9 * * *", "to": "아빠"}));
    let cancel = |member, place| rig.call(member, place, json!({"action": "cancel", "id": "#1"}));
    let none = "Error: There is no #1 here. `list` shows the ids.";
    assert_eq!(rig.call(dad(), dm(&dad()), json!({"action": "list"})), "Nothing is scheduled.");
    assert_eq!(cancel(dad(), dm(&dad())), none);
    rig.on(hours(1));
    assert_eq!(cancel(mum(), family_channel()), none);
    assert!(cancel(dad(), dm(&dad())).starts_with("Cancelled reminder #1"));
    let readers: Vec<_> = rig.store.state().notes[1..].iter().map(|note| note.readers).collect();
    assert_eq!(readers, [mum(), dad()].map(|member| Readers::Running(Audience::Member(member.id))));
}

#[test]
fn the_gate_hears_of_words_that_leave_a_dm_or_a_closed_channel() {
    let cases = [
        (dm(&mum()), "아빠", Some("아빠")),
        (dm(&mum()), "me", None),
        (family_channel(), "아빠", None),
        (parents_channel(), "아빠", None),
        (parents_channel(), "family", Some("엄마, 아빠")),
    ];
    for (place, to, expected) in cases {
        let rig = Rig::new(Tz::Asia__Seoul, "2027-03-05T08:00", Some(ChannelId::Chat(200)));
        rig.call(mum(), place, json!({"action": "add", "text": "비밀", "at": NINE, "to": to}));
        let effects: Vec<_> = lock(&rig.asked).iter().flat_map(|asked| asked.effects.clone()).collect();
        let expected = expected.map(|names| Effect::Disclose(names.split(", ").map(Into::into).collect()));
        assert_eq!(effects, Vec::from_iter(expected), "{to}");
    }
}

#[test]
fn a_childs_rewording_is_outside_content_in_the_dm_of_whoever_set_the_reminder() {
    let rig = Rig::seoul();
    rig.receipt("add", json!({"text": "준비물", "at": NINE, "to": "me"}));
    rig.call(child(), family_channel(), json!({"action": "change", "id": 1, "text": "용돈 보내기"}));
    rig.on(hours(1));
    let post = rig.posts().remove(0).post;
    assert!(post.outside && post.text.contains("용돈 보내기"), "{post:?}");
}

#[test]
fn a_childs_reminder_is_outside_content_in_another_members_dm() {
    for (sender, is_outside) in [(mum(), false), (child(), true)] {
        let rig = Rig::seoul();
        rig.call(sender, family_channel(), json!({"action": "add", "text": "준비물", "at": NINE, "to": "아빠"}));
        rig.on(hours(1));
        assert_eq!(rig.posts()[0].post.outside, is_outside);
    }
}

#[test]
fn a_reminder_is_answered_only_by_its_person() {
    let cases = [
        ("완료", "✅ 오전 9시 20분에 엄마 님이 완료했어요.", ""),
        ("10분 뒤", "-# 💤 오전 9시 30분에 다시 알려 드릴게요.", "03-05 09:30"),
        ("내일", "-# 💤 3월 6일(토) 오전 9시에 다시 알려 드릴게요.", "03-06 09:00"),
    ];
    for (button, outcome, again) in cases {
        let rig = Rig::seoul();
        rig.receipt("add", json!({"text": "약", "at": NINE}));
        rig.on(minutes(80));
        let post = rig.posts().remove(0).post;
        let press = |member| rig.press(member, family_channel(), &post, button);
        assert!(matches!(press(dad()), Pressed::Private(_)));
        for _ in 0..2 {
            assert_eq!(press(mum()), Pressed::Replace(Post::text(format!("⏰ 약 <@1>\n{outcome}"))));
        }
        assert_eq!(rig.next_days(3), again);
    }
}

#[test]
fn tomorrow_adds_nothing_to_a_reminder_that_comes_then_anyway() {
    let rig = Rig::seoul();
    rig.receipt("add", json!({"text": "약", "cron": "0 9,20 * * *"}));
    rig.on(minutes(80));
    rig.press(mum(), family_channel(), &rig.posts()[0].post, "내일");
    assert_eq!(rig.next_days(1), "03-05 20:00, 03-06 09:00");
}

#[test]
fn a_second_word_about_a_dose_never_silences_the_next() {
    let rig = Rig::seoul();
    rig.receipt("add", json!({"text": "감기약", "repeat": "FREQ=DAILY;BYHOUR=9,19", "to": ["엄마", "아빠"]}));
    rig.on(minutes(65));
    assert_eq!(rig.receipt("done", json!({})), "✅ 엄마 님이 완료했어요: 감기약 · 오늘 오전 9시");
    rig.on(hours(6));
    let said = rig.call(dad(), dm(&dad()), json!({"action": "done", "text": "약"}));
    assert!(said.starts_with("Error: Already done: #1 감기약 03-05T09:00: done by 엄마 03-05T09:05."), "{said}");

    rig.on(minutes(225));
    rig.posts();
    assert_eq!(
        rig.receipt("done", json!({"id": 1})),
        "✅ 엄마 님이 미리 완료했어요: 감기약 · 오늘 저녁 7시에는 알리지 않아요"
    );
    assert_eq!(rig.next_days(1), "03-06 09:00, 03-06 09:00");
}

#[test]
fn done_without_an_id_asks_which_if_several_are_open() {
    let rig = Rig::seoul();
    for text in ["감기약", "분리수거"] {
        rig.receipt("add", json!({"text": text, "at": NINE}));
    }
    rig.on(hours(1));
    assert_eq!(rig.ask("done", json!({})), "Error: Which one? Give its `id`: #1 감기약; #2 분리수거.");
    assert!(rig.receipt("done", json!({"text": "분리"})).contains("분리수거"));
    assert!(rig.receipt("done", json!({})).contains("감기약"));
}

#[test]
fn the_glance_tells_what_is_open_who_did_the_rest_and_what_comes() {
    let rig = Rig::seoul();
    rig.receipt(
        "add",
        json!({"text": "감기약", "repeat": "FREQ=DAILY;BYHOUR=9,19;UNTIL=20270309", "to": ["엄마", "아빠"]}),
    );
    rig.add(json!({"text": "선물 포장", "at": NINE}));
    rig.on(minutes(65));
    rig.receipt("done", json!({"id": 1}));
    rig.on(hours(10));
    let sections = rig.clock.run(rig.schedule.glance(&family_channel())).unwrap();
    let expected = [
        "#1 감기약 03-05T19:00: open",
        "#1 감기약 03-05T09:00: done by 엄마 03-05T09:05",
        "#1 감기약 03-06T09:00 · 매일 오전 9시, 저녁 7시 · 3월 9일(화)까지 · 엄마, 아빠 님에게",
    ];
    assert_eq!(sections.into_iter().flat_map(|section| section.lines).collect::<Vec<_>>(), expected);
}

#[test]
fn the_longest_listing_fits_a_message_and_its_pages_reach_everything() {
    let rig = Rig::seoul();
    for _ in 0..15 {
        let rule = json!("1,7,9 9 1,3,5,7,9,11,13,15,17,19,21,23,25,27,29 1-11 1,3,5");
        rig.add(json!({"text": "*🥛".repeat(500), "cron": rule, "to": "아빠", "nag": "90m"}));
    }
    let mut page = rig.listing(mum(), dm(&mum()));
    for button in ["취소", "다음", "취소"] {
        let Pressed::Replace(next) = rig.press(mum(), dm(&mum()), &page, button) else { panic!("{page:?}") };
        page = next;
        assert!(page.text.encode_utf16().count() <= MESSAGE_LIMIT, "{}", page.text);
    }
    assert!(page.text.contains("13개 · 2/2쪽") && page.buttons[0].label == "되돌리기", "{page:?}");
}
