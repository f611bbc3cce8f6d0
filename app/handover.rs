//! A home may begin at the terminal, with no Discord and so no owner. What was made there goes to the first owner.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::Context;
use u1z_core::base::{Scope, UserId};

use crate::settings::PASS_TIME_LIMIT;
use crate::wiring::{self, Base};

/// Does nothing if there is nothing to hand over, and can be repeated after a crash.
pub async fn to_owner(base: &Base) -> anyhow::Result<()> {
    let (from, to) = (UserId::LOCAL, base.members.owner().id);
    if to == from || !base.members.has_met(from) {
        return Ok(());
    }
    let files = [from, to].map(|id| base.folders.working(Scope::Member(id)));
    let passwords = [from, to].map(|id| base.settings.password_store(PASS_TIME_LIMIT).folder_of(id));
    for [old, new] in [files, passwords] {
        move_folder(&old, &new).with_context(|| format!("cannot move {} to {}", old.display(), new.display()))?;
    }
    wiring::memory::files(base).adopt(from, to).await?;
    Ok(base.database.hand_over(from, to).await?)
}

/// If `new` is in use already, `old` becomes a folder in it.
fn move_folder(old: &Path, new: &Path) -> std::io::Result<()> {
    match fs::rename(old, new) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) if error.kind() == ErrorKind::DirectoryNotEmpty => move_folder(old, &new.join("terminal")),
        moved => moved,
    }
}
