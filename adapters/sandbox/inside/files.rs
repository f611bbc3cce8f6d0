//! Removing a file in the shell, where each of the scope's folders is a mount.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use chrono::Utc;
use chrono_tz::Tz;

use crate::mounts;
use crate::sandbox::sandbox_mounts::SCRATCH;
use crate::workspace::trash;

/// A file can be renamed only within one.
static MOUNTS: LazyLock<Vec<PathBuf>> = LazyLock::new(mounts::points);

/// Moves a file or folder to the trash. What is in `/tmp` is erased, and what is in the trash only `for_good`.
pub fn remove(path: &Path, for_good: bool) -> io::Result<()> {
    let path = without_links(path)?;
    let top = mount_of(&path);
    let below = path.strip_prefix(top).map_err(io::Error::other)?;
    if MOUNTS.iter().any(|mount| mount.starts_with(&path)) {
        Err(io::Error::other("it is, or holds, one of the household's folders; remove what is inside"))
    } else if below == Path::new(trash::NAME) {
        Err(io::Error::other("it is the trash; `rm --for-good` erases what is inside"))
    } else if below.starts_with(trash::NAME) && !is_scratch(top) && !for_good {
        // `find -exec rm` comes upon the trash too, and upon what it has just put there.
        Err(io::Error::other("it is in the trash already; `rm --for-good` erases it"))
    } else if is_scratch(top) || below.starts_with(trash::NAME) {
        if path.symlink_metadata()?.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) }
    } else {
        let zone = std::env::var("TZ").ok().and_then(|name| name.parse().ok()).unwrap_or(Tz::UTC);
        let top = Dir::open_ambient_dir(top, ambient_authority())?;
        trash::put(&top, below, Utc::now().with_timezone(&zone).date_naive()).map(drop)
    }
}

/// Whether a file there outlives the command.
pub fn is_kept(path: &Path) -> bool {
    let real = fs::canonicalize(path).or_else(|_| without_links(path));
    !real.is_ok_and(|path| is_scratch(mount_of(&path)))
}

/// The last name stays, since a link is itself what is removed.
fn without_links(path: &Path) -> io::Result<PathBuf> {
    let ends_in_dot =
        path.as_os_str().as_encoded_bytes().rsplit(|byte| *byte == b'/').find(|name| !name.is_empty()) == Some(b".");
    match path.parent().zip(path.file_name()).filter(|_| !ends_in_dot) {
        Some((parent, name)) => Ok(fs::canonicalize(Path::new(".").join(parent))?.join(name)),
        None => Err(io::Error::other("'.', '..' and '/' are never removed")),
    }
}

fn mount_of(path: &Path) -> &Path {
    path.ancestors().find(|step| MOUNTS.iter().any(|mount| mount == step)).unwrap_or(path)
}

fn is_scratch(mount: &Path) -> bool {
    SCRATCH.map(Path::new).contains(&mount)
}
