//! Unpacking a backup's tar into a new folder, so that nothing in it can write elsewhere.

use std::fs::{self, DirBuilder};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::{DirBuilderExt, symlink};
use std::path::{Component, Path, PathBuf};

use tar::{Archive, EntryType};

use super::contents::{DATABASE, STATE, is_left_out, is_structure};
use super::free_space::free_space_in;
use super::staging::STAGING;

/// Of its files, only those for whose path in the home `is_wanted` holds.
pub fn unpack(tar: impl Read, root: &Path, is_wanted: fn(&Path) -> bool) -> io::Result<()> {
    let mut archive = Archive::new(tar);
    let mut links = Vec::new();
    for entry in archive.entries().map_err(unsound)? {
        let mut entry = entry.map_err(unsound)?;
        let path = inside(&entry.path()?)?;
        let path = path.strip_prefix(STAGING).unwrap_or(&path);
        if !is_wanted(path) || is_left_out(path) && path != Path::new(DATABASE) {
            continue;
        }
        let target = root.join(path);
        match entry.header().entry_type() {
            EntryType::Directory => {
                DirBuilder::new().recursive(true).mode(entry.header().mode()? & 0o777 | 0o700).create(target)?;
            }
            EntryType::Regular if entry.size() > free_space_in(root)? => return Err(ErrorKind::StorageFull.into()),
            EntryType::Regular => {
                fs::create_dir_all(target.parent().unwrap_or(root))?;
                entry.unpack(target).map_err(unsound)?;
            }
            EntryType::Symlink if !is_structure(path) => {
                fs::create_dir_all(target.parent().unwrap_or(root))?;
                links.push((entry.link_name()?.unwrap_or_default().into_owned(), target));
            }
            _ => return Err(foreign(path)),
        }
    }
    // A gzip's checksum, and restic's verdict, are at the very end.
    io::copy(&mut archive.into_inner(), &mut io::sink()).map_err(unsound)?;
    if !root.join(STATE).is_dir() {
        return Err(io::Error::other("it is not a backup of u1z: it has no .u1z folder"));
    }
    // Links come last, when every folder is a real one, so that nothing is written through them.
    links.into_iter().try_for_each(|(original, link)| symlink(original, link))
}

fn inside(path: &Path) -> io::Result<PathBuf> {
    let parts = path.components().filter(|part| *part != Component::CurDir);
    parts.map(|part| if matches!(part, Component::Normal(_)) { Ok(part) } else { Err(foreign(path)) }).collect()
}

fn foreign(path: &Path) -> io::Error {
    io::Error::other(format!("it holds {path:?} in a form that no backup of u1z does; use another backup"))
}

fn unsound(error: io::Error) -> io::Error {
    let cause = crate::http::cause(&error);
    io::Error::other(format!("it is damaged or not a backup of u1z ({cause}); try an earlier backup"))
}
