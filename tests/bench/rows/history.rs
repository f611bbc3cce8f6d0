//! An empty home against one with a million stored messages.

use super::{SLACK, settled_rss};
use crate::assistants::{Assistant, U1z};
use crate::process::Process;
use crate::report::{Row, Table, mib, time};
use crate::support::model::Say;
use crate::timing::{medians, time_of};

const TURNS: usize = 25;
/// Copies the one conversation of 50 messages until there are 20,000, each with its marks and its charges.
const MULTIPLY: &str = "
    PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF; BEGIN;
    CREATE TEMP TABLE copies AS
        WITH RECURSIVE up(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM up WHERE n < 20000) SELECT n FROM up;
    CREATE TEMP TABLE said AS SELECT * FROM conversation_messages WHERE role != 'system';
    CREATE TEMP TABLE paid AS SELECT * FROM ledger;
    INSERT INTO conversations (id, channel_id, scope, model, last_message_at, memorized, place, ended)
        SELECT n, channel_id, scope, model, last_message_at, 1, place, 1 FROM copies, conversations;
    INSERT INTO conversation_messages (conversation_id, role, content, created_at)
        SELECT n, role, content, created_at FROM copies CROSS JOIN said;
    INSERT INTO accepted (channel_id, message_id)
        SELECT (SELECT channel_id FROM conversations), n * 1000 + id FROM copies CROSS JOIN said WHERE role = 'user';
    INSERT INTO ledger (at, day, conversation_id, model, input, cached, output, cost, priced)
        SELECT at, date(day, (n / 12 - 1700) || ' days'), n, model, input, cached, output, cost, 1
        FROM copies CROSS JOIN paid;
    COMMIT; PRAGMA journal_mode = WAL;";

pub fn measure() -> Vec<Row> {
    let mut homes = [U1z::new(), crowded()];
    let starts = medians(21, || {
        homes.each_ref().map(|u1z| {
            u1z.director.plan([Say::text("안녕하세요")]);
            let time = time_of(&mut u1z.once("안녕"));
            u1z.director.take();
            time
        })
    });
    let servers: [Process; 2] = homes.each_mut().map(|u1z| u1z.serve());
    let [small_in, large_in, small_out, large_out] = medians(101, || {
        let [small, large] = homes.each_ref().map(|u1z| u1z.turn([]));
        [small.to_request(), large.to_request(), small.to_post(), large.to_post()]
    });
    let rss = servers.map(settled_rss);

    let row = |name: &str, cells, ratio: f64| Table::Growth.row(name, cells).within("≤ 1.2 × small", ratio / SLACK);
    let timed = |name, [small, large]: [_; 2]| row(name, [small, large].map(time), large.div_duration_f64(small));
    vec![
        timed("Message in to request out: an empty home, 1,000,000 messages", [small_in, large_in]),
        timed("Answer in to post out, likewise", [small_out, large_out]),
        timed("A whole one-shot run, likewise", starts),
        row("RSS after 100 turns, likewise", rss.map(mib), rss[1] as f64 / rss[0] as f64),
    ]
}

fn crowded() -> U1z {
    let mut u1z = U1z::new();
    u1z.serve();
    (0..TURNS).for_each(|_| drop(u1z.turn([])));
    u1z.begin_anew();
    u1z.house.stop();
    let database = u1z.house.home.database();
    database.execute_batch(MULTIPLY).unwrap();
    let stored = "SELECT count(*) FROM conversation_messages WHERE role != 'system'";
    assert_eq!(database.query_row(stored, [], |row| row.get(0)), Ok(1_000_000));
    rustix::fs::sync();
    u1z
}
