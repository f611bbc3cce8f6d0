//! A sandbox that is set up while the model thinks, for a next command with the same mounts. Nothing has run in it.

use std::io;
use std::process::Stdio;
use std::time::Duration;

use futures::FutureExt;
use tokio::task::JoinHandle;

use super::{Bubblewrap, Sandbox, SandboxMounts};

/// By then a quick command has ended and its result is on its way. Setting up at once would slow both.
const DELAY: Duration = Duration::from_millis(30);

/// Dropping it ends the sandbox, or keeps it from starting.
pub struct SpareSandbox {
    mounts: SandboxMounts,
    starting: JoinHandle<io::Result<Sandbox>>,
}

impl SpareSandbox {
    pub fn prepare(bubblewrap: Bubblewrap, mounts: SandboxMounts) -> Self {
        let wanted = mounts.clone();
        let starting = tokio::spawn(async move {
            tokio::time::sleep(DELAY).await;
            bubblewrap.start(&wanted, Stdio::null())
        });
        Self { mounts, starting }
    }

    /// `None` unless it has been started, and with these mounts.
    pub fn take_for(mut self, mounts: &SandboxMounts) -> Option<Sandbox> {
        let sandbox = (&mut self.starting).now_or_never()?.ok()?.ok()?;
        (self.mounts == *mounts).then_some(sandbox)
    }
}

impl Drop for SpareSandbox {
    fn drop(&mut self) {
        self.starting.abort();
    }
}
