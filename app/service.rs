//! The installed service: `sudo u1z …` works on its home, as its user.

use std::env;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, anyhow, ensure};
use u1z_adapters::account::{Account, Stay, as_caller};
use u1z_adapters::home::read_text;
use u1z_adapters::workspace::is_unplugged;

use crate::settings::{self, Settings};

pub const USER: &str = "u1z";
/// The package's file, which the units read too. Only root can change it.
const DEFAULTS: &str = "/etc/default/u1z";
/// systemd's, so that a command finds the programs that the service finds.
const PATH: &str = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
/// What the names of variables begin with if they lead to folders of the caller's.
const CALLERS_OWN: [&str; 5] = ["GNUPGHOME", "PASSWORD_STORE_", "PIPX_", "TMPDIR", "XDG_"];
/// After any lower status of an `ExecCondition`, systemd leaves the service off.
const TRY_AGAIN: i32 = 255;

static IN_USE: AtomicBool = AtomicBool::new(false);

/// Whether this process works on the service's home.
pub fn is_in_use() -> bool {
    IN_USE.load(Ordering::Relaxed)
}

/// Takes the service's home and user, if it is installed and they are meant. Call it before any thread is started.
pub fn enter(stay: Stay) -> anyhow::Result<()> {
    let Some(defaults) = read_text(Path::new(DEFAULTS))? else { return Ok(()) };
    let Some(account) = Account::all()?.into_iter().find(|account| account.name == USER) else { return Ok(()) };
    let served = home_in(&defaults).unwrap_or_else(|| account.home.join("u1z"));
    let is_named = env::var_os("U1Z_HOME").is_some_and(|home| !home.is_empty());
    let home = if is_named { settings::home()? } else { served.clone() };
    let owner = home.ancestors().find_map(|folder| folder.metadata().ok()).map(|folder| folder.uid());
    let caller = rustix::process::geteuid();

    if caller.is_root() && (home == served || owner == Some(account.uid.as_raw())) {
        account.assume(stay).with_context(|| format!("cannot become the user {USER}"))?;
        take_environment(&account, stay)?;
    } else if caller != account.uid {
        if !is_named {
            eprintln!("This is your own u1z, in {}. For the service, use `sudo u1z`.", settings::home()?.display());
        }
        return Ok(());
    }
    IN_USE.store(home == served, Ordering::Relaxed);
    // SAFETY: there is no other thread yet.
    unsafe { env::set_var("U1Z_HOME", home) };
    Ok(())
}

/// As systemd reads it: the last assignment counts, with or without quotes.
fn home_in(defaults: &str) -> Option<PathBuf> {
    let value = defaults.lines().rev().find_map(|line| line.trim().strip_prefix("U1Z_HOME="))?;
    Some(value.trim().trim_matches(['"', '\''])).filter(|home| !home.is_empty()).map(PathBuf::from)
}

fn take_environment(account: &Account, stay: Stay) -> anyhow::Result<()> {
    let names = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    let stale: Vec<_> = names.filter(|name| CALLERS_OWN.iter().any(|start| name.starts_with(start))).collect();
    // SAFETY: there is no other thread yet.
    unsafe {
        stale.iter().for_each(|name| env::remove_var(name));
        [("USER", USER), ("LOGNAME", USER), ("PATH", PATH)].iter().for_each(|(name, value)| env::set_var(name, value));
        env::set_var("HOME", &account.home);
    }
    rustix::process::umask(0o077.into());
    // The caller's folder may be closed to the service, but the files that they name are meant from there.
    if stay == Stay::ForGood {
        leave_callers_folder()?;
    }
    Ok(())
}

/// Programs such as `pass` and `pipx` fail in a folder that they cannot read.
pub fn leave_callers_folder() -> anyhow::Result<()> {
    env::set_current_dir("/").context("cannot go to /")
}

/// Has the service take up new settings, unless it is disabled or there is no systemd.
pub fn restart() -> anyhow::Result<()> {
    let systemctl = |arguments: &[&str]| {
        as_caller(|| Command::new("systemctl").args(arguments).arg("u1z").status()).is_ok_and(|ran| ran.success())
    };
    let may = is_in_use() && as_caller(rustix::process::geteuid).is_root();
    if may && Path::new("/run/systemd/system").exists() && systemctl(&["is-enabled", "--quiet"]) {
        ensure!(systemctl(&["restart", "--quiet"]), "the service did not start; `sudo u1z doctor` says why");
    }
    Ok(())
}

/// The unit's `ExecCondition`: a service that is not set up yet is off, and has not failed.
pub fn check_set_up() -> anyhow::Result<()> {
    let home = settings::home()?;
    if is_unplugged(&home) && env::home_dir().is_none_or(|own| !home.starts_with(own)) {
        eprintln!("Waiting for {}: its disk is not mounted, or the user {USER} cannot read it.", home.display());
        std::process::exit(TRY_AGAIN);
    }
    match Settings::load() {
        Ok(settings) if settings.env.get("DISCORD_TOKEN").is_none() => {
            Err(anyhow!("there is no Discord token yet; `sudo u1z init` asks for it and starts the service"))
        }
        // A mistake in the settings is the server's to report, as a failure.
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_home_is_read_as_systemd_reads_it() {
        for (defaults, home) in [
            (include_str!("../bootstrap/debian/default"), Some("/var/lib/u1z/u1z")),
            ("U1Z_HOME=/a\n U1Z_HOME=\"/mnt/우리 집\" \n", Some("/mnt/우리 집")),
            ("# U1Z_HOME=/a\nU1Z_LOG=debug", None),
            ("U1Z_HOME=", None),
        ] {
            assert_eq!(home_in(defaults), home.map(PathBuf::from), "{defaults}");
        }
    }
}
