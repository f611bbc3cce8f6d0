//! How long each assistant keeps a member waiting, beyond the model's own time.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::assistants::{Assistant, Figures, Parent, Room, Step, each};
use crate::director::{THINKING, own_times};
use crate::report::{Row, Table, time};
use crate::support::model::Say;
use crate::timing::{median, printed};

const RUNS: usize = 21;

pub fn start() -> Vec<Row> {
    // The first run makes the home.
    let times = each(|assistant| median(Vec::from_iter((0..=RUNS).map(|_| first_answer(assistant))).split_off(1)));
    let ratio = times.zeroclaw.map(|theirs| times.u1z.div_duration_f64(theirs / 2));
    vec![
        Table::Peers
            .row("Start to first answer, one-shot", times.cells(|it| time(*it)))
            .within("≤ ½ of ZeroClaw's", ratio),
    ]
}

fn first_answer(assistant: &dyn Assistant) -> Duration {
    const ANSWER: &str = "Good morning";
    assistant.director().plan([Say::text(ANSWER)]);
    let mut command = assistant.once("hello");
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let started = Instant::now();
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
    let answered = lines.any(|line| line.contains(ANSWER)).then(|| started.elapsed());
    lines.for_each(drop);
    let ended = child.wait_with_output().unwrap();
    answered.unwrap_or_else(|| panic!("no answer: {}", String::from_utf8_lossy(&ended.stderr)))
}

pub fn step() -> Vec<Row> {
    let in_server = each(|assistant| {
        assistant.serve();
        plan_commands(assistant);
        assistant.tell(Room::Mom, Parent::Mom, "세어 봐");
        median(own_times(&assistant.director().steps()))
    });
    // These are close, so they take turns, and the machine's moods fall on all alike.
    let rounds: [_; 5] = std::array::from_fn(|_| {
        each(|assistant| {
            plan_commands(assistant);
            printed(&mut assistant.once("세어 봐"));
            median(own_times(&assistant.director().steps()))
        })
    });
    let one_shot = Figures {
        u1z: median(rounds.iter().map(|round| round.u1z)),
        zeroclaw: rounds.iter().map(|round| round.zeroclaw).collect::<Option<Vec<_>>>().map(median),
        nanobot: rounds.iter().map(|round| round.nanobot).collect::<Option<Vec<_>>>().map(median),
    };
    let row = |name, times: Figures<Duration>| {
        let ratio = times.zeroclaw.map(|theirs| times.u1z.div_duration_f64(theirs));
        Table::Peers.row(name, times.cells(|it| time(*it))).within("≤ ZeroClaw's", ratio)
    };
    vec![row("Own time per shell step; only u1z's is sandboxed", in_server), row("The same, one-shot", one_shot)]
}

fn plan_commands(assistant: &dyn Assistant) {
    let calls = (0..RUNS).map(|step| assistant.call(&Step::Shell(format!("echo {step}"))).after(THINKING));
    assistant.director().plan(calls.chain([Say::text("끝")]));
}
