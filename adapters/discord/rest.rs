//! Requests to Discord, each with a time limit and an error that says whether to try again.

use std::time::Duration;

use chrono::{DateTime, Utc};
use secrecy::ExposeSecret;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use serenity::all::{
    ChannelId, CreateAttachment, Http, HttpBuilder, HttpError, LightMethod, Multipart, MultipartUpload, Request, Route,
};
use u1z_core::base::{MessageId, StoreError};
use u1z_core::chat::{ChatError, File};

use super::payloads::{self, Channel, Message, ThreadList};
use super::{Account, Fatal};
use crate::http::{answered_at, cause};

pub const PAGE: usize = 100;
/// The slowest uplink that an upload is given time for.
const BYTES_PER_SECOND: usize = 50_000;
/// serenity's code for an error that is not Discord's JSON, and so comes from something in between.
const NOT_FROM_DISCORD: isize = -1;
const UNKNOWN_CHANNEL_OR_SERVER: [isize; 2] = [10003, 10004];

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{}", Fatal::BadToken)]
    BadToken,
    #[error("{0}")]
    Unavailable(String),
    #[error("{0}")]
    Refused(String),
}

impl From<serenity::Error> for Failure {
    fn from(error: serenity::Error) -> Self {
        match error {
            serenity::Error::Http(HttpError::UnsuccessfulRequest(response)) => {
                match (response.status_code.as_u16(), response.error.code) {
                    (401, _) => Self::BadToken,
                    (413, _) => Self::Refused("it is too large".into()),
                    (400 | 403..=405, code) if code != NOT_FROM_DISCORD => Self::Refused(response.error.message),
                    (404, _) => Self::Refused("it was not found".into()),
                    _ => Self::Unavailable(format!("Discord answered {}", response.status_code)),
                }
            }
            serenity::Error::Http(HttpError::InvalidHeader(_)) => Self::BadToken,
            error => Self::Unavailable(cause(&error)),
        }
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        Self::Unavailable(error.0)
    }
}

impl From<Failure> for ChatError {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Refused(cause) => Self::Refused(cause),
            // The post waits for the new token.
            Failure::BadToken | Failure::Unavailable(_) => Self::Unavailable(failure.to_string()),
        }
    }
}

/// Takes a refusal as there being nothing: asking again would not change it.
pub fn unless_refused<T: Default>(result: Result<T, Failure>) -> Result<T, Failure> {
    match result {
        Err(Failure::Refused(cause)) => {
            tracing::debug!("Discord refused a look-up: {cause}");
            Ok(T::default())
        }
        other => other,
    }
}

async fn within<T>(limit: Duration, request: impl Future<Output = serenity::Result<T>>) -> Result<T, Failure> {
    let answer = tokio::time::timeout(limit, request).await;
    Ok(answer.map_err(|_| Failure::Unavailable("Discord did not answer in time".into()))??)
}

pub struct Rest {
    pub http: Http,
    timeout: Duration,
}

impl Rest {
    pub fn new(account: &Account, timeout: Duration) -> Self {
        let mut http = HttpBuilder::new(account.token.expose_secret());
        if let Some(origin) = account.origin.as_ref().filter(|origin| origin.host_str() != Some("discord.com")) {
            // With its rate limiter on, serenity ignores the proxy and calls the real Discord.
            http = http.proxy(origin.as_str()).ratelimiter_disabled(true);
        }
        Self { http: http.build(), timeout }
    }

    pub async fn call<T>(&self, request: impl Future<Output = serenity::Result<T>>) -> Result<T, Failure> {
        within(self.timeout, request).await
    }

    /// Creates or edits a message. serenity's builders number files in a way that Discord's spec refuses.
    pub async fn write(&self, request: Request<'_>, mut body: Value, file: Option<&File>) -> Result<Message, Failure> {
        let Some(File { name, bytes }) = file else {
            return self.call(self.http.fire(request.body(Some(body.to_string().into())))).await;
        };
        body["attachments"] = json!([{ "id": "0", "filename": name }]);
        let upload = MultipartUpload::Attachments(vec![CreateAttachment::bytes(&bytes[..], name)]);
        let form = Multipart { upload, fields: Vec::new(), payload_json: Some(body.to_string()) };
        let limit = self.timeout + Duration::from_secs((bytes.len() / BYTES_PER_SECOND) as u64);
        within(limit, self.http.fire(request.multipart(Some(form)))).await
    }

    pub async fn get<T: DeserializeOwned>(&self, route: Route<'_>) -> Result<T, Failure> {
        self.call(self.http.fire(Request::new(route, LightMethod::Get))).await
    }

    /// One person's entry in a server or thread: `None` if they are not in it, and refused if it is itself gone.
    pub async fn get_member<T: DeserializeOwned>(&self, route: Route<'_>) -> Result<Option<T>, Failure> {
        self.call(async {
            match self.http.fire(Request::new(route, LightMethod::Get)).await {
                Err(serenity::Error::Http(HttpError::UnsuccessfulRequest(response)))
                    if response.status_code == 404 && !UNKNOWN_CHANNEL_OR_SERVER.contains(&response.error.code) =>
                {
                    Ok(None)
                }
                answer => answer.map(Some),
            }
        })
        .await
    }

    /// With the time by Discord's clock.
    pub async fn get_dated<T: DeserializeOwned>(
        &self,
        route: Route<'_>,
    ) -> Result<(T, Option<DateTime<Utc>>), Failure> {
        self.call(async {
            let response = self.http.request(Request::new(route, LightMethod::Get)).await?;
            let date = answered_at(response.headers());
            Ok((serde_json::from_slice(&response.bytes().await?)?, date))
        })
        .await
    }

    /// The latest few.
    pub async fn archived_threads(&self, channel_id: ChannelId) -> Result<Vec<Channel>, Failure> {
        let request = Request::new(Route::ChannelArchivedPublicThreads { channel_id }, LightMethod::Get);
        let listed: ThreadList = self.call(self.http.fire(request.params(Some(vec![("limit", "20".into())])))).await?;
        Ok(listed.threads)
    }

    /// Every message after `after`, oldest first.
    pub async fn messages_after(&self, channel: ChannelId, mut after: MessageId) -> Result<Vec<Message>, Failure> {
        let mut messages = Vec::new();
        loop {
            let (page, full) = self.page(channel, Some(("after", after)), PAGE).await?;
            let newest = page.last().map(|message| MessageId(message.id.get()));
            messages.extend(page);
            match newest {
                Some(newest) if full && newest > after => after = newest,
                _ => return Ok(messages),
            }
        }
    }

    /// The messages before `before`, or the newest, read `step` at a time until they are `enough`. Oldest first.
    pub async fn messages_before(
        &self,
        channel: ChannelId,
        mut before: Option<MessageId>,
        step: usize,
        enough: impl Fn(&[Message]) -> bool,
    ) -> Result<Vec<Message>, Failure> {
        let mut messages = Vec::new();
        while !enough(&messages) {
            let (page, full) = self.page(channel, before.map(|id| ("before", id)), step.min(PAGE)).await?;
            before = page.first().map(|message| MessageId(message.id.get()));
            messages.splice(..0, page);
            if !full || before.is_none() {
                break;
            }
        }
        Ok(messages)
    }

    /// Oldest first, and whether there may be more.
    async fn page(
        &self,
        channel_id: ChannelId,
        next_to: Option<(&'static str, MessageId)>,
        limit: usize,
    ) -> Result<(Vec<Message>, bool), Failure> {
        let mut query = vec![("limit", limit.to_string())];
        query.extend(next_to.map(|(side, id)| (side, id.to_string())));
        let request = Request::new(Route::ChannelMessages { channel_id }, LightMethod::Get).params(Some(query));
        let page: Vec<Box<RawValue>> = self.call(self.http.fire(request)).await?;
        // One message that cannot be read must not hide the rest.
        let mut messages: Vec<Message> = page.iter().filter_map(|raw| payloads::read(raw)).collect();
        messages.sort_by_key(|message| message.id);
        Ok((messages, page.len() >= limit))
    }
}
