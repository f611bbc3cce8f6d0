//! Which folders a conversation reaches. The shell, the editor, search and `send_file` all ask here.

mod edit;
mod prompt_files;
mod skills;

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;

pub use edit::{Edit, page};
#[cfg(test)]
pub use prompt_files::MockPromptFileStore;
pub use prompt_files::{PromptFileStore, PromptFiles};
pub use skills::{Skill, list_skills};

use crate::base::{Audience, Caller, ChannelId, Scope, StoreResult};
use crate::members::Members;

/// The folder that `u1z init` makes for backups on a disk.
pub const BACKUPS_ON_A_DISK: &str = "u1z-backups";

/// The household's folders, as absolute paths.
#[derive(Clone, Debug)]
pub struct Folders {
    pub home: PathBuf,
    /// Named in the settings. They count as `doc/`.
    pub extra: Vec<PathBuf>,
    /// Never shown, even inside a folder that is: where backups are kept.
    pub hidden: Vec<PathBuf>,
    /// Who can view which channel. `None` where no conversation is held, as in a backup.
    pub members: Option<Arc<Members>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folder {
    pub path: PathBuf,
    pub kind: FolderKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FolderKind {
    /// A member's or a closed channel's.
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

    /// Holds a folder for each member and each closed channel.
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
        match (scope, self.members.as_ref().map(|members| members.audience_of(scope))) {
            (Scope::Member(id), _) => self.private().join(id.to_string()),
            (_, Some(Audience::Channel(channel))) => self.of_closed_channel(channel),
            _ => self.documents(),
        }
    }

    pub fn of_closed_channel(&self, channel: ChannelId) -> PathBuf {
        self.private().join(format!("channel-{channel}"))
    }

    /// Every folder that `scope` reaches, the working folder first.
    pub fn seen_from(&self, scope: Scope) -> Vec<Folder> {
        let mut folders = self.seen_everywhere();
        let working = self.working(scope);
        if working != self.documents() {
            folders.insert(0, Folder { path: working, kind: FolderKind::Private });
        } else if let (Scope::Channel(channel), Some(members)) = (scope, &self.members)
            && let Some(opened) = members.once_closed(channel)
        {
            folders.insert(1, Folder { path: self.of_closed_channel(opened), kind: FolderKind::Private });
        }
        folders.extend(self.of_lost_channels(scope).into_iter().map(|path| Folder { path, kind: FolderKind::Private }));
        folders
    }

    /// Nobody can ask for a deleted channel's files there, so its last viewers reach them from their DMs.
    pub fn of_lost_channels(&self, scope: Scope) -> Vec<PathBuf> {
        let Some((members, member)) = self.members.as_ref().zip(scope.member()) else { return Vec::new() };
        members.lost_channels_of(member).into_iter().map(|channel| self.of_closed_channel(channel)).collect()
    }

    /// Whether `folder` is the family's, and `caller` a child, who needs an adult to change or delete what is in it.
    pub fn is_read_only(&self, folder: &Folder, caller: &Caller) -> bool {
        let scope = caller.place.scope;
        let is_own = scope.member().is_some() && folder.path == self.working(scope);
        !is_own && self.members.as_ref().is_some_and(|members| !members.is_adult(caller.member.id))
    }

    fn seen_everywhere(&self) -> Vec<Folder> {
        let extra = self.extra.iter().map(|path| (path.clone(), FolderKind::Extra));
        let all = [(self.documents(), FolderKind::Documents)].into_iter().chain(extra);
        all.chain([(self.skills(), FolderKind::Skills)]).map(|(path, kind)| Folder { path, kind }).collect()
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
