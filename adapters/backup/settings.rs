//! `[backup]` in `config.toml`.

use std::num::NonZeroU32;
use std::path::PathBuf;

use serde::Deserialize;

pub const DEFAULT_FOLDER: &str = ".u1z/backups";

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BackupSettings {
    pub folder: PathBuf,
    /// Zero turns nightly backups off.
    pub keep: usize,
    /// For all nightly backups together. Without it, only the disk limits them.
    pub limit_mb: Option<NonZeroU32>,
    /// A missed night waits this long, while u1z answers what it missed and the clock is set.
    pub start_delay_seconds: u32,
}

impl Default for BackupSettings {
    fn default() -> Self {
        Self { folder: DEFAULT_FOLDER.into(), keep: 7, limit_mb: None, start_delay_seconds: 900 }
    }
}
