//! Whose things a search covers.

use std::path::PathBuf;

use crate::base::{Caller, ChannelId, ConversationId, Scope, UserId};
use crate::files::{Folder, FolderKind};

/// Documents that are seen together or not at all.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Collection {
    Folder(PathBuf),
    HouseholdMemory,
    /// With its archive.
    Memory(Scope),
    Conversations(Scope),
}

impl Collection {
    /// What is remembered in a scope, and so what can be forgotten there.
    pub fn remembered_in(scope: Scope) -> [Self; 3] {
        [Self::HouseholdMemory, Self::Memory(scope), Self::Conversations(scope)]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchScope {
    /// Without one, only the household's folders are searched.
    pub scope: Option<Scope>,
    /// A thread's parent.
    pub parent: Option<ChannelId>,
    /// The conversation that asks, which would only find its own question.
    pub except: Option<ConversationId>,
}

impl SearchScope {
    pub fn of(caller: &Caller) -> Self {
        Self { scope: Some(caller.place.scope), parent: caller.place.parent, except: Some(caller.conversation) }
    }

    /// What the member's DM finds, or with none, the household's folders.
    pub fn of_member(member: Option<UserId>) -> Self {
        Self { scope: member.map(Scope::Member), parent: None, except: None }
    }

    pub fn member(&self) -> Option<UserId> {
        self.scope?.member()
    }

    /// The scope whose folders are searched.
    pub fn folder_scope(&self) -> Scope {
        self.scope.unwrap_or(Scope::Channel(ChannelId::ANY_OPEN))
    }

    /// `folders` are those of [`Self::folder_scope`], and `viewed` the channels that [`Self::member`] can view now.
    pub fn collections(&self, folders: &[Folder], viewed: &[ChannelId]) -> Vec<Collection> {
        let is_searched = |kind| matches!(kind, FolderKind::Private | FolderKind::Documents | FolderKind::Extra);
        let searched = folders.iter().filter(|folder| is_searched(folder.kind));
        let mut collections: Vec<_> = searched.map(|folder| Collection::Folder(folder.path.clone())).collect();
        collections.extend(self.scope.into_iter().flat_map(Collection::remembered_in));
        collections.extend(self.parent.map(|parent| Collection::Memory(Scope::Channel(parent))));
        if self.member().is_some() {
            let channels = viewed.iter().copied().map(Scope::Channel);
            collections
                .extend(channels.flat_map(|scope| [Collection::Memory(scope), Collection::Conversations(scope)]));
        }
        collections
    }
}
