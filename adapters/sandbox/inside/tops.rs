//! Which of the family's folders or disks a path lies in, as the sandbox has them mounted.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::mounts;

/// The mounts that end with the sandbox. Each other one is a folder of the family's, or read-only.
const TEMPORARY: [&str; 6] = ["/", "/dev", "/dev/pts", "/dev/shm", "/proc", "/tmp"];

/// The innermost first.
static MOUNTS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let mut points = mounts::points();
    points.sort_by_key(|point| std::cmp::Reverse(point.as_os_str().len()));
    points
});

/// Does it now, while the sandbox waits for its command, and not at the command's first file call.
pub fn read_mounts() {
    LazyLock::force(&MOUNTS);
}

/// The top of the mount that `path` lies in, unless that ends with the sandbox. Each top has a trash of its own.
pub fn top_of(path: &Path) -> Option<&'static Path> {
    // Comparing bytes is many times quicker than `Path::starts_with`, and this runs for every file call.
    let holds = |mount: &&PathBuf| {
        let rest = path.as_os_str().as_bytes().strip_prefix(mount.as_os_str().as_bytes());
        rest.is_some_and(|rest| rest.starts_with(b"/"))
    };
    let mount = MOUNTS.iter().find(holds)?;
    TEMPORARY.iter().all(|temporary| mount.as_os_str() != *temporary).then_some(mount)
}
