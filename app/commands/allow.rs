//! `u1z allow`

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, bail, ensure};
use rustix::fs::{Access, access};
use u1z_adapters::account::{Account, as_caller};

use crate::service::{self, USER};

/// Whoever can write in one of these can become root.
const SYSTEM: [&str; 8] = ["/boot", "/dev", "/etc", "/proc", "/run", "/sys", "/usr", "/var"];
const DISKS: &str = "/run/media";

#[derive(clap::Args)]
pub struct Args {
    /// A folder of the household's, or one for backups
    #[arg(value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    folder(&args.folder)?;
    println!("The service can read and write {}.", args.folder.display());
    Ok(())
}

/// Lets the service's user in by access lists, so that owners stay as they are.
pub fn folder(named: &Path) -> anyhow::Result<()> {
    let is_root = as_caller(rustix::process::geteuid).is_root();
    ensure!(service::is_in_use() && is_root, "this is for the installed service, and needs sudo");
    let found = as_caller(|| named.canonicalize().and_then(|folder| Ok((folder.metadata()?, folder))));
    let (found, folder) = found.with_context(|| format!("cannot find {}; make the folder first", named.display()))?;
    ensure!(found.is_dir(), "{} is not a folder", named.display());
    // A conversation can make a link in a folder that it shares.
    ensure!(
        std::path::absolute(named)? == folder,
        "{} leads to {}; if that is what you mean, name it so",
        named.display(),
        folder.display()
    );
    let homes: Vec<_> = Account::all()?.into_iter().map(|account| account.home).collect();
    ensure!(
        !is_too_wide(&folder, &homes),
        "{} is the system's, a whole home or its settings; name a narrower folder",
        folder.display()
    );

    let above: Vec<_> = folder.ancestors().skip(1).collect();
    for step in above.into_iter().rev() {
        if access(step, Access::EXEC_OK).is_err() {
            set_access(&["--modify", &format!("user:{USER}:x")], step)?;
        }
    }
    if found.uid() == rustix::process::geteuid().as_raw() {
        return Ok(());
    }
    // The defaults keep new files open to both, whoever makes them.
    let rights = format!("user:{USER}:rwX,default:user:{USER}:rwX,default:user:{}:rwX", found.uid());
    let set = set_access(&["--recursive", "--physical", "--modify", &rights], &folder);
    // A disk that is mounted for everyone has no access lists, and needs none.
    set.or_else(|error| access(&folder, Access::WRITE_OK).map_err(|_| error))
}

fn is_too_wide(folder: &Path, homes: &[PathBuf]) -> bool {
    // Such as `.ssh`.
    let is_hidden = |rest: &Path| rest.to_string_lossy().starts_with('.');
    SYSTEM.iter().any(|system| folder.starts_with(system)) && !folder.starts_with(DISKS)
        || homes.iter().any(|home| home.starts_with(folder) || folder.strip_prefix(home).is_ok_and(is_hidden))
}

fn set_access(arguments: &[&str], folder: &Path) -> anyhow::Result<()> {
    let ran = as_caller(|| Command::new("setfacl").args(arguments).arg(folder).output());
    let ran = ran.context("cannot run setfacl; run `sudo apt install acl`")?;
    if !ran.status.success() {
        let said = String::from_utf8_lossy(&ran.stderr);
        bail!(
            "{}; if the disk is exFAT, FAT or NTFS, mount it with the option uid={USER} in /etc/fstab",
            said.lines().next().unwrap_or_default()
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_system_and_whole_homes_are_never_opened() {
        let homes = ["/root", "/home/pi"].map(PathBuf::from);
        let refused = |folder: &&str| is_too_wide(Path::new(folder), &homes);
        assert!(["/", "/usr/local/bin", "/var/lib/x", "/home", "/home/pi", "/root/.ssh"].iter().all(refused));
        assert!(!["/mnt/usb", "/data", "/home/pi/Pictures", "/run/media/pi/disk", "/srv/사진"].iter().any(refused));
    }
}
