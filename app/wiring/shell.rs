//! The shell and the editor.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use u1z_adapters::workspace::Workspace;
use u1z_core::files::Overflow;

use super::{Base, Features};

/// Where a user's keys are, should an extra folder hold that user's own home.
const KEY_FOLDERS: [&str; 3] = ["~/.password-store", "~/.gnupg", "~/.ssh"];

pub fn workspace(base: &Base) -> Workspace {
    let moved = ["PASSWORD_STORE_DIR", "GNUPGHOME"].into_iter().filter_map(|name| base.settings.env.get(name));
    let keys = moved.chain(KEY_FOLDERS).map(|path| base.settings.resolve(Path::new(path)));
    Workspace::new(base.folders.clone(), keys.collect::<Vec<PathBuf>>())
}

pub async fn wire(_base: &Base, _features: &mut Features) -> anyhow::Result<Option<Arc<dyn Overflow>>> {
    Ok(None)
}
