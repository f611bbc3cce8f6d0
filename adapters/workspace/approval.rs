//! What the editor puts to the gate before it changes a file.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use u1z_core::base::Caller;
use u1z_core::files::{Edit, Folder, FolderKind, Folders};
use u1z_core::tool::{Effect, Instructions, ProposedAction};
use u1z_core::words::Words;

use super::View;

/// A file as it is now.
pub struct Target {
    /// Resolved.
    pub path: PathBuf,
    folder: Folder,
    /// It differs whenever the file does, and is `None` if there is none.
    version: Option<String>,
}

impl Target {
    pub fn of(view: &View, path: PathBuf) -> io::Result<Self> {
        let folder = view.folder_of(&path)?.0.clone();
        let metadata = view.file(&path).and_then(|file| file.metadata()).ok();
        let version = metadata.map(|it| format!("{} {}.{}", it.len(), it.mtime(), it.mtime_nsec()));
        Ok(Self { path, folder, version })
    }

    /// `None` for everyday writing. Without `edit`, the file is to be deleted.
    pub fn proposed(
        &self,
        edit: Option<&Edit>,
        caller: &Caller,
        folders: &Folders,
        words: Words,
    ) -> Option<ProposedAction> {
        let name = self.path.strip_prefix(&self.folder.path).unwrap_or(&self.path);
        let shown = name.display().to_string();
        let action = edit.map_or_else(|| words.file_is_deleted(&shown), |edit| edit.describe(&shown));
        let destroys = self.version.is_some() && !matches!(edit, Some(Edit::Insert { .. }));
        let proposed = if self.folder.kind == FolderKind::Skills {
            let proposed = ProposedAction::new([Effect::WriteInstructions(Instructions::Skill)], action);
            // A line in SKILLS.md belongs to the skill beside it, and needs no summary of its own.
            let skill = name.parent().filter(|skill| *skill != Path::new("")).map(Path::display);
            ProposedAction { summary: skill.map(|skill| words.skill_named(skill)), ..proposed }
        } else if destroys && folders.is_read_only(&self.folder, caller) {
            ProposedAction::new([Effect::DeleteShared], action)
        } else {
            return None;
        };
        Some(proposed.may_wait(self.version.clone().unwrap_or_default()))
    }
}
