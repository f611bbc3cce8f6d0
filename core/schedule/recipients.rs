//! Where a job's posts go.

use serde::{Deserialize, Serialize};

use super::as_text;
use crate::base::{Address, Caller, ChannelId, MatchKey, Scope, UserId};
use crate::members::Members;
use crate::tool::ToolError;

const MOST_NAMES: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipient {
    /// Who is pinged. `None` is everyone.
    pub person: Option<UserId>,
    #[serde(with = "as_text")]
    pub address: Address,
}

impl Recipient {
    pub(super) fn dm(member: UserId) -> Self {
        Self { person: Some(member), address: Address::Member(member) }
    }

    /// The caller, where they are. A terminal will be closed by then, so that means their DM.
    pub(super) fn here(caller: &Caller) -> Self {
        match caller.place.scope {
            Scope::Member(member) => Self::dm(member),
            Scope::Channel(_) => Self { person: Some(caller.member.id), address: caller.place.address },
        }
    }

    /// Whether only those read it who could have read an answer to the caller.
    pub(super) fn stays_with(self, caller: &Caller) -> bool {
        [caller.place.address, Address::Member(caller.member.id)].contains(&self.address)
    }
}

/// Those whom the argument `to` names, in its order.
pub(super) fn named(
    to: &[String],
    caller: &Caller,
    members: &Members,
    family_channel: Option<ChannelId>,
) -> Result<Vec<Recipient>, ToolError> {
    if to.len() > MOST_NAMES {
        return Err(ToolError(format!("`to` can have at most {MOST_NAMES} names.")));
    }
    let mut recipients = Vec::new();
    for name in to {
        let found = match MatchKey::of(name) {
            key if key.means_everyone() => family(caller, members, family_channel),
            key if key.0 == "here" || key.0 == "여기" => vec![Recipient::here(caller)],
            key if key.means_me() => vec![Recipient::dm(caller.member.id)],
            _ => vec![Recipient::dm(members.called(name)?.id)],
        };
        for recipient in found {
            if !recipients.contains(&recipient) {
                recipients.push(recipient);
            }
        }
    }
    Ok(recipients)
}

/// Without a family channel none is guessed, since guests may read it.
fn family(caller: &Caller, members: &Members, family_channel: Option<ChannelId>) -> Vec<Recipient> {
    match (family_channel, caller.place.scope) {
        (Some(channel), _) | (None, Scope::Channel(channel)) => {
            vec![Recipient { person: None, address: Address::Channel(channel) }]
        }
        (None, Scope::Member(_)) => members.all().iter().map(|member| Recipient::dm(member.id)).collect(),
    }
}

/// The members among `recipients`, one by one: "everyone" becomes each member who can read the channel.
pub(super) fn one_by_one(recipients: &[Recipient], members: &Members) -> Vec<Recipient> {
    let mut each = Vec::new();
    for &Recipient { person, address } in recipients {
        let people = match (person, address) {
            (Some(person), _) | (None, Address::Member(person)) => Vec::from_iter(members.get(person)),
            (None, Address::Channel(channel)) => members.who_sees(members.audience_of(Scope::Channel(channel))),
        };
        for recipient in people.iter().map(|member| Recipient { person: Some(member.id), address }) {
            if !each.contains(&recipient) {
                each.push(recipient);
            }
        }
    }
    each
}

/// Each address once, in order.
pub(super) fn addresses(recipients: &[Recipient]) -> Vec<Address> {
    let mut addresses: Vec<_> = recipients.iter().map(|recipient| recipient.address).collect();
    addresses.sort();
    addresses.dedup();
    addresses
}
