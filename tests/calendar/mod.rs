//! The calendar: its rules on a real database, a real CalDAV server, and the command line.

mod accounts;
mod alerts;
mod caldav;
mod discord;
mod family;
mod files;
pub mod google;
mod lunar;
pub mod radicale;
mod receipts;
mod sharing;
mod subscriptions;
mod tool;
mod views;
mod weather;

use serde_json::Value;

use crate::support::home::Home;
use crate::support::model::Say;

const FAMILY_ICS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/calendar/family.ics");

/// A file of events, each given as its lines.
fn ics(events: impl IntoIterator<Item: AsRef<str>>) -> String {
    let event = |lines: &str| format!("BEGIN:VEVENT\nDTSTAMP:20270101T000000Z\n{lines}\nEND:VEVENT\n");
    let events: String = events.into_iter().map(|lines| event(lines.as_ref())).collect();
    format!("BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:test\n{events}END:VCALENDAR\n").replace('\n', "\r\n")
}

/// `start summary` of each event that `u1z calendar show` lists, in order of that text.
#[track_caller]
fn shown(home: &Home, from: &str, to: &str) -> Vec<String> {
    let json = home.run(&["calendar", "show", "--from", from, "--to", to, "--json"]).success();
    listed(&serde_json::from_str(&json).unwrap())
}

fn listed(events: &Value) -> Vec<String> {
    let events = events.as_array().unwrap().iter().filter(|event| event["holiday"] != true);
    let line = |event: &Value| format!("{} {}", event["start"].as_str().unwrap(), event["summary"].as_str().unwrap());
    let mut lines: Vec<_> = events.map(line).collect();
    lines.sort();
    lines
}

/// What the model gets back when it calls the tool in the terminal.
#[track_caller]
fn called(home: &Home, arguments: Value) -> String {
    home.model.script([Say::call("calendar", arguments), Say::text("네")]);
    home.chat("일정");
    home.model.last().last_result().to_string()
}
