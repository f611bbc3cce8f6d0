//! The gate and the password store.

use std::sync::Arc;
use std::time::Duration;

use anyhow::anyhow;
use u1z_adapters::home::SkillFiles;
use u1z_adapters::pass::Pass;
use u1z_core::files::LongOutputStore;
use u1z_core::gate::{Approvals, CutLinks, Gate, KnownHosts, OutputLimit, Toolbox};
use u1z_core::secrets::{GetPassword, PasswordForm};

use super::{Base, Features};
use crate::settings::Settings;

const PASS_TIME_LIMIT: Duration = Duration::from_secs(20);

pub fn pass(settings: &Settings) -> Pass {
    pass_within(settings, PASS_TIME_LIMIT)
}

pub fn pass_within(settings: &Settings, time_limit: Duration) -> Pass {
    Pass::new(|name| settings.env.get(name).map(Into::into), time_limit)
}

/// Comes last, because it takes every tool.
pub fn wire(
    base: &Base,
    overflow: Arc<dyn LongOutputStore>,
    features: &mut Features,
) -> anyhow::Result<Arc<dyn Toolbox>> {
    let vault = base.vault.clone();
    let approvals = Arc::new(Approvals::new(
        base.outbox.clone(),
        base.redactor.clone(),
        base.clock.clone(),
        base.words,
        base.settings.config.gate.timeout(),
        getrandom::u64().map_err(|error| anyhow!("the system gives no random numbers: {error}"))?,
    ));
    let recalling = vault.clone();
    // The gate does this before a call too, but a member's message may come first.
    features.background.push(Box::pin(async move { recalling.recall().await }));
    features.controls.push(approvals.clone());
    features.controls.push(Arc::new(PasswordForm { vault: vault.clone(), words: base.words }));
    features.tools.push(Arc::new(GetPassword(vault.clone())));
    Ok(Arc::new(Gate {
        tools: std::mem::take(&mut features.tools),
        members: base.members.clone(),
        payment: base.settings.env.payment_domains()?,
        known: KnownHosts {
            lan: base.settings.env.list("U1Z_LAN_HOSTS")?,
            approved: base.database.clone(),
            skills: Arc::new(SkillFiles(base.folders.skills())),
            vault: vault.clone(),
        },
        cut_links: CutLinks::default(),
        vault,
        approvals,
        output: OutputLimit { redactor: base.redactor.clone(), overflow },
        clock: base.clock.clone(),
    }))
}
