//! Whether a folder named in the settings is there, and safe to show.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use u1z_core::files::{BACKUPS_ON_A_DISK, Folders};

use super::paths::{MOST_LINKS, entry_of, is_below, links_to, real};
use crate::backup::{holds_backups, remembered_folders};
use crate::mounts::DISK_FOLDERS;

/// Whether an extra folder is gone, or is only the empty place where its disk would be mounted.
pub fn is_unplugged(folder: &Path) -> bool {
    let for_disks = || DISK_FOLDERS.iter().any(|top| folder.starts_with(top) && same_disk(folder, Path::new(top)));
    let in_fstab = || {
        let table = fs::read_to_string("/etc/fstab").unwrap_or_default();
        table.lines().any(|line| line.split_whitespace().nth(1).is_some_and(|point| Path::new(point) == folder))
    };
    fs::read_dir(folder).is_err() || is_bare(folder) && (for_disks() || in_fstab())
}

pub(super) fn is_bare(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) && same_disk(folder, &folder.join(".."))
}

fn same_disk(one: &Path, other: &Path) -> bool {
    let disk = |path: &Path| fs::metadata(path).ok().map(|metadata| metadata.dev());
    disk(one) == disk(other)
}

/// Each is listed by itself, since any may be a link to another disk.
pub(super) fn never_shown(folders: &Folders) -> impl Iterator<Item = PathBuf> {
    // A shared disk may hold backups from another machine, or from before the setting was changed.
    let usual = folders.extra.iter().map(|disk| disk.join(BACKUPS_ON_A_DISK));
    let usual = usual.filter(|folder| folder.symlink_metadata().is_ok_and(|folder| folder.is_dir()));
    homes(folders).chain(private_places(folders)).chain(backups_and_keys(folders)).chain(usual)
}

/// With the folders that backups went to before, for as long as they hold any.
pub(super) fn backups_and_keys(folders: &Folders) -> impl Iterator<Item = PathBuf> {
    let former = remembered_folders(&folders.home).into_iter().filter(|folder| holds_backups(folder));
    folders.hidden.iter().cloned().chain(former)
}

/// u1z's, and its user's, whose profile holds keys and is run at each login. A folder in one may be named.
fn homes(folders: &Folders) -> impl Iterator<Item = PathBuf> {
    [folders.home.clone()].into_iter().chain(std::env::home_dir())
}

fn private_places(folders: &Folders) -> impl Iterator<Item = PathBuf> {
    let members = fs::read_dir(folders.private()).into_iter().flatten().flatten().map(|entry| entry.path());
    let in_home = [".u1z", ".u1z/memory", ".u1z/prompt", ".u1z/skills", "private"].map(|name| folders.home.join(name));
    in_home.into_iter().chain(members)
}

/// Why it is left out, to follow its path in a sentence.
pub(super) fn unfit(folders: &Folders, extra: &Path) -> Option<&'static str> {
    if is_unplugged(extra) {
        return Some("is not available: its disk is unplugged or unreadable. Tell the member; its files are not lost.");
    }
    let place = real(extra);
    let system = ["/dev", "/etc", "/proc", "/run", "/usr"].map(PathBuf::from);
    let too_wide =
        never_shown(folders).any(|hidden| place == real(&hidden)) || system.iter().any(|top| top.starts_with(&place));
    let private = private_places(folders).any(|private| place.starts_with(real(&private)));
    // A command could point such a link elsewhere, and what it led to would no longer be hidden.
    let mut links = never_shown(folders).chain([folders.documents()]).flat_map(|path| links_to(&path, MOST_LINKS));
    let linked = links.any(|link| is_open_in(&place, &link, folders));
    (too_wide || private || linked).then_some(
        "is not available: private or system files could be reached through it. \
         The owner should name a narrower folder in config.toml, and keep backups in a folder of their own.",
    )
}

/// Such a folder is seen through the outer one, where a command could swap it for a link.
pub(super) fn is_nested(folders: &Folders, extra: &Path) -> bool {
    let mut steps = links_to(extra, MOST_LINKS);
    steps.extend(extra.ancestors().filter_map(entry_of));
    let outer =
        folders.extra.iter().filter(|outer| unfit(folders, outer).is_none()).cloned().chain([folders.documents()]);
    let is_pinned = |step: &Path| !step.is_symlink() && homes(folders).any(|home| real(&home).starts_with(step));
    outer
        .map(|outer| real(&outer))
        .any(|outer| steps.iter().any(|step| !is_pinned(step) && is_open_in(&outer, step, folders)))
}

/// Whether a command that is shown `folder` sees `entry`. Both are without links.
fn is_open_in(folder: &Path, entry: &Path, folders: &Folders) -> bool {
    is_below(entry, folder)
        && !homes(folders).map(|home| real(&home)).any(|home| is_below(&home, folder) && is_below(entry, &home))
}
