//! `u1z init`: it asks for what is missing of the essentials, then offers every part in a menu.

mod calendar;
mod config_file;
mod discord;
mod disk;
mod env_file;
mod extras;
mod keys;
mod model;
mod passwords;

use std::io::IsTerminal;

use u1z_core::words::Words;

use super::doctor::{Checks, Finding, as_typed};
use crate::commands::questions;
use crate::settings::{self, Settings};
use crate::{defaults, logging, service, wiring};

const ADMIN_TOKEN: &str = "U1Z_ADMIN_TOKEN";

#[derive(clap::Args)]
pub struct Args {}

#[derive(Clone, Copy)]
enum Part {
    Model,
    Discord,
    Members,
    FamilyChannel,
    Passwords,
    WebSearch,
    Youtube,
    Browser,
    Calendar,
    Disk,
    Language,
}

pub async fn run(_args: Args) -> anyhow::Result<()> {
    defaults::install(&settings::home()?)?;
    let settings = Settings::load()?;
    let is_new = !settings.state(".env").exists();
    env_file::prepare(&settings)?;
    make_admin_token(&settings)?;
    let guided = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
    if guided && is_new {
        extras::language(&settings)?;
    }
    println!("{}", words()?.home_is_ready(settings.home.display()));
    if guided {
        guide().await?;
    }
    println!("\n{}\n{}", words()?.put_a_pin_on_payment(), as_typed(next_step(&Settings::load()?)));
    Ok(())
}

async fn guide() -> anyhow::Result<()> {
    for part in [Part::Model, Part::Discord, Part::Passwords] {
        if !part.is_set(&Settings::load()?) {
            part.ask().await?;
        }
    }
    while let Some(part) = menu(&Settings::load()?)? {
        part.ask().await?;
    }
    Ok(())
}

fn menu(settings: &Settings) -> anyhow::Result<Option<Part>> {
    let words = settings.config.language;
    let parts = [
        (words.part_model(), Part::Model),
        (words.part_discord(), Part::Discord),
        (words.part_members(), Part::Members),
        (words.part_family_channel(), Part::FamilyChannel),
        (words.part_passwords(), Part::Passwords),
        (words.part_web_search(), Part::WebSearch),
        (words.part_youtube(), Part::Youtube),
        (words.part_browser(), Part::Browser),
        (words.part_calendar(), Part::Calendar),
        (words.part_disk(), Part::Disk),
        (words.part_language(), Part::Language),
    ];
    let marked =
        parts.map(|(label, part)| (format!("[{}] {label}", if part.is_set(settings) { '✓' } else { ' ' }), part));
    println!("\n{}", words.anything_else());
    Ok(questions::choose(marked.into(), &words.which_part())?)
}

impl Part {
    fn is_set(self, settings: &Settings) -> bool {
        let (config, has) = (&settings.config, |name| settings.env.get(name).is_some());
        match self {
            Self::Model => model::is_set(settings),
            Self::Discord => has(discord::TOKEN),
            Self::Members => has(discord::MEMBERS),
            Self::FamilyChannel => !config.family_channels.is_empty(),
            Self::Passwords => checks().is_ok_and(|checks| checks.password_store().exists()),
            Self::WebSearch => has(extras::TAVILY_KEY),
            Self::Youtube => wiring::web::yt_dlp(settings).is_some(),
            Self::Browser => checks().is_ok_and(|checks| checks.browser().status.works()),
            Self::Calendar => calendar::is_set(settings),
            Self::Disk => disk::is_set(settings),
            Self::Language => true,
        }
    }

    /// A part that fails leaves the others to go on with.
    async fn ask(self) -> anyhow::Result<()> {
        let settings = &Settings::load()?;
        println!();
        let asked = match self {
            Self::Model => model::choose(settings).await,
            Self::Discord => discord::connect(settings).await,
            Self::Members => discord::add_members(settings).await,
            Self::FamilyChannel => discord::choose_family_channel(settings).await,
            Self::Passwords => passwords::set_up(settings).await,
            Self::WebSearch => extras::web_search(settings).await,
            Self::Youtube => extras::youtube(settings).await,
            Self::Browser => extras::browser(settings),
            Self::Calendar => calendar::set_up(settings).await,
            Self::Disk => disk::choose(settings),
            Self::Language => extras::language(settings),
        };
        if let Err(error) = asked {
            println!("! {}", logging::redactor().redact(&format!("{error:#}")));
        }
        Ok(())
    }
}

/// On the settings as they are saved now.
fn checks() -> anyhow::Result<Checks> {
    Ok(Checks::new(Settings::load()?))
}

fn words() -> anyhow::Result<Words> {
    Ok(Settings::load()?.config.language)
}

fn show(finding: &Finding) {
    println!("{} {}", finding.mark(), finding.message);
}

fn make_admin_token(settings: &Settings) -> anyhow::Result<()> {
    if settings.env.get(ADMIN_TOKEN).is_some() {
        return Ok(());
    }
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(anyhow::Error::msg)?;
    env_file::set(settings, ADMIN_TOKEN, &format!("{:032x}", u128::from_le_bytes(bytes)))
}

fn next_step(settings: &Settings) -> String {
    let words = settings.config.language;
    if !model::is_set(settings) {
        words.no_model()
    } else if !Part::Discord.is_set(settings) {
        words.start_a_chat()
    } else if service::is_in_use() {
        words.service_starts()
    } else {
        words.start_the_server()
    }
}
