//! The `[discord]` section of the settings.

use std::num::{NonZeroU8, NonZeroU16};
use std::time::Duration;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DiscordSettings {
    /// How long a request or a handshake may take.
    timeout_seconds: NonZeroU16,
    /// How many fresh connections in a row are made at once. Its type keeps a day's total under Discord's limit.
    pub(super) quick_connections: NonZeroU8,
}

impl Default for DiscordSettings {
    fn default() -> Self {
        Self { timeout_seconds: const { NonZeroU16::new(20).unwrap() }, quick_connections: NonZeroU8::MAX }
    }
}

impl DiscordSettings {
    pub fn timeout(self) -> Duration {
        Duration::from_secs(self.timeout_seconds.get().into())
    }
}
