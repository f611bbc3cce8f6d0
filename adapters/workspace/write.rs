//! Editing a file on disk, so that a crash leaves a whole version and the old one can come back.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use cap_std::fs::{Dir, MetadataExt, OpenOptions, Permissions};
use chrono::NaiveDate;
use u1z_core::files::{Edit, FolderKind};

use super::changes::{FileChanges, Step, Written};
use super::view::named;
use super::{View, trash};
use crate::extract::encoding::EditableText;

/// As much as is kept of a tool's output.
const LARGEST_TEXT: u64 = 11 << 20;
const SAMPLE: u64 = 8 << 10;

/// An edit that has been worked out, and not yet written.
pub struct Draft {
    content: Vec<u8>,
    old: Option<File>,
}

impl Draft {
    /// `path` is resolved.
    pub fn of(view: &View, path: &Path, edit: &Edit) -> io::Result<Self> {
        let refused = |reason| named(path, io::Error::other(reason));
        if view.folder_of(path)?.0.kind == FolderKind::Output {
            return Err(refused("kept output can only be read"));
        }
        let creates = matches!(edit, Edit::Create(_));
        let old = match view.file(path) {
            Err(error) if creates && error.kind() == ErrorKind::NotFound => None,
            opened => Some(opened?),
        };
        let stored = match &old {
            Some(file) if file.metadata()?.permissions().readonly() => return Err(refused("it is marked read-only")),
            Some(file) if creates => read_text(file).ok().flatten().unwrap_or_default(),
            Some(file) => read_text(file)?
                .ok_or_else(|| refused("it is not UTF-8 or other text that can be edited without damage"))?,
            None => EditableText::default(),
        };
        Ok(Self { content: stored.encode(&edit.apply(&stored.text).map_err(io::Error::other)?), old })
    }

    /// The version that it replaces goes to the trash.
    /// The file is a new one, so nothing is written through a hard link.
    pub fn write(self, view: &View, path: &Path, today: NaiveDate) -> io::Result<FileChanges> {
        let (parent, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::InvalidInput)?;
        let missing: Vec<_> = parent.ancestors().take_while(|above| view.walk(above, false).is_err()).collect();
        let mut steps: Vec<_> = missing.into_iter().rev().map(|folder| Step::MadeFolder(folder.into())).collect();
        let dir = view.walk(parent, true).map_err(|error| named(path, error))?;
        let temporary = trash::temporary_name()?;
        let replace = || {
            let mut file = dir.open_with(&temporary, OpenOptions::new().write(true).create_new(true))?;
            file.write_all(&self.content)?;
            if let Some(old) = &self.old {
                // A FAT disk has no modes, and refuses.
                let _ = file.set_permissions(Permissions::from_std(old.metadata()?.permissions()));
            }
            file.sync_all()?;
            if dir.exists(name) {
                steps.push(Step::Trashed { from: path.into(), to: to_trash(view, &dir, path, today)? });
            }
            dir.rename(&temporary, &dir, name)?;
            rustix::fs::fsync(&dir)?;
            Ok(FileChanges { steps, written: vec![Written::new(path.into(), &file.into_std().metadata()?)] })
        };
        replace().map_err(|error| {
            let _ = dir.remove_file(&temporary);
            named(path, error)
        })
    }
}

/// Moves the file at a resolved path to the trash.
pub fn delete(view: &View, path: &Path, today: NaiveDate) -> io::Result<FileChanges> {
    if view.folder_of(path)?.0.kind == FolderKind::Output {
        return Err(named(path, io::Error::other("kept output can only be read")));
    }
    let parent = view.walk(path.parent().ok_or(ErrorKind::InvalidInput)?, false)?;
    let kept = to_trash(view, &parent, path, today).map_err(|error| named(path, error))?;
    Ok(FileChanges { steps: vec![Step::Trashed { from: path.into(), to: kept }], written: Vec::new() })
}

pub(super) fn to_trash(view: &View, parent: &Dir, path: &Path, today: NaiveDate) -> io::Result<PathBuf> {
    let disk = parent.dir_metadata()?.dev();
    let folder = &view.folder_of(path)?.0.path;
    let on_disk = path.ancestors().skip(1).take_while(|step| step.starts_with(folder)).map_while(|step| {
        let dir = view.walk(step, false).ok()?;
        (dir.dir_metadata().ok()?.dev() == disk).then_some((step, dir))
    });
    let (top, dir) = on_disk.last().ok_or(ErrorKind::NotFound)?;
    Ok(top.join(trash::put(&dir, path.strip_prefix(top).map_err(io::Error::other)?, today)?))
}

/// `None` if it is not text that can be saved again as it is. Of a binary file only the start is read.
pub fn read_text(file: &File) -> io::Result<Option<EditableText>> {
    let mut bytes = Vec::new();
    file.take(SAMPLE).read_to_end(&mut bytes)?;
    if bytes.contains(&0) {
        return Ok(None);
    }
    if file.metadata()?.len() > LARGEST_TEXT {
        return Err(io::Error::other(
            "The file is over 10 MB, too large for the editor; use head, grep or sed in bash.",
        ));
    }
    file.take(LARGEST_TEXT).read_to_end(&mut bytes)?;
    Ok(EditableText::of(&bytes))
}
