//! Calendars elsewhere: a CalDAV account, and ICS subscriptions.

mod account;
mod dav;
mod feed;

use std::collections::BTreeMap;

use async_trait::async_trait;
use reqwest::header::ETAG;
use reqwest::{Response, StatusCode};
use sha2::{Digest, Sha256};
use u1z_core::calendar::{CalendarServer, Remote, ServerError};
use url::Url;

use self::account::Account;
pub use self::dav::Login;
use self::dav::{Dav, NAMESPACES};
pub use self::feed::IcsFeed;

pub struct CalDav {
    dav: Dav,
    account: Account,
}

impl CalDav {
    /// `url` is that of the server, the account or one calendar. `calendars` picks some by name.
    pub fn new(url: Url, login: Option<Login>, calendars: Vec<String>) -> Self {
        Self { dav: Dav::new(login), account: Account::new(url, calendars) }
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
    async fn version(&self) -> Result<Option<String>, ServerError> {
        let calendars = self.account.calendars(&self.dav).await?;
        Ok(calendars.into_iter().map(|calendar| Some(format!("{} {}\n", calendar.href, calendar.version?))).collect())
    }

    async fn list(&self) -> Result<Vec<Remote>, ServerError> {
        let mut listed = Vec::new();
        for calendar in self.account.calendars(&self.dav).await? {
            let members = self.dav.find(&calendar.href, "1", "<resourcetype/><getetag/>").await?.into_iter();
            let objects = members.filter(|member| !member.is_collection && !member.href.ends_with('/'));
            listed.extend(objects.map(|object| Remote { href: object.href, etag: object.etag }));
        }
        Ok(listed)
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

    async fn create(&self, uid: &str, ics: &str) -> Result<Remote, ServerError> {
        // The same name at every try, whatever characters the UID has.
        let href = format!("{}{:.32x}.ics", self.account.writable(&self.dav).await?, Sha256::digest(uid));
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
