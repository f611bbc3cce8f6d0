//! Commands that move or rewrite files, under the supervisor and outside the sandbox.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use fastrand::Rng;

use crate::assistants::{Assistant, Step, U1z};
use crate::inputs::noise;
use crate::report::{Row, Table, time};
use crate::timing::{medians, time_of};

const RUNS: usize = 3;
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
        let [small, large] = [1, 10_000].map(|photos| inside_and_outside(&u1z, photos, command, copy));
        let cells = [small, large].map(|[inside, outside]| format!("{}; outside {}", time(inside), time(outside)));
        // One file takes no more than the start.
        let ratio = large[0].saturating_sub(small[0]).div_duration_f64(large[1].saturating_sub(small[1]));
        Table::Growth.row(name, cells).within("≤ 1.5 × outside, beyond the start and one copy", ratio / TARGET)
    };
    cases.into_iter().map(row).collect()
}

/// The whole step, with its undo record, and the bare command.
fn inside_and_outside(u1z: &U1z, photos: usize, command: &str, copy: Option<&str>) -> [Duration; 2] {
    // A name with a dot keeps the search index from reading them meanwhile.
    let folder = u1z.folder().join(".photos");
    let runs = if copy.is_some() && photos > 1 { 1 } else { RUNS };
    medians(runs, || {
        fill(&folder, photos);
        let (inside, result) = u1z.step(u1z.call(&Step::Shell(format!("cd {} && {command}", folder.display()))));
        assert!(result.contains("[exit code 0]"), "{result}");
        assert_eq!(result.contains("in the trash"), copy.is_some(), "a move copies nothing");
        fill(&folder, photos);
        let bare = |command| time_of(Command::new("bash").args(["-c", command]).current_dir(&folder));
        [inside, copy.into_iter().chain([command]).map(bare).sum()]
    })
}

fn fill(folder: &Path, photos: usize) {
    let _ = fs::remove_dir_all(folder);
    ["a", "b"].iter().for_each(|name| fs::create_dir_all(folder.join(name)).unwrap());
    let photo = noise(&mut Rng::with_seed(4), PHOTO);
    (0..photos).for_each(|number| fs::write(folder.join(format!("a/IMG_{number:05}.JPG")), &photo).unwrap());
    rustix::fs::syncfs(fs::File::open(folder).unwrap()).unwrap();
}
