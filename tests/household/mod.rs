//! Reminders, tasks, lists and `/today`, as the family uses them.

mod adoption;
mod briefings;
mod lists;
mod picture;
mod reminders;
mod sentences;
mod tasks;
mod today;
mod upgrade;
mod week;

use chrono::Utc;
use serde_json::Value;

use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::Say;

const SOME_DAY: &str = "2099-03-05T07:30";

/// A member has the model call a tool. Gives the tool's answer.
fn call(house: &Household, member: u64, channel: u64, tool: &str, arguments: Value) -> String {
    house.home.model.script([Say::call(tool, arguments), Say::text("했어요")]);
    house.discord.mention(member, channel, "부탁해");
    house.discord.wait_post(channel, "했어요");
    house.home.model.last().last_result()
}

/// The same, from the terminal.
fn call_in_terminal(home: &Home, tool: &str, arguments: Value) -> String {
    home.model.script([Say::call(tool, arguments), Say::text("했어요")]);
    home.chat("부탁해");
    home.model.last().last_result()
}

/// Makes every job due in so many seconds, in place of waiting for its day.
fn make_due(home: &Home, seconds: i64) {
    let due = Utc::now().timestamp_millis() + seconds * 1000;
    home.database().execute("UPDATE jobs SET due = ?", [due]).unwrap();
}

const COMING: &str = "jobs WHERE status = 'active'";

fn count(home: &Home, rows: &str) -> i64 {
    home.database().query_row(&format!("SELECT count(*) FROM {rows}"), [], |row| row.get(0)).unwrap()
}
