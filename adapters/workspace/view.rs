//! Finding and opening a path as the shell of that scope would, and no further.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::fd::AsFd;
use std::path::{Component, Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use rustix::fs::{Mode, OFlags, fstat, openat};
use u1z_core::base::text;
use u1z_core::files::{Folder, FolderKind};

use super::Layout;
use super::paths::MOST_LINKS;

const HOME_FOLDERS: [&str; 3] = ["doc", "private", ".u1z"];

/// Every method blocks. Errors are in words for the model.
pub struct View {
    layout: Layout,
    /// In the order of `layout.shown`.
    roots: Vec<Dir>,
    /// Told by identity, since a USB disk may ignore the case of names.
    masked: Vec<Dir>,
}

impl View {
    pub(super) fn of(layout: Layout) -> io::Result<Self> {
        let open =
            |path: &PathBuf| Dir::open_ambient_dir(path, ambient_authority()).map_err(|error| named(path, error));
        let roots = layout.shown.iter().map(|folder| open(&folder.path)).collect::<io::Result<_>>()?;
        let masked = layout.masked.iter().map(open).collect::<io::Result<_>>()?;
        Ok(Self { layout, roots, masked })
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Opens a regular file for reading, and gives its absolute path.
    pub fn open(&self, path: impl AsRef<Path>) -> io::Result<(PathBuf, File)> {
        let path = self.resolve(path)?;
        let file = self.file(&path)?;
        Ok((path, file))
    }

    /// Opens a folder that may be written to, making it if it is missing, and gives its absolute path.
    /// Use the `Dir` with single names only: a longer path could lead into a hidden folder.
    pub fn make_folder(&self, path: impl AsRef<Path>) -> io::Result<(PathBuf, Dir)> {
        let path = self.resolve(path)?;
        let dir = self.walk(&path, true).map_err(|error| named(&path, error))?;
        Ok((path, dir))
    }

    /// The absolute path with no link in it, spelled as on the disk. It need not exist.
    /// A relative path starts at the working folder, as does `~`; `$U1Z_HOME` is the home.
    /// One that begins with a folder of the home's, which the working folder lacks, starts at the home.
    pub fn resolve(&self, path: impl AsRef<Path>) -> io::Result<PathBuf> {
        let asked = self.absolute(path.as_ref());
        let mut ahead = steps(&asked);
        let mut at = PathBuf::from("/");
        let mut links = 0;
        while let Some(step) = ahead.pop() {
            if step == ".." {
                at.pop();
                continue;
            }
            // Outside the scope nothing is looked at, so no answer tells what is there.
            let Ok(dir) = self.walk(&at, false) else {
                at.push(step);
                continue;
            };
            let name = spelled(&dir, step);
            match dir.read_link_contents(&name) {
                Ok(_) if links == MOST_LINKS => return Err(named(&asked, rustix::io::Errno::LOOP.into())),
                Ok(target)
                    if self.folder_of(&at.join(&name)).is_ok_and(|(folder, _)| folder.path != at.join(&name)) =>
                {
                    links += 1;
                    ahead.extend(steps(&at.join(target)));
                    at = "/".into();
                }
                _ => at.push(name),
            }
        }
        self.folder_of(&at).map_err(|error| named(&asked, error))?;
        Ok(at)
    }

    /// The shown folder that a resolved path lies in.
    pub(super) fn folder_of(&self, path: &Path) -> io::Result<(&Folder, &Dir)> {
        if let Some((_, reason)) = self.layout.missing.iter().find(|(folder, _)| self.is_only_in(path, folder)) {
            return Err(io::Error::other(reason.clone()));
        }
        let around = self.layout.shown.iter().zip(&self.roots).filter(|(folder, _)| path.starts_with(&folder.path));
        around.max_by_key(|(folder, _)| folder.path.as_os_str().len()).ok_or_else(|| self.out_of_reach())
    }

    /// Opens the regular file at a resolved path.
    pub(super) fn file(&self, path: &Path) -> io::Result<File> {
        let open = || {
            let not_a_file = || io::Error::new(ErrorKind::InvalidInput, "it is not a regular file");
            if self.folder_of(path)?.0.path == path {
                return Err(not_a_file());
            }
            let (parent, name) = path.parent().zip(path.file_name()).ok_or_else(not_a_file)?;
            // Without NONBLOCK, opening a FIFO waits for ever.
            let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
            let file = File::from(openat(self.walk(parent, false)?, name, flags, Mode::empty())?);
            if file.metadata()?.is_file() { Ok(file) } else { Err(not_a_file()) }
        };
        open().map_err(|error| named(path, error))
    }

    /// Opens the folder at a resolved path. It follows no link, so one made meanwhile leads nowhere.
    pub(super) fn walk(&self, path: &Path, make: bool) -> io::Result<Dir> {
        let (folder, root) = self.folder_of(path)?;
        if make && folder.kind == FolderKind::Output {
            return Err(ErrorKind::ReadOnlyFilesystem.into());
        }
        let mut below = path.iter().skip(folder.path.iter().count());
        below.try_fold(enter(root, OsStr::new("."), false)?, |dir, name| {
            let inner = enter(&dir, name, make)?;
            if self.masked.iter().any(|masked| is_same(masked, &inner)) { Err(self.out_of_reach()) } else { Ok(inner) }
        })
    }

    /// The folder that holds the entry at a resolved path, and its name there.
    pub(super) fn locate<'a>(&self, path: &'a Path, make: bool) -> io::Result<(Dir, &'a OsStr)> {
        let is_plain = path.components().all(|part| part != Component::ParentDir);
        let (parent, name) = path.parent().zip(path.file_name()).filter(|_| is_plain).ok_or(ErrorKind::InvalidInput)?;
        Ok((self.walk(parent, make)?, name))
    }

    fn is_only_in(&self, path: &Path, missing: &Path) -> bool {
        let deeper = |folder: &Folder| folder.path.starts_with(missing) && path.starts_with(&folder.path);
        path.starts_with(missing) && !self.layout.shown.iter().any(deeper)
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        let (home, working) = (self.layout.home.as_path(), self.layout.working());
        let starts = [("$U1Z_HOME", home), ("${U1Z_HOME}", home), ("$HOME", working), ("~", working)];
        let expanded = starts.iter().find_map(|(name, start)| Some(start.join(path.strip_prefix(name).ok()?)));
        // Prompts, skills and members all say `doc/` for the household's folder, wherever the conversation works.
        let in_home = |name: &&str| path.starts_with(name) && working.join(name).symlink_metadata().is_err();
        expanded.unwrap_or_else(|| if HOME_FOLDERS.iter().any(in_home) { home } else { working }.join(path))
    }

    fn out_of_reach(&self) -> io::Error {
        let folders: Vec<_> = self.layout.shown.iter().map(|folder| folder.path.to_string_lossy()).collect();
        let reason = format!("it is outside this conversation's folders, which are {}", folders.join(", "));
        io::Error::new(ErrorKind::PermissionDenied, reason)
    }
}

/// Opens the folder `name` of `dir`, unless it is a link.
pub(super) fn enter(dir: &Dir, name: &OsStr, make: bool) -> io::Result<Dir> {
    if make
        && let Err(error) = dir.create_dir(name)
        && error.kind() != ErrorKind::AlreadyExists
    {
        return Err(error);
    }
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    Ok(Dir::from_std_file(openat(dir, name, flags, Mode::empty())?.into()))
}

pub(super) fn named(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

/// Last first.
fn steps(path: &Path) -> Vec<OsString> {
    let steps = path.components().filter(|step| matches!(step, Component::Normal(_) | Component::ParentDir));
    steps.rev().map(|step| step.as_os_str().to_owned()).collect()
}

/// A Mac stores Hangul decomposed, and a model writes it composed.
fn spelled(dir: &Dir, name: OsString) -> OsString {
    if name.is_ascii() || dir.symlink_metadata(&name).is_ok() {
        return name;
    }
    let composed = |name: &OsStr| text::clean(&name.to_string_lossy());
    let wanted = composed(&name);
    let mut names = dir.entries().into_iter().flatten().flatten().map(|entry| entry.file_name());
    names.find(|name| composed(name) == wanted).unwrap_or_else(|| wanted.into())
}

fn is_same(one: impl AsFd, other: impl AsFd) -> bool {
    let identity = |stat: rustix::fs::Stat| (stat.st_dev, stat.st_ino);
    fstat(one).map(identity) == fstat(other).map(identity)
}
