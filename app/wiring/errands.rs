//! The browser.

use std::io;
use std::sync::Arc;

use u1z_adapters::browser::{BlockFiles, Chromium, Programs};
use u1z_core::errands::{Blocks, BrowserSlot, BrowserTool};

use super::{Base, Features, files, shell};
use crate::settings::Settings;

pub fn find_browser(settings: &Settings) -> io::Result<Programs> {
    let browser = &settings.config.browser;
    let [agent_browser, chromium] =
        [&browser.agent_browser, &browser.chromium].map(|set| set.as_deref().map(|path| settings.resolve(path)));
    Programs::find(settings.env.path(), agent_browser, chromium)
}

pub async fn wire(base: &Base, features: &mut Features) -> anyhow::Result<()> {
    let found = async { io::Result::Ok((find_browser(&base.settings)?, shell::bubblewrap(base).await?)) };
    let Ok((programs, bubblewrap)) = found.await.inspect_err(|reason| tracing::info!("the browser is off: {reason}"))
    else {
        return Ok(());
    };
    let (settings, rules) = (&base.settings.config.browser, shell::network_rules(base)?);
    let browser_slot = Arc::new(BrowserSlot::new(base.clock.clone(), settings.idle()));
    let block_files = BlockFiles { state: base.settings.state(""), members: base.members.clone() };
    features.tools.push(Arc::new(BrowserTool {
        lan: rules.lan_hosts.clone(),
        browsers: Arc::new(Chromium {
            programs,
            bubblewrap,
            rules,
            workspace: files::workspace(base),
            members: base.members.clone(),
            state: base.settings.state(""),
            timeout: settings.timeout(),
            zone: base.zone,
        }),
        browser_slot: browser_slot.clone(),
        blocks: Blocks { store: Arc::new(block_files), clock: base.clock.clone() },
        vault: base.vault.clone(),
        redactor: base.redactor.clone(),
        media: files::media(base),
        outbox: base.outbox.clone(),
        clock: base.clock.clone(),
        words: base.words,
    }));
    features.listeners.push(browser_slot.clone());
    features.services.push(Box::pin(async move { browser_slot.run().await }));
    Ok(())
}
