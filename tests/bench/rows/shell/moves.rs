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
const PHOTOS: [usize; 2] = [1, 10_000];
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
    // A name with a dot keeps the search index from reading them meanwhile.
    let folder = u1z.folder().join(".photos");
    let mut rows = Vec::new();
    for (name, command) in [("`mv`: 1 file, 10,000 photos", MOVE_BY_MV), ("A script that moves them", MOVE_BY_SCRIPT)] {
        let [small, large] = PHOTOS.map(|photos| moving(&u1z, &folder, photos, command));
        let floor = ratio([small[2], small[1]], [large[2], large[1]]);
        let remark = format!("; merely stopping each call makes it {floor:.2} ×");
        rows.push(row(name, [small[0], small[1]], [large[0], large[1]], &remark));
    }
    let [small, large] = PHOTOS.map(|photos| rewriting(&u1z, &folder, photos));
    rows.push(row("A script that rewrites them", small, large, ""));
    rows
}

/// A time in the sandbox, and the one outside that it is compared with.
type Times = [Duration; 2];

fn row(name: &str, small: Times, large: Times, remark: &str) -> Row {
    let cell = |[inside, outside]: Times| format!("{}; outside {}", time(inside), time(outside));
    let ratio = ratio(small, large);
    Table::Growth
        .row(name, [cell(small), format!("{}: {ratio:.2} ×{remark}", cell(large))])
        .within("≤ 1.5 × outside, beyond the start and one copy", ratio / TARGET)
}

/// One file takes no more than the start, which is left out.
fn ratio(small: Times, large: Times) -> f64 {
    large[0].saturating_sub(small[0]).div_duration_f64(large[1].saturating_sub(small[1]))
}

/// The whole step with its undo record, the bare command, and the command under a supervisor that does nothing.
fn moving(u1z: &U1z, folder: &Path, photos: usize, command: &str) -> [Duration; 3] {
    fill(folder, photos);
    let inside = || {
        let (time, result) = step(u1z, folder, command);
        assert!(!result.contains("in the trash"), "a move copies nothing");
        time
    };
    let ways: [&dyn Fn() -> Duration; 3] =
        [&inside, &|| bare(folder, command), &|| only_stopped(|| bare(folder, command))];
    medians(RUNS, || {
        ways.map(|way| {
            let time = way();
            // The photos are in `a` again, and `b` is new.
            fs::rename(folder.join("b"), folder.join("a")).unwrap();
            fs::create_dir(folder.join("b")).unwrap();
            sync(folder);
            time
        })
    })
}

fn rewriting(u1z: &U1z, folder: &Path, photos: usize) -> Times {
    medians(if photos > 1 { 1 } else { RUNS }, || {
        fill(folder, photos);
        let (inside, result) = step(u1z, folder, REWRITE);
        assert!(result.contains("in the trash"), "{result}");
        fill(folder, photos);
        [inside, bare(folder, COPY) + bare(folder, REWRITE)]
    })
}

fn step(u1z: &U1z, folder: &Path, command: &str) -> (Duration, String) {
    let (time, result) = u1z.step(u1z.call(&Step::Shell(format!("cd {} && {command}", folder.display()))));
    assert!(result.contains("[exit code 0]"), "{result}");
    (time, result)
}

fn bare(folder: &Path, command: &str) -> Duration {
    // The same programs as in the sandbox.
    let environment = [("PATH", "/usr/local/bin:/usr/bin:/bin"), ("LANG", "C.UTF-8")];
    time_of(Command::new("bash").args(["-c", command]).env_clear().envs(environment).current_dir(folder))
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
    sync(folder);
}

fn sync(folder: &Path) {
    rustix::fs::syncfs(fs::File::open(folder).unwrap()).unwrap();
}
