//! The gate and the password store.

use std::sync::Arc;

use anyhow::anyhow;
use u1z_core::files::LongOutputStore;
use u1z_core::gate::{
    Approvals, CutLinks, Decisions, Gate, KnownHosts, OutputLimit, Recipients, SitesCommand, TurnLocks, TurnMemory,
    WaitingChanges,
};
use u1z_core::secrets::{GetPassword, PasswordForm};

use super::{Base, Features};

/// Comes last, because it takes every tool.
pub fn wire(base: &Base, long_outputs: Arc<dyn LongOutputStore>, features: &mut Features) -> anyhow::Result<Arc<Gate>> {
    let vault = base.vault.clone();
    let members = &base.members;
    let recipients = Recipients { members: members.clone(), outbox: base.outbox.clone(), words: base.words };
    let timeout = base.settings.config.gate.timeout();
    let approvals = Arc::new(Approvals::new(
        recipients.clone(),
        base.clock.clone(),
        timeout,
        getrandom::u64().map_err(|error| anyhow!("the system gives no random numbers: {error}"))?,
    ));
    let recalling = vault.clone();
    // The gate does this before a call too, but a member's message may come first.
    features.background.push(Box::pin(async move { recalling.recall().await }));
    features.controls.push(approvals.clone());
    features.controls.push(Arc::new(PasswordForm {
        vault: vault.clone(),
        members: members.clone(),
        words: base.words,
    }));
    let sites = SitesCommand { approved: base.database.clone(), members: members.clone(), words: base.words };
    features.controls.push(Arc::new(sites));
    features.tools.push(Arc::new(GetPassword { vault: vault.clone(), members: members.clone() }));
    let gate = Arc::new(Gate {
        tools: std::mem::take(&mut features.tools),
        payment: base.settings.env.payment_domains()?,
        known: KnownHosts {
            lan: base.settings.env.list("U1Z_LAN_HOSTS")?,
            approved: base.database.clone(),
            skills: super::memory::files(base),
            vault: vault.clone(),
        },
        cut_links: CutLinks::default(),
        vault,
        approvals,
        waiting: WaitingChanges::new(base.database.clone(), recipients.clone(), base.clock.clone(), timeout),
        turns: TurnMemory::default(),
        recipients,
        output: OutputLimit { redactor: base.redactor.clone(), long_outputs },
        clock: base.clock.clone(),
    });
    features.listeners.push(gate.clone());
    let asking = gate.clone();
    features.background.push(Box::pin(async move { asking.waiting.run().await }));
    Ok(gate)
}

/// Comes after the workers, because some approved changes wait for a turn to end.
pub fn wire_decisions(base: &Base, gate: Arc<Gate>, workers: Arc<dyn TurnLocks>, features: &mut Features) {
    let inbox = base.inbox.clone();
    let decisions = Arc::new(Decisions::new(gate, workers, Box::new(move || inbox.wake())));
    features.controls.push(decisions.clone());
    features.background.push(Box::pin(async move {
        if let Err(error) = decisions.resume().await {
            tracing::error!("cannot finish the changes that were approved: {error}");
        }
    }));
}
