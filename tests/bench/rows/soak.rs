//! Ten thousand turns, with tools, attachments and reconnects.

use std::time::Duration;

use fastrand::Rng;
use serde_json::json;

use super::WORKING_RSS;
use crate::assistants::{Assistant, Step, U1z};
use crate::inputs::notes::{notes, sentence};
use crate::inputs::scan::{pdf, photo};
use crate::report::{Row, Table, mib};
use crate::support::discord::{self, MOM};
use crate::support::model::Say;

const SAMPLED_AT: [usize; 5] = [1000, 2500, 5000, 7500, 10_000];
const TURNS_A_CONVERSATION: usize = 10;
const TURNS_AN_ATTACHMENT: usize = 50;
const TURNS_A_RECONNECT: usize = 500;
/// Longer than a thread that has no work lives.
const SETTLING: Duration = Duration::from_secs(11);

pub fn measure() -> Vec<Row> {
    let (mut u1z, mut random) = (U1z::new(), Rng::with_seed(10_000));
    u1z.publish(&[("살림 정보".into(), notes(&mut random, 1000))]);
    u1z.house.home.write("doc/메모.md", notes(&mut random, 2000));
    let server = u1z.serve();
    let mut turns = 1..;
    let mut done = 0;
    let samples = SAMPLED_AT.map(|until| {
        turns.by_ref().take(until - done).for_each(|turn| live(&u1z, turn, &mut random));
        done = until;
        std::thread::sleep(SETTLING);
        (server.rss(), server.open_files(), server.descendants().len(), server.private_rss())
    });

    let (rss, files, children) = (samples.map(|it| it.0), samples.map(|it| it.1), samples.map(|it| it.2));
    let flat = |counts: [usize; 5]| counts[4] <= counts[0];
    vec![
        Table::Soak.row("RSS", rss.map(mib)).within("≤ 26 MiB", rss.into_iter().max().unwrap() as f64 / WORKING_RSS),
        Table::Soak.row("Of that, heap, stacks and tables", samples.map(|it| mib(it.3))).within("", None),
        Table::Soak.row("Open files", files.map(|count| count.to_string())).holds("flat", flat(files)),
        Table::Soak.row("Child processes", children.map(|count| count.to_string())).holds("flat", flat(children)),
    ]
}

fn live(u1z: &U1z, turn: usize, random: &mut Rng) {
    let discord = &u1z.house.discord;
    if turn % TURNS_A_RECONNECT == TURNS_A_RECONNECT / 2 {
        let handshakes = discord.identifies() + discord.resumes();
        if random.bool() {
            discord.drop_connection()
        } else {
            discord.end_session()
        }
        discord.wait_handshakes(handshakes + 1);
    }
    let dm = discord.dm(MOM);
    let mut message = discord::Say::new(MOM, dm, &sentence(random));
    if turn.is_multiple_of(TURNS_AN_ATTACHMENT) {
        message = match random.bool() {
            true => message.attach("사진.jpg", &photo(random.u64(..), 256, 192)),
            false => message.attach("안내문.pdf", &pdf(random.u64(..), 160, 208)),
        };
    }
    let answer = format!("{turn}번째 답이에요.");
    u1z.director.plan([call(u1z, turn, random), Say::text(&answer)]);
    discord.send(message);
    discord.wait_post(dm, &answer);
    u1z.director.take();
    u1z.house.home.model.take();
    if turn.is_multiple_of(TURNS_A_CONVERSATION) {
        u1z.begin_anew();
    }
}

fn call(u1z: &U1z, turn: usize, random: &mut Rng) -> Say {
    let (item, memo) = (format!("살 것 {}", turn / TURNS_A_CONVERSATION), u1z.folder().join("메모.md"));
    let step = match turn % TURNS_A_CONVERSATION {
        1 => Step::Add(item),
        2 => Step::Shell(format!("echo {turn} | tee 번호.txt")),
        3 => Step::Read(memo.display().to_string()),
        4 => Step::Find("수영장 예약".into()),
        5 => Step::Write { path: format!("기록/{turn}.md"), text: sentence(random) },
        6 => Step::Search("주말 나들이".into()),
        7 => return Say::call("calendar", json!({"action": "show"})),
        8 => return Say::call("list", json!({"action": "remove", "items": [item], "shared": true})),
        9 => return Say::call("schedule", json!({"action": "list"})),
        _ => Step::ShowList,
    };
    u1z.call(&step)
}
