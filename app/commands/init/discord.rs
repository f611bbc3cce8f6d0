//! The bot, the members and the family's channel.

use u1z_adapters::discord::{Bot, Profile};
use u1z_core::base::UserId;

use super::{checks, config_file, keys, questions, show};
use crate::commands::doctor::Checks;
use crate::settings::Settings;

pub const TOKEN: &str = "DISCORD_TOKEN";
pub const MEMBERS: &str = "U1Z_MEMBERS";

pub async fn connect(settings: &Settings) -> anyhow::Result<()> {
    let words = settings.config.language;
    println!("{}", words.developer_portal_steps());
    let check = async |checks: &Checks| checks.bot().await.map_or_else(|found| found, |(_, bot)| checks.token(&bot));
    if !keys::enter(settings, TOKEN, check).await? && settings.env.get(TOKEN).is_none() {
        return Ok(());
    }
    let checks = checks()?;
    let profile = loop {
        let Ok((_, profile)) = checks.bot().await else {
            println!("{}", words.invitation_later());
            return Ok(());
        };
        show(&checks.intent(&profile));
        if profile.reads_messages || !questions::confirm(&words.check_again(), true)? {
            break profile;
        }
    };
    println!("\n{}", words.invite_the_bot(&profile.invitation));
    if settings.env.get(MEMBERS).is_none() {
        println!();
        add_members(settings).await?;
    }
    Ok(())
}

/// The owner stays first, whoever is added.
pub async fn add_members(settings: &Settings) -> anyhow::Result<()> {
    let (words, (bot, profile)) = (settings.config.language, bot().await?);
    let mut members: Vec<UserId> = settings.env.list(MEMBERS)?;
    if members.is_empty() {
        members.extend(profile.owner.map(|owner| owner.id));
    }
    let mut names = Vec::new();
    for &id in &members {
        names.push(bot.person(id).await?.map_or_else(|| id.to_string(), |member| member.name));
    }
    println!("{}", words.about_members(names.join(", ")));
    while let Some(typed) = questions::ask(&words.which_member())? {
        for typed in typed.split([',', ' ']).filter(|typed| !typed.is_empty()) {
            let found = match typed.parse() {
                Ok(id) => bot.person(id).await?,
                Err(_) => None,
            };
            let Some(person) = found else {
                println!("! {}", words.no_such_user());
                continue;
            };
            if !members.contains(&person.id) {
                members.push(person.id);
                let ids: Vec<_> = members.iter().map(ToString::to_string).collect();
                keys::save(settings, &[(MEMBERS, &ids.join(","))])?;
            }
            println!("✓ {}", person.name);
        }
    }
    Ok(())
}

/// It goes first, before any that are set already.
pub async fn choose_family_channel(settings: &Settings) -> anyhow::Result<()> {
    let (words, (bot, profile)) = (settings.config.language, bot().await?);
    let channels = bot.text_channels().await?;
    anyhow::ensure!(!channels.is_empty(), words.in_no_server(profile.invitation));
    println!("{}", words.which_channel());
    let choices = channels.iter().map(|channel| (channel.name.clone(), channel)).collect();
    let Some(chosen) = questions::choose(choices, &words.which_number())? else { return Ok(()) };
    let others = settings.config.family_channels.iter().filter(|id| **id != chosen.id);
    let ids: toml_edit::Array = [&chosen.id].into_iter().chain(others).map(|id| id.cast_signed()).collect();
    config_file::set(settings, &[], [("family_channels", toml_edit::value(ids))])?;
    println!("✓ {}", chosen.name);
    Ok(())
}

async fn bot() -> anyhow::Result<(Bot, Profile)> {
    checks()?.bot().await.map_err(|finding| anyhow::Error::msg(finding.message))
}
