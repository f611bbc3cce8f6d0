//! A USB disk, for backups and for the household's files.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use rustix::fs::{Access, access};
use toml_edit::{Array, value};
use u1z_adapters::account::as_caller;
use u1z_adapters::mounts;
use u1z_core::files::BACKUPS_ON_A_DISK;

use super::{config_file, questions};
use crate::commands::allow;
use crate::service;
use crate::settings::Settings;

pub fn is_set(settings: &Settings) -> bool {
    !settings.config.folders.is_empty() || !settings.backups().starts_with(&settings.home)
}

pub fn choose(settings: &Settings) -> anyhow::Result<()> {
    let words = settings.config.language;
    let disks = removable(&mounts::points());
    println!("{}", if disks.is_empty() { words.no_disk_mounted() } else { words.disks_mounted(disks.join(", ")) });
    let Some(typed) = questions::ask(&words.which_folder())? else { return Ok(()) };
    let folder = settings.resolve(Path::new(&typed));
    ensure!(as_caller(|| folder.is_dir()), words.no_such_folder(folder.display()));

    if questions::confirm(&words.keep_backups_there(), true)? {
        let backups = folder.join(BACKUPS_ON_A_DISK);
        let cannot = || words.cannot_write_there(backups.display());
        // A conversation can make a link in a shared folder, and root would open whatever it names.
        ensure!(!as_caller(|| backups.is_symlink()), words.is_a_link(backups.display()));
        as_caller(|| std::fs::create_dir_all(&backups)).with_context(cannot)?;
        open_to_the_service(&backups)?;
        tempfile::tempfile_in(&backups).with_context(cannot)?;
        config_file::set(settings, &["backup"], [("folder", value(&*backups.to_string_lossy()))])?;
        println!("✓ {}", backups.display());
    }
    let mut shared: Vec<PathBuf> = settings.config.folders.clone();
    let is_shared = shared.iter().any(|other| settings.resolve(other) == folder);
    if !is_shared && questions::confirm(&words.share_that_folder(), false)? {
        open_to_the_service(&folder)?;
        shared.push(folder.clone());
        let paths: Array = shared.iter().map(|path| path.to_string_lossy().into_owned()).collect();
        config_file::set(settings, &[], [("folders", value(paths))])?;
        println!("✓ {}", folder.display());
    }
    Ok(())
}

fn open_to_the_service(folder: &Path) -> anyhow::Result<()> {
    let is_closed = service::is_in_use() && access(folder, Access::WRITE_OK).is_err();
    if is_closed { allow::folder(folder) } else { Ok(()) }
}

fn removable(points: &[PathBuf]) -> Vec<String> {
    let disks = points.iter().filter(|point| mounts::DISK_FOLDERS.iter().any(|folder| point.starts_with(folder)));
    disks.map(|point| point.display().to_string()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_disks_where_people_mount_them_are_named() {
        assert_eq!(super::removable(&["/", "/media/pi/내 디스크", "/mntx"].map(Into::into)), ["/media/pi/내 디스크"]);
    }
}
