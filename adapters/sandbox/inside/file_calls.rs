//! The system calls that can destroy, make or move a file, and what their arguments mean on each architecture.

use libc::{AT_FDCWD, AT_REMOVEDIR, O_CREAT, O_RDWR, O_TRUNC, O_WRONLY, c_int, c_long};

/// An `open` with none of these only reads, and is never stopped.
pub const WRITING_FLAGS: c_int = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC;

/// A path as the calling process gave it.
#[derive(Clone, Copy)]
pub struct PathArgument {
    /// The descriptor at which a relative path starts.
    pub folder: c_int,
    /// In the process's memory.
    pub address: u64,
}

pub enum FileCall {
    Open {
        path: PathArgument,
        flags: c_int,
    },
    Remove(PathArgument),
    RemoveFolder(PathArgument),
    Rename {
        from: PathArgument,
        to: PathArgument,
        flags: u32,
    },
    MakeFolder(PathArgument),
    /// Makes a hard or symbolic link at this path.
    Link(PathArgument),
}

pub struct WatchedCall {
    pub number: c_long,
    /// For an `open`, which argument holds its flags.
    pub flags_argument: Option<u32>,
    decode: Decode,
}

type Decode = fn([u64; 6]) -> FileCall;

pub const WATCHED: &[WatchedCall] = &[
    opening(libc::SYS_openat, 2, |a| FileCall::Open { path: at(a[0], a[1]), flags: a[2] as c_int }),
    always(libc::SYS_truncate, |a| FileCall::Open { path: here(a[0]), flags: O_WRONLY }),
    always(libc::SYS_unlinkat, |a| match a[2] as c_int & AT_REMOVEDIR {
        0 => FileCall::Remove(at(a[0], a[1])),
        _ => FileCall::RemoveFolder(at(a[0], a[1])),
    }),
    always(libc::SYS_renameat, |a| FileCall::Rename { from: at(a[0], a[1]), to: at(a[2], a[3]), flags: 0 }),
    always(libc::SYS_renameat2, |a| FileCall::Rename { from: at(a[0], a[1]), to: at(a[2], a[3]), flags: a[4] as u32 }),
    always(libc::SYS_mkdirat, |a| FileCall::MakeFolder(at(a[0], a[1]))),
    always(libc::SYS_linkat, |a| FileCall::Link(at(a[2], a[3]))),
    always(libc::SYS_symlinkat, |a| FileCall::Link(at(a[1], a[2]))),
    // ARM64 has none of the older calls, which take no folder.
    #[cfg(not(target_arch = "aarch64"))]
    opening(libc::SYS_open, 1, |a| FileCall::Open { path: here(a[0]), flags: a[1] as c_int }),
    #[cfg(not(target_arch = "aarch64"))]
    always(libc::SYS_creat, |a| FileCall::Open { path: here(a[0]), flags: O_WRONLY | O_CREAT | O_TRUNC }),
    #[cfg(not(target_arch = "aarch64"))]
    always(libc::SYS_unlink, |a| FileCall::Remove(here(a[0]))),
    #[cfg(not(target_arch = "aarch64"))]
    always(libc::SYS_rmdir, |a| FileCall::RemoveFolder(here(a[0]))),
    #[cfg(not(target_arch = "aarch64"))]
    always(libc::SYS_rename, |a| FileCall::Rename { from: here(a[0]), to: here(a[1]), flags: 0 }),
    #[cfg(not(target_arch = "aarch64"))]
    always(libc::SYS_mkdir, |a| FileCall::MakeFolder(here(a[0]))),
    #[cfg(not(target_arch = "aarch64"))]
    always(libc::SYS_link, |a| FileCall::Link(here(a[1]))),
    #[cfg(not(target_arch = "aarch64"))]
    always(libc::SYS_symlink, |a| FileCall::Link(here(a[1]))),
    #[cfg(target_arch = "arm")]
    always(libc::SYS_truncate64, |a| FileCall::Open { path: here(a[0]), flags: O_WRONLY }),
];

impl FileCall {
    pub fn decode(number: c_long, arguments: [u64; 6]) -> Option<Self> {
        WATCHED.iter().find(|call| call.number == number).map(|call| (call.decode)(arguments))
    }
}

const fn always(number: c_long, decode: Decode) -> WatchedCall {
    WatchedCall { number, flags_argument: None, decode }
}

const fn opening(number: c_long, flags_argument: u32, decode: Decode) -> WatchedCall {
    WatchedCall { number, flags_argument: Some(flags_argument), decode }
}

fn at(folder: u64, address: u64) -> PathArgument {
    PathArgument { folder: folder as c_int, address }
}

fn here(address: u64) -> PathArgument {
    PathArgument { folder: AT_FDCWD, address }
}
