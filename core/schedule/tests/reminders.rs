//! Setting, posting and answering reminders.

use super::*;
use crate::base::Address;
use crate::chat::{Arguments, MESSAGE_LIMIT};
use crate::testing::{dad, family_channel};

const NINE: &str = "2027-03-05T09:00";

fn reminders(rig: &Rig, member: Member, place: Place) -> Post {
    rig.clock.run(rig.scheduler.schedule.command(&asker(member, place), "reminders", &Arguments::new())).unwrap()
}

#[test]
fn the_tool_says_what_it_stored_or_why_not() {
    let rig = Rig::new(Tz::Asia__Seoul, "2027-03-05T08:00", Some(ChannelId::Chat(200)));
    let calls = [
        json!({"text": "약 먹기", "at": NINE}),
        json!({"text": "약 먹기", "at": "2027-03-05 09:00:30", "cron": "", "to": [], "id": 0}),
        json!({"text": "약 먹기", "at": "2027-03-05T00:00:00Z"}),
        json!({"text": "분리수거", "cron": "0 20 * * 0", "to": "family"}),
        json!({"text": "우산", "at": NINE, "to": ["<@2>", "아빠", 1]}),
        json!({"text": "날씨", "cron": "0 7 * * 1-5", "run": true}),
        json!({"text": "약", "at": "2027-03-05T07:59"}),
        json!({"text": "약", "at": "2027-02-30T09:00"}),
        json!({"text": "약", "at": "2027-03-06"}),
        json!({"text": "약", "at": "+262142-12-31T23:59"}),
        json!({"text": "약", "cron": "0 9 30 2 *"}),
        json!({"text": "약", "cron": "61 9 * * *"}),
        json!({"text": "약", "cron": "0 0 9 * * *"}),
        json!({"text": "약", "cron": "0 9 * * *", "at": NINE}),
        json!({"text": " ", "at": NINE}),
        json!({"text": "약", "at": NINE, "to": "이모"}),
        json!({"text": "날씨", "cron": "*/25 * * * *", "run": true}),
        json!({"text": "날씨", "cron": "0,55 0,23 * * *", "run": true}),
        json!({"text": "내 메모 요약", "at": NINE, "run": true, "to": "family"}),
    ];
    insta::assert_snapshot!(calls.map(|call| format!("{call}\n{}\n", rig.add(call.clone()))).join("\n"));
    let listing = reminders(&rig, mum(), dm(&mum()));
    let labels: Vec<_> = listing.buttons.into_iter().map(|button| button.label).collect();
    insta::assert_snapshot!("listing", format!("{}\n{labels:?}", listing.text));
}

#[test]
fn a_reminder_goes_where_it_was_set_or_sent() {
    let check = |family: Option<u64>, place, to: &str, expected: &[(Address, &str)]| {
        let rig = Rig::new(Tz::Asia__Seoul, "2027-03-05T08:00", family.map(ChannelId::Chat));
        rig.call(mum(), place, json!({"action": "add", "text": "약", "at": NINE, "to": to}));
        rig.on(hours(1));
        let letters = rig.letters();
        assert_eq!(letters.iter().map(|letter| (letter.to, &*letter.post.text)).collect::<Vec<_>>(), expected);
        for Outgoing { post, .. } in letters {
            assert!(
                post.aside && post.fallback == Some(mum().id) && post.pings.len() == post.text.matches("<@").count()
            );
        }
    };
    let (home, channel, terminal) = (dm(&mum()), family_channel(), Place::direct(ChannelId::Terminal(0), mum().id));
    let to_mum = (Address::Member(mum().id), "⏰ <@1> 약");
    let to_dad = (Address::Member(dad().id), "⏰ <@2> 약\n-# 엄마 님이 보낸 알림이에요.");
    let to_all = (channel.address, "⏰ <@1> <@2> 약\n-# 엄마 님이 보낸 알림이에요.");
    check(None, home, "", &[(home.address, to_mum.1)]);
    check(None, channel, "", &[(channel.address, to_mum.1)]);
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
}

#[test]
fn a_reminder_is_answered_once_and_only_by_its_person() {
    let cases = [
        (0, "✅ 엄마 님이 완료했어요.", None),
        (1, "💤 2027년 3월 5일 금요일 오전 9:30에 다시 알려 드릴게요.", Some("03-05 09:30:00")),
        (2, "💤 2027년 3월 6일 토요일 오전 9:00에 다시 알려 드릴게요.", Some("03-06 09:00:00")),
    ];
    for (button, outcome, again) in cases {
        let rig = Rig::seoul();
        rig.call(mum(), family_channel(), json!({"action": "add", "text": "약", "at": NINE}));
        rig.on(minutes(80));
        let post = rig.letters().remove(0).post;
        let press = |member| rig.press(member, family_channel(), &post, button);
        assert!(matches!(press(dad()), Pressed::Private(_)));
        assert_eq!(press(mum()), Pressed::Replace(Post::text(format!("⏰ <@1> 약\n-# {outcome}"))));
        assert_eq!(press(mum()), Pressed::Stale);
        rig.on(hours(72));
        assert_eq!(rig.fired(), Vec::from_iter(again));
    }
}

#[test]
fn tomorrow_adds_nothing_to_a_reminder_that_comes_then_anyway() {
    let rig = Rig::seoul();
    rig.call(mum(), family_channel(), json!({"action": "add", "text": "약", "cron": "0 9,20 * * *"}));
    rig.on(minutes(80));
    let post = rig.letters().remove(0).post;
    rig.press(mum(), family_channel(), &post, 2);
    rig.on(hours(25));
    assert_eq!(rig.fired(), ["03-05 20:00:00", "03-06 09:00:00"]);
}

#[test]
fn the_longest_listing_fits_a_message_and_its_pages_reach_everything() {
    let rig = Rig::seoul();
    for _ in 0..17 {
        rig.add(json!({"text": "*🥛".repeat(500), "cron": format!("{}0 9 * * *", "1,".repeat(45)), "to": "아빠"}));
    }
    let mut page = reminders(&rig, mum(), dm(&mum()));
    for button in [8, 9, 0] {
        assert!(page.text.encode_utf16().count() <= MESSAGE_LIMIT);
        let Pressed::Replace(next) = rig.press(mum(), dm(&mum()), &page, button) else { panic!("{page:?}") };
        page = next;
    }
    assert!(page.text.contains("16개 · 2/2쪽") && !rig.store.state().jobs.contains_key(&17), "{}", page.text);
}
