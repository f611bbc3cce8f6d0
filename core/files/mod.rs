//! Which folders a conversation reaches. The shell, the editor, search and `send_file` all ask here.

mod edit;

use std::path::PathBuf;

use async_trait::async_trait;

pub use edit::{Edit, page};

use crate::base::{Caller, ConversationId, Scope, StoreResult};

/// The folder that `u1z init` makes for backups on a disk.
pub const BACKUPS_ON_A_DISK: &str = "u1z-backups";

/// The household's folders, as absolute paths.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folders {
    pub home: PathBuf,
    /// Named in the settings. They count as `doc/`.
    pub extra: Vec<PathBuf>,
    /// Never shown, even inside a folder that is: where backups are kept.
    pub hidden: Vec<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folder {
    pub path: PathBuf,
    pub kind: FolderKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FolderKind {
    Private,
    Documents,
    /// May be on a disk that is unplugged.
    Extra,
    Skills,
    /// One conversation's long tool output. It is only read.
    Output,
}

impl Folders {
    pub fn documents(&self) -> PathBuf {
        self.home.join("doc")
    }

    /// Holds a folder for each member.
    pub fn private(&self) -> PathBuf {
        self.home.join("private")
    }

    pub fn skills(&self) -> PathBuf {
        self.home.join(".u1z/skills")
    }

    /// Holds a folder of long tool output for each running conversation.
    pub fn output(&self) -> PathBuf {
        self.home.join(".u1z/output")
    }

    /// Where relative paths start, and where results are kept.
    pub fn working(&self, scope: Scope) -> PathBuf {
        match scope {
            Scope::Member(id) => self.private().join(id.to_string()),
            Scope::Channel(_) => self.documents(),
        }
    }

    /// Every folder that `scope` reaches, the working folder first.
    pub fn seen_from(&self, scope: Scope) -> Vec<Folder> {
        let private = scope.member().map(|_| (self.working(scope), FolderKind::Private));
        let extra = self.extra.iter().map(|path| (path.clone(), FolderKind::Extra));
        private
            .into_iter()
            .chain([(self.documents(), FolderKind::Documents)])
            .chain(extra)
            .chain([(self.skills(), FolderKind::Skills)])
            .map(|(path, kind)| Folder { path, kind })
            .collect()
    }

    /// What holds everything that any conversation reaches.
    pub fn seen_by_anyone(&self) -> impl Iterator<Item = PathBuf> {
        [self.private(), self.documents(), self.skills(), self.output()].into_iter().chain(self.extra.clone())
    }
}

/// Keeps a tool's whole output, when the model is given only its start and end.
#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait LongOutputStore: Send + Sync {
    /// The path at which the caller's scope, and no other, can read `text` until the conversation ends.
    async fn keep(&self, caller: &Caller, text: &str) -> StoreResult<PathBuf>;
}

/// Tells whose kept output is still needed, since a crash can skip the news that a conversation ended.
#[async_trait]
pub trait RunningConversations: Send + Sync {
    async fn is_running(&self, conversation: ConversationId) -> StoreResult<bool>;
}
