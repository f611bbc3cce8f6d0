//! Connecting the calendar that the phones use, and choosing which of its calendars the family shares.

use std::time::Duration;

use anyhow::Context;
use secrecy::ExposeSecret;
use u1z_adapters::caldav::{GoogleApp, SignInError};
use u1z_core::base::text::one_line;
use u1z_core::calendar::{ServerCalendar, named_calendars};
use u1z_core::words::Words;

use super::{config_file, keys, questions};
use crate::settings::Settings;
use crate::wiring::calendar::{CALDAV_LOGIN, GOOGLE_LOGIN, google_app, server};

const TIMEOUT: Duration = Duration::from_secs(30);

pub fn is_set(settings: &Settings) -> bool {
    server(settings).is_ok_and(|server| server.is_some())
}

pub async fn set_up(settings: &Settings) -> anyhow::Result<()> {
    let words = settings.config.language;
    println!("{}\n{}", words.about_caldav(), words.type_google());
    if is_set(settings) {
        println!("{}", words.calendar_is_connected());
    }
    while let Some(address) = questions::ask(&words.caldav_address())? {
        let is_google = ["google", "gmail", "구글"].iter().any(|name| address.to_lowercase().contains(name));
        let (names, unused, values) = match is_google {
            true => (GOOGLE_LOGIN, CALDAV_LOGIN, google_login(settings).await?),
            false => (CALDAV_LOGIN, GOOGLE_LOGIN, password_login(address, words)?),
        };
        let Some(values) = values else { return Ok(()) };
        let mut login: Vec<_> = names.into_iter().zip(values.iter().map(String::as_str)).collect();
        login.extend(unused.into_iter().filter(|name| settings.env.get(name).is_some()).map(|name| (name, "")));
        let supposed = keys::supposing(&login)?;
        match calendars(&supposed).await {
            Ok(calendars) => {
                println!("✓ {}", words.service_answers("CalDAV"));
                keys::save(settings, &login)?;
                if is_google {
                    println!("{}", words.google_hides_calendars());
                }
                return choose(settings, calendars);
            }
            Err(error) => println!("✗ {}", words.caldav_failed(error)),
        }
        // A malformed address would stop u1z from starting.
        if is_set(&supposed) && questions::confirm(&words.keep_unchecked(), is_google)? {
            return keys::save(settings, &login);
        }
    }
    if is_set(settings) {
        choose(settings, calendars(settings).await.map_err(|error| anyhow::anyhow!(words.caldav_failed(error)))?)?;
    }
    Ok(())
}

fn password_login(address: String, words: Words) -> anyhow::Result<Option<[String; 3]>> {
    let url = if address.contains("://") { address } else { format!("https://{address}") };
    let Some(username) = questions::ask(&words.caldav_username())? else { return Ok(None) };
    Ok(questions::ask_unseen(CALDAV_LOGIN[2], words)?.map(|password| [url, username, password]))
}

/// Enter keeps the client that is saved, so that signing in again takes one step.
async fn google_login(settings: &Settings) -> anyhow::Result<Option<[String; 3]>> {
    let (words, [id_name, secret_name, _]) = (settings.config.language, GOOGLE_LOGIN);
    let saved = |name| settings.env.get(name).map(str::to_owned);
    println!("{}", if saved(id_name).is_some() { words.google_client_is_saved() } else { words.about_google_client() });
    let (id, secret) = match questions::ask(&words.google_client_id())? {
        Some(id) => (Some(id), questions::ask_key(secret_name, words)?),
        None => (saved(id_name), saved(secret_name)),
    };
    let (Some(id), Some(secret)) = (id, secret) else { return Ok(None) };
    let token = sign_in(&google_app(settings, &id, &secret.as_str().into())?, words).await?;
    Ok(token.map(|token| [id, secret, token]))
}

async fn sign_in(app: &GoogleApp, words: Words) -> anyhow::Result<Option<String>> {
    let sign_in = app.begin_sign_in();
    println!("{}", words.open_google_sign_in(&sign_in.url));
    while let Some(pasted) = questions::ask(&words.paste_google_address())? {
        let problem = match app.finish_sign_in(&sign_in, &pasted).await {
            Ok(token) => return Ok(Some(token.expose_secret().into())),
            Err(SignInError::WrongClient) => anyhow::bail!(words.google_wrong_client()),
            Err(SignInError::NoRefreshToken) => anyhow::bail!(words.google_not_desktop()),
            Err(SignInError::WrongAddress) => words.google_wrong_address(),
            Err(SignInError::Denied) => words.google_denied(),
            Err(SignInError::Expired) => words.google_code_expired(),
            Err(SignInError::Unreachable(cause)) => words.google_unreachable(cause),
        };
        println!("! {problem}");
    }
    Ok(None)
}

async fn calendars(settings: &Settings) -> anyhow::Result<Vec<ServerCalendar>> {
    let server = server(settings)?.context("no account is set")?;
    Ok(tokio::time::timeout(TIMEOUT, server.calendars()).await.context("no answer in time")??)
}

/// With no answer, what was chosen before stays if this account has it.
fn choose(settings: &Settings, all: Vec<ServerCalendar>) -> anyhow::Result<()> {
    let words = settings.config.language;
    let before = named_calendars(all.clone(), &settings.config.calendar.caldav_calendars);
    let chosen =
        if all.len() > 1 { ask_which(&all, before.as_deref().unwrap_or_default(), words)? } else { Vec::new() };
    if chosen.is_empty() && before.is_ok() {
        return Ok(());
    }
    let has_namesake = |calendar: &ServerCalendar| all.iter().filter(|other| other.name == calendar.name).count() > 1;
    let names: toml_edit::Array = chosen.iter().map(|it| if has_namesake(it) { &it.href } else { &it.name }).collect();
    config_file::set(settings, &["calendar"], [("caldav_calendars", toml_edit::value(names))])
}

/// The one to write to comes first.
fn ask_which<'a>(
    all: &'a [ServerCalendar],
    before: &[ServerCalendar],
    words: Words,
) -> anyhow::Result<Vec<&'a ServerCalendar>> {
    println!("{}", words.about_sharing_calendars());
    for (number, calendar) in (1..).zip(all) {
        let facts = [
            calendar.is_default.then(|| words.calendar_is_default()),
            calendar.read_only.then(|| words.calendar_is_read_only()),
            before.contains(calendar).then(|| words.calendar_is_shared()),
        ];
        let facts: String = facts.into_iter().flatten().map(|fact| format!(" ({fact})")).collect();
        println!("{number:>3}. {}{facts}", one_line(&calendar.name));
    }
    while let Some(answer) = questions::ask(&words.which_calendars())? {
        let numbers = answer.split([',', ' ']).filter(|number| !number.is_empty());
        let picked = numbers.map(|number| all.get(number.parse::<usize>().ok()?.checked_sub(1)?));
        let Some(picked) = picked.collect::<Option<Vec<_>>>() else {
            println!("! {}", words.not_calendar_numbers(all.len()));
            continue;
        };
        let mut chosen: Vec<_> = all.iter().filter(|calendar| picked.contains(calendar)).collect();
        let writable: Vec<_> = chosen.iter().filter(|it| !it.read_only).map(|it| (one_line(&it.name), *it)).collect();
        let target = match writable[..] {
            [] => {
                println!("! {}", words.no_calendar_is_writable());
                continue;
            }
            [(_, only)] => only,
            [(_, first), ..] => questions::choose(writable, &words.which_calendar_to_write())?.unwrap_or(first),
        };
        chosen.sort_by_key(|calendar| *calendar != target);
        return Ok(chosen);
    }
    if before.is_empty() {
        println!("{}", words.only_one_is_shared());
    }
    Ok(Vec::new())
}
