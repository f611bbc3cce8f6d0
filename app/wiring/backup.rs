//! Nightly backups.

use u1z_adapters::backup::{Contents, NightlyBackup, remember_folder};

use super::{Base, Features};
use crate::settings::Settings;

pub fn contents(settings: &Settings) -> Contents {
    Contents { home: settings.home.clone(), backups: settings.backups() }
}

pub fn wire(base: &Base, features: &mut Features) {
    let nightly = NightlyBackup {
        contents: contents(&base.settings),
        settings: base.settings.config.backup.clone(),
        programs: base.settings.env.path().into(),
    };
    if let Err(error) = remember_folder(&nightly.contents) {
        tracing::warn!("{error}");
    }
    if nightly.settings.keep > 0 {
        let (clock, outbox, members) = (base.clock.clone(), base.outbox.clone(), base.members.clone());
        let (zone, words) = (base.zone, base.words);
        features.background.push(Box::pin(async move { nightly.run(&*clock, zone, &outbox, &members, words).await }));
    }
}
