//! Taking keys: each is checked before it is saved.

use super::{env_file, questions, show};
use crate::commands::doctor::{Checks, Finding, Status};
use crate::settings::Settings;

/// Asks until a key is kept, and says whether one was. No answer leaves the old one.
pub async fn enter(settings: &Settings, name: &str, check: impl AsyncFn(&Checks) -> Finding) -> anyhow::Result<bool> {
    let words = settings.config.language;
    while let Some(key) = questions::ask_key(name, words)? {
        let values = [(name, key.as_str())];
        let kept = match try_out(&values, &check).await? {
            Status::Ok | Status::Warning => true,
            Status::Unchecked => questions::confirm(&words.keep_unchecked(), true)?,
            Status::Off | Status::Failed => false,
        };
        if kept {
            save(settings, &values)?;
            return Ok(true);
        }
    }
    Ok(false)
}

/// Shows what `check` finds, were these variables set.
pub async fn try_out(values: &[(&str, &str)], check: impl AsyncFn(&Checks) -> Finding) -> anyhow::Result<Status> {
    let finding = check(&Checks::new(supposing(values)?)).await;
    show(&finding);
    Ok(finding.status)
}

pub fn supposing(values: &[(&str, &str)]) -> anyhow::Result<Settings> {
    let mut settings = Settings::load()?;
    values.iter().for_each(|(name, value)| settings.env.suppose(name, value));
    Ok(settings)
}

pub fn save(settings: &Settings, values: &[(&str, &str)]) -> anyhow::Result<()> {
    for (name, value) in values {
        env_file::set(settings, name, value)?;
        if Settings::load()?.env.get(name).is_some_and(|in_force| in_force != *value) {
            println!("! {}", settings.config.language.environment_wins(name));
        }
    }
    Ok(())
}
