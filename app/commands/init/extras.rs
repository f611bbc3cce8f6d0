//! The small optional parts.

use anyhow::{Context, ensure};
use u1z_core::words::Words;

use super::{checks, config_file, keys, questions, show};
use crate::commands::doctor::{Checks, Status};
use crate::settings::Settings;

pub const TAVILY_KEY: &str = "TAVILY_API_KEY";
/// With Deno beside it, where it looks first. YouTube gives subtitles only to what curl-cffi makes look like a browser.
const YT_DLP: &str = "yt-dlp[default,deno,curl-cffi]";

pub fn language(settings: &Settings) -> anyhow::Result<()> {
    let now = settings.config.language;
    let choices = [(Words::Korean, "ko"), (Words::English, "en")].map(|choice| (choice.0.own_name(), choice));
    match questions::choose(choices.into(), &now.which_language(now.own_name()))? {
        Some((chosen, code)) if chosen != now => {
            config_file::set(settings, &[], [("language", toml_edit::value(code))])
        }
        _ => Ok(()),
    }
}

pub async fn web_search(settings: &Settings) -> anyhow::Result<()> {
    println!("{}", settings.config.language.about_tavily_key());
    keys::enter(settings, TAVILY_KEY, Checks::tavily).await.map(drop)
}

pub async fn youtube(settings: &Settings) -> anyhow::Result<()> {
    let (words, checks) = (settings.config.language, checks()?);
    let found = checks.yt_dlp().await;
    if found.status == Status::Ok {
        show(&found);
    }
    ensure!(checks.has("pipx") || found.status == Status::Ok, words.install_package("pipx"));
    if checks.has("pipx") && questions::confirm(&words.install_yt_dlp(YT_DLP), found.status != Status::Ok)? {
        let mut pipx = tokio::process::Command::new("pipx");
        pipx.args(["install", "--force", "--pip-args=--upgrade", YT_DLP]);
        // It shows its own progress and errors, and the check has the last word.
        pipx.status().await.context("cannot run pipx")?;
        show(&checks.yt_dlp().await);
    }
    Ok(())
}

pub fn browser(settings: &Settings) -> anyhow::Result<()> {
    show(&checks()?.browser());
    println!("{}", settings.config.language.put_a_pin_on_payment());
    Ok(())
}
