//! Calendars elsewhere: a CalDAV account, and ICS subscriptions.

mod account;
mod dav;
mod feed;
mod google;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use async_trait::async_trait;
use chrono::TimeDelta;
use reqwest::header::ETAG;
use reqwest::{Response, StatusCode};
use sha2::{Digest, Sha256};
use u1z_core::calendar::{CalendarServer, Remote, ServerCalendar, ServerError};
use url::Url;

use self::account::Account;
pub use self::dav::Login;
use self::dav::{Dav, NAMESPACES};
pub use self::feed::IcsFeed;
pub use self::google::{GoogleApp, GoogleLogin, SignInError};

/// Google's reminders are from four weeks to no time before the start.
const GOOGLE_ALARMS: RangeInclusive<TimeDelta> = TimeDelta::weeks(-4)..=TimeDelta::zero();

pub struct CalDav {
    dav: Dav,
    account: Account,
}

impl CalDav {
    /// `url` is that of the server, the account or one calendar.
    pub fn new(url: Url, login: Option<Login>) -> Self {
        Self { dav: Dav::new(login), account: Account::new(url) }
    }

    /// Those of one calendar that the server hands over in one answer, by href.
    async fn multiget(&self, calendar: &str, hrefs: &[&String]) -> BTreeMap<String, (Option<String>, String)> {
        let paths = hrefs.iter().filter_map(|href| Url::parse(href).ok());
        let paths: String = paths.map(|url| format!("<href>{}</href>", url.path().replace('&', "&amp;"))).collect();
        let body = format!(
            "<C:calendar-multiget {NAMESPACES}><prop><getetag/><C:calendar-data/></prop>{paths}</C:calendar-multiget>"
        );
        // What is missing is fetched one by one, which also reports an outage.
        let resources = self.dav.query("REPORT", &format!("{calendar}/"), "1", &body).await.unwrap_or_default();
        resources.into_iter().filter_map(|resource| Some((resource.href, (resource.etag, resource.data?)))).collect()
    }

    async fn get(&self, href: &str) -> Result<Option<(Option<String>, String)>, ServerError> {
        let response = self.dav.send("GET", href, &[], "").await?;
        let etag = response.headers().get(ETAG).and_then(|etag| etag.to_str().ok()).map(str::to_owned);
        match response.status() {
            StatusCode::NOT_FOUND => Ok(None),
            StatusCode::OK => Ok(Some((etag, dav::text(response).await?))),
            status => Err(ServerError::Down(format!("HTTP {status}"))),
        }
    }

    async fn if_unchanged(&self, method: &str, remote: &Remote, body: &str) -> Result<Response, ServerError> {
        let condition = remote.etag.as_deref().map(|etag| ("If-Match", etag));
        self.dav.send(method, &remote.href, condition.as_slice(), body).await
    }
}

#[async_trait]
impl CalendarServer for CalDav {
    async fn calendars(&self) -> Result<Vec<ServerCalendar>, ServerError> {
        self.account.calendars(&self.dav).await
    }

    async fn make_calendar(&self) -> Result<String, ServerError> {
        self.account.make_calendar(&self.dav).await
    }

    fn keeps_alarm(&self, offset: TimeDelta) -> bool {
        !self.dav.is_google() || GOOGLE_ALARMS.contains(&offset)
    }

    /// By PROPFIND, since Google may cut a `calendar-query` short without a word.
    async fn list(&self, calendar: &str) -> Result<Vec<Remote>, ServerError> {
        let members = self.dav.find(calendar, "1", "<resourcetype/><getetag/>").await?.into_iter();
        let objects = members.filter(|member| !member.is_collection && !member.href.ends_with('/'));
        Ok(objects.map(|object| Remote { href: object.href, etag: object.etag }).collect())
    }

    async fn fetch(&self, hrefs: &[String]) -> Result<Vec<(Remote, String)>, ServerError> {
        let mut by_calendar = BTreeMap::<&str, Vec<&String>>::new();
        for href in hrefs {
            by_calendar.entry(href.rsplit_once('/').unwrap_or_default().0).or_default().push(href);
        }
        let mut fetched = Vec::new();
        for (calendar, hrefs) in by_calendar {
            let mut answered = self.multiget(calendar, &hrefs).await;
            for href in hrefs {
                let object = match answered.remove(href) {
                    None => self.get(href).await?,
                    object => object,
                };
                fetched.extend(object.map(|(etag, ics)| (Remote { href: href.clone(), etag }, ics)));
            }
        }
        Ok(fetched)
    }

    async fn create(&self, calendar: &str, uid: &str, ics: &str) -> Result<Remote, ServerError> {
        // The same name at every try, whatever characters the UID has. Google knows an event only by its UID.
        let name = match self.dav.is_google() {
            true => url::form_urlencoded::byte_serialize(uid.as_bytes()).collect::<String>().replace('+', "%20"),
            false => format!("{:.32x}", Sha256::digest(uid)),
        };
        let href = format!("{calendar}{name}.ics");
        written(&self.dav.send("PUT", &href, &[("If-None-Match", "*")], ics).await?)?;
        Ok(Remote { href, etag: None })
    }

    async fn replace(&self, remote: &Remote, ics: &str) -> Result<(), ServerError> {
        written(&self.if_unchanged("PUT", remote, ics).await?)
    }

    async fn delete(&self, remote: &Remote) -> Result<(), ServerError> {
        let response = self.if_unchanged("DELETE", remote, "").await?;
        if response.status() == StatusCode::NOT_FOUND { Ok(()) } else { written(&response) }
    }
}

fn written(response: &Response) -> Result<(), ServerError> {
    match response.status() {
        status if status.is_success() => Ok(()),
        StatusCode::PRECONDITION_FAILED => Err(ServerError::Conflict),
        status if status.is_client_error() && status != StatusCode::TOO_MANY_REQUESTS => {
            Err(ServerError::Refused(format!("HTTP {status}")))
        }
        status => Err(ServerError::Down(format!("HTTP {status}"))),
    }
}
