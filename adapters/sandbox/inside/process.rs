//! Finding out what a stopped process means by a path.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

use super::file_calls::PathArgument;
use crate::workspace::MOST_LINKS;

/// It divides every size of page, so a read that ends at a multiple of it touches one page only.
const READ_BYTES: usize = 512;

/// A thread, for as long as it is stopped at one call.
pub struct Process {
    /// In the sandbox.
    id: u32,
    /// Looked up once, though a rename has two paths.
    working_folder: OnceCell<PathBuf>,
}

/// A name in a folder. It need not exist.
pub struct Entry {
    /// Absolute, with no link before its last name.
    pub path: PathBuf,
    /// It was written with a slash at the end.
    pub must_be_folder: bool,
}

/// The folders whose paths are known to hold no link. Finding that out costs as much as moving a file.
#[derive(Default)]
pub struct RealFolders(HashSet<PathBuf>);

impl RealFolders {
    /// Call it whenever a link may take a folder's place.
    pub fn forget(&mut self) {
        *self = Self::default();
    }
}

impl Process {
    pub fn new(id: u32) -> Self {
        Self { id, working_folder: OnceCell::new() }
    }

    /// `None` for a path such as `..`, which ends in no name that a call could remove or write.
    pub fn entry(&self, argument: PathArgument, real_folders: &mut RealFolders) -> io::Result<Option<Entry>> {
        let written = self.read_text(argument.address)?;
        let last = written.rsplit(|byte| *byte == b'/').find(|name| !name.is_empty());
        if matches!(last, None | Some(b"." | b"..")) {
            return Ok(None);
        }
        let must_be_folder = written.ends_with(b"/");
        let mut path = PathBuf::from(OsString::from_vec(written));
        if path.is_relative() {
            path = match argument.folder {
                libc::AT_FDCWD => self.working_folder()?.join(path),
                number => folder_behind(&format!("/proc/{}/fd/{number}", self.id))?.join(path),
            };
        }
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(Errno::NOENT)?;
        if let Some(real) = real_folders.0.get(folder) {
            return Ok(Some(Entry { path: real.join(name), must_be_folder }));
        }
        let path = self.with_real_folder(&path)?;
        real_folders.0.extend(path.parent().map(Path::to_owned));
        Ok(Some(Entry { path, must_be_folder }))
    }

    /// Where a write to `path` lands, if that is a symbolic link.
    pub fn follow(&self, mut path: PathBuf) -> io::Result<PathBuf> {
        for _ in 0..MOST_LINKS {
            let Ok(target) = path.read_link() else { return Ok(path) };
            path = self.with_real_folder(&path.with_file_name(target))?;
        }
        Err(Errno::LOOP.into())
    }

    pub fn runs(&self, program: &str) -> bool {
        fs::read_to_string(format!("/proc/{}/comm", self.id)).is_ok_and(|name| name.trim_end() == program)
    }

    /// Whether it was started with `NAME=value` in its environment.
    pub fn has_variable(&self, assignment: &str) -> bool {
        let environment = fs::read(format!("/proc/{}/environ", self.id)).unwrap_or_default();
        environment.split(|byte| *byte == 0).any(|it| it == assignment.as_bytes())
    }

    fn working_folder(&self) -> io::Result<&Path> {
        if let Some(known) = self.working_folder.get() {
            return Ok(known);
        }
        let found = folder_behind(&format!("/proc/{}/cwd", self.id))?;
        Ok(self.working_folder.get_or_init(|| found))
    }

    fn with_real_folder(&self, path: &Path) -> io::Result<PathBuf> {
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(Errno::ISDIR)?;
        // These would lead to the supervisor's own files.
        let own = [("/proc/self", ""), ("/proc/thread-self", ""), ("/dev/fd", "fd")];
        let its_own = own.into_iter().find_map(|(alias, inner)| Some((inner, folder.strip_prefix(alias).ok()?)));
        let folder = match its_own {
            Some((inner, rest)) => &Path::new(&format!("/proc/{}/{inner}", self.id)).join(rest),
            None => folder,
        };
        let opened = rustix::fs::open(folder, OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
        Ok(folder_behind(&format!("/proc/self/fd/{}", opened.as_raw_fd()))?.join(name))
    }

    fn read_text(&self, address: u64) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        while text.len() < libc::PATH_MAX as usize {
            let (at, mut buffer) = ((address as usize).wrapping_add(text.len()), [0_u8; READ_BYTES]);
            let length = READ_BYTES - at % READ_BYTES;
            let here = libc::iovec { iov_base: buffer.as_mut_ptr().cast(), iov_len: length };
            let there = libc::iovec { iov_base: std::ptr::without_provenance_mut(at), iov_len: length };
            // SAFETY: `here` lies within `buffer`, and the kernel checks `there`.
            if unsafe { libc::process_vm_readv(self.id.cast_signed(), &here, 1, &there, 1, 0) } == -1 {
                return Err(io::Error::last_os_error());
            }
            let end = buffer[..length].iter().position(|byte| *byte == 0);
            text.extend(&buffer[..end.unwrap_or(length)]);
            if end.is_some() {
                return Ok(text);
            }
        }
        Err(Errno::NAMETOOLONG.into())
    }
}

/// The path of the open folder that a link in `/proc` leads to.
fn folder_behind(link: &str) -> io::Result<PathBuf> {
    let path = fs::read_link(link)?;
    // Linux also says `/` of a folder that has been moved out of its mount. No file in it could be kept by that path.
    if path.as_os_str() == "/" && fs::metadata(link)?.dev() != fs::metadata("/")?.dev() {
        return Err(Errno::NOENT.into());
    }
    Ok(path)
}
