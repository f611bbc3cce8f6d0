//! The calendar.

use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use secrecy::SecretString;
use u1z_adapters::caldav::{CalDav, GoogleApp, GoogleLogin, IcsFeed, Login};
use u1z_adapters::home::read_text;
use u1z_adapters::http::Http;
use u1z_adapters::month_picture::Rsvg;
use u1z_core::base::is_web;
use u1z_core::calendar::{Calendar, CalendarCommands, CalendarServer, CalendarTool, Sources, Subscription};
use url::Url;

use super::{Base, Features};
use crate::logging;
use crate::settings::Settings;

pub const CALDAV_LOGIN: [&str; 3] = ["CALDAV_URL", "CALDAV_USERNAME", "CALDAV_PASSWORD"];
pub const GOOGLE_LOGIN: [&str; 3] =
    ["GOOGLE_CALENDAR_CLIENT_ID", "GOOGLE_CALENDAR_CLIENT_SECRET", "GOOGLE_CALENDAR_REFRESH_TOKEN"];
const SUBSCRIPTIONS: &str = "U1Z_CALENDAR_SUBSCRIPTIONS";

pub fn wire(base: &Base, features: &mut Features) -> anyhow::Result<Arc<Calendar>> {
    let calendar = Arc::new(open(base)?);
    let (members, changes) = (base.members.clone(), base.database.clone());
    let tool = Arc::new(CalendarTool { calendar: calendar.clone(), members, changes, new_uid });
    features.tools.push(tool.clone());
    features.undoers.push(tool.clone());
    features.glance.push(tool);
    features.controls.push(Arc::new(CalendarCommands {
        calendar: calendar.clone(),
        members: base.members.clone(),
        painter: Arc::new(Rsvg::new(base.settings.env.path().into())),
        redactor: base.redactor.clone(),
    }));
    let (running, outbox, members) = (calendar.clone(), base.outbox.clone(), base.members.clone());
    features.background.push(Box::pin(async move { running.keep_in_step(&outbox, &members).await }));
    Ok(calendar)
}

pub fn open(base: &Base) -> anyhow::Result<Calendar> {
    let holidays = base.settings.state("holidays.txt");
    let holiday_file = Box::new(move || read_text(&holidays));
    let feeds = feeds(&base.settings, &base.http)?.into_iter();
    let subscriptions = feeds.map(|(name, feed)| Subscription::new(name, Arc::new(feed))).collect();
    let sources = Sources { server: server(&base.settings)?, subscriptions, holiday_file };
    let (store, settings) = (base.database.clone(), base.settings.config.calendar.clone());
    Ok(Calendar::new(store, base.database.wakeup(), sources, base.clock.clone(), base.zone, base.words, settings))
}

pub fn server(settings: &Settings) -> anyhow::Result<Option<Arc<dyn CalendarServer>>> {
    let (env, [id, secret, token]) = (&settings.env, GOOGLE_LOGIN);
    if let Some(refresh_token) = env.secret(token) {
        ensure!(env.get("CALDAV_URL").is_none(), "both CALDAV_URL and {token} are set; remove one from .u1z/.env");
        let (Some(id), Some(secret)) = (env.get(id), env.secret(secret)) else {
            bail!("{token} needs {id} and {secret}; connect Google again with `u1z init`");
        };
        let app = google_app(settings, id, &secret)?;
        let url = app.caldav_url.clone();
        let login = Login::Google(Box::new(GoogleLogin::new(app, &refresh_token)));
        return Ok(Some(Arc::new(CalDav::new(url, Some(login)))));
    }
    let Some(url) = env.get("CALDAV_URL") else { return Ok(None) };
    let url = whole_address(url).context("CALDAV_URL must be an address like https://caldav.icloud.com")?;
    ensure!(
        url.username().is_empty() && url.password().is_none(),
        "CALDAV_URL must hold no login; put that in CALDAV_USERNAME and CALDAV_PASSWORD"
    );
    let login = match (env.get("CALDAV_USERNAME"), env.secret("CALDAV_PASSWORD")) {
        (Some(username), password) => {
            Some(Login::Password { username: username.into(), password: password.unwrap_or_default() })
        }
        (None, Some(_)) => bail!("CALDAV_PASSWORD is set without CALDAV_USERNAME; add it to .u1z/.env"),
        (None, None) => None,
    };
    Ok(Some(Arc::new(CalDav::new(url, login))))
}

pub fn google_app(settings: &Settings, id: &str, secret: &SecretString) -> anyhow::Result<GoogleApp> {
    let base = settings.env.get("GOOGLE_CALENDAR_BASE_URL").map(whole_address);
    let base = base.map(|base| base.context("GOOGLE_CALENDAR_BASE_URL must be a web address")).transpose()?;
    Ok(GoogleApp::new(id, secret, base.as_ref(), Http::default()))
}

/// The subscriptions, by name. No error quotes an entry, whose address is a secret.
pub fn feeds(settings: &Settings, http: &Http) -> anyhow::Result<Vec<(String, IcsFeed)>> {
    let (mut feeds, redactor) = (Vec::new(), logging::redactor());
    for (number, entry) in (1..).zip(settings.env.list::<String>(SUBSCRIPTIONS)?) {
        let named = entry.split_once('=').map(|(name, address)| (name.trim(), address.trim()));
        let parsed = named.filter(|(name, _)| !name.is_empty() && !name.contains('/')).and_then(|(name, address)| {
            Some((name.to_owned(), address, whole_address(&address.replacen("webcal://", "https://", 1))?))
        });
        let Some((name, address, url)) = parsed else {
            bail!("entry {number} of {SUBSCRIPTIONS} must be like school=https://…, with commas only between entries");
        };
        ensure!(
            feeds.iter().all(|(other, _)| *other != name),
            "{SUBSCRIPTIONS} has two entries named {name}; rename one"
        );
        redactor.learn(&address.into());
        redactor.learn(&url.as_str().into());
        feeds.push((name, IcsFeed::new(http.clone(), url.as_str().into())));
    }
    Ok(feeds)
}

/// With its scheme, which is not guessed for an address that a login goes to.
fn whole_address(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(is_web)
}

fn new_uid() -> String {
    let half = || getrandom::u64().expect("Linux always has random numbers");
    format!("{:016x}{:016x}@u1z", half(), half())
}
