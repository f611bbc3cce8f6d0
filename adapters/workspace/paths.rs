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

/// The path by which `target` is reached through `folder`, if it lies below it.
pub fn seen_in(folder: &Path, target: &Path) -> Option<PathBuf> {
    let path = folder.join(real(target).strip_prefix(real(folder)).ok()?);
    is_below(&path, folder).then_some(path)
}

pub fn is_below(path: &Path, folder: &Path) -> bool {
    path != folder && path.starts_with(folder)
}

/// Without links, as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).ok().or_else(|| entry_of(path)).unwrap_or_else(|| path.to_owned())
}
