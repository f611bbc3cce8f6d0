//! Ten minutes in which nobody says anything.

use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use crate::assistants::{Assistant, Step, U1z};
use crate::report::{Row, Table};
use crate::support::model::Say;

const IDLE: Duration = Duration::from_mins(10);
/// Longer than a thread that has no work lives.
const SETTLING: Duration = Duration::from_secs(20);

pub fn measure() -> Vec<Row> {
    let mut u1z = U1z::new();
    u1z.house.home.write("doc/메모.md", "관리비는 매달 25일에 낸다.");
    let server = u1z.serve();
    let reminder = Say::call("schedule", json!({"action": "add", "text": "새해 인사", "at": "2099-01-01T09:00"}));
    u1z.turn([reminder, u1z.call(&Step::Find("관리비".into())), u1z.call(&Step::Shell("date".into()))]);
    sleep(SETTLING);

    let (cpu, written) = (server.cpu(), server.bytes_written());
    sleep(IDLE);
    let share = (server.cpu() - cpu).div_duration_f64(IDLE) * 100.0;
    let (calls, written) = (u1z.director.take().len(), server.bytes_written() - written);
    let row = |name, figure| Table::Growth.row(name, [String::new(), figure]);
    vec![
        row("Idle for ten minutes: model calls, bytes written", format!("{calls}, {written}"))
            .holds("none", calls == 0 && written == 0),
        row("Idle for ten minutes: share of a core", format!("{share:.3}%")).within("< 0.1%", share / 0.1),
    ]
}
