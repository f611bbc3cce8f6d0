//! What a sandbox holds, as bubblewrap's arguments.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::inside::FOR_GOOD;
use crate::workspace::Layout;

/// u1z's own binary, inside.
pub(super) const INIT: &str = "/run/u1z/u1z";
pub(super) const SHELL_PATH: &str = "/run/u1z/bin:/usr/local/bin:/usr/bin:/bin";

/// The first process is then u1z's supervisor, and not bubblewrap's own.
const SUPERVISED: &str = "--as-pid-1";

/// What programs need of the system. The rest of `/etc` can hold keys.
const SYSTEM: [&str; 13] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib64",
    "/etc/alternatives",
    "/etc/fonts",
    "/etc/ImageMagick-6",
    "/etc/ImageMagick-7",
    "/etc/ld.so.cache",
    "/etc/matplotlibrc",
    "/etc/ssl/certs",
    "/etc/ssl/openssl.cnf",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum MountPiece {
    Word(OsString),
    /// Stands for the number of a descriptor from which bubblewrap reads these bytes.
    Data(Vec<u8>),
}

/// Later mounts lie over earlier ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SandboxMounts(pub(super) Vec<MountPiece>);

impl SandboxMounts {
    /// The system's programs, read-only, in namespaces of their own with no network. It blocks.
    pub fn bare() -> Self {
        let mut sandbox_mounts = Self(Vec::new());
        // No --new-session: it would take the sandbox out of the process group that is killed.
        sandbox_mounts.add(["--unshare-all", "--unshare-user", "--die-with-parent", "--cap-drop", "ALL"]);
        sandbox_mounts.add(["--uid", "1000", "--gid", "1000", "--hostname", "u1z"]);
        for path in SYSTEM.map(Path::new).into_iter().filter(|path| path.exists()) {
            match path.read_link() {
                Ok(target) if target.starts_with("usr") => sandbox_mounts.add([Path::new("--symlink"), &target, path]),
                _ => sandbox_mounts.add([Path::new("--ro-bind"), path, path]),
            };
        }
        sandbox_mounts.file("/etc/passwd", "u1z:x:1000:1000::/tmp:/bin/bash\n").file("/etc/group", "u1z:x:1000:\n");
        sandbox_mounts.file("/etc/hosts", "127.0.0.1 localhost u1z\n");
        sandbox_mounts.add(["--proc", "/proc", "--dev", "/dev", "--size", "67108864", "--tmpfs", "/dev/shm"]);
        sandbox_mounts.add(["--remount-ro", "/dev", "--size", "268435456", "--tmpfs", "/tmp"]);
        sandbox_mounts
    }

    /// For commands: a scope's folders at their own paths, under a supervisor that keeps what they would destroy.
    /// `read_only` are those of the folders that this caller may not change.
    pub(super) fn shell(layout: &Layout, read_only: &[PathBuf]) -> Self {
        let mut sandbox_mounts = Self::bare();
        // As root, /proc/sys would be writable.
        sandbox_mounts.add(["--disable-userns", "--remount-ro", "/proc", SUPERVISED]);
        sandbox_mounts.file("/run/u1z/bin/rm", &rm_with_for_good());
        // Its own font has no Hangul, and this one has no typographic minus.
        sandbox_mounts.file("/run/u1z/matplotlibrc", "font.family: NanumGothic\naxes.unicode_minus: False\n");
        sandbox_mounts.mount(layout, read_only);
        sandbox_mounts
    }

    pub(super) fn is_supervised(&self) -> bool {
        self.0.contains(&MountPiece::Word(SUPERVISED.into()))
    }

    pub fn add(&mut self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> &mut Self {
        self.0.extend(words.into_iter().map(|word| MountPiece::Word(word.as_ref().to_owned())));
        self
    }

    /// A file that can be read and run, outside any folder of the host's.
    pub fn file(&mut self, path: &str, content: &str) -> &mut Self {
        self.add(["--perms", "0555", "--file"]).data(content).add([path])
    }

    fn data(&mut self, bytes: impl Into<Vec<u8>>) -> &mut Self {
        self.0.push(MountPiece::Data(bytes.into()));
        self
    }

    fn mount(&mut self, layout: &Layout, read_only: &[PathBuf]) {
        // Under /tmp the home itself would be writable, and what was written there lost.
        let in_scratch = Some(&layout.home).filter(|home| home.starts_with("/tmp") && !layout.masked.contains(*home));
        let masks = layout.masked.iter().chain(in_scratch);
        let bind = |is_read_only| Some(if is_read_only { "--ro-bind" } else { "--bind" });
        let shown = layout.shown.iter().map(|folder| (&folder.path, bind(read_only.contains(&folder.path))));
        // A mount point cannot be renamed.
        let pins = layout.pinned.iter().map(|path| (path, bind(read_only.iter().any(|top| path.starts_with(top)))));
        let mut mounts: Vec<_> = shown.chain(pins).chain(masks.clone().map(|path| (path, None))).collect();
        mounts.sort();
        for (path, bind) in mounts {
            match bind {
                Some(bind) => self.add([Path::new(bind), path, path]),
                None => self.add([Path::new("--tmpfs"), path]),
            };
        }
        for path in masks {
            self.add([Path::new("--remount-ro"), path]);
        }
        self.add([Path::new("--chdir"), layout.working()]);
    }
}

/// The system's `rm`, which gets `--for-good` as a variable that the supervisor looks for.
fn rm_with_for_good() -> String {
    format!(
        r#"#!/bin/bash
words=()
for word; do
    if [[ $word == --for-good ]]; then export {FOR_GOOD}; else words+=("$word"); fi
done
exec -a rm /bin/rm "${{words[@]}}"
"#
    )
}
