//! The bill for a family's day.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde::Deserialize;

use crate::assistants::{Assistant, Parent, Room, Step, U1z, each, write};
use crate::bill::{Bill, Input, SHARES};
use crate::director::Exchange;
use crate::inputs::notes::notes;
use crate::report::{Row, Table, count, percent};
use crate::support::model::{Asked, Say};

const DAYS_A_MONTH: f64 = 30.0;
const PAGE_TITLE: &str = "살림 정보";
const MEMORY: usize = 20_000;
/// The bytes in the household's memory, and in each room's own.
const VARIATIONS: [(&str, usize, usize); 3] = [
    ("u1z with no memory", 0, 0),
    ("u1z with the 20 KB split among the household and the three rooms", MEMORY / 4, MEMORY / 4),
    ("u1z at the 100 KB memory cap", 0, 100_000),
];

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
    let day: Day = toml::from_str(include_str!("../../../fixtures/bench/day.toml")).unwrap();
    // Nothing here is timed, so the days can pass together.
    let (bills, variations) = std::thread::scope(|scope| {
        let day = &day;
        let variations =
            VARIATIONS.map(|(name, household, own)| (name, scope.spawn(move || vary(day, household, own))));
        let bills = each(|assistant| live(day, assistant, MEMORY));
        (bills, variations.map(|(name, living)| (name, living.join().unwrap())))
    });

    let peers = [("ZeroClaw", &bills.zeroclaw), ("nanobot", &bills.nanobot)];
    let peers = peers.into_iter().filter_map(|(name, bill)| Some((name, bill.as_ref()?)));
    let cheapest = peers.clone().map(|(_, bill)| bill.input().dollars).reduce(f64::min);
    let conversations = day.conversations.len();
    let mut rows = vec![
        Table::Peers
            .row(
                &format!("Model calls nobody asked for, in {conversations} conversations"),
                bills.cells(|it| count(it.unasked)),
            )
            .within("one a conversation", bills.u1z.unasked as f64 / conversations as f64),
        Table::Peers
            .row("Input cost of a family's day", bills.cells(|bill| format!("${:.3}", bill.input().dollars)))
            .within("≤ ½ of the cheapest", cheapest.map(|cheapest| bills.u1z.input().dollars / (cheapest / 2.0))),
    ];
    let all = [("u1z", &bills.u1z)].into_iter().chain(peers).chain(variations.iter().map(|(name, bill)| (*name, bill)));
    rows.extend(all.map(|(name, bill)| itemised(name, bill)));
    let [_, _, memory, said, _] = bills.u1z.shares;
    let floor = ("The floor: memory, messages, calls and results alone", memory + said);
    rows.extend(
        SHARES.into_iter().zip(bills.u1z.shares).chain([floor]).map(|(name, input)| share(name, input, cheapest)),
    );
    rows
}

fn vary(day: &Day, household: usize, own: usize) -> Bill {
    let mut u1z = U1z::new();
    u1z.house.home.write(".u1z/memory/MEMORY.txt", notes(&mut Rng::with_seed(4), household));
    live(day, &mut u1z, own)
}

fn live(day: &Day, assistant: &mut dyn Assistant, memory: usize) -> Bill {
    let mut random = Rng::with_seed(9);
    assistant.publish(&Vec::from_iter((1..=5).map(|page| (format!("{PAGE_TITLE} {page}"), notes(&mut random, 400)))));
    let memory = notes(&mut random, memory);
    assistant.remember(&memory);
    day.documents.iter().for_each(|(path, text)| write(&assistant.folder().join(path), text));
    assistant.serve();
    let next_hours = day.conversations.iter().skip(1).map(|next| next.hour).chain([24]);
    for (Conversation { hour, room, turns }, next_hour) in day.conversations.iter().zip(next_hours) {
        for Turn { by, says, steps, answer } in turns {
            assistant.director().plan(steps.iter().map(|step| assistant.call(step)).chain([Say::text(answer)]));
            assistant.tell(*room, *by, says);
        }
        assistant.fall_silent(*room, *hour..next_hour);
    }
    let exchanges = assistant.director().take();
    check(day, &memory, &exchanges);
    Bill::of(&exchanges)
}

/// The bills compare only if every assistant sent all the memory, and its steps found what there was to find.
fn check(day: &Day, memory: &str, exchanges: &[Exchange]) {
    let requests = exchanges.iter().filter(|exchange| exchange.planned).map(|exchange| &exchange.asked);
    assert!(requests.clone().all(|asked| asked.system().contains(memory.trim())), "a request lacks some memory");
    let steps = day.conversations.iter().flat_map(|conversation| &conversation.turns).flat_map(|turn| &turn.steps);
    for (step, result) in steps.zip(requests.filter(|asked| asked.follows_call()).map(Asked::last_result)) {
        let wanted = match step {
            Step::Search(_) => PAGE_TITLE,
            Step::Find(word) => word,
            _ => "",
        };
        assert!(result.contains(wanted), "a step did not find {wanted}: {result}");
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
