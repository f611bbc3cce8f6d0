//! Reading the settings for a diagnosis, where a mistake in them is a finding and not the end.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use u1z_adapters::http::Http;
use u1z_core::base::UserId;
use u1z_core::gate::HostName;
use u1z_core::models::Usd;
use url::Url;

use super::{Finding, Status};
use crate::settings::{self, Config, Env, Settings};
use crate::wiring::calendar;
use crate::{admin, logging};

const CHECK: &str = "settings";

/// A file that cannot be read counts as empty.
pub fn read() -> anyhow::Result<(Settings, Vec<Finding>)> {
    let without_a_file = Env::load(Path::new(""))?;
    let mut settings = Settings { home: settings::home()?, env: without_a_file, config: Config::default() };
    let mut mistakes = Vec::new();
    mistakes.extend(Env::load(&settings.state(".env")).map(|env| settings.env = env).err());
    mistakes.extend(Config::load(&settings.state("config.toml")).map(|config| settings.config = config).err());
    settings.env.secrets().for_each(|secret| logging::redactor().learn(&secret));
    mistakes.extend(mistaken_variables(&settings));

    let mut findings: Vec<_> = mistakes.iter().map(|mistake| Status::Failed.of(CHECK, mistake).needed()).collect();
    // The assistant runs without its admin server.
    findings.extend(admin::address(&settings.env).err().map(|mistake| Status::Failed.of(CHECK, mistake)));
    let (words, keys) = (settings.config.language, settings.state(".env"));
    if keys.metadata().is_ok_and(|file| file.permissions().mode() & 0o077 != 0) {
        findings.push(Status::Warning.of(CHECK, words.keys_are_readable(keys.display())));
    }
    if findings.is_empty() {
        findings.push(match settings.state("").is_dir() {
            true => Status::Ok.of(CHECK, settings.home.display()),
            false => Status::Warning.of(CHECK, words.no_home_yet(settings.home.display())),
        });
    }
    Ok((settings, findings))
}

/// Each would stop the start.
fn mistaken_variables(settings: &Settings) -> impl Iterator<Item = anyhow::Error> {
    let env = &settings.env;
    let mistakes = [
        env.list::<UserId>("U1Z_MEMBERS").err(),
        env.payment_domains().err(),
        env.list::<HostName>("U1Z_LAN_HOSTS").err(),
        env.parse::<usize>("DISCORD_HISTORY_LIMIT").err(),
        env.parse::<Usd>("U1Z_DAILY_BUDGET_USD").err(),
        env.parse::<Url>("DISCORD_API_BASE").err(),
        env.parse::<Url>("TAVILY_BASE_URL").err(),
        env.parse::<Url>("OPEN_METEO_BASE_URL").err(),
        calendar::server(settings).err(),
        calendar::feeds(settings, &Http::default()).err(),
    ];
    mistakes.into_iter().flatten()
}
