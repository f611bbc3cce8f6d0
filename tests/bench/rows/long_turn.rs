//! The 2nd step of a turn against the 200th.

use fastrand::Rng;

use crate::assistants::{Assistant, Step, U1z};
use crate::director::{THINKING, own_times};
use crate::inputs::notes::sentence;
use crate::report::{Row, Table, time};
use crate::timing::median;

/// How many steps from each of the two are taken together.
const SAMPLE: usize = 9;

pub fn measure() -> Vec<Row> {
    let (mut u1z, mut random) = (U1z::new(), Rng::with_seed(200));
    u1z.house.home.config("conversation.max_steps = 250");
    u1z.serve();
    let sampled = [1..1 + SAMPLE, 199..199 + SAMPLE];
    let calls = (0..sampled[1].end).map(|step| {
        let call = u1z.call(&Step::Shell(format!("echo '{}'", sentence(&mut random))));
        if sampled.iter().any(|sample| sample.contains(&step)) { call.after(THINKING) } else { call }
    });
    let requests = u1z.turn(calls).requests;
    let times = own_times(&requests);
    let [early, late] =
        sampled.map(|steps| (requests[steps.start + SAMPLE / 2].bytes.len(), median(times[steps].to_vec())));

    let cells = [early, late].map(|(bytes, own)| format!("{}, sending {} KB", time(own), bytes / 1000));
    let ratio = late.1.div_duration_f64(early.1) / (late.0 as f64 / early.0 as f64);
    vec![Table::Growth.row("A shell step: the 2nd, the 200th", cells).within("grows no faster than the bytes", ratio)]
}
