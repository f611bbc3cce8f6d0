//! A scope's folders, opened so that no path leads out of them.

mod layout;
mod view;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use u1z_core::base::{Caller, ConversationId, Scope};
use u1z_core::files::Folders;

pub use layout::{Layout, is_unplugged};
pub use view::View;

#[derive(Clone, Debug)]
pub struct Workspace {
    folders: Arc<Folders>,
}

impl Workspace {
    /// `secret` names what else must stay hidden inside an extra folder, such as the password store.
    pub fn new(mut folders: Folders, secret: impl IntoIterator<Item = PathBuf>) -> Self {
        folders.hidden.extend(secret);
        Self { folders: Arc::new(folders) }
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
        Layout::of(&self.folders, caller.place.scope, Some(self.output(caller.conversation)))
    }

    /// A conversation has one scope, and its id is never used again.
    fn output(&self, conversation: ConversationId) -> PathBuf {
        self.folders.output().join(conversation.to_string())
    }
}
