//! `u1z doctor`, whose checks `u1z init` uses too. Only `--live` changes anything or costs money.

mod backups;
mod documents;
mod finding;
mod live;
mod machine;
mod models;
mod services;
mod settings;
mod storage;
mod unit;

use std::cell::Cell;
use std::time::Duration;

use anyhow::ensure;
use chrono::{DateTime, TimeDelta, Utc};
use serde_json::json;
use u1z_adapters::clock::SystemClock;
use u1z_adapters::http::Http;
use u1z_core::base::Clock;
use u1z_core::words::Words;

pub use finding::{Finding, Status, as_typed};

use crate::logging;
use crate::settings::Settings;

const TIMEOUT_SECONDS: u64 = 15;

#[derive(clap::Args)]
pub struct Args {
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// How many seconds one check may take
    #[arg(long, default_value_t = TIMEOUT_SECONDS, value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
    /// Try the real model and services in a throwaway home. It says first what that costs
    #[arg(long)]
    live: bool,
    /// With --live, try this model in the place of the main one
    #[arg(long, requires = "live")]
    model: Option<String>,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    if args.live {
        return live::run(args.model.as_deref(), args.json).await;
    }
    let (settings, mut findings) = settings::read()?;
    let understood = findings.iter().all(|finding| !finding.vital);
    let checks = Checks { timeout: Duration::from_secs(args.timeout), ..Checks::new(settings) };
    // With half of the settings, they would tell of a set-up that nobody made.
    let services = async { if understood { checks.services().await } else { Vec::new() } };
    let (services, unit, machine) = tokio::join!(services, checks.service(), checks.machine());
    findings.extend(services.into_iter().chain(unit).chain(machine).chain([checks.clock()]));

    let (words, works) = (checks.words, findings.iter().all(|finding| !finding.vital));
    if args.json {
        println!("{:#}", json!({ "ok": works, "checks": findings }));
    } else {
        findings.iter().for_each(|finding| println!("{finding}"));
        if works {
            println!("\n{}", words.main_job_works());
        }
    }
    ensure!(works, words.main_job_broken());
    Ok(())
}

pub struct Checks {
    settings: Settings,
    words: Words,
    http: Http,
    /// For each check.
    timeout: Duration,
    /// How far this machine's clock is ahead of the last service that told its own.
    ahead: Cell<Option<TimeDelta>>,
}

impl Checks {
    pub fn new(settings: Settings) -> Self {
        settings.env.secrets().for_each(|secret| logging::redactor().learn(&secret));
        let (words, timeout) = (settings.config.language, Duration::from_secs(TIMEOUT_SECONDS));
        Self { settings, words, timeout, http: Http::default(), ahead: Cell::default() }
    }

    async fn services(&self) -> Vec<Finding> {
        let (discord, models, tavily, calendar, feeds) =
            tokio::join!(self.discord(), self.models(), self.tavily(), self.calendar(), self.subscriptions());
        discord.into_iter().chain(models).chain([tavily, calendar]).chain(feeds).collect()
    }

    async fn machine(&self) -> Vec<Finding> {
        let found = tokio::join!(self.sandbox(), self.firewall(), self.pass(), self.yt_dlp(), self.database());
        let (sandbox, firewall, pass, yt_dlp, database) = found;
        [sandbox, firewall, pass, yt_dlp, self.browser(), self.documents().await, database]
            .into_iter()
            .chain(self.disks())
            .chain(self.backups())
            .collect()
    }

    /// `Err` says that it took too long.
    async fn in_time<T>(&self, check: &'static str, work: impl Future<Output = T>) -> Result<T, Finding> {
        let late = |_| Status::Unchecked.of(check, self.words.check_timed_out(self.timeout.as_secs()));
        tokio::time::timeout(self.timeout, work).await.map_err(late)
    }

    fn unreachable(&self, check: &'static str, service: &str, cause: impl std::fmt::Display) -> Finding {
        Status::Unchecked.of(check, self.words.service_unreachable(service, cause))
    }

    fn note_time(&self, theirs: Option<DateTime<Utc>>) {
        self.ahead.update(|known| theirs.map(|theirs| now() - theirs).or(known));
    }
}

fn now() -> DateTime<Utc> {
    SystemClock::default().now()
}
