//! What scenarios share.

pub mod discord;
pub mod home;
pub mod household;
pub mod model;
pub mod open_meteo;
pub mod server;
pub mod spec;
pub mod tavily;
pub mod terminal;

use std::path::{Path, PathBuf};

/// The reference data beside the checkout, which is not part of the project.
/// The benchmark goes without, so that checking specs is in none of its timings.
pub fn shared() -> Option<PathBuf> {
    Some(Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared")).filter(|shared| cfg!(test) && shared.is_dir())
}
