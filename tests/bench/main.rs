//! The benchmark: runs the rows that are named, or all, and prints their tables. It has no network but loopback.

mod assistants;
mod bill;
mod director;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../errands"]
mod errands {
    pub mod oscar;
    pub mod outing;
    pub mod sites;
}
mod inputs;
mod process;
mod report;
mod rows;
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../support/mod.rs"]
mod support;
mod timing;

use std::process::ExitCode;
use std::thread::{self, JoinHandle};

use report::Row;

type Measure = fn() -> Vec<Row>;

/// It does nothing for ten minutes, so it runs beside the others.
const IDLE: &str = "idle";

const ROWS: [(&str, Measure); 25] = [
    ("size", rows::footprint::size),
    ("memory", rows::footprint::memory),
    ("start", rows::waiting::start),
    ("step", rows::waiting::step),
    ("hello", rows::footprint::hello),
    ("calls", rows::household::calls),
    ("day", rows::day::measure),
    ("history", rows::history::measure),
    ("database", rows::database::measure),
    ("steps", rows::long_turn::measure),
    ("burst", rows::burst::measure),
    ("search", rows::search::measure),
    ("calendar", rows::calendar::measure),
    ("glance", rows::household::glances),
    ("changes", rows::changes::measure),
    ("documents", rows::documents::measure),
    ("files", rows::files::measure),
    ("scans", rows::files::scans),
    ("shell", rows::shell::measure),
    ("moves", rows::shell::moves::measure),
    ("errand", rows::errand::measure),
    ("backup", rows::backup::measure),
    ("night", rows::backup::night::measure),
    ("soak", rows::soak::measure),
    (IDLE, rows::idle::measure),
];

fn main() -> ExitCode {
    let (named, known): (Vec<_>, _) = (std::env::args().skip(1).collect(), ROWS.map(|(name, _)| name));
    if let Some(unknown) = named.iter().find(|name| !known.contains(&name.as_str())) {
        eprintln!("There is no row `{unknown}`. The rows are: {}", known.join(" "));
        return ExitCode::FAILURE;
    }
    if !errands::sites::is_isolated(&Vec::from_iter(named.iter().map(String::as_str))) {
        return ExitCode::SUCCESS;
    }
    let chosen = ROWS.into_iter().filter(|(name, _)| named.is_empty() || named.iter().any(|named| named == name));
    let (beside, in_turn): (Vec<_>, Vec<_>) = chosen.partition(|(name, _)| *name == IDLE);

    let beside: Vec<_> = beside.into_iter().map(start).collect();
    let (mut rows, mut failed) = (Vec::new(), Vec::new());
    for (name, measuring) in in_turn.into_iter().map(start).chain(beside) {
        match measuring.join() {
            Ok(measured) => rows.extend(measured),
            Err(_) => failed.push(name),
        }
    }
    println!("{}", report::render(&rows));
    if !failed.is_empty() {
        println!("\nThese could not be measured: {}.", failed.join(", "));
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// On a thread, so that one row's failure leaves the others.
fn start((name, measure): (&'static str, Measure)) -> (&'static str, JoinHandle<Vec<Row>>) {
    let measuring = thread::spawn(move || {
        let mut rows = Vec::new();
        let time = timing::timed(|| rows = measure());
        eprintln!("measured {name} in {time:.0?}");
        rows
    });
    (name, measuring)
}
