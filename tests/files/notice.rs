//! A photo of a daycare notice becomes events and reminders.

use serde_json::json;

use super::samples;
use crate::support::discord::{BOT, Button, GENERAL, MOM, Say as Write};
use crate::support::household::Household;
use crate::support::model::Say;

#[test]
fn a_photo_becomes_three_events_and_two_reminders_with_no_approval() {
    let house = Household::running();
    let day = |ahead| (chrono::Utc::now() + chrono::Days::new(ahead)).date_naive();
    let events = [("소풍", day(10)), ("부모 상담", day(12)), ("생일 잔치", day(14))];
    let reminders = [("도시락 싸기", day(9)), ("선물 챙기기", day(13))];
    let mut step = Say::default();
    for (title, day) in events {
        step = step.and_call("calendar", json!({"action": "add", "title": title, "start": format!("{day}T10:00")}));
    }
    for (text, day) in reminders {
        step = step.and_call("schedule", json!({"action": "add", "text": text, "at": format!("{day}T20:00")}));
    }
    house.home.model.script([step, Say::text("넣었어요")]);

    let message = Write::new(MOM, GENERAL, &format!("<@{BOT}> 달력에 넣어 줘"));
    house.discord.send(message.attach("가정통신문.jpg", &samples::photo(64, 48)));
    house.discord.wait_post(GENERAL, "넣었어요");
    assert_eq!(house.home.model.requests()[0].media().len(), 1);
    assert!(
        house
            .discord
            .posts(GENERAL)
            .iter()
            .all(|post| post.buttons.iter().all(|button| button.style != Button::SUCCESS))
    );

    let show = json!({"action": "show", "from": day(1).to_string(), "to": day(20).to_string()});
    house.home.model.script([Say::call("calendar", show), Say::text("여기요")]);
    house.discord.mention(MOM, GENERAL, "일정");
    house.discord.wait_post(GENERAL, "여기요");
    let calendar = house.home.model.last().last_result();
    assert!(events.iter().all(|(title, _)| calendar.contains(title)), "{calendar}");
    let listed = house.discord.command(MOM, GENERAL, "reminders", &[]).answer().text;
    assert!(reminders.iter().all(|(text, _)| listed.contains(text)), "{listed}");
}
