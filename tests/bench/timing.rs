//! Taking times.

use std::process::Command;
use std::time::{Duration, Instant};

pub fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

/// How long a command takes, which must succeed.
#[track_caller]
pub fn time_of(command: &mut Command) -> Duration {
    timed(|| printed(command))
}

#[track_caller]
pub fn printed(command: &mut Command) -> String {
    let output = command.output().expect("the program starts");
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn median(times: impl IntoIterator<Item = Duration>) -> Duration {
    let mut times = Vec::from_iter(times);
    times.sort();
    times[times.len() / 2]
}

/// The median of each of several times. They are taken in turns, so that the machine's moods fall on all alike.
pub fn medians<const N: usize>(runs: usize, mut take: impl FnMut() -> [Duration; N]) -> [Duration; N] {
    let taken: Vec<_> = (0..runs).map(|_| take()).collect();
    std::array::from_fn(|column| median(taken.iter().map(|run| run[column])))
}
