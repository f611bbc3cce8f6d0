//! Checking this machine: its programs, database, disks and clock.

use std::path::{Path, PathBuf};

use chrono::TimeDelta;
use rustix::fs::{Access, access, statvfs};
use rustix::io::Errno;
use rustix::process::getuid;
use u1z_adapters::pass::Pass;
use u1z_adapters::sandbox::{Bubblewrap, firewall};
use u1z_adapters::workspace::is_unplugged;
use u1z_adapters::youtube;
use u1z_adapters::{program, sqlite};
use u1z_core::secrets::PasswordStore;

use super::{Checks, Finding, Status, now, unit};
use crate::{service, wiring};

const MEGABYTE: u64 = 1 << 20;
/// With less, a message may not be stored.
const FULL_MB: u64 = 16;
/// With less, the shell refuses to write by default.
const LOW_MB: u64 = 1024;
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
                let age = youtube::release_day(&version).map(|day| (super::now().date_naive() - day).num_days());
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

    pub(super) async fn database(&self) -> Finding {
        let path = self.settings.state("u1z.db");
        if path.try_exists().is_ok_and(|exists| !exists) && sqlite::home_id(&path).is_none() {
            return Status::Ok.of("database", self.words.no_database_yet());
        }
        match self.in_time("database", tokio::task::spawn_blocking(move || sqlite::examine(&path))).await {
            Ok(Ok(Ok(()))) => Status::Ok.of("database", self.words.database_is_sound()),
            Ok(Ok(Err(cause))) => Status::Failed.of("database", cause).needed(),
            Ok(Err(cause)) => Status::Unchecked.of("database", cause),
            Err(late) => late,
        }
    }

    /// The home's disk, then any other folder of the settings that is out of reach.
    pub(super) fn disks(&self) -> Vec<Finding> {
        let Self { settings, words, .. } = self;
        let state = settings.state("");
        let nearest = state.ancestors().find(|folder| folder.exists()).unwrap_or(&state);
        let room = access(nearest, Access::WRITE_OK).and_then(|()| statvfs(nearest));
        let home = match room.map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize) / MEGABYTE) {
            Ok(free @ ..FULL_MB) => Status::Failed.of("disk", words.disk_is_low(free)),
            Ok(free @ ..LOW_MB) => Status::Warning.of("disk", words.disk_is_low(free)),
            Ok(free) => Status::Ok.of("disk", words.disk_has_room(free / 1024)),
            Err(cause) => Status::Failed.of("disk", self.out_of_reach(nearest, cause)),
        };
        let shared = settings.config.folders.iter().map(|folder| (settings.resolve(folder), Access::READ_OK));
        let backups = Some(settings.backups()).filter(|folder| !folder.starts_with(&state));
        let backups = backups.map(|folder| (if folder.exists() { folder } else { parent(&folder) }, Access::WRITE_OK));
        let unreachable = shared.chain(backups).filter_map(|(folder, needed)| {
            let is_bare = folder.read_dir().is_ok() && is_unplugged(&folder);
            let cause = if is_bare { Errno::NODEV } else { access(&folder, needed).err()? };
            Some(Status::Failed.of("disk", self.out_of_reach(&folder, cause)))
        });
        [home.needed()].into_iter().chain(unreachable).collect()
    }

    fn out_of_reach(&self, folder: &Path, cause: Errno) -> String {
        match cause {
            Errno::ACCESS if service::is_in_use() => self.words.folder_not_allowed(folder.display()),
            _ => self.words.folder_out_of_reach(folder.display(), cause),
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

fn parent(folder: &Path) -> PathBuf {
    folder.parent().unwrap_or(folder).into()
}
