//! Sorting the gateway's events into work that runs side by side.

use futures::future::{BoxFuture, join, join_all};
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use serde_json::to_vec;
use serenity::all::{ApplicationId, LightMethod, Request, Route};
use tokio::sync::mpsc::UnboundedReceiver;
use u1z_core::chat::Inbound;

use super::gateway::Event;
use super::intake::MessageQueue;
use super::payloads::{Channel, Guild, Ready, RoleEvent, read};
use super::rest::Failure;
use super::{Discord, interactions, render};

pub async fn serve(discord: &Discord, inbound: &dyn Inbound, mut events: UnboundedReceiver<Event>) {
    let intake = MessageQueue::new(discord, inbound);
    let mut listener = Listener { discord, inbound, intake: &intake, registered: false };
    let mut work = FuturesUnordered::new();
    loop {
        tokio::select! {
            Some(event) = events.recv() => work.extend(listener.take(event)),
            Some(()) = work.next() => {}
            else => return,
        }
    }
}

struct Listener<'a> {
    discord: &'a Discord,
    inbound: &'a dyn Inbound,
    intake: &'a MessageQueue<'a>,
    registered: bool,
}

impl<'a> Listener<'a> {
    /// Notes at once what later events depend on, and gives the rest of the work.
    fn take(&mut self, event: Event) -> Option<BoxFuture<'a, ()>> {
        let Self { discord, inbound, intake, .. } = *self;
        match event.name.as_str() {
            "READY" => {
                let Ready { user: me, application, guilds } = read(&event.data)?;
                tracing::info!("connected to Discord as {}", me.username);
                discord.directory.note_me(me);
                discord.servers.begin_session(guilds.iter().map(|guild| guild.id).collect());
                discord.rest.http.set_application_id(application.id);
                let mut work = vec![intake.begin_session().boxed()];
                if !std::mem::replace(&mut self.registered, true) {
                    work.push(register(discord, inbound, application.id).boxed());
                }
                Some(join_all(work).map(drop).boxed())
            }
            "GUILD_CREATE" => {
                let guild: Guild = read(&event.data)?;
                if guild.unavailable {
                    return None;
                }
                discord.servers.join(&guild);
                discord.directory.note_roles(guild.id, guild.roles.iter());
                let channels: Vec<_> = guild.channels.into_iter().chain(guild.threads).collect();
                channels.iter().for_each(|channel| discord.directory.note_channel(channel, guild.id));
                Some(join(discord.update_viewers(), intake.enter_server(guild.id, channels)).map(drop).boxed())
            }
            "GUILD_UPDATE" | "GUILD_ROLE_CREATE" | "GUILD_ROLE_UPDATE" | "GUILD_ROLE_DELETE" | "CHANNEL_CREATE"
            | "CHANNEL_UPDATE" | "CHANNEL_DELETE" => {
                note_permissions(discord, &event)?;
                Some(discord.update_viewers().boxed())
            }
            "GUILD_DELETE" => {
                let guild: Guild = read(&event.data)?;
                if !guild.unavailable {
                    discord.servers.leave(guild.id);
                }
                None
            }
            "THREAD_CREATE" | "THREAD_UPDATE" => {
                let thread: Channel = read(&event.data)?;
                discord.directory.note_channel(&thread, thread.guild_id?);
                None
            }
            "MESSAGE_CREATE" => Some(intake.receive(read(&event.data)?)?.boxed()),
            "MESSAGE_UPDATE" => Some(intake.offer_edit(read(&event.data)?).boxed()),
            "INTERACTION_CREATE" => Some(interactions::answer(discord, inbound, read(&event.data)?).boxed()),
            _ => None,
        }
    }
}

/// `None` if the event cannot be read.
fn note_permissions(discord: &Discord, event: &Event) -> Option<()> {
    let servers = &discord.servers;
    match event.name.as_str() {
        "GUILD_UPDATE" => {
            let guild: Guild = read(&event.data)?;
            servers.change(guild.id, |server| server.owner = guild.owner_id);
        }
        "CHANNEL_CREATE" | "CHANNEL_UPDATE" => {
            let channel: Channel = read(&event.data)?;
            discord.directory.note_channel(&channel, channel.guild_id?);
            servers.change(channel.guild_id?, |server| server.note_channel(&channel));
        }
        "CHANNEL_DELETE" => {
            let channel: Channel = read(&event.data)?;
            servers.change(channel.guild_id?, |server| drop(server.channels.remove(&channel.id)));
        }
        _ => {
            let RoleEvent { guild_id, role, role_id: deleted } = read(&event.data)?;
            servers.change(guild_id, |server| {
                server.roles.extend(role.map(|role| (role.id, role.permissions)));
                server.roles.retain(|id, _| Some(*id) != deleted);
            });
        }
    }
    Some(())
}

/// Replaces the global commands with u1z's own.
async fn register(discord: &Discord, inbound: &dyn Inbound, application_id: ApplicationId) {
    let commands: Vec<_> = inbound.commands().iter().map(render::command).collect();
    let request = Request::new(Route::Commands { application_id }, LightMethod::Put).body(to_vec(&commands).ok());
    let put = || async {
        match discord.rest.call(discord.rest.http.request(request.clone())).await {
            Err(Failure::Refused(cause)) => tracing::error!("Discord refuses u1z's commands: {cause}"),
            answer => drop(answer?),
        }
        Ok(())
    };
    discord.retry_forever("register the commands", put).await;
}
