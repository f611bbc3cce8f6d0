//! What is stored about each person.

use serde::{Deserialize, Serialize};

use crate::base::Member;

/// A person whom u1z has heard of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Person {
    pub member: Member,
    pub status: MembershipStatus,
    /// As the owner has set it in the chat.
    pub age: Age,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Age {
    Adult,
    Child,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MembershipStatus {
    /// Only the name is known. The settings decide whether they are a member.
    Known,
    /// Owns the bot's application, and so the household if the settings name nobody.
    ApplicationOwner,
    /// Made a member by the owner.
    Added,
    /// Told that u1z is for the household, or removed from it, and not answered again.
    Outside,
}
