//! What a sandbox holds, as bubblewrap's arguments.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use u1z_core::files::FolderKind;

use super::syscalls;
use crate::workspace::Layout;

/// u1z's own binary, inside.
pub(super) const INIT: &str = "/run/u1z/u1z";
/// Held in memory, and gone with the sandbox.
pub(super) const SCRATCH: [&str; 2] = ["/tmp", "/dev/shm"];
pub(super) const SHELL_PATH: &str = "/run/u1z/bin:/usr/local/bin:/usr/bin:/bin";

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

    /// For commands: a scope's folders at their own paths, and an `rm` and `mv` that lose nothing.
    pub(super) fn shell(layout: &Layout) -> Self {
        let mut sandbox_mounts = Self::bare();
        // As root, /proc/sys would be writable.
        sandbox_mounts.add(["--disable-userns", "--remount-ro", "/proc", "--seccomp"]).data(syscalls::filter());
        for name in ["rm", "mv"] {
            sandbox_mounts.file(&format!("/run/u1z/bin/{name}"), &stand_in(name));
        }
        // Where it is a link, it may lead to one binary for all of coreutils.
        if !Path::new("/usr/bin/rm").is_symlink() {
            sandbox_mounts.add(["--perms", "0555", "--ro-bind-data"]).data(stand_in("rm")).add(["/usr/bin/rm"]);
        }
        sandbox_mounts.mount(layout);
        sandbox_mounts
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

    fn mount(&mut self, layout: &Layout) {
        // Under /tmp the home itself would be writable, and what was written there lost.
        let in_scratch = Some(&layout.home).filter(|home| home.starts_with("/tmp") && !layout.masked.contains(*home));
        let masks = layout.masked.iter().chain(in_scratch);
        let shown = layout.shown.iter().map(|folder| match folder.kind {
            FolderKind::Skills | FolderKind::Output => (&folder.path, Some("--ro-bind")),
            FolderKind::Private | FolderKind::Documents | FolderKind::Extra => (&folder.path, Some("--bind")),
        });
        // A mount point cannot be renamed.
        let pins = layout.pinned.iter().map(|path| (path, Some("--bind")));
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

fn stand_in(program: &str) -> String {
    format!("#!/bin/sh\nexec {INIT} sandbox-init {program} \"$@\"\n")
}
