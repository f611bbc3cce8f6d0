//! A note of each command under way, so that what it downloads is outside content even if u1z dies meanwhile.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use u1z_core::files::FolderKind;
use walkdir::{DirEntry, WalkDir};

use super::layout::{Layout, make_folder};

/// In the home. A note names the folders that its command may write to, each ended by a NUL.
/// It is locked for as long as some u1z attends to that command.
const NOTES: &str = ".u1z/run/commands";

pub(super) struct CommandNote {
    path: PathBuf,
    _locked: File,
}

impl CommandNote {
    pub fn write(layout: &Layout) -> io::Result<Self> {
        let notes = layout.home.join(NOTES);
        make_folder(&notes)?;
        // Or it could be taken for abandoned before it is locked.
        let folder = File::open(&notes)?;
        folder.lock_shared()?;
        let mut note = tempfile::NamedTempFile::new_in(notes)?;
        note.as_file().lock()?;
        let writable = layout.shown.iter().filter(|it| !matches!(it.kind, FolderKind::Skills | FolderKind::Output));
        for folder in writable {
            note.write_all(&[folder.path.as_os_str().as_bytes(), b"\0"].concat())?;
        }
        let (locked, path) = note.keep()?;
        Ok(Self { path, _locked: locked })
    }

    /// For a command that has been accounted for. A note that is only dropped stays.
    pub fn remove(self) -> io::Result<()> {
        fs::remove_file(&self.path)
    }
}

/// Hands `mark` all that has changed in an abandoned command's folders since it began, and removes its note. It blocks.
pub(super) fn settle(home: &Path, mark: impl Fn(Vec<PathBuf>)) -> io::Result<()> {
    let notes = home.join(NOTES);
    let Ok(folder) = File::open(&notes) else { return Ok(()) };
    // Or one reader could take a note that another is settling for that of a running command.
    folder.lock()?;
    for entry in fs::read_dir(&notes)? {
        let path = entry?.path();
        let Ok(note) = File::open(&path) else { continue };
        // Its command may have ended, and removed it, since it was opened.
        if note.try_lock().is_err() || !path.exists() {
            continue;
        }
        let (written, folders) = (note.metadata()?, fs::read(&path)?);
        let folders = folders.split(|byte| *byte == 0).map(OsStr::from_bytes);
        let files = folders.flat_map(WalkDir::new).flatten().filter(|entry| entry.file_type().is_file());
        let changed = files.filter(|file| has_changed_since(file, (written.mtime(), written.mtime_nsec())));
        mark(changed.map(DirEntry::into_path).collect());
        fs::remove_file(path)?;
    }
    Ok(())
}

/// By the time of its last change or move, which `wget` and `tar` cannot set back. `time` is seconds and nanoseconds.
pub(super) fn has_changed_since(file: &DirEntry, time: (i64, i64)) -> bool {
    let Ok(file) = file.metadata() else { return false };
    // FAT rounds down to two seconds.
    let rounded_off = if file.ctime_nsec() == 0 { 2 } else { 0 };
    (file.ctime() + rounded_off, file.ctime_nsec()) >= time
}
