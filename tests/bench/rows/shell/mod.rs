//! A command run bare, against the same command as a whole step.

pub mod moves;

use std::process::Command;
use std::time::Duration;

use crate::assistants::{Assistant, Step, U1z};
use crate::director::{THINKING, own_times};
use crate::report::{Row, Table, time};
use crate::support::server::Server;
use crate::timing::{medians, time_of};

const RUNS: usize = 11;
const DOWNLOAD: usize = 50_000_000;

pub fn measure() -> Vec<Row> {
    let large = axum::body::Bytes::from(vec![0; DOWNLOAD]);
    let site = axum::Router::new().route("/large", axum::routing::get(async move || large)).fallback(async || "ok");
    let site = Server::start(site);
    let mut u1z = U1z::new();
    u1z.house.home.set("U1Z_LAN_HOSTS", "127.0.0.1");
    u1z.serve();

    let fetch = |path| format!("curl -fsS -o /dev/null {}/{path}", site.url());
    let commands =
        ["true".into(), "true".into(), fetch("small"), fetch("large")].map(|command| command + " && echo done");
    let [no_shell, first, later, small, large] = medians(RUNS, || {
        let calls = commands.iter().map(|command| Step::Shell(command.clone()));
        let requests =
            u1z.turn([Step::ShowList].into_iter().chain(calls).map(|step| u1z.call(&step).after(THINKING))).requests;
        assert!(requests[2..].iter().all(|asked| asked.last_result().starts_with("done")), "a command failed");
        u1z.begin_anew();
        own_times(&requests).try_into().unwrap()
    });
    let bare = medians(RUNS, || commands.each_ref().map(|command| time_of(Command::new("bash").args(["-c", command]))));

    let row = |name, bare, step: Duration| Table::Shell.row(name, [bare, step, step.saturating_sub(bare)].map(time));
    vec![
        row("A step with no shell, which is u1z's durable writes", Duration::ZERO, no_shell),
        row("`true`, as a turn's first command", bare[0], first),
        row("`true`, as a later one", bare[1], later),
        row("`curl` of 2 bytes, through the proxy", bare[2], small),
        row("`curl` of 50 MB, through the proxy", bare[3], large),
    ]
}
