//! `/today`.

use chrono::{Timelike, Utc};
use serde_json::json;

use super::{SOME_DAY, call};
use crate::support::discord::{DAD, GENERAL, MOM};
use crate::support::household::Household;

/// A household in whose zone it is about noon, so that the day does not end during a test, and that day.
fn at_noon() -> (Household, String) {
    let (mut house, now) = (Household::new(), Utc::now());
    house.home.config(&format!("time_zone = 'Etc/GMT{:+}'", i64::from(now.hour()) - 12));
    house.start();
    (house, now.date_naive().to_string())
}

#[test]
fn the_day_shows_what_the_place_sees_with_no_model() {
    let (house, day) = at_noon();
    let dm = house.discord.dm(MOM);
    for (channel, what) in [(GENERAL, "가족"), (dm, "비밀")] {
        let at = format!("{day}T20:00");
        call(&house, MOM, channel, "calendar", json!({"action": "add", "title": format!("{what} 모임"), "start": at}));
        call(&house, MOM, channel, "schedule", json!({"action": "add", "text": format!("{what} 전화"), "at": at}));
        call(&house, MOM, channel, "list", json!({"action": "add", "name": what, "items": ["케이크", "초"]}));
    }
    call(&house, MOM, GENERAL, "schedule", json!({"action": "add", "text": "먼 훗날", "at": SOME_DAY}));
    let asked = house.home.model.requests().len();
    let today = |member, channel| house.discord.command(member, channel, "today", &[]).answer().text;

    let hers = today(MOM, dm);
    let rest = "⏰ **남은 알림**\n- 저녁 8시 가족 전화 · 엄마 님에게\n- 저녁 8시 비밀 전화\n\n\
                📝 **목록**\n- 가족 (가족 공용): 케이크, 초\n- 비밀 (나만 보기): 케이크, 초";
    assert!(hers.contains("가족 모임") && hers.contains("비밀 모임") && hers.ends_with(rest), "{hers}");
    for others in [today(MOM, GENERAL), today(DAD, house.discord.dm(DAD))] {
        assert!(others.contains("가족 모임") && others.contains("가족 전화") && !others.contains("비밀"), "{others}");
    }
    assert_eq!(house.home.model.requests().len(), asked);
}

#[test]
fn a_crowded_day_fits_one_message_and_counts_the_rest() {
    let (house, day) = at_noon();
    let (at, long) = (format!("{day}T20:00"), "아주 긴 이름 ".repeat(5));
    for number in 0..9 {
        let (name, items) = (format!("{long}{number}"), Vec::from_iter((0..9).map(|item| format!("{long}{item}"))));
        call(&house, MOM, GENERAL, "calendar", json!({"action": "add", "title": name.repeat(3), "start": at}));
        call(&house, MOM, GENERAL, "schedule", json!({"action": "add", "text": name.repeat(9), "at": at}));
        call(&house, MOM, GENERAL, "list", json!({"action": "add", "name": name, "items": items}));
    }
    let text = house.discord.command(MOM, GENERAL, "today", &[]).answer().text;
    assert!(text.encode_utf16().count() <= 2000 && text.matches("\n- 외 ").count() >= 2, "{text}");
}
