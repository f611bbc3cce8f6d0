//! Chromium, driven by agent-browser in a sandbox of its own.

mod blocks;
mod devtools;
mod devtools_pipe;
mod driver;
mod interceptor;
mod launch;
mod programs;
mod session;
mod shield;

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;

pub use blocks::BlockFiles;
pub use launch::Chromium;
pub use programs::Programs;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BrowserSettings {
    /// Where the programs are, if not on the `PATH`.
    pub agent_browser: Option<PathBuf>,
    pub chromium: Option<PathBuf>,
    idle_seconds: NonZeroU32,
    hang_seconds: NonZeroU32,
}

impl Default for BrowserSettings {
    fn default() -> Self {
        let (idle_seconds, hang_seconds) = const { (NonZeroU32::new(300).unwrap(), NonZeroU32::new(60).unwrap()) };
        Self { agent_browser: None, chromium: None, idle_seconds, hang_seconds }
    }
}

impl BrowserSettings {
    pub fn idle(&self) -> Duration {
        Duration::from_secs(self.idle_seconds.get().into())
    }

    /// How long one step may take before the browser counts as hung.
    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.hang_seconds.get().into())
    }
}
