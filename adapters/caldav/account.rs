//! Finding the calendars of an account (RFC 6764, 4791 and 6638).

use tokio::sync::OnceCell;
use u1z_core::calendar::{ServerCalendar, ServerError};
use url::Url;

use super::dav::{Dav, NAMESPACES, Resource};

const DISCOVERY: &str = "<resourcetype/><current-user-principal/><C:calendar-home-set/><C:supported-calendar-component-set/>\
                         <C:schedule-inbox-URL/><C:schedule-default-calendar-URL/>";
const CALENDAR: &str = "<resourcetype/><displayname/><S:getctag/><current-user-privilege-set/>\
                        <C:supported-calendar-component-set/><C:schedule-default-calendar-URL/>";

pub struct Account {
    url: Url,
    root: OnceCell<Root>,
}

enum Root {
    /// The address is that of one calendar.
    Calendar(String),
    Home {
        url: String,
        default_calendar: Option<String>,
    },
}

impl Account {
    pub fn new(url: Url) -> Self {
        Self { url, root: OnceCell::new() }
    }

    /// In the order of their addresses.
    pub async fn calendars(&self, dav: &Dav) -> Result<Vec<ServerCalendar>, ServerError> {
        let (mut found, default) = match self.root(dav).await? {
            Root::Calendar(url) => (dav.find(url, "0", CALENDAR).await?, None),
            Root::Home { url, default_calendar } => {
                let found = dav.find(url, "1", CALENDAR).await?;
                let listed = || found.iter().find_map(|member| member.default_calendar.clone());
                // Google's own calendar of an account is `events`.
                let default = default_calendar.clone().or_else(listed).unwrap_or_else(|| as_folder(url) + "events");
                (found, Some(default))
            }
        };
        found.retain(|calendar| calendar.holds_events);
        found.sort_by(|a, b| a.href.cmp(&b.href));
        let comparable = |url: &str| as_folder(url).replace("%40", "@");
        let calendar = |Resource { href, name, version, read_only, .. }| ServerCalendar {
            is_default: default.as_deref().map(comparable) == Some(comparable(&href)),
            name: name.unwrap_or_else(|| href.trim_end_matches('/').rsplit('/').next().unwrap_or_default().into()),
            href: as_folder(&href),
            version,
            read_only,
        };
        Ok(found.into_iter().map(calendar).collect())
    }

    pub async fn make_calendar(&self, dav: &Dav) -> Result<String, ServerError> {
        if let Root::Home { url: home, .. } = self.root(dav).await? {
            let url = format!("{}u1z/", as_folder(home));
            let body = format!(
                "<C:mkcalendar {NAMESPACES}><set><prop><displayname>u1z</displayname></prop></set></C:mkcalendar>"
            );
            if dav.send("MKCALENDAR", &url, &[], &body).await?.status().is_success() {
                return Ok(url);
            }
        }
        Err(ServerError::Down("this login may write to no calendar there".into()))
    }

    async fn root(&self, dav: &Dav) -> Result<&Root, ServerError> {
        self.root
            .get_or_try_init(|| async {
                let direct = discover(dav, self.url.as_str()).await;
                // A mistyped path must not open up the whole account.
                if direct.is_ok() || self.url.path() != "/" {
                    return direct;
                }
                let well_known = format!("{}/.well-known/caldav", self.url.origin().ascii_serialization());
                discover(dav, &well_known).await.or(direct)
            })
            .await
    }
}

async fn discover(dav: &Dav, url: &str) -> Result<Root, ServerError> {
    let mut found = dav.find(url, "0", DISCOVERY).await?.pop().unwrap_or_default();
    if found.holds_events {
        return Ok(Root::Calendar(found.href));
    }
    if let (None, Some(principal)) = (&found.home, &found.principal) {
        found = dav.find(principal, "0", DISCOVERY).await?.pop().unwrap_or_default();
    }
    let lost = || ServerError::Down("no calendars were found; check CALDAV_URL and CALDAV_USERNAME".into());
    let (url, mut default_calendar) = (found.home.ok_or_else(lost)?, found.default_calendar);
    if let (None, Some(inbox)) = (&default_calendar, &found.inbox) {
        // An account works without its inbox.
        default_calendar =
            dav.find(inbox, "0", DISCOVERY).await.ok().and_then(|mut inbox| inbox.pop()?.default_calendar);
    }
    Ok(Root::Home { url, default_calendar })
}

fn as_folder(url: &str) -> String {
    format!("{}/", url.trim_end_matches('/'))
}
