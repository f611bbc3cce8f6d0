//! What everyday requests cost in model calls, and what the glance costs in time and tokens.

use chrono::{Days, Utc};
use serde_json::{Value, json};
use tiktoken_rs::o200k_base_singleton;

use super::calendar::furnished;
use crate::assistants::{Assistant, U1z};
use crate::report::{Row, Table, count, time};
use crate::support::discord::MOM;
use crate::support::model::{Asked, Say};
use crate::timing::medians;

const GLANCE_TOKENS: usize = 500;
/// The peers need two calls by their design, which is not measured.
const PEERS: [&str; 2] = ["", ""];

pub fn calls() -> Vec<Row> {
    let mut u1z = U1z::new();
    u1z.serve();
    let day = |days| Utc::now().date_naive() + Days::new(days);
    let changes = [
        ("list", json!({"action": "add", "items": ["우유 2개", "두부"]})),
        ("list", json!({"action": "change", "items": ["우유"], "text": "우유 3개"})),
        ("list", json!({"action": "done", "items": ["두부"]})),
        ("schedule", json!({"action": "add", "text": "감기약", "at": format!("{}T08:00", day(2))})),
        ("schedule", json!({"action": "change", "id": 1, "at": format!("{}T08:30", day(2))})),
        ("schedule", json!({"action": "cancel", "id": 1})),
        ("undo", json!({})),
    ];
    let events = ["치과", "학부모 상담", "수영 강습", "할머니 생신 저녁", "자동차 점검"];
    let additions = events.iter().zip(1..).map(|(title, days)| {
        ("calendar", json!({"action": "add", "title": title, "start": format!("{}T15:00", day(days))}))
    });
    let most = changes.into_iter().chain(additions).map(|(tool, arguments)| calls_for(&u1z, tool, arguments)).max();
    let most = most.unwrap();

    // A model can answer in its first call exactly if that call holds the week.
    u1z.begin_anew();
    let glance = glance(&u1z.turn([]).requests[0]);
    let for_the_week = if events.iter().all(|title| glance.contains(title)) { 1 } else { 2 };

    let row = |name, calls: usize, target: usize| {
        let cells = [calls.to_string()].into_iter().chain(PEERS.map(String::from));
        Table::Peers.row(name, cells).holds(&target.to_string(), calls <= target)
    };
    vec![
        row("Model calls to add, change, tick off or cancel something", most, 1),
        row("Model calls for \"what's on this week?\"", for_the_week, 1),
        row("Model calls for a reminder and a briefing", calls_when_due(&u1z), 0),
    ]
}

pub fn glances() -> Vec<Row> {
    let today = Utc::now().date_naive();
    let homes = [furnished(today, 10, 30, 1), furnished(today, 10_000, 3650, 500)];
    let first_turn = |u1z: &U1z| {
        let turn = u1z.turn([]);
        u1z.begin_anew();
        turn
    };
    let [small, large] = medians(21, || homes.each_ref().map(|u1z| first_turn(u1z).to_request()));
    let tokens = homes.each_ref().map(|u1z| {
        let glance = glance(&first_turn(u1z).requests[0]);
        o200k_base_singleton().encode_ordinary(&glance).len()
    });
    vec![
        Table::Growth
            .row(
                "First message to request, with the glance: 10 events, 10,000 and 500 reminders",
                [small, large].map(time),
            )
            .within("≤ 3 × small", large.div_duration_f64(small * 3)),
        Table::Growth
            .row("Tokens of the glance, likewise", tokens.map(count))
            .within("≤ 500", tokens[0].max(tokens[1]) as f64 / GLANCE_TOKENS as f64),
    ]
}

/// A second call would get the director's filler.
fn calls_for(u1z: &U1z, tool: &str, mut arguments: Value) -> usize {
    arguments["last"] = true.into();
    u1z.director.plan([Say::call(tool, arguments)]);
    u1z.house.ask(MOM, "부탁해");
    u1z.director.take().len()
}

fn calls_when_due(u1z: &U1z) -> usize {
    let soon = (Utc::now() + chrono::TimeDelta::seconds(5)).to_rfc3339();
    calls_for(u1z, "schedule", json!({"action": "add", "text": "분리수거", "at": soon}));
    calls_for(u1z, "schedule", json!({"action": "add", "view": "today", "at": soon}));
    for _ in 0..2 {
        u1z.house.discord.next_post(u1z.house.discord.dm(MOM));
    }
    u1z.director.take().len()
}

fn glance(asked: &Asked) -> String {
    let texts = asked.items().iter().filter_map(|item| item["content"].as_str());
    texts.filter(|text| text.starts_with("At a glance")).collect()
}
