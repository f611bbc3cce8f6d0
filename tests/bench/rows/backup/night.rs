//! What a night's backup writes once the first is made.

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use fastrand::Rng;

use crate::assistants::{Assistant, U1z};
use crate::inputs::noise;
use crate::process::Process;
use crate::report::{Row, Table, mib, time};
use crate::rows::SLACK;
use crate::timing::{printed, timed};

const PHOTO: usize = 5_000_000;
const NEW_PHOTOS: usize = 2;

/// The large home has 2 GB, or as many as `U1Z_BENCH_GB` says. The disk needs room for twice that.
pub fn measure() -> Vec<Row> {
    let gigabytes: usize = std::env::var("U1Z_BENCH_GB").map_or(2, |size| size.parse().unwrap());
    let nights = [2, gigabytes * 200].map(second_night);
    let cells =
        nights.each_ref().map(|it| format!("{} written, {} kept; {}", mib(it.written), mib(it.kept), time(it.took)));
    let worst = nights.iter().map(|it| it.written as f64 / it.needed as f64 / SLACK).fold(0.0, f64::max);
    let name = format!("A night's backup, with 10 MB changed: 10 MB, {gigabytes} GB");
    vec![Table::Growth.row(&name, cells).within("≤ 1.2 × the database and what changed", worst)]
}

struct Night {
    /// By the server and restic together.
    written: u64,
    kept: u64,
    needed: u64,
    took: Duration,
}

fn second_night(photos: usize) -> Night {
    let (mut u1z, mut random) = (U1z::new(), Rng::with_seed(3));
    let mut add_photos = |u1z: &U1z, numbers: std::ops::Range<usize>| {
        // A name with a dot keeps the search index from reading them meanwhile.
        for number in numbers {
            u1z.house.home.write(format!("doc/.photos/{}/{number}.jpg", number / 100), noise(&mut random, PHOTO));
        }
    };
    let backups = u1z.house.home.path(".u1z/backups");
    let kept =
        || -> u64 { printed(Command::new("du").arg("-sb").arg(&backups)).split('\t').next().unwrap().parse().unwrap() };
    add_photos(&u1z, 0..photos);
    // The second zone is 25 hours ahead of the first, and so in another night.
    back_up(&mut u1z, "Pacific/Pago_Pago", 1);
    let before = kept();
    add_photos(&u1z, photos..photos + NEW_PHOTOS);
    let (written, took) = back_up(&mut u1z, "Pacific/Kiritimati", 2);
    let database = u1z.house.home.path(".u1z/u1z.db").metadata().unwrap().len();
    Night { written, kept: kept() - before, needed: database + (NEW_PHOTOS * PHOTO) as u64, took }
}

/// What a server writes from its start until its backup is made, and how long that takes.
fn back_up(u1z: &mut U1z, zone: &str, count: usize) -> (u64, Duration) {
    u1z.house.home.config(&format!("time_zone = '{zone}'\nbackup.start_delay_seconds = 0"));
    let server: Process = u1z.serve();
    let took = timed(|| {
        while u1z.house.log().matches("is backed up").count() < count {
            assert!(!u1z.house.log().contains("백업을 만들지 못했어요"), "the backup failed");
            sleep(Duration::from_millis(20));
        }
    });
    let written = server.bytes_written();
    u1z.house.stop();
    (written, took)
}
