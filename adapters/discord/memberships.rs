//! Which members are in a server or a private thread, and with which roles.
//!
//! Discord reports changes to these only under a privileged intent, so u1z asks about one person at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::time::Duration;

use serde::Deserialize;
use serenity::all::{ChannelId, GuildId, RoleId, Route, UserId};
use u1z_core::base::lock;

use super::Discord;
use super::rest::Failure;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Server(GuildId),
    PrivateThread(ChannelId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Membership {
    /// In a thread, with no roles.
    Inside(Vec<RoleId>),
    Outside,
}

#[derive(Default)]
pub struct Memberships {
    /// Each with the uptime at which it was asked for.
    answers: Mutex<BTreeMap<(Group, UserId), (Membership, Duration)>>,
    /// Channels and threads that are gone or hidden. Discord bans a bot that keeps asking about such things.
    pub out_of_reach: Mutex<BTreeSet<ChannelId>>,
}

impl Memberships {
    /// `None` until Discord has answered.
    pub fn get(&self, group: Group, person: UserId) -> Option<Membership> {
        lock(&self.answers).get(&(group, person)).map(|(membership, _)| membership.clone())
    }

    fn was_asked_since(&self, group: Group, person: UserId, since: Duration) -> bool {
        lock(&self.answers).get(&(group, person)).is_some_and(|(_, asked_at)| *asked_at >= since)
    }
}

#[derive(Deserialize)]
struct WithRoles {
    #[serde(default)]
    roles: Vec<RoleId>,
}

impl Discord {
    /// Asks, unless there is an answer from after the uptime `since`. A failure leaves the last answer.
    pub(super) async fn look_up_membership(&self, group: Group, user_id: UserId, since: Duration) {
        let memberships = &self.memberships;
        if memberships.was_asked_since(group, user_id, since) {
            return;
        }
        let asked_at = self.clock.uptime();
        let route = match group {
            Group::Server(guild_id) => Route::GuildMember { guild_id, user_id },
            Group::PrivateThread(channel_id) => Route::ChannelThreadMember { channel_id, user_id },
        };
        match (self.rest.get_member::<WithRoles>(route).await, group) {
            // A later question was answered sooner.
            (Ok(_), _) if memberships.was_asked_since(group, user_id, asked_at) => {}
            (Ok(found), _) => {
                let membership = found.map_or(Membership::Outside, |found| Membership::Inside(found.roles));
                lock(&memberships.answers).insert((group, user_id), (membership, asked_at));
            }
            (Err(Failure::Refused(_)), Group::PrivateThread(thread)) => {
                lock(&memberships.out_of_reach).insert(thread);
            }
            (Err(failure), _) => tracing::warn!("cannot learn whether {user_id} is in {group:?}: {failure}"),
        }
    }
}
