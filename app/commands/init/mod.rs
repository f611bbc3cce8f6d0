//! `u1z init`: a few small steps, each of which does nothing when its part is set up.

mod config_file;
mod env_file;
mod model;
mod questions;

use std::io::IsTerminal;

use u1z_core::words::Words;

use crate::defaults;
use crate::settings::{self, Settings};

const ADMIN_TOKEN: &str = "U1Z_ADMIN_TOKEN";
const DISCORD_TOKEN: &str = "DISCORD_TOKEN";

#[derive(clap::Args)]
pub struct Args {}

pub async fn run(_args: Args) -> anyhow::Result<()> {
    defaults::install(&settings::home()?)?;
    let settings = Settings::load()?;
    let words = settings.config.language;
    env_file::prepare(&settings)?;
    make_admin_token(&settings)?;
    println!("{}", words.home_is_ready(settings.home.display()));
    if std::io::stdin().is_terminal() && std::io::stdout().is_terminal() {
        model::choose(&settings, words).await?;
        offer_key(&settings, DISCORD_TOKEN, &words.about_discord_token())?;
        offer_key(&settings, "TAVILY_API_KEY", &words.about_tavily_key())?;
    }
    println!("{}", next_step(&Settings::load()?, words));
    Ok(())
}

fn make_admin_token(settings: &Settings) -> anyhow::Result<()> {
    if settings.env.get(ADMIN_TOKEN).is_some() {
        return Ok(());
    }
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(anyhow::Error::msg)?;
    env_file::set(settings, ADMIN_TOKEN, &format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// Asks for a key that is missing, and keeps it unless the answer is empty.
fn offer_key(settings: &Settings, name: &str, about: &str) -> anyhow::Result<()> {
    if settings.env.get(name).is_some() {
        return Ok(());
    }
    println!("\n{about}");
    let key = questions::ask_key(name, settings.config.language)?;
    key.map_or(Ok(()), |key| env_file::set(settings, name, &key))
}

fn next_step(settings: &Settings, words: Words) -> String {
    if !model::is_set(settings) {
        words.no_model()
    } else if settings.env.get(DISCORD_TOKEN).is_some() {
        words.start_the_server()
    } else {
        words.start_a_chat()
    }
}
