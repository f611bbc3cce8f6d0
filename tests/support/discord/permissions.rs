//! Who can view what in the stand-in: roles, overwrites and private threads.
//!
//! As in Discord without the members intent, no event tells of a person's roles, leaving, or place in a thread.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::world::{Channel, Kind, World};
use super::{Access, BOT, Discord, GUILD, OUTSIDER, payloads};

pub const VIEW_CHANNEL: u64 = 1 << 10;
const OBFUSCATED: u64 = 1 << 17;

#[derive(Default)]
pub struct People {
    /// Each as a person and a role.
    roles: BTreeSet<(u64, u64)>,
    left: BTreeSet<u64>,
    /// Each as a private thread and a person.
    pub in_threads: BTreeSet<(u64, u64)>,
}

impl People {
    pub fn is_in_server(&self, person: u64) -> bool {
        person != OUTSIDER && !self.left.contains(&person)
    }

    pub fn roles_of(&self, person: u64) -> Vec<String> {
        self.roles.iter().filter(|(holder, _)| *holder == person).map(|(_, role)| role.to_string()).collect()
    }
}

/// The fields of a channel that tell who can view it. Of a channel that the bot can't view they tell nothing true.
pub fn describe(channel: &Channel, payload: &mut Value) {
    let is_role = |id: u64| id / 1000 == GUILD / 1000;
    let overwrite = |id: u64, allow: u64, deny: u64| json!({ "id": id.to_string(), "type": u8::from(!is_role(id)), "allow": allow.to_string(), "deny": deny.to_string() });
    let mut overwrites = Vec::new();
    if channel.access == Access::Hidden {
        payload["flags"] = OBFUSCATED.into();
        overwrites.push(overwrite(GUILD, 0, VIEW_CHANNEL));
    } else if let Some(viewers) = &channel.only_for {
        overwrites.push(overwrite(GUILD, 0, VIEW_CHANNEL));
        overwrites.extend(viewers.iter().chain([&BOT]).map(|id| overwrite(*id, VIEW_CHANNEL, 0)));
    }
    payload["permission_overwrites"] = overwrites.into();
}

impl World {
    pub fn announce_channel(&mut self, channel: u64) {
        if matches!(self.channels[&channel].kind, Kind::Text | Kind::Forum) {
            self.dispatch("CHANNEL_UPDATE", payloads::channel(self, channel));
        }
    }
}

impl Discord {
    /// Hides a channel from all but these people and roles, the bot and the server's owner.
    pub fn close_channel(&self, channel: u64, viewers: &[u64]) {
        self.set_viewers(channel, Some(viewers.to_vec()));
    }

    pub fn open_channel(&self, channel: u64) {
        self.set_viewers(channel, None);
    }

    pub fn private_thread(&self, parent: u64, people: &[u64]) -> u64 {
        self.world.change(|world| {
            let id = world.next_id();
            let thread =
                Channel { only_for: Some(Vec::new()), ..Channel::new(Kind::Thread { parent, archived: false }) };
            world.channels.insert(id, thread);
            world.people.in_threads.extend(people.iter().map(|person| (id, *person)));
            world.dispatch("THREAD_CREATE", payloads::channel(world, id));
            id
        })
    }

    pub fn remove_from_thread(&self, thread: u64, person: u64) {
        self.world.change(|world| world.people.in_threads.remove(&(thread, person)));
    }

    pub fn give_role(&self, person: u64, role: u64) {
        self.world.change(|world| world.people.roles.insert((person, role)));
    }

    pub fn take_role(&self, person: u64, role: u64) {
        self.world.change(|world| world.people.roles.remove(&(person, role)));
    }

    pub fn leave_server(&self, person: u64) {
        self.world.change(|world| world.people.left.insert(person));
    }

    fn set_viewers(&self, channel: u64, only_for: Option<Vec<u64>>) {
        self.world.change(|world| {
            world.channels.get_mut(&channel).expect("the channel exists").only_for = only_for;
            world.announce_channel(channel);
        });
    }
}
