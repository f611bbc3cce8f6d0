//! Nightly backups.

use crate::settings::Settings;
use std::path::PathBuf;

use super::{Base, Features};

pub fn folder(settings: &Settings) -> PathBuf {
    settings.state("backups")
}

pub fn wire(_base: &Base, _features: &mut Features) -> anyhow::Result<()> {
    Ok(())
}
