//! What each assistant takes of the disk, the memory and the model's window.

use std::process::Command;

use fastrand::Rng;

use super::{WORKING_RSS, settled_rss};
use crate::assistants::{Assistant, Parent, Room, Step, each};
use crate::bill::{Bill, parts};
use crate::inputs::notes::sentence;
use crate::report::{MIB, Row, Table, count, mib};
use crate::support::model::Say;
use crate::timing::printed;

const TURNS: usize = 50;

pub fn size() -> Vec<Row> {
    let sizes = each(|assistant| {
        let listing = printed(Command::new("du").arg("-sb").arg(assistant.installed()));
        listing.split('\t').next().unwrap().parse::<u64>().unwrap()
    });
    vec![
        Table::Peers
            .row("Installed", sizes.cells(|size| mib(*size)))
            .within("≤ 22 MiB", sizes.u1z as f64 / (22.0 * MIB)),
    ]
}

struct Talked {
    idle_rss: u64,
    rss: u64,
    /// How many requests begin with the whole of the one before, and how many could.
    extending: [usize; 2],
}

pub fn memory() -> Vec<Row> {
    let talked = each(talk);
    let Talked { idle_rss, rss, extending: [extending, all] } = talked.u1z;
    let extended = |it: &Talked| format!("{} of {}", it.extending[0], it.extending[1]);
    vec![
        Table::Peers
            .row("Idle RSS", talked.cells(|it| mib(it.idle_rss)))
            .within("≤ 18 MiB", idle_rss as f64 / (18.0 * MIB)),
        Table::Peers
            .row("RSS after 50 turns", talked.cells(|it| mib(it.rss)))
            .within("≤ 26 MiB", rss as f64 / WORKING_RSS),
        Table::Peers
            .row("Requests that extend the previous one", talked.cells(extended))
            .holds("all", extending == all),
    ]
}

/// One conversation, with a command in each turn.
fn talk(assistant: &mut dyn Assistant) -> Talked {
    let (server, mut random) = (assistant.serve(), Rng::with_seed(50));
    let idle_rss = settled_rss(server);
    for turn in 0..TURNS {
        let call = assistant.call(&Step::Shell(format!("echo {turn}")));
        assistant.director().plan([call, Say::text(sentence(&mut random))]);
        assistant.tell(Room::Mom, Parent::Mom, &sentence(&mut random));
    }
    let rss = settled_rss(server);
    let requests: Vec<_> = assistant.director().steps().iter().map(parts).collect();
    let extending = requests.windows(2).filter(|pair| pair[1].starts_with(&pair[0])).count();
    Talked { idle_rss, rss, extending: [extending, requests.len() - 1] }
}

pub fn hello() -> Vec<Row> {
    let sent = each(|assistant| {
        assistant.serve();
        assistant.director().plan([Say::text("Hello!")]);
        assistant.tell(Room::Mom, Parent::Mom, "hello");
        let exchanges = assistant.director().take();
        (Bill::of(&exchanges[..1]).input().tokens, exchanges[0].asked.tools().len())
    });
    let cells = sent.cells(|(tokens, tools)| format!("{}, with {tools} tools", count(*tokens)));
    vec![Table::Peers.row("Tokens sent for \"hello\"", cells).within("≤ 2,600", sent.u1z.0 as f64 / 2600.0)]
}
