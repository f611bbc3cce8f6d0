//! Finding the calendars of an account (RFC 6764 and 4791).

use tokio::sync::OnceCell;
use u1z_core::base::text::clean;
use u1z_core::calendar::ServerError;
use url::Url;

use super::dav::{Dav, NAMESPACES, Resource};

const WAY: &str = "<resourcetype/><current-user-principal/><C:calendar-home-set/><C:supported-calendar-component-set/>";
const CALENDAR: &str =
    "<resourcetype/><displayname/><S:getctag/><current-user-privilege-set/><C:supported-calendar-component-set/>";

pub struct Account {
    url: Url,
    /// Empty means all.
    wanted: Vec<String>,
    root: OnceCell<Root>,
}

enum Root {
    /// The address is that of one calendar.
    Calendar(String),
    Home(String),
}

impl Account {
    pub fn new(url: Url, wanted: Vec<String>) -> Self {
        Self { url, wanted, root: OnceCell::new() }
    }

    /// In the order of the settings, or else of their addresses.
    pub async fn calendars(&self, dav: &Dav) -> Result<Vec<Resource>, ServerError> {
        let mut calendars = match self.root(dav).await? {
            Root::Calendar(url) => dav.find(url, "0", CALENDAR).await?,
            Root::Home(url) => dav.find(url, "1", CALENDAR).await?,
        };
        calendars.retain(|calendar| calendar.holds_events);
        calendars.sort_by(|a, b| a.href.cmp(&b.href));
        if self.wanted.is_empty() {
            return Ok(calendars);
        }
        let named = self.wanted.iter().map(|wanted| {
            let at = calendars.iter().position(|calendar| calendar.name.as_deref().map(clean) == Some(clean(wanted)));
            let missing = || format!("it has no calendar named {wanted}; check caldav_calendars in config.toml");
            at.map(|at| calendars.remove(at)).ok_or_else(|| ServerError::Down(missing()))
        });
        named.collect()
    }

    /// The calendar for new events, which is made if the account has none.
    pub async fn writable(&self, dav: &Dav) -> Result<String, ServerError> {
        let calendars = self.calendars(dav).await?;
        if let Some(calendar) = calendars.iter().find(|calendar| !calendar.read_only) {
            return Ok(as_folder(&calendar.href));
        }
        if let (Root::Home(home), []) = (self.root(dav).await?, &calendars[..]) {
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
    let mut found = dav.find(url, "0", WAY).await?.pop().unwrap_or_default();
    if found.holds_events {
        return Ok(Root::Calendar(found.href));
    }
    if let (None, Some(principal)) = (&found.home, &found.principal) {
        found = dav.find(principal, "0", WAY).await?.pop().unwrap_or_default();
    }
    let lost = || ServerError::Down("no calendars were found; check CALDAV_URL and CALDAV_USERNAME".into());
    found.home.map(Root::Home).ok_or_else(lost)
}

fn as_folder(url: &str) -> String {
    format!("{}/", url.trim_end_matches('/'))
}
