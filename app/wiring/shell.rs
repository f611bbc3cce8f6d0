//! The shell and the editor.

use std::io;
use std::sync::Arc;

use u1z_adapters::sandbox::{Bash, Bubblewrap, Limits};
use u1z_adapters::workspace::{Editor, FileHistory, KeptOutput, sweep_trash_daily};
use u1z_core::files::LongOutputStore;
use u1z_core::shell::NetworkRules;

use super::{Base, Features, files};
use crate::admin;

pub fn network_rules(base: &Base) -> anyhow::Result<Arc<NetworkRules>> {
    Ok(Arc::new(NetworkRules {
        payment: base.settings.env.payment_domains()?,
        lan_hosts: base.settings.env.list("U1Z_LAN_HOSTS")?,
        admin_port: admin::address(&base.settings.env).unwrap_or(admin::DEFAULT_ADDRESS).port(),
    }))
}

pub async fn bubblewrap(base: &Base) -> io::Result<Bubblewrap> {
    Bubblewrap::find(base.settings.env.path(), &base.settings.state("sandbox-ok")).await
}

pub async fn wire(base: &Base, features: &mut Features) -> anyhow::Result<Arc<dyn LongOutputStore>> {
    let (workspace, rules) = (files::workspace(base), network_rules(base)?);
    let history = Arc::new(FileHistory {
        workspace: workspace.clone(),
        store: base.database.clone(),
        members: base.members.clone(),
        clock: base.clock.clone(),
        zone: base.zone,
        words: base.words,
    });
    features.undoers.push(history.clone());
    match bubblewrap(base).await {
        Ok(bubblewrap) => {
            let limits = Limits::new(base.settings.config.shell.clone());
            let bash =
                Arc::new(Bash::new(bubblewrap, workspace.clone(), limits, rules, base.vault.clone(), history.clone()));
            features.tools.push(bash.clone());
            features.listeners.push(bash);
        }
        Err(reason) => tracing::warn!("the shell is off, because it runs only in a sandbox: {reason}"),
    }
    features.tools.push(Arc::new(Editor::new(workspace.clone(), files::viewer(base), history)));

    let output = Arc::new(KeptOutput(workspace.clone()));
    features.listeners.push(output.clone());
    let (left, database, clock, zone) = (output.clone(), base.database.clone(), base.clock.clone(), base.zone);
    features.background.push(Box::pin(async move {
        left.sweep(&*database).await;
        sweep_trash_daily(workspace, clock, zone).await;
    }));
    Ok(output)
}
