//! Scenarios: `u1z init` and `u1z doctor`.

mod doctor;
mod init;
mod live;

use std::fs;
use std::os::unix::fs::PermissionsExt;

use axum::http::{HeaderMap, StatusCode};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::json;

use crate::support::home::Home;
use crate::support::server::Server;
use crate::support::tavily::TAVILY_KEY;

/// Tavily's account of a key that has used so many of its 1,000 credits.
fn tavily_usage(home: &mut Home, used: u32) -> Server {
    let usage = move |headers: HeaderMap| async move {
        let body =
            json!({ "key": { "usage": used, "limit": null }, "account": { "plan_usage": used, "plan_limit": 1000 } });
        let known = headers["authorization"] == format!("Bearer {TAVILY_KEY}");
        if known { Ok(Json(body)) } else { Err(StatusCode::UNAUTHORIZED) }
    };
    let server = Server::start(Router::new().route("/usage", get(usage)));
    home.set("TAVILY_BASE_URL", server.url());
    server
}

/// Puts a shell script first on the `PATH`.
fn install(home: &mut Home, program: &str, script: &str) {
    let file = home.outside(format!("{program}.sh"));
    fs::write(&file, format!("#!/bin/sh\n{script}\n")).unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o755)).unwrap();
    home.install(program, &file);
}

/// What today's yt-dlp prints, given `--verbose` and no address.
fn yt_dlp_with(runtimes: &str) -> String {
    yt_dlp_of(&chrono::Utc::now().format("%Y.%m.%d").to_string(), runtimes)
}

fn yt_dlp_of(version: &str, runtimes: &str) -> String {
    let header = format!("[debug] yt-dlp version stable@{version} from yt-dlp/yt-dlp [0a046790f] (pip)");
    format!("echo '{header}\n[debug] JS runtimes: {runtimes}' >&2; exit 2")
}
