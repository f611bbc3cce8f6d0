//! The bill for a family's day.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde::Deserialize;

use crate::assistants::{Assistant, Parent, Room, Step, U1z, each, write};
use crate::bill::{Bill, Input, SHARES, parts};
use crate::director::Exchange;
use crate::inputs::notes::notes;
use crate::report::{Row, Table, count, percent};

const DAYS_A_MONTH: f64 = 30.0;
const PAGE_TITLE: &str = "살림 정보";
const MEMORY: usize = 20_000;
const MEMORY_CAP: usize = 100_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Day {
    documents: BTreeMap<String, String>,
    conversations: Vec<Conversation>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Conversation {
    hour: u32,
    room: Room,
    turns: Vec<Turn>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Turn {
    /// It matters only in the family's channel.
    #[serde(default)]
    by: Parent,
    says: String,
    #[serde(default)]
    steps: Vec<Step>,
    answer: String,
}

pub fn measure() -> Vec<Row> {
    let day: &Day = &toml::from_str(include_str!("../../../fixtures/bench/day.toml")).unwrap();
    // Nothing here is timed, so the days can pass together.
    let (everywhere, [filed, no_memory, at_cap]) = std::thread::scope(|scope| {
        let variations = [(MEMORY / 4, MEMORY / 4), (0, 0), (0, MEMORY_CAP)]
            .map(|(household, each_room)| scope.spawn(move || live_in_u1z(day, household, each_room)));
        (each(|assistant| live(day, assistant, MEMORY)), variations.map(|living| living.join().unwrap()))
    });

    let peers = [("ZeroClaw", &everywhere.zeroclaw), ("nanobot", &everywhere.nanobot)];
    let peers = peers.into_iter().filter_map(|(name, bill)| Some((name, bill.as_ref()?)));
    let cheapest = peers.clone().map(|(_, bill)| bill.input().dollars).reduce(f64::min);
    let dollars = |bill: &Bill| format!("${:.3}", bill.input().dollars);
    let cost = |name, ours: &Bill, target, part: f64| {
        let [_, zeroclaw, nanobot] = everywhere.cells(dollars);
        let ratio = cheapest.map(|cheapest| ours.input().dollars / (cheapest * part));
        Table::Peers.row(name, [dollars(ours), zeroclaw, nanobot]).within(target, ratio)
    };
    let conversations = day.conversations.len();
    let mut rows = vec![
        Table::Peers
            .row(
                &format!("Model calls nobody asked for, in {conversations} conversations"),
                everywhere.cells(|it| count(it.unasked)),
            )
            .within("one a conversation", everywhere.u1z.unasked as f64 / conversations as f64),
        cost(
            "Input cost of the day, 20 KB of memory filed among household and rooms",
            &filed,
            "≤ ½ of the cheapest",
            0.5,
        ),
        cost("The same, with all 20 KB in every room", &everywhere.u1z, "≤ 0.7 of the cheapest", 0.7),
    ];
    let ours = [
        ("u1z, memory filed", &filed),
        ("u1z, all in every room", &everywhere.u1z),
        ("u1z, no memory", &no_memory),
        ("u1z, 100 KB in every room", &at_cap),
    ];
    rows.extend(ours.into_iter().chain(peers).map(|(name, bill)| itemised(name, bill)));
    rows.extend(SHARES.into_iter().zip(filed.shares).map(|(name, input)| share(name, input, cheapest)));
    rows
}

/// With this many bytes in the household's memory, and in each room's own.
fn live_in_u1z(day: &Day, household: usize, each_room: usize) -> Bill {
    let mut u1z = U1z::new();
    u1z.house.home.write(".u1z/memory/MEMORY.txt", notes(&mut Rng::with_seed(4), household));
    live(day, &mut u1z, each_room)
}

fn live(day: &Day, assistant: &mut dyn Assistant, memory: usize) -> Bill {
    let mut random = Rng::with_seed(9);
    assistant.publish(&Vec::from_iter((1..=5).map(|page| (format!("{PAGE_TITLE} {page}"), notes(&mut random, 400)))));
    let memory = notes(&mut random, memory);
    assistant.remember(&memory);
    day.documents.iter().for_each(|(path, text)| write(&assistant.folder().join(path), text));
    assistant.serve();
    let (mut exchanges, mut shopping) = (Vec::new(), Vec::new());
    let next_hours = day.conversations.iter().skip(1).map(|next| next.hour).chain([24]);
    for (Conversation { hour, room, turns }, next_hour) in day.conversations.iter().zip(next_hours) {
        for Turn { by, says, steps, answer } in turns {
            assistant.director().plan(assistant.script(steps, answer));
            assistant.tell(*room, *by, says);
            let turn = assistant.director().take();
            check(steps, &turn, &memory, &mut shopping);
            exchanges.extend(turn);
        }
        assistant.fall_silent(*room, *hour..next_hour);
    }
    exchanges.extend(assistant.director().take());
    Bill::of(&exchanges)
}

/// The bills compare only if every assistant sent all the memory, and its model saw what its answer rests on.
fn check<'a>(steps: &'a [Step], turn: &[Exchange], memory: &str, shopping: &mut Vec<&'a String>) {
    let requests = Vec::from_iter(turn.iter().filter(|exchange| exchange.planned).map(|exchange| &exchange.asked));
    assert!(requests.iter().all(|asked| asked.system().contains(memory.trim())), "a request lacks some memory");
    for (number, step) in steps.iter().enumerate() {
        let found = |wanted: &str| {
            let result = requests[number + 1].last_result();
            assert!(result.contains(wanted), "a step did not find {wanted}: {result}");
        };
        match step {
            Step::Search(_) => found(PAGE_TITLE),
            Step::Find(word) => found(word),
            Step::Add(item) => shopping.push(item),
            Step::Done(item) => shopping.retain(|open| *open != item),
            Step::ShowList => {
                let seen = parts(requests.last().unwrap()).concat().replace(memory.trim(), "");
                assert!(shopping.iter().all(|item| seen.contains(*item)), "the model did not see the list: {seen}");
            }
            _ => {}
        }
    }
}

fn itemised(name: &str, bill: &Bill) -> Row {
    let input = bill.input();
    let tokens = [count(input.tokens), percent(input.cached, input.tokens), count(bill.output)];
    let month = [input.dollars, input.dollars + bill.output_dollars].map(monthly);
    Table::Day.row(name, tokens.into_iter().chain([bill.calls, bill.unasked].map(count)).chain(month))
}

fn share(name: &str, input: Input, cheapest: Option<f64>) -> Row {
    let ratio = cheapest.map(|cheapest| format!("{:.2}", input.dollars / (cheapest / 2.0))).unwrap_or_default();
    Table::Shares.row(name, [count(input.tokens), percent(input.cached, input.tokens), monthly(input.dollars), ratio])
}

fn monthly(dollars: f64) -> String {
    format!("${:.2}", dollars * DAYS_A_MONTH)
}
