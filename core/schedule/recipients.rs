//! Where a reminder goes.

use super::Schedule;
use crate::base::{Address, Caller, ChannelId, Scope, UserId};
use crate::lists::MatchKey;
use crate::tool::ToolError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Recipient {
    /// `None` is everyone.
    pub person: Option<UserId>,
    pub address: Address,
}

impl Recipient {
    fn dm(member: UserId) -> Self {
        Self { person: Some(member), address: Address::Member(member) }
    }

    /// The caller, where they are. A terminal will be closed by then, so that means their DM.
    fn here(caller: &Caller) -> Self {
        match caller.place.address {
            Address::Channel(ChannelId::Terminal(_)) => Self::dm(caller.member.id),
            address => Self { person: Some(caller.member.id), address },
        }
    }

    /// Whether only those read it who could have read an answer to the caller.
    pub fn stays_with(self, caller: &Caller) -> bool {
        [caller.place.address, Address::Member(caller.member.id)].contains(&self.address)
    }
}

impl Schedule {
    pub(super) fn recipients(&self, caller: &Caller, to: &[String]) -> Result<Vec<Recipient>, ToolError> {
        let mut recipients = Vec::new();
        for name in to.iter().map(|name| MatchKey::of(name).0).filter(|name| !name.is_empty()) {
            match name.as_str() {
                "family" | "everyone" | "가족" | "모두" => recipients.extend(self.family(caller)),
                "me" | "here" | "나" => recipients.push(Recipient::here(caller)),
                name => recipients.push(match self.member_called(name)? {
                    member if member == caller.member.id => Recipient::here(caller),
                    member => Recipient::dm(member),
                }),
            }
        }
        recipients.sort();
        recipients.dedup();
        Ok(if recipients.is_empty() { vec![Recipient::here(caller)] } else { recipients })
    }

    /// Without a family channel none is guessed, since guests may read it.
    fn family(&self, caller: &Caller) -> Vec<Recipient> {
        match (self.family_channel, caller.place.scope) {
            (Some(channel), _) | (None, Scope::Channel(channel)) => {
                vec![Recipient { person: None, address: Address::Channel(channel) }]
            }
            (None, Scope::Member(_)) => self.members.all().iter().map(|member| Recipient::dm(member.id)).collect(),
        }
    }

    /// By id, mention or whole name. A near miss could send a secret to the wrong person.
    fn member_called(&self, name: &str) -> Result<UserId, ToolError> {
        let bare = name.trim_start_matches(['<', '@', '!']).trim_end_matches('>');
        let members = self.members.all();
        let by_id = members.iter().find(|member| bare.parse().ok() == Some(member.id));
        let mut by_name = members.iter().filter(|member| MatchKey::of(&member.name).0 == bare);
        let only_by_name = by_name.next().filter(|_| by_name.next().is_none());
        by_id.or(only_by_name).map(|member| member.id).ok_or_else(|| {
            let known: Vec<_> = members.iter().map(|member| format!("{} ({})", member.id, member.name)).collect();
            ToolError(format!("`to` names no one member. Use `family` or an id: {}.", known.join(", ")))
        })
    }
}
