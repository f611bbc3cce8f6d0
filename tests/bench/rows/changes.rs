//! From a member's request to its receipt, in a home with few events and reminders and in one with many.

use std::time::{Duration, Instant};

use chrono::{Days, Utc};
use serde_json::{Value, json};

use super::calendar::furnished;
use crate::assistants::{Assistant, U1z};
use crate::report::{Row, Table, time};
use crate::support::discord::{DAD, MOM, Message};
use crate::support::model::Say;
use crate::timing::{medians, time_of, timed};

const RUNS: usize = 15;

pub fn measure() -> Vec<Row> {
    let today = Utc::now().date_naive();
    let homes = [furnished(today, 10, 30, 1), furnished(today, 10_000, 3650, 500)];
    let row = |name, take: &dyn Fn(&U1z) -> Duration| {
        let [small, large] = medians(RUNS, || homes.each_ref().map(take));
        Table::Growth.row(name, [small, large].map(time)).within("≤ 3 × small", large.div_duration_f64(small * 3))
    };
    let night = format!("{}T03:00", today + Days::new(3));
    let event = json!({"action": "add", "title": "공항 가기", "start": night});
    let reminder = json!({"action": "add", "text": "감기약", "at": night, "repeat": "FREQ=DAILY", "nag": "30m"});
    let add_and_undo = |u1z: &U1z, tool, arguments: &Value| {
        let (adding, receipt) = change(u1z, tool, arguments.clone());
        (adding, timed(|| u1z.house.discord.press(DAD, &receipt, "되돌리기").answer()))
    };
    let month = [today, today + Days::new(30)].map(|day| day.to_string());
    vec![
        row("Adding an event, until its receipt, likewise", &|u1z| add_and_undo(u1z, "calendar", &event).0),
        row("Adding a reminder, likewise", &|u1z| add_and_undo(u1z, "schedule", &reminder).0),
        row("Pressing 되돌리기, likewise", &|u1z| add_and_undo(u1z, "calendar", &event).1),
        row("Telling another member, likewise", &|u1z| {
            change(u1z, "message", json!({"to": [MOM.to_string()], "text": "올 때 두부 사 와"})).0
        }),
        row("`u1z chat` adding to a list, likewise", &|u1z| {
            let item = format!("건전지 {}", fastrand::u32(..));
            u1z.director.plan([Say::call("list", json!({"action": "add", "items": [item], "last": true}))]);
            time_of(&mut u1z.once("부탁해"))
        }),
        row("`u1z calendar show` of a month, likewise", &|u1z| {
            time_of(&mut u1z.house.home.command(&["calendar", "show", "--from", &month[0], "--to", &month[1]]))
        }),
    ]
}

/// By the member who has room for more reminders.
fn change(u1z: &U1z, tool: &str, mut arguments: Value) -> (Duration, Message) {
    arguments["last"] = true.into();
    u1z.director.plan([Say::call(tool, arguments)]);
    let sent = Instant::now();
    let receipt = u1z.house.ask(DAD, "부탁해");
    let took = sent.elapsed();
    assert!(!u1z.director.take().iter().any(|it| it.asked.follows_call()), "`{tool}` went back to the model");
    (took, receipt)
}
