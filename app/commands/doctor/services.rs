//! Checking Discord, Tavily and the calendars.

use futures::future::join_all;
use u1z_adapters::discord::{Bot, Failure, Profile};
use u1z_adapters::http::cause;
use u1z_adapters::tavily::KeyState;
use u1z_core::calendar::{EventOwner, Feed, named_calendars};

use super::{Checks, Finding, Status, now};
use crate::wiring;

const TOKEN: &str = "token";
const TAVILY: &str = "tavily";
const CALENDAR: &str = "calendar";

impl Checks {
    pub(super) async fn discord(&self) -> Vec<Finding> {
        let (bot, profile) = match self.bot().await {
            Ok(found) => found,
            Err(finding) => return vec![finding.needed()],
        };
        vec![self.token(&profile), self.intent(&profile).needed(), self.servers(&bot, &profile).await]
    }

    /// The bot, if Discord takes its token.
    pub async fn bot(&self) -> Result<(Bot, Profile), Finding> {
        let account = wiring::discord::account(&self.settings).map_err(|mistake| Status::Failed.of(TOKEN, mistake))?;
        let account = account.ok_or_else(|| Status::Off.of(TOKEN, self.words.no_token_yet()))?;
        let bot = Bot::new(&account, self.timeout);
        let profile = bot.profile().await.map_err(|failure| match failure {
            Failure::BadToken => Status::Failed.of(TOKEN, self.words.token_refused()),
            failure => self.unreachable(TOKEN, "Discord", failure),
        })?;
        self.note_time(profile.read_at);
        Ok((bot, profile))
    }

    pub fn token(&self, profile: &Profile) -> Finding {
        match profile.public {
            true => Status::Warning.of(TOKEN, self.words.bot_is_public(&profile.name)),
            false => Status::Ok.of(TOKEN, self.words.bot_is(&profile.name)),
        }
    }

    pub fn intent(&self, profile: &Profile) -> Finding {
        match profile.reads_messages {
            true => Status::Ok.of("intent", self.words.intent_is_on()),
            false => Status::Failed.of("intent", self.words.intent_is_off()),
        }
    }

    async fn servers(&self, bot: &Bot, profile: &Profile) -> Finding {
        match bot.server_names().await {
            Ok(names) if names.is_empty() => Status::Warning.of("server", self.words.in_no_server(&profile.invitation)),
            Ok(names) => Status::Ok.of("server", names.join(", ")),
            Err(failure) => self.unreachable("server", "Discord", failure),
        }
    }

    pub async fn tavily(&self) -> Finding {
        let words = self.words;
        let tavily = match wiring::web::tavily(&self.settings, &self.http) {
            Ok(Some(tavily)) => tavily,
            Ok(None) => return Status::Off.of(TAVILY, words.no_tavily_yet()),
            Err(mistake) => return Status::Failed.of(TAVILY, mistake),
        };
        match self.in_time(TAVILY, tavily.key_state()).await {
            Ok(Ok(KeyState::Good)) => Status::Ok.of(TAVILY, words.service_answers("Tavily")),
            Ok(Ok(KeyState::Spent)) => Status::Warning.of(TAVILY, words.account_is_spent("Tavily")),
            Ok(Ok(KeyState::Refused)) => Status::Failed.of(TAVILY, words.key_refused("Tavily", "TAVILY_API_KEY")),
            Ok(Err(error)) => self.unreachable(TAVILY, "Tavily", cause(&error)),
            Err(late) => late,
        }
    }

    pub async fn calendar(&self) -> Finding {
        let server = match wiring::calendar::server(&self.settings) {
            Ok(Some(server)) => server,
            Ok(None) => return Status::Off.of(CALENDAR, self.words.no_caldav_yet()),
            Err(mistake) => return Status::Failed.of(CALENDAR, mistake),
        };
        let shared =
            async { named_calendars(server.calendars().await?, &self.settings.config.calendar.caldav_calendars) };
        match self.in_time(CALENDAR, shared).await {
            Ok(Ok(_)) => Status::Ok.of(CALENDAR, self.words.service_answers("CalDAV")),
            // The error is the same for an outage and for a wrong password.
            Ok(Err(error)) => Status::Failed.of(CALENDAR, self.words.caldav_failed(error)),
            Err(late) => late,
        }
    }

    pub(super) async fn subscriptions(&self) -> Vec<Finding> {
        let feeds = wiring::calendar::feeds(&self.settings, &self.http).unwrap_or_default();
        let checks = feeds.iter().map(async |(name, feed)| {
            let fetch = feed.fetch(EventOwner::Subscription(name.clone()), self.settings.config.zone(), now());
            match self.in_time(CALENDAR, fetch).await {
                Ok(Ok(_)) => Status::Ok.of(CALENDAR, self.words.service_answers(name)),
                Ok(Err(cause)) => Status::Failed.of(CALENDAR, self.words.subscription_failed(name, cause)),
                Err(late) => late,
            }
        });
        join_all(checks).await
    }
}
