//! A scope's folders, opened so that no path leads out of them.

mod approval;
pub mod changes;
pub mod downloads;
mod editor;
mod extra;
mod history;
mod layout;
mod output;
mod paths;
mod renamer;
mod revert;
mod taint_watcher;
#[cfg(test)]
mod tests;
pub mod trash;
mod trash_sweeper;
mod unfinished;
mod view;
mod write;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use u1z_core::base::{Caller, ConversationId, Scope};
use u1z_core::files::Folders;

pub use editor::Editor;
pub use extra::is_unplugged;
pub use history::{FileHistory, Names};
pub use layout::Layout;
pub use output::KeptOutput;
pub(crate) use paths::MOST_LINKS;
pub use renamer::serve_renames;
pub use taint_watcher::TaintWatcher;
pub use trash_sweeper::sweep_trash_daily;
pub use view::View;

#[derive(Clone, Debug)]
pub struct Workspace {
    folders: Arc<Folders>,
}

impl Workspace {
    /// `secret` names what else must stay hidden inside an extra folder, such as the password store.
    pub fn new(mut folders: Folders, secret: impl IntoIterator<Item = PathBuf>) -> Self {
        folders.hidden.extend(secret);
        // Paths are compared name by name.
        let named = folders.extra.iter_mut().chain([&mut folders.home]);
        named.filter(|path| path.iter().any(|name| name == "..")).for_each(|path| *path = paths::real(path));
        Self { folders: Arc::new(folders) }
    }

    pub fn folders(&self) -> &Folders {
        &self.folders
    }

    /// What `scope` reaches at this moment. It blocks, and makes the home's folders if they are missing.
    pub fn view(&self, scope: Scope) -> io::Result<View> {
        View::of(Layout::of(&self.folders, scope, None)?)
    }

    /// The view of the caller's scope, with the long output kept for their conversation.
    pub fn view_for(&self, caller: &Caller) -> io::Result<View> {
        View::of(self.layout(caller)?)
    }

    /// The same, for a sandbox to mount.
    pub fn layout(&self, caller: &Caller) -> io::Result<Layout> {
        Layout::of(&self.folders, caller.place.scope, Some(self.output(caller.conversation, caller.place.scope)))
    }

    fn output(&self, conversation: ConversationId, scope: Scope) -> PathBuf {
        self.folders.output().join(format!("{conversation}-{scope}").replace('/', "-"))
    }
}
