//! Backing up a small home and a large one.

pub mod night;

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::Duration;

use fastrand::Rng;

use super::SLACK;
use crate::assistants::{Assistant, U1z};
use crate::inputs::corpus::Corpus;
use crate::inputs::noise;
use crate::process::Process;
use crate::report::{Row, Table, mib, time};
use crate::support::model::Say;
use crate::timing::{time_of, timed};

/// Each album is two photos of 4.5 MB, and 1 MB of text.
const PHOTO: usize = 4_500_000;
const DOCUMENTS: usize = 200;

pub fn measure() -> Vec<Row> {
    let [small, large] = [1, 200].map(back_up);
    let cells = |show: fn(&Backup) -> String| [&small, &large].map(show);
    let ratio = large.ours.div_duration_f64(large.tar) / SLACK;
    vec![
        Table::Growth
            .row("Backup: 10 MB, 2 GB", cells(|it| format!("{}; tar {}", time(it.ours), time(it.tar))))
            .within("≤ 1.2 × tar", ratio),
        Table::Growth
            .row("Its peak RSS", cells(|it| mib(it.peak_rss)))
            .within("streamed: ≤ 1.2 × small", large.peak_rss as f64 / small.peak_rss as f64 / SLACK),
    ]
}

struct Backup {
    ours: Duration,
    peak_rss: u64,
    tar: Duration,
}

fn back_up(albums: usize) -> Backup {
    let u1z = U1z::new();
    u1z.director.plan([Say::text("안녕하세요")]);
    time_of(&mut u1z.once("안녕"));
    let (home, mut corpus) = (&u1z.house.home, Corpus::new());
    // gzip looks back only 32 KB, so it gains nothing from the albums being alike.
    let photo = noise(&mut Rng::with_seed(2), PHOTO);
    let text: String = (0..DOCUMENTS).map(|_| corpus.document()).collect();
    for album in 0..albums {
        for (name, bytes) in [("1.jpg", &photo[..]), ("2.jpg", &photo), ("글.md", text.as_bytes())] {
            home.write(format!("doc/{album}/{name}"), bytes);
        }
    }
    rustix::fs::sync();

    let (archive, mut peak_rss) = (home.outside("backup.tar.gz"), 0);
    let ours = timed(|| {
        let mut backup = home.command(&["backup"]).arg(&archive).stdout(Stdio::null()).spawn().unwrap();
        while let Some(peak) = Process(backup.id()).peak_rss() {
            peak_rss = peak;
            std::thread::sleep(Duration::from_millis(5));
        }
        assert!(backup.wait().unwrap().success());
    });
    fs::remove_file(&archive).unwrap();
    let tar = timed(|| {
        time_of(Command::new("tar").args(["-I", "gzip -2", "-cf"]).arg(&archive).arg(".").current_dir(home.root()));
        File::open(&archive).unwrap().sync_all().unwrap();
    });
    Backup { ours, peak_rss, tar }
}
