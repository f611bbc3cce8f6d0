//! What is measured.

pub mod backup;
pub mod burst;
pub mod calendar;
pub mod changes;
pub mod database;
pub mod day;
pub mod documents;
pub mod errand;
pub mod files;
pub mod footprint;
pub mod history;
pub mod household;
pub mod idle;
pub mod long_turn;
pub mod search;
pub mod shell;
pub mod soak;
pub mod waiting;

use std::time::Duration;

use crate::process::Process;
use crate::report::MIB;

/// The target for a server that has been working: half of what ZeroClaw 0.8.7 takes.
const WORKING_RSS: f64 = 26.0 * MIB;
/// How much more than its share the larger of two may take, and still count as flat or linear.
const SLACK: f64 = 1.2;

/// Once what was under way has ended.
fn settled_rss(server: Process) -> u64 {
    std::thread::sleep(Duration::from_secs(3));
    server.rss()
}
