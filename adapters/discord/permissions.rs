//! Discord's rules for what a person may do in a channel.

use std::collections::BTreeMap;

use serenity::all::{ChannelId, GuildId, Permissions, RoleId, UserId};

use super::payloads::{Channel, Guild, Overwrite};

/// The flag of a channel that the bot cannot view, whose overwrites are then made up.
const OBFUSCATED: u64 = 1 << 17;

/// All that decides who can view a server's channels, except who has which role.
#[derive(Clone)]
pub struct ServerPermissions {
    id: GuildId,
    pub owner: Option<UserId>,
    pub roles: BTreeMap<RoleId, Permissions>,
    /// No threads, which have no overwrites of their own.
    pub channels: BTreeMap<ChannelId, Vec<Overwrite>>,
}

impl ServerPermissions {
    pub fn of(guild: &Guild) -> Self {
        let roles = guild.roles.iter().map(|role| (role.id, role.permissions)).collect();
        let mut server = Self { id: guild.id, owner: guild.owner_id, roles, channels: BTreeMap::new() };
        guild.channels.iter().for_each(|channel| server.note_channel(channel));
        server
    }

    pub fn note_channel(&mut self, channel: &Channel) {
        match &channel.permission_overwrites {
            Some(overwrites) if channel.flags & OBFUSCATED == 0 => self.channels.insert(channel.id, overwrites.clone()),
            _ => self.channels.remove(&channel.id),
        };
    }

    /// Whether anyone in the server can view it, whatever their roles.
    pub fn is_unrestricted(&self, channel: ChannelId) -> bool {
        let hides = |overwrite: &Overwrite| overwrite.deny.view_channel();
        let overwrites = self.channels.get(&channel);
        self.of_everyone().view_channel() && overwrites.is_some_and(|overwrites| !overwrites.iter().any(hides))
    }

    /// The roles' permissions, then the channel's overwrites: for everyone, for the roles, and for the person.
    pub fn in_channel(&self, channel: ChannelId, person: UserId, roles: &[RoleId]) -> Permissions {
        let of_roles = roles.iter().filter_map(|role| self.roles.get(role));
        let mut permissions = of_roles.fold(self.of_everyone(), |all, granted| all | *granted);
        if self.owner == Some(person) || permissions.administrator() {
            return Permissions::all();
        }
        let overwrites = self.channels.get(&channel).map_or(&[][..], Vec::as_slice);
        let roles: Vec<_> = roles.iter().map(|role| role.get()).collect();
        for subjects in [&[self.id.get()], &roles[..], &[person.get()]] {
            let applying = || overwrites.iter().filter(|overwrite| subjects.contains(&overwrite.id.get()));
            // Among a person's roles, one that allows wins over one that denies.
            applying().for_each(|overwrite| permissions.remove(overwrite.deny));
            applying().for_each(|overwrite| permissions.insert(overwrite.allow));
        }
        permissions
    }

    /// The role `@everyone`, which begins with View Channel.
    fn of_everyone(&self) -> Permissions {
        self.roles.get(&self.id.everyone_role()).copied().unwrap_or(Permissions::VIEW_CHANNEL)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const VIEW: &str = "1024";

    #[test]
    fn overwrites_apply_in_discords_order() {
        let allow = |id: &str| json!({ "id": id, "allow": VIEW, "deny": "0" });
        let deny = |id: &str| json!({ "id": id, "allow": "0", "deny": VIEW });
        // Server 1 belongs to person 10. Role 4 is for administrators.
        let people = [(10, vec![]), (11, vec![4]), (12, vec![2, 3]), (13, vec![3]), (14, vec![])];
        let cases = [
            (VIEW, vec![], "xxxxx"),
            ("0", vec![], "xx..."),
            (VIEW, vec![deny("1")], "xx..."),
            (VIEW, vec![allow("2"), deny("1")], "xxx.."),
            (VIEW, vec![allow("2"), deny("3")], "xxx.x"),
            (VIEW, vec![deny("12"), allow("14"), allow("3"), deny("1"), deny("11")], "xx.xx"),
        ];
        for (everyone, overwrites, expected) in cases {
            let guild = json!({
                "id": "1", "owner_id": "10",
                "roles": [{ "id": "1", "permissions": everyone }, { "id": "4", "permissions": "8" }],
                "channels": [{ "id": "7", "type": 0, "permission_overwrites": overwrites }],
            });
            let server = ServerPermissions::of(&serde_json::from_str(&guild.to_string()).unwrap());
            let mark = |(person, roles): &(u64, Vec<u64>)| {
                let roles: Vec<_> = roles.iter().copied().map(RoleId::new).collect();
                if server.in_channel(7.into(), UserId::new(*person), &roles).view_channel() { 'x' } else { '.' }
            };
            assert_eq!(people.iter().map(mark).collect::<String>(), expected, "{overwrites:?}");
            assert_eq!(server.is_unrestricted(7.into()), expected == "xxxxx");
        }
    }
}
