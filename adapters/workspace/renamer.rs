//! Renaming between two of a scope's folders for a command, which sees them as two disks.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use cap_std::fs::Dir;
use rustix::fs::{AtFlags, RenameFlags, renameat_with, stat, statat};

use super::{Layout, View};

/// It trusts no path, and reaches only what the command can write to.
struct Renamer<'a> {
    view: View,
    read_only: &'a [PathBuf],
    /// The disks and numbers of the folders that are mount points for the command, and so stay where they are.
    fixed: Vec<(u64, u64)>,
}

/// Answers the supervisor's `Mover` until its sandbox ends. It blocks.
/// `read_only` are those of the layout's folders that the command may not change.
pub fn serve_renames(mut supervisor: &UnixStream, layout: Layout, read_only: &[PathBuf]) -> io::Result<()> {
    let mut paths = BufReader::new(supervisor).split(0).map_while(Result::ok).map(OsString::from_vec).peekable();
    // Few commands ask at all.
    if paths.peek().is_none() {
        return Ok(());
    }
    let renamer = Renamer::new(layout, read_only)?;
    while let Some((from, to)) = paths.next().zip(paths.next()) {
        let is_done = renamer.rename(from.as_ref(), to.as_ref()).is_ok();
        supervisor.write_all(&[is_done.into()])?;
    }
    Ok(())
}

impl<'a> Renamer<'a> {
    fn new(layout: Layout, read_only: &'a [PathBuf]) -> io::Result<Self> {
        let fixed = layout.shown.iter().map(|folder| &folder.path).chain(&layout.masked).chain(&layout.pinned);
        let fixed = fixed.map(|path| stat(path).map(|folder| (folder.st_dev, folder.st_ino)));
        Ok(Self { fixed: fixed.collect::<Result<_, _>>()?, view: View::of(layout)?, read_only })
    }

    /// It replaces nothing.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let ((old_folder, old_name), (new_folder, new_name)) = (self.locate(from)?, self.locate(to)?);
        let source = statat(&old_folder, old_name, AtFlags::SYMLINK_NOFOLLOW)?;
        if self.fixed.contains(&(source.st_dev, source.st_ino)) {
            return Err(ErrorKind::ResourceBusy.into());
        }
        Ok(renameat_with(old_folder, old_name, new_folder, new_name, RenameFlags::NOREPLACE)?)
    }

    fn locate<'p>(&self, path: &'p Path) -> io::Result<(Dir, &'p OsStr)> {
        if self.read_only.contains(&self.view.folder_of(path)?.0.path) {
            return Err(ErrorKind::ReadOnlyFilesystem.into());
        }
        self.view.locate(path, false)
    }
}
