//! Checking this machine: its programs and its clock.

use std::path::Path;

use chrono::TimeDelta;
use rustix::process::getuid;
use u1z_adapters::pass::Pass;
use u1z_adapters::sandbox::{Bubblewrap, firewall};
use u1z_adapters::{program, youtube};
use u1z_core::secrets::PasswordStore;

use super::{Checks, Finding, Status, now, unit};
use crate::{service, wiring};

/// It alone knows which version of agent-browser to fetch.
const INSTALLER: &str = "<repository>/bootstrap/browser.sh";
const PACKAGED_INSTALLER: &str = "/usr/share/u1z/browser.sh";
const TOLERATED_DRIFT: TimeDelta = TimeDelta::minutes(1);
/// yt-dlp itself warns at this age.
const YT_DLP_OLD_AFTER_DAYS: i64 = 90;

impl Checks {
    pub(super) async fn sandbox(&self) -> Finding {
        // With nowhere to keep a proof, it probes and writes nothing.
        match self.in_time("sandbox", Bubblewrap::find(self.settings.env.path(), Path::new(""))).await {
            Ok(Ok(_)) => Status::Ok.of("sandbox", self.words.sandbox_works()),
            Ok(Err(cause)) => Status::Failed.of("sandbox", self.words.no_sandbox(cause)),
            Err(late) => late,
        }
    }

    pub(super) async fn firewall(&self) -> Finding {
        // Only root may ask the kernel, but anyone may ask systemd.
        let by_its_unit = unit::is("active", "u1z-firewall.service");
        let applied = async { firewall::is_applied().await.ok().or(by_its_unit.await.then_some(true)) };
        let fix = self.firewall_command();
        match self.in_time("firewall", applied).await {
            Ok(Some(true)) => Status::Ok.of("firewall", self.words.firewall_is_on()),
            Ok(None) if !service::is_in_use() => Status::Unchecked.of("firewall", self.words.firewall_unknown(fix)),
            Ok(_) => Status::Warning.of("firewall", self.words.firewall_is_off(fix)),
            Err(late) => late,
        }
    }

    /// Root has neither this user's `PATH` nor their home.
    fn firewall_command(&self) -> String {
        if service::is_in_use() {
            return "sudo systemctl enable --now u1z-firewall".into();
        }
        let (program, user) = (std::env::current_exe().unwrap_or_else(|_| "u1z".into()), getuid().as_raw());
        format!("sudo U1Z_HOME='{}' '{}' firewall apply --user {user}", self.settings.home.display(), program.display())
    }

    pub fn password_store(&self) -> Pass {
        self.settings.password_store(self.timeout)
    }

    /// It opens one password as u1z would, with nobody there to type a passphrase.
    pub async fn pass(&self) -> Finding {
        let store = self.password_store();
        let Ok(names) = store.names().await else { return Status::Off.of("pass", self.words.no_password_store()) };
        let opened = match names.first() {
            Some(name) => store.read(name).await.map(drop),
            None if self.has("pass") => Ok(()),
            None => return Status::Failed.of("pass", self.words.install_package("pass")),
        };
        match opened {
            Ok(()) => Status::Ok.of("pass", self.words.passwords_kept(names.len())),
            Err(cause) => Status::Failed.of("pass", cause),
        }
    }

    pub async fn yt_dlp(&self) -> Finding {
        let words = self.words;
        let Some(yt_dlp) = wiring::web::yt_dlp(&self.settings) else {
            return Status::Off.of("yt-dlp", words.no_yt_dlp());
        };
        match self.in_time("yt-dlp", yt_dlp.describe()).await {
            Ok(Ok((version, Some(runtime)))) => {
                let age = youtube::release_day(&version).map(|day| (now().date_naive() - day).num_days());
                match age.filter(|days| *days > YT_DLP_OLD_AFTER_DAYS) {
                    Some(days) => Status::Warning.of("yt-dlp", words.yt_dlp_is_old(version, days)),
                    None => Status::Ok.of("yt-dlp", format!("{version}, {runtime}")),
                }
            }
            Ok(Ok((version, None))) => Status::Warning.of("yt-dlp", words.yt_dlp_lacks_runtime(version)),
            Ok(Err(cause)) => Status::Failed.of("yt-dlp", words.yt_dlp_failed(cause)),
            Err(late) => late,
        }
    }

    pub fn browser(&self) -> Finding {
        let installer = if Path::new(PACKAGED_INSTALLER).exists() { PACKAGED_INSTALLER } else { INSTALLER };
        match wiring::errands::find_browser(&self.settings) {
            Err(cause) => Status::Off.of("browser", self.words.no_browser(cause, installer)),
            Ok(_) => Status::Ok.of("browser", self.words.browser_is_installed()),
        }
    }

    /// After the services have answered.
    pub(super) fn clock(&self) -> Finding {
        let (words, zone) = (self.words, self.settings.config.zone());
        let time = format!("{} {zone}", now().with_timezone(&zone).format("%F %R"));
        match self.ahead.get() {
            Some(ahead) if ahead.abs() <= TOLERATED_DRIFT => Status::Ok.of("clock", time),
            Some(ahead) => Status::Failed.of("clock", words.clock_is_wrong(time, ahead.abs().num_minutes())),
            None => Status::Unchecked.of("clock", words.clock_unchecked(time)),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        program::find(name, self.settings.env.path()).is_some()
    }
}
