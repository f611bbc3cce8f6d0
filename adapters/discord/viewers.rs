//! Keeping the core told who can view each channel.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use futures::future::join_all;
use serenity::all::{self as api, ChannelId, ChannelType, GuildId};
use u1z_core::base::{Place, UserId, lock, within};
use u1z_core::members::{Channels, Viewers};

use super::directory::ChannelInfo;
use super::memberships::{Group, Membership};
use super::permissions::ServerPermissions;
use super::{Discord, snowflake};

/// How long a message or command waits for Discord, before it goes by what was last known.
const LOOK_UP_LIMIT: Duration = Duration::from_secs(5);
/// Reminders and the terminal don't wait for Discord, and go by an answer that is at most this old.
const LOOK_UP_EVERY: Duration = Duration::from_secs(300);

/// The servers and threads whose viewers matter to the household.
struct Followed {
    servers: BTreeMap<GuildId, ServerPermissions>,
    threads: BTreeMap<ChannelId, ChannelInfo>,
}

/// Whether each member can view a channel: `None` where Discord has not said enough.
type Verdicts = BTreeMap<UserId, Option<bool>>;

impl Discord {
    /// Before a member is answered in `place`, learns afresh what decides what may be shown there.
    /// `since` is the uptime at which their request had arrived.
    pub(super) async fn update_viewers_for(&self, speaker: UserId, place: Place, since: Duration) {
        if self.members.get(speaker).is_none() {
            return;
        }
        let here = snowflake::channel(place.channel).ok().filter(|_| place.scope.member().is_none());
        if let Some(here) = here {
            lock(&self.memberships.out_of_reach).remove(&here);
        }
        let look_up = async {
            let followed = self.describe_followed(here).await;
            let deciding = here.map(|here| followed.groups_deciding(here));
            let matters = |group, member| deciding.as_ref().map_or(member == speaker, |groups| groups.contains(&group));
            self.look_up(&followed, |group, member| if matters(group, member) { since } else { Duration::ZERO }).await;
        };
        within(&*self.clock, LOOK_UP_LIMIT, look_up).await;
        self.report_viewers(here).await;
    }

    /// After a change to a server's channels or roles.
    pub(super) async fn update_viewers(&self) {
        let since = self.clock.uptime();
        let followed = self.describe_followed(None).await;
        self.look_up(&followed, |_, _| since).await;
        self.report_viewers(None).await;
    }

    /// Where everyone can view everything, it asks nothing.
    pub(super) async fn update_restricted_viewers(&self) {
        // Just after a start Discord has described no server, and only what was stored tells.
        if !self.followed(None).has_restricted_channel() && !self.members.channels().has_closed_in_reach() {
            return;
        }
        let since = self.clock.uptime();
        let look_up = async { self.look_up(&self.describe_followed(None).await, |_, _| since).await };
        within(&*self.clock, LOOK_UP_LIMIT, look_up).await;
        self.report_viewers(None).await;
    }

    /// For ever.
    pub(super) async fn update_viewers_regularly(&self) {
        loop {
            self.clock.sleep(LOOK_UP_EVERY).await;
            if self.followed(None).has_restricted_channel() {
                self.update_viewers().await;
            }
        }
    }

    /// Asks about the known channels that no event has described, such as archived threads.
    async fn describe_followed(&self, here: Option<ChannelId>) -> Followed {
        self.servers.wait_until_described(&*self.clock).await;
        for channel in changeable(&self.members.channels()).chain(here) {
            let is_out_of_reach = lock(&self.memberships.out_of_reach).contains(&channel);
            if !is_out_of_reach && matches!(self.channel_info(channel).await, Ok(None)) {
                lock(&self.memberships.out_of_reach).insert(channel);
            }
        }
        self.followed(here)
    }

    fn followed(&self, here: Option<ChannelId>) -> Followed {
        let out_of_reach = lock(&self.memberships.out_of_reach).clone();
        let known = self.members.channels();
        let reachable = changeable(&known).chain(here).filter(|channel| !out_of_reach.contains(channel));
        let mut used: BTreeMap<_, _> = reachable.filter_map(|id| Some((id, self.directory.channel(id)?))).collect();
        let mut servers = self.family_servers();
        servers.extend(used.values().filter_map(|channel| channel.guild_id));
        used.retain(|_, channel| channel.thread_parent().is_some());
        let servers = servers.into_iter().filter_map(|id| Some((id, self.servers.permissions(id)?))).collect();
        Followed { servers, threads: used }
    }

    /// `since` gives the uptime from which an earlier answer will do.
    async fn look_up(&self, followed: &Followed, since: impl Fn(Group, UserId) -> Duration) {
        let private = followed.threads.iter().filter(|(_, thread)| thread.kind == ChannelType::PrivateThread);
        let servers = followed.servers.keys().copied().map(Group::Server);
        let mut look_ups = Vec::new();
        for group in servers.chain(private.map(|(id, _)| Group::PrivateThread(*id))) {
            for (member, person) in self.member_ids() {
                look_ups.push(self.look_up_membership(group, person, since(group, member)));
            }
        }
        join_all(look_ups).await;
    }

    async fn report_viewers(&self, here: Option<ChannelId>) {
        let (followed, known) = (self.followed(here), self.members.channels());
        let last = |channel| known.0.get(&snowflake::chat(channel)).map_or(&Viewers::Unknown, |known| &known.viewers);
        let mut learnt = BTreeMap::new();
        for (id, server) in &followed.servers {
            for &channel in server.channels.keys() {
                let viewers = self.channel_viewers(*id, server, channel, last(channel));
                learnt.extend(viewers.map(|viewers| (channel, viewers)));
            }
        }
        for (&id, thread) in &followed.threads {
            let Some(parent) = thread.thread_parent().filter(|parent| learnt.contains_key(parent)) else { continue };
            let viewers = match thread.kind {
                ChannelType::PrivateThread => closed(&self.private_thread_verdicts(&followed, id, thread), last(id)),
                _ => Some(Viewers::SameAs(snowflake::chat(parent))),
            };
            learnt.extend(viewers.map(|viewers| (id, viewers)));
        }
        let is_lost = |channel: &ChannelId| !learnt.contains_key(channel) && self.is_out_of_reach(&followed, *channel);
        let lost = changeable(&known).filter(is_lost).map(snowflake::chat).collect();
        let learnt = learnt.into_iter().map(|(channel, viewers)| (snowflake::chat(channel), viewers)).collect();
        let stored = self.members.learn_viewers(learnt).await;
        if let Err(error) = stored.and(self.members.lose_channels(lost).await) {
            tracing::error!("cannot store who can view the channels: {error}");
        }
        if let Some(old_things) = &self.old_things
            && let Err(error) = old_things.sort().await
        {
            tracing::error!("cannot give closed channels their old things yet: {error}");
        }
    }

    fn is_out_of_reach(&self, followed: &Followed, channel: ChannelId) -> bool {
        let is_hidden = |info: ChannelInfo| {
            let server = info.guild_id.and_then(|id| followed.servers.get(&id));
            server.is_some_and(|server| !server.channels.contains_key(&info.thread_parent().unwrap_or(channel)))
        };
        lock(&self.memberships.out_of_reach).contains(&channel)
            || self.directory.channel(channel).is_some_and(is_hidden)
    }

    fn channel_viewers(
        &self,
        id: GuildId,
        server: &ServerPermissions,
        channel: ChannelId,
        last: &Viewers,
    ) -> Option<Viewers> {
        let mut verdicts = Verdicts::new();
        for (member, person) in self.member_ids() {
            match self.memberships.get(Group::Server(id), person) {
                Some(Membership::Outside) => continue,
                Some(Membership::Inside(roles)) => {
                    verdicts.insert(member, Some(server.in_channel(channel, person, &roles).view_channel()))
                }
                None => verdicts.insert(member, None),
            };
        }
        if server.is_unrestricted(channel) || verdicts.values().all(|verdict| *verdict == Some(true)) {
            Some(Viewers::Open(viewing(&verdicts, last)))
        } else {
            closed(&verdicts, last)
        }
    }

    /// Of those who can view its channel: whoever was added to it, and whoever manages threads.
    fn private_thread_verdicts(&self, followed: &Followed, id: ChannelId, thread: &ChannelInfo) -> Verdicts {
        let can_view = |person| {
            let (guild, parent) = thread.guild_id.zip(thread.thread_parent())?;
            let Membership::Inside(roles) = self.memberships.get(Group::Server(guild), person)? else {
                return Some(false);
            };
            let permissions = followed.servers.get(&guild)?.in_channel(parent, person, &roles);
            if !permissions.view_channel() || permissions.manage_threads() {
                return Some(permissions.view_channel());
            }
            Some(self.memberships.get(Group::PrivateThread(id), person)? != Membership::Outside)
        };
        self.member_ids().map(|(member, person)| (member, can_view(person))).collect()
    }

    fn member_ids(&self) -> impl Iterator<Item = (UserId, api::UserId)> {
        self.members.all().into_iter().filter_map(|member| Some((member.id, snowflake::checked(member.id.0).ok()?)))
    }
}

impl Followed {
    fn has_restricted_channel(&self) -> bool {
        let channels = self.servers.values().flat_map(|server| server.channels.keys());
        channels.chain(self.threads.keys()).any(|channel| !self.groups_deciding(*channel).is_empty())
    }

    /// Those whose memberships decide whether `channel` is closed, and to whom.
    fn groups_deciding(&self, channel: ChannelId) -> Vec<Group> {
        let thread = self.threads.get(&channel);
        let is_private = thread.is_some_and(|thread| thread.kind == ChannelType::PrivateThread);
        let parent = thread.and_then(|thread| thread.thread_parent()).unwrap_or(channel);
        match self.servers.iter().find(|(_, server)| server.channels.contains_key(&parent)) {
            Some((id, _)) if is_private => vec![Group::Server(*id), Group::PrivateThread(channel)],
            Some((id, server)) if !server.is_unrestricted(parent) => vec![Group::Server(*id)],
            _ => Vec::new(),
        }
    }
}

/// The known channels, but for public threads, which follow their channel for good.
fn changeable(known: &Channels) -> impl Iterator<Item = ChannelId> {
    let channels = known.0.iter().filter(|(_, channel)| !matches!(channel.viewers, Viewers::SameAs(_)));
    channels.filter_map(|(id, _)| snowflake::channel(*id).ok())
}

/// `None` while a channel that was never learnt still lacks a verdict: the first answer decides whose its old things are.
fn closed(verdicts: &Verdicts, last: &Viewers) -> Option<Viewers> {
    let is_undecided = *last == Viewers::Unknown && verdicts.values().any(Option::is_none);
    (!is_undecided).then(|| Viewers::Closed(viewing(verdicts, last)))
}

fn viewing(verdicts: &Verdicts, last: &Viewers) -> BTreeSet<UserId> {
    let viewing = verdicts.iter().filter(|(member, verdict)| verdict.unwrap_or_else(|| last.lists(**member)));
    viewing.map(|(member, _)| *member).collect()
}
