//! The password store, which is made if there is none and otherwise only checked.

use anyhow::ensure;

use super::{checks, questions, show};
use crate::settings::Settings;

pub async fn set_up(settings: &Settings) -> anyhow::Result<()> {
    let (words, checks) = (settings.config.language, checks()?);
    let store = checks.password_store();
    if !store.exists() {
        println!("{}", words.about_passwords(store.folder().display()));
        ensure!(checks.has("pass") && checks.has("gpg"), words.install_package("pass"));
        if !questions::confirm(&words.make_password_store(), true)? {
            return Ok(());
        }
        store.create().await?;
    }
    show(&checks.pass().await);
    Ok(())
}
