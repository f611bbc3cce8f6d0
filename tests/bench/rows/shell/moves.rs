//! Commands that move or rewrite files, under the supervisor and outside the sandbox.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use fastrand::Rng;
use u1z_adapters::sandbox::inside::{Notifications, Verdict};

use crate::assistants::{Assistant, Step, U1z};
use crate::inputs::noise;
use crate::report::{Row, Table, time};
use crate::timing::{medians, time_of};

const RUNS: usize = 5;
/// Small, or copying would hide what the supervisor adds.
const PHOTO: usize = 20_000;
const TARGET: f64 = 1.5;

const MOVE_BY_MV: &str = "mv a/* b/";
const MOVE_BY_SCRIPT: &str = "python3 -c 'import os, shutil
for name in os.listdir(\"a\"): shutil.move(\"a/\" + name, \"b\")'";
const REWRITE: &str = "python3 -c 'import os
for name in os.listdir(\"a\"):
    photo = open(\"a/\" + name, \"rb\").read()
    open(\"a/\" + name, \"wb\").write(photo[100:])'";
/// The one copy of each rewritten file that the target allows.
const COPY: &str = "cp a/* b/";

pub fn measure() -> Vec<Row> {
    let mut u1z = U1z::new();
    u1z.serve();
    let cases = [
        ("`mv`: 1 file, 10,000 photos", MOVE_BY_MV, None),
        ("A script that moves them", MOVE_BY_SCRIPT, None),
        ("A script that rewrites them", REWRITE, Some(COPY)),
    ];
    let row = |(name, command, copy): (&str, &str, Option<&str>)| {
        let [small, large] = [1, 10_000].map(|photos| inside_outside_and_floor(&u1z, photos, command, copy));
        // One file takes no more than the start.
        let [inside, outside, floor] = [0, 1, 2].map(|column| large[column].saturating_sub(small[column]));
        let [ratio, floor] = [inside, floor].map(|time| time.div_duration_f64(outside));
        let [small, large] = [small, large].map(|times| format!("{}; outside {}", time(times[0]), time(times[1])));
        let large = format!("{large}: {ratio:.2} ×, where the stops alone make it {floor:.2} ×");
        Table::Growth.row(name, [small, large]).within("≤ 1.5 × outside, beyond the start and one copy", ratio / TARGET)
    };
    cases.into_iter().map(row).collect()
}

/// The whole step with its undo record, the bare command, and the command under a supervisor that does nothing.
fn inside_outside_and_floor(u1z: &U1z, photos: usize, command: &str, copy: Option<&str>) -> [Duration; 3] {
    // A name with a dot keeps the search index from reading them meanwhile.
    let folder = u1z.folder().join(".photos");
    let runs = if copy.is_some() && photos > 1 { 1 } else { RUNS };
    medians(runs, || {
        fill(&folder, photos);
        let (inside, result) = u1z.step(u1z.call(&Step::Shell(format!("cd {} && {command}", folder.display()))));
        assert!(result.contains("[exit code 0]"), "{result}");
        assert_eq!(result.contains("in the trash"), copy.is_some(), "a move copies nothing");
        let bare = |command| time_of(Command::new("bash").args(["-c", command]).current_dir(&folder));
        fill(&folder, photos);
        let copying = copy.map(bare).unwrap_or_default();
        let outside = bare(command);
        fill(&folder, photos);
        [inside, copying + outside, copying + only_stopped(|| bare(command))]
    })
}

/// Runs `work` under the sandbox's filter, and lets each stopped call go on at once.
fn only_stopped(work: impl FnOnce() -> Duration + Send) -> Duration {
    let (send, receive) = mpsc::channel::<Notifications>();
    thread::spawn(move || {
        let calls = receive.recv().unwrap();
        while calls.answer_next(|_, _| Ok(Verdict::Continue)).is_ok() || !calls.is_over() {}
    });
    let filtered = || {
        rustix::thread::set_no_new_privs(true).unwrap();
        send.send(Notifications::install().unwrap()).unwrap();
        work()
    };
    thread::scope(|scope| scope.spawn(filtered).join().unwrap())
}

fn fill(folder: &Path, photos: usize) {
    let _ = fs::remove_dir_all(folder);
    ["a", "b"].iter().for_each(|name| fs::create_dir_all(folder.join(name)).unwrap());
    let photo = noise(&mut Rng::with_seed(4), PHOTO);
    (0..photos).for_each(|number| fs::write(folder.join(format!("a/IMG_{number:05}.JPG")), &photo).unwrap());
    rustix::fs::syncfs(fs::File::open(folder).unwrap()).unwrap();
}
