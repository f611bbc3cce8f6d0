//! Indexing and searching few documents and many.

use std::process::Command;
use std::time::Duration;

use super::SLACK;
use crate::assistants::{Assistant, Step, U1z};
use crate::inputs::corpus::Corpus;
use crate::report::{Row, Table, time};
use crate::support::discord::{DAD, MOM};
use crate::support::model::Kind;
use crate::timing::{median, medians, time_of, timed};

const RUNS: usize = 9;

pub fn measure() -> Vec<Row> {
    let mut corpus = Corpus::new();
    let [mut small, middle, mut large] = [100, 1000, 10_000].map(|documents| library(&mut corpus, documents));
    let indexing = [&middle, &large].map(|u1z| time_of(&mut u1z.house.home.command(&["search", corpus.word(1)])));
    let mut rows = vec![
        Table::Growth
            .row("Indexing: 1,000 documents, 10,000 (50 MB)", indexing.map(time))
            .within("linear", indexing[1].div_duration_f64(indexing[0]) / 10.0 / SLACK),
        replies_while_indexing(&mut corpus),
    ];

    let homes = [&mut small, &mut large].map(|u1z| {
        u1z.serve();
        &*u1z
    });
    let find = |u1z: &U1z, query: &str| u1z.step(u1z.call(&Step::Find(query.into())));
    let changed = medians(RUNS, || {
        homes.map(|u1z| {
            let mark = format!("표식{}", fastrand::u32(..));
            u1z.house.home.write("doc/0/0.md", format!("{mark} {}", corpus.document()));
            let (time, result) = find(u1z, &mark);
            assert!(result.contains("0/0.md"), "the change was not found: {result}");
            time
        })
    });
    let name = "`search_doc` just after one file changed: 100 documents, 10,000";
    rows.push(Table::Growth.row(name, changed.map(time)).within("", None));

    let question = [2, 37, 420, 2222, 12_345].map(|rank| corpus.word(rank)).join(" ");
    let words = [("a rare word", 25_000), ("a usual word", 700), ("the commonest word", 1)];
    for (name, query) in
        words.map(|(name, rank)| (name, corpus.word(rank))).into_iter().chain([("five words", &*question)])
    {
        let mut rg = Command::new("rg");
        rg.args(["-l", &query.replace(' ', "|")]).arg(homes[1].folder());
        let [small, large, rg] = medians(RUNS, || [find(homes[0], query).0, find(homes[1], query).0, time_of(&mut rg)]);
        let row = Table::Growth.row(&format!("A `search_doc` step for {name}, likewise"), [small, large].map(time));
        rows.push(row.within(&format!("< `rg -l`'s {}", time(rg)), large.div_duration_f64(rg)));
    }
    let typed = medians(RUNS, || homes.map(|u1z| time_of(&mut u1z.house.home.command(&["search", &question]))));
    rows.push(Table::Growth.row("`u1z search` for those five, likewise", typed.map(time)).within("", None));
    rows
}

fn library(corpus: &mut Corpus, documents: usize) -> U1z {
    let u1z = U1z::new();
    (0..documents).for_each(|n| u1z.house.home.write(format!("doc/{}/{n}.md", n / 100), corpus.document()));
    rustix::fs::sync();
    u1z
}

/// One member's search sets the indexing off, and the other keeps talking until that is answered.
fn replies_while_indexing(corpus: &mut Corpus) -> Row {
    const PAUSE: Duration = Duration::from_millis(100);
    let mut u1z = library(corpus, 10_000);
    u1z.serve();
    let (house, dm) = (&u1z.house, u1z.house.discord.dm(MOM));
    house.home.model.respond(|_| None);
    let reply = || {
        std::thread::sleep(PAUSE);
        timed(|| house.ask(DAD, "안녕"))
    };
    let before = median((0..RUNS).map(|_| reply()));
    house.home.model.script([u1z.call(&Step::Find(corpus.word(1).into()))]);
    house.discord.say(MOM, dm, "찾아 줘");
    house.home.model.wait_for(Kind::Conversation, RUNS + 1);
    let during: Vec<_> = std::iter::from_fn(|| house.discord.posts(dm).is_empty().then(reply)).collect();
    let (slowest, replies) = (*during.iter().max().unwrap(), during.len());
    let cells = [time(before), format!("{}; the slowest of {replies}, {}", time(median(during)), time(slowest))];
    Table::Growth.row("A reply: before that indexing, during it", cells).holds("doesn't wait for it", replies > RUNS)
}
