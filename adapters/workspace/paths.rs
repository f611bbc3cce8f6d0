//! Where a path really leads.

use std::fs;
use std::path::{Path, PathBuf};

/// As in Linux.
pub const MOST_LINKS: usize = 40;

/// Where each link lies that is followed on the way to `path`.
pub fn links_to(path: &Path, depth: usize) -> Vec<PathBuf> {
    let first = path.ancestors().filter_map(|step| Some((step, step.read_link().ok()?))).last();
    let Some((link, target)) = first.filter(|_| depth > 0) else { return Vec::new() };
    let mut onward = link.with_file_name(target);
    onward.extend(path.iter().skip(link.iter().count()));
    entry_of(link).into_iter().chain(links_to(&onward, depth - 1)).collect()
}

/// Where its last name lies, be that a link or not.
pub fn entry_of(path: &Path) -> Option<PathBuf> {
    Some(real(path.parent()?).join(path.file_name()?))
}

/// The paths by which those of the real `targets` that lie below `folder` are reached through it.
pub fn seen_in(folder: &Path, targets: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    let real_folder = real(folder);
    let below = targets.iter().filter_map(move |target| target.strip_prefix(&real_folder).ok());
    below.map(|rest| folder.join(rest)).filter(move |path| is_below(path, folder))
}

pub fn is_below(path: &Path, folder: &Path) -> bool {
    path != folder && path.starts_with(folder)
}

/// Without links, as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).ok().or_else(|| entry_of(path)).unwrap_or_else(|| path.to_owned())
}
