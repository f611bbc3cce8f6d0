//! The household's views, with few events and reminders and with many.

use std::time::Duration;

use chrono::{Days, NaiveDate, TimeDelta, Utc};
use fastrand::Rng;
use serde_json::json;

use crate::assistants::{Assistant, U1z};
use crate::report::{Row, Table, time};
use crate::support::discord::MOM;
use crate::support::model::Say;
use crate::timing::{medians, time_of, timed};

pub fn measure() -> Vec<Row> {
    let today = Utc::now().date_naive();
    let homes = [furnished(today, 10, 30, 1), furnished(today, 10_000, 3650, 500)];
    let command = |name| {
        medians(51, || {
            homes.each_ref().map(|U1z { house, .. }| {
                let dm = house.discord.dm(MOM);
                timed(|| house.discord.command(MOM, dm, name, &[]).answer())
            })
        })
    };
    let month = Say::call("calendar", json!({"action": "show", "from": today, "to": today + Days::new(30)}));
    let months = medians(11, || homes.each_ref().map(|u1z| u1z.step(month.clone()).0));
    let row = |name, [small, large]: [Duration; 2]| {
        Table::Growth.row(name, [small, large].map(time)).within("≤ 3 × small", large.div_duration_f64(small * 3))
    };
    vec![
        row("`/today`: 10 events, 10,000 events and 500 reminders", command("today")),
        row("`/week`, likewise", command("week")),
        row("`/month`, likewise", command("month")),
        row("`/list`, likewise", command("list")),
        row("A step that shows a month of calendar, likewise", months),
    ]
}

/// The events are spread over `days` around today, and the reminders over the next year.
pub(super) fn furnished(today: NaiveDate, events: usize, days: i64, reminders: usize) -> U1z {
    let (mut u1z, mut random) = (U1z::new(), Rng::with_seed(10));
    let events: String = (0..events)
        .map(|number| {
            let day = today + TimeDelta::days(random.i64(-days / 2..days / 2));
            event(number, day, random.u8(7..21))
        })
        .collect();
    u1z.house.home.write("family.ics", format!("BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{events}END:VCALENDAR\r\n"));
    time_of(u1z.house.home.command(&["calendar", "import"]).arg(u1z.house.home.path("family.ics")));

    u1z.serve();
    let items: Vec<_> = (1..=20).map(|item| format!("살 것 {item}")).collect();
    let list = Say::call("list", json!({"action": "add", "items": items}));
    let mut remind = |step: Say, number| {
        let at = format!("{}T08:30", today + Days::new(random.u64(2..365)));
        step.and_call("schedule", json!({"action": "add", "text": format!("알림 {number}"), "at": at}))
    };
    u1z.turn([list]);
    // One step may make only so many calls.
    for batch in Vec::from_iter(0..reminders).chunks(25) {
        u1z.turn([batch.iter().copied().fold(Say::default(), &mut remind)]);
    }
    u1z.begin_anew();
    u1z
}

/// Of each 200, one is a weekly class that runs for a year, and one a birthday.
fn event(number: usize, day: NaiveDate, hour: u8) -> String {
    let repeat = match number % 200 {
        100 => "RRULE:FREQ=WEEKLY;COUNT=52\r\n",
        199 => "RRULE:FREQ=YEARLY\r\n",
        _ => "",
    };
    let start = format!("DTSTART;TZID=Asia/Seoul:{}T{hour:02}0000", day.format("%Y%m%d"));
    format!(
        "BEGIN:VEVENT\r\nUID:{number}\r\n{start}\r\nDURATION:PT1H\r\nSUMMARY:약속 {number}\r\n{repeat}END:VEVENT\r\n"
    )
}
