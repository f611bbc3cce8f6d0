//! `u1z doctor --live`: trying the real model and the real services, in a throwaway home.

mod abilities;
mod home;
mod requests;
mod services;

use std::io::IsTerminal;
use std::time::Instant;

use anyhow::{Context, ensure};
use serde::Serialize;
use serde_json::json;
use u1z_core::models::{Model, Price, Role, Totals, Usage, Usd};
use u1z_core::words::Words;

use self::home::TrialHome;
use super::{Finding, Status};
use crate::commands::questions;
use crate::wiring;

/// The throwaway home's budget, and so the most that a trial can cost, but for its last call.
const MOST: Usd = Usd::dollars(1.0);
/// What all its calls usually add up to.
const USUAL: Usage = Usage { input: 170_000, cached: 130_000, cache_writes: 0, output: 8_000, seconds: 0 };

/// One thing that was tried.
#[derive(Serialize)]
struct Outcome {
    #[serde(flatten)]
    finding: Finding,
    calls: u64,
    seconds: f64,
    usd: f64,
}

struct Trial {
    home: TrialHome,
    model: Model,
    words: Words,
    /// With `--json`, nothing is printed until the end.
    is_quiet: bool,
    outcomes: Vec<Outcome>,
}

pub async fn run(other_model: Option<&str>, json: bool) -> anyhow::Result<()> {
    let home = TrialHome::make(other_model, MOST).await?;
    let words = home.words;
    let roles = wiring::models::model_roles(&home.base.settings)?;
    let model = roles.chain(Role::Main).first().copied().cloned().context(words.no_model_yet())?;
    let usual = model.price.unwrap_or(Price::ASSUMED).of(USUAL).min(MOST);
    eprintln!("{}", words.live_will_cost(&model.name, requests::ALL.len(), usual.to_cents(), MOST.short()));
    if std::io::stdin().is_terminal() && !json && !questions::confirm(&words.live_go_on(), true)? {
        return Ok(());
    }

    let mut trial = Trial { home, model, words, is_quiet: json, outcomes: Vec::new() };
    // It names the build and the model, and nothing of the household, so it can go in a bug report.
    let heading = format!("u1z {} on {}, {}", env!("CARGO_PKG_VERSION"), std::env::consts::ARCH, trial.model.name);
    trial.print(&heading);
    trial.try_requests().await?;
    trial.try_abilities().await?;
    trial.try_services().await?;

    let count = |status| trial.outcomes.iter().filter(|outcome| outcome.finding.status == status).count();
    let (passed, failed, spent) = (count(Status::Ok), count(Status::Failed), trial.home.spent(None).await?);
    trial.print(format!("\n{}", words.live_summary(passed, passed + failed, spent.calls, spent.cost)));
    if json {
        println!("{:#}", json!({ "ok": failed == 0, "run": heading, "checks": trial.outcomes }));
    }
    ensure!(failed == 0, words.live_failed(failed));
    Ok(())
}

impl Trial {
    /// Runs one check, and notes what it found and took. `work` fails with the cause.
    async fn check(
        &mut self,
        check: &'static str,
        what: &str,
        work: impl AsyncFnOnce(&Self) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let (began, before) = (Instant::now(), self.home.spent(None).await?);
        let finding = match work(self).await {
            Ok(()) => Status::Ok.of(check, what),
            Err(cause) => Status::Failed.of(check, format!("{what}: {}", self.home.for_report(&cause))).needed(),
        };
        let (seconds, Totals { calls, cost, .. }) = (began.elapsed().as_secs_f64(), self.home.spent(None).await?);
        let (calls, cost) = (calls - before.calls, cost - before.cost);
        self.print(format!("{finding} ({})", self.words.live_took(calls, format!("{seconds:.1}"), cost)));
        self.outcomes.push(Outcome { finding, calls, seconds, usd: cost.in_dollars() });
        Ok(())
    }

    fn skip(&mut self, check: &'static str) {
        let finding = Status::Off.of(check, self.words.live_not_set_up());
        self.print(&finding);
        self.outcomes.push(Outcome { finding, calls: 0, seconds: 0.0, usd: 0.0 });
    }

    fn print(&self, line: impl std::fmt::Display) {
        if !self.is_quiet {
            println!("{line}");
        }
    }
}
