//! What set-up and diagnosis ask Discord about the bot, without connecting it.

use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde_json::json;
use serenity::all::{self as api, ApplicationFlags, ChannelType, GuildId, LightMethod, Permissions, Request, Route};
use u1z_core::base::{Member, UserId};

use super::directory::member;
use super::payloads::{User, or_absent};
use super::rest::{Failure, Rest, unless_refused};
use super::{Account, snowflake};

/// All that this adapter uses.
const PERMISSIONS: Permissions = Permissions::VIEW_CHANNEL
    .union(Permissions::SEND_MESSAGES)
    .union(Permissions::SEND_MESSAGES_IN_THREADS)
    .union(Permissions::READ_MESSAGE_HISTORY)
    .union(Permissions::ATTACH_FILES);

pub struct Bot(Rest);

#[derive(Clone)]
pub struct Profile {
    pub name: String,
    pub owner: Option<Member>,
    /// Whether Message Content Intent is on.
    pub reads_messages: bool,
    /// Whether anyone can invite it.
    pub public: bool,
    pub invitation: String,
    /// By Discord's clock.
    pub read_at: Option<DateTime<Utc>>,
}

pub struct TextChannel {
    pub id: u64,
    /// With its server's.
    pub name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Application {
    id: api::ApplicationId,
    name: String,
    bot_public: bool,
    #[serde(deserialize_with = "or_absent")]
    flags: Option<ApplicationFlags>,
    #[serde(deserialize_with = "or_absent")]
    owner: Option<User>,
    team: Option<Team>,
}

#[derive(Deserialize)]
struct Team {
    owner_user_id: api::UserId,
}

#[derive(Deserialize)]
struct Server {
    id: GuildId,
    name: String,
}

#[derive(Deserialize)]
struct Channel {
    id: api::ChannelId,
    name: String,
    #[serde(rename = "type")]
    kind: ChannelType,
}

impl Application {
    /// A team's application is owned by a made-up user that stands for the team, and names its real owner only by id.
    pub fn owner(&self, named: impl FnOnce(UserId) -> Member) -> Option<Member> {
        match &self.team {
            Some(team) => Some(named(UserId(team.owner_user_id.get()))),
            None => self.owner.as_ref().map(member),
        }
    }
}

impl Bot {
    pub fn new(account: &Account, timeout: Duration) -> Self {
        Self(Rest::new(account, timeout))
    }

    pub async fn profile(&self) -> Result<Profile, Failure> {
        let (application, read_at): (Application, _) = self.0.get_dated(Route::Oauth2ApplicationCurrent).await?;
        // The second is for bots in fewer than 100 servers.
        let intent = ApplicationFlags::GATEWAY_MESSAGE_CONTENT | ApplicationFlags::GATEWAY_MESSAGE_CONTENT_LIMITED;
        Ok(Profile {
            owner: application.owner(|id| Member { id, name: id.to_string() }),
            reads_messages: application.flags.is_some_and(|flags| flags.intersects(intent)),
            public: application.bot_public,
            invitation: format!(
                "https://discord.com/oauth2/authorize?client_id={}&scope=bot+applications.commands&permissions={}",
                application.id,
                PERMISSIONS.bits()
            ),
            name: application.name,
            read_at,
        })
    }

    pub async fn server_names(&self) -> Result<Vec<String>, Failure> {
        Ok(self.servers().await?.into_iter().map(|server| server.name).collect())
    }

    pub async fn text_channels(&self) -> Result<Vec<TextChannel>, Failure> {
        let mut listed = Vec::new();
        for server in self.servers().await? {
            let channels: Vec<Channel> = self.0.get(Route::GuildChannels { guild_id: server.id }).await?;
            let with_text = channels.into_iter().filter(|channel| channel.kind == ChannelType::Text);
            let named = |it: Channel| TextChannel { id: it.id.get(), name: format!("#{} ({})", it.name, server.name) };
            listed.extend(with_text.map(named));
        }
        Ok(listed)
    }

    /// `None` if no person has that id.
    pub async fn person(&self, id: UserId) -> Result<Option<Member>, Failure> {
        let asked = async { self.0.get(Route::User { user_id: snowflake::checked(id.0)? }).await };
        let user: Option<User> = unless_refused(asked.await)?;
        Ok(user.filter(|user| !user.bot).as_ref().map(member))
    }

    /// Sends a DM past the outbox, for when there is no database.
    pub async fn tell(&self, person: UserId, text: &str) -> Result<(), Failure> {
        #[derive(Deserialize)]
        struct Opened {
            id: api::ChannelId,
        }
        let recipient = json!({ "recipient_id": snowflake::checked::<api::UserId>(person.0)? });
        let open = Request::new(Route::UserMeDmChannels, LightMethod::Post).body(Some(recipient.to_string().into()));
        let Opened { id } = self.0.call(self.0.http.fire(open)).await?;
        let post = Request::new(Route::ChannelMessages { channel_id: id }, LightMethod::Post);
        self.0.write(post, json!({ "content": text, "allowed_mentions": { "parse": [] } }), None).await.map(drop)
    }

    async fn servers(&self) -> Result<Vec<Server>, Failure> {
        self.0.get(Route::UserMeGuilds).await
    }
}
