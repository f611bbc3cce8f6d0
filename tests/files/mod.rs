//! Files that members send, and files that u1z sends.

mod libreoffice;
mod making;
mod notice;
mod reading;
mod receiving;
pub mod samples;
mod scans;
mod sending;
mod shared_data;

use std::path::Path;
use std::process::Command;

use crate::support::home::Home;

/// What `u1z read` prints, trimmed.
#[track_caller]
fn read(home: &Home, path: &Path) -> String {
    home.run(&["read", path.to_str().unwrap()]).success()
}

/// Runs one of Debian's programs, which must succeed.
#[track_caller]
fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {output:?}");
}
