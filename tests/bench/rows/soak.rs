//! Ten thousand turns, with tools, undo, scans, nags, briefings and reconnects.

use std::fs;
use std::time::Duration;

use chrono::{TimeDelta, Utc};
use fastrand::Rng;
use serde_json::json;

use super::WORKING_RSS;
use crate::assistants::{Assistant, Step, U1z};
use crate::inputs::notes::{notes, sentence};
use crate::inputs::scan::draw_notice;
use crate::process::Process;
use crate::report::{Row, Table, count, mib};
use crate::support::discord::{self, DAD, MOM};
use crate::support::model::Say;
use crate::support::open_meteo::OpenMeteo;

const SAMPLED_AT: [usize; 5] = [1000, 2500, 5000, 7500, 10_000];
const TURNS_A_CONVERSATION: usize = 10;
const TURNS_AN_ATTACHMENT: usize = 50;
const TURNS_A_REMINDER: usize = 100;
const TURNS_A_RECONNECT: usize = 500;
/// Longer than a thread that has no work lives.
const SETTLING: Duration = Duration::from_secs(11);
const DOSE: &str = "감기약 먹이기";
/// Only a briefing with its weather has this.
const WEATHER_CREDIT: &str = "Open-Meteo";

struct Sample {
    rss: u64,
    private_rss: u64,
    open_files: usize,
    children: usize,
    /// Reminders with their nags, briefings, and scans read.
    work: [usize; 3],
}

pub fn measure() -> Vec<Row> {
    let (mut u1z, mut random) = (U1z::new(), Rng::with_seed(10_000));
    u1z.publish(&[("살림 정보".into(), notes(&mut random, 1000))]);
    u1z.house.home.write("doc/메모.md", notes(&mut random, 2000));
    draw_notice(&u1z.house.home.outside(""));
    let _weather = OpenMeteo::serving(&mut u1z.house.home);
    let server = u1z.serve();
    u1z.turn([Say::call("weather", json!({"latitude": 37.56, "longitude": 126.9, "home": true}))]);
    let mut done = 0;
    let samples = SAMPLED_AT.map(|until| {
        (done + 1..=until).for_each(|turn| live(&u1z, turn, &mut random));
        done = until;
        sample(&u1z, server)
    });

    let figures = |show: fn(&Sample) -> String| samples.each_ref().map(show);
    let flat = |name, number: fn(&Sample) -> usize| {
        let numbers = samples.each_ref().map(number);
        Table::Soak.row(name, numbers.map(count)).holds("flat", numbers[4] <= numbers[0])
    };
    let most = samples.iter().map(|it| it.rss).max().unwrap();
    vec![
        Table::Soak.row("RSS", figures(|it| mib(it.rss))).within("≤ 26 MiB", most as f64 / WORKING_RSS),
        Table::Soak.row("Of that, heap, stacks and tables", figures(|it| mib(it.private_rss))).within("", None),
        flat("Open files", |it| it.open_files),
        flat("Child processes", |it| it.children),
        Table::Soak
            .row("Reminders and nags/briefings/scans so far", figures(|it| it.work.map(count).join("/")))
            .within("", None),
    ]
}

fn sample(u1z: &U1z, server: Process) -> Sample {
    let scans_read = || {
        let folders = fs::read_dir(u1z.house.home.path(".u1z/scans")).unwrap().flatten();
        folders.flat_map(|folder| fs::read_dir(folder.path())).flatten().count()
    };
    // Scans wait their turn at low priority, and may still be catching up.
    loop {
        let before = scans_read();
        std::thread::sleep(SETTLING);
        if scans_read() == before {
            break;
        }
    }
    let posts = u1z.house.discord.texts(u1z.house.discord.dm(DAD));
    let posted = |words: &str| posts.iter().filter(|post| post.contains(words) && !post.contains("번째 답")).count();
    Sample {
        rss: server.rss(),
        private_rss: server.private_rss(),
        open_files: server.open_files(),
        children: server.descendants().len(),
        work: [posted(DOSE), posted(WEATHER_CREDIT), scans_read()],
    }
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
        let name = if random.bool() { "notice.jpg" } else { "notice.pdf" };
        // Bytes after its end make it a file that has not been read before.
        let notice = fs::read(u1z.house.home.outside(name)).unwrap();
        message = message.attach(name, &[notice, format!("%{turn}\n").into()].concat());
    }
    exchange(u1z, dm, message, call(u1z, turn, random), turn);
    if turn.is_multiple_of(TURNS_A_CONVERSATION) {
        u1z.begin_anew();
    }
    if turn.is_multiple_of(TURNS_A_REMINDER) {
        look_after_the_child(u1z, turn);
    }
}

fn exchange(u1z: &U1z, dm: u64, message: discord::Say, call: Say, turn: usize) {
    let answer = format!("{turn}번째 답이에요.");
    u1z.director.plan([call, Say::text(&answer)]);
    u1z.house.discord.send(message);
    u1z.house.discord.wait_post(dm, &answer);
    u1z.director.take();
    u1z.house.home.model.take();
}

/// The other parent sets a reminder that nags every minute, and a briefing. Every other time he marks one done.
fn look_after_the_child(u1z: &U1z, turn: usize) {
    let (discord, soon) = (&u1z.house.discord, (Utc::now() + TimeDelta::seconds(2)).to_rfc3339());
    let dm = discord.dm(DAD);
    let calls =
        Say::call("schedule", json!({"action": "add", "text": format!("{DOSE} {turn}"), "at": soon, "nag": "1m"}))
            .and_call("schedule", json!({"action": "add", "view": "today", "at": soon}));
    exchange(u1z, dm, discord::Say::new(DAD, dm, "약 먹일 때까지 알려 줘"), calls, turn);
    let open = discord.posts(dm).into_iter().rfind(|post| post.buttons.iter().any(|it| it.label.contains("완료")));
    if let Some(reminder) = open.filter(|_| turn.is_multiple_of(2 * TURNS_A_REMINDER)) {
        discord.press(DAD, &reminder, "완료").answer();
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
        8 => return Say::call("list", json!({"action": "remove", "items": [item]})),
        9 => return Say::call("calendar", json!({"action": "add", "title": item, "start": "2099-01-01T09:00"})),
        _ => return Say::call("undo", json!({})),
    };
    u1z.call(&step)
}
