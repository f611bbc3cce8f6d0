//! What a conversation or a task's run adds to the database, and what forgetting writes after ten years of them.

use fastrand::Rng;
use serde_json::json;
use u1z_core::turn::NOTHING_TO_SAY;

use crate::assistants::{Assistant, Step, U1z};
use crate::inputs::notes::{notes, sentence};
use crate::report::{Row, Table, mib};
use crate::support::discord::{Button, MOM};
use crate::support::model::Say;
use crate::support::server::wait_for;

const KB: f64 = 1024.0;
/// These are really held. The rest of the ten years are copies of the last, each with words of its own.
const HELD: i64 = 100;
const TEN_YEARS: i64 = 36_500;
const TASK_RUNS: i64 = 30;
const SECRET: &str = "사물함 번호는 4821-7730";

pub fn measure() -> Vec<Row> {
    let (mut u1z, mut random) = (U1z::new(), Rng::with_seed(2027));
    u1z.house.home.write(format!(".u1z/memory/user/{MOM}/250101~251231.md"), notes(&mut random, 90 * 1024));
    u1z.serve();
    // The first fills the pages that every later one uses again.
    converse(&u1z, 1);
    let held = converse(&u1z, HELD);
    let task_run = run_tasks(&u1z);
    let written_then = forget(&mut u1z);

    u1z.house.stop();
    let before = overhead(&u1z);
    add_copies(&u1z, &mut random);
    let copied = (overhead(&u1z) - before) / (TEN_YEARS - HELD) as f64;
    let written = forget(&mut u1z);

    let name = "The database with 100 KB of memory, for each conversation beyond what was said: 100, 36,500";
    vec![
        Table::Growth
            .row(name, [held, copied].map(|bytes| format!("{:.1} KB", bytes / KB)))
            .within("< 5 KB", held.max(copied) / (5.0 * KB)),
        Table::Growth
            .row("Likewise, for each silent run of a task", [format!("{:.1} KB", task_run / KB), String::new()])
            .within("< 5 KB", task_run / (5.0 * KB)),
        Table::Growth
            .row("Written by forgetting one line, likewise", [written_then, written].map(mib))
            .within("< 50 MB", written as f64 / 50e6),
    ]
}

/// Holds conversations of three turns, one with a search, and gives the bytes that each adds beyond what was said.
fn converse(u1z: &U1z, count: i64) -> f64 {
    let before = overhead(u1z);
    for _ in 0..count {
        u1z.turn([]);
        u1z.turn([u1z.call(&Step::Find("수영장".into()))]);
        u1z.turn([]);
        u1z.begin_anew();
    }
    (overhead(u1z) - before) / count as f64
}

/// Has a task search and find nothing to say, again and again, and gives the bytes that each run adds.
fn run_tasks(u1z: &U1z) -> f64 {
    u1z.turn([Say::call(
        "schedule",
        json!({"action": "add", "text": "수영장 소식", "cron": "0 7 29 2 *", "run": true}),
    )]);
    u1z.begin_anew();
    let database = u1z.house.home.database();
    let memorised =
        || -> i64 { database.query_row("SELECT sum(memorized) FROM conversations", [], |row| row.get(0)).unwrap() };
    let (before, earlier) = (overhead(u1z), memorised());
    for run in 1..=TASK_RUNS {
        u1z.director.plan([u1z.call(&Step::Find("수영장".into())), Say::text(NOTHING_TO_SAY)]);
        database.execute("UPDATE jobs SET due = ?", [chrono::Utc::now().timestamp_millis()]).unwrap();
        wait_for("the run to end", || (memorised() == earlier + run).then_some(()));
    }
    u1z.director.take();
    (overhead(u1z) - before) / TASK_RUNS as f64
}

/// The database's size, less the words of members and of u1z.
fn overhead(u1z: &U1z) -> f64 {
    let query =
        "SELECT page_count * page_size - (SELECT total(octet_length(content ->> 'text')) FROM conversation_messages
                                                  WHERE role IN ('user', 'assistant'))
                 FROM pragma_page_count, pragma_page_size";
    u1z.house.home.database().query_row(query, [], |row| row.get(0)).unwrap()
}

fn add_copies(u1z: &U1z, random: &mut Rng) {
    let mut database = u1z.house.home.database();
    let tx = database.transaction().unwrap();
    for _ in HELD..TEN_YEARS {
        let conversation = "INSERT INTO conversations (channel_id, scope, model, last_message_at, memorized, place, ended)
                            SELECT channel_id, scope, model, last_message_at, 1, place, 1 FROM conversations WHERE id = ?";
        let copy = tx.prepare_cached(conversation).unwrap().insert([HELD]).unwrap();
        let words = json!(Vec::from_iter((0..6).map(|_| sentence(random)))).to_string();
        let entries = "INSERT INTO conversation_messages (conversation_id, role, content, created_at)
                       SELECT ?1, role, json_set(content, '$.text', ?2 ->> (row_number() OVER () % 6)), created_at
                       FROM conversation_messages WHERE conversation_id = ?3";
        tx.prepare_cached(entries).unwrap().execute((copy, words, HELD)).unwrap();
        let charges = "INSERT INTO ledger (at, day, conversation_id, model, input, cached, output, cost, priced)
                       SELECT at, '2020-01-01', ?, model, input, cached, output, cost, 1 FROM ledger WHERE conversation_id = ?";
        tx.prepare_cached(charges).unwrap().execute([copy, HELD]).unwrap();
    }
    tx.commit().unwrap();
}

/// The bytes that the server writes to forget a line that is in memory, in a conversation and in the search index.
fn forget(u1z: &mut U1z) -> u64 {
    if !u1z.house.is_running() {
        u1z.serve();
    }
    let (house, page) = (&u1z.house, format!(".u1z/memory/user/{MOM}/260101.md"));
    let (server, dm) = (crate::process::Process(house.pid()), house.discord.dm(MOM));
    house.home.write(&page, format!("- {SECRET}\n"));
    u1z.director.plan([Say::text("네")]);
    house.ask(MOM, SECRET);
    u1z.begin_anew();
    house.home.run(&["search", "사물함", "--member", &MOM.to_string()]).success();
    rustix::fs::sync();

    let before = server.bytes_written();
    u1z.director.plan([Say::call("memory", json!({"action": "forget", "text": "사물함 번호"})), Say::text("네")]);
    house.discord.say(MOM, dm, "사물함 번호 잊어 줘");
    let question = house.discord.wait_post(dm, SECRET);
    house.discord.press_style(MOM, &question, Button::SUCCESS).answer();
    wait_for("the line to go", || house.home.read(&page).is_empty().then_some(()));
    server.bytes_written() - before
}
