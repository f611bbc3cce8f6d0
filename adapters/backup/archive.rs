//! Writing one archive, as a stream.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use flate2::{Compression, GzBuilder};
use tar::{Builder, Header};
use tempfile::NamedTempFile;
use u1z_core::base::{StoreError, StoreResult};
use u1z_core::memory::MemoryLock;

use super::contents::{Contents, DATABASE, Found, STATE, UNFINISHED, is_structure};
use super::database;
use super::free_space::free_space_in;
use super::label::{LABEL, is_archive};
use crate::account::as_caller;
use crate::home::memory::wait_for;

/// Most of a large home is photos, which no level shrinks, and which the very fastest makes 5% larger.
const LEVEL: Compression = Compression::new(2);
const BUFFER: usize = 128 * 1024;

#[derive(Debug, Default)]
pub struct Written {
    pub files: usize,
    pub bytes: u64,
    /// What it lacks, and why.
    pub unreadable: Vec<(PathBuf, io::Error)>,
}

/// Writes `file` whole or not at all, for its owner's eyes only. It replaces nothing but an earlier backup.
pub fn write(contents: &Contents, file: &Path) -> StoreResult<Written> {
    let written = if !contents.home.join(STATE).is_dir() {
        Err(io::Error::other(format!("there is no home at {}; set U1Z_HOME", contents.home.display())))
    } else if as_caller(|| is_other_file(file)) {
        Err(io::Error::other("it exists and is not a backup; name a new file"))
    } else {
        write_whole(contents, file)
    };
    written.map_err(|error| StoreError(format!("cannot back up to {}: {error}", file.display())))
}

fn is_other_file(file: &Path) -> bool {
    fs::metadata(file).is_ok_and(|old| !old.is_file() || old.len() > 0 && !is_archive(file))
}

/// Under `sudo`, the home is read as the service, and only `file` is written as the caller.
fn write_whole(contents: &Contents, file: &Path) -> io::Result<Written> {
    let folder = file.parent().ok_or(ErrorKind::IsADirectory)?;
    // The database's snapshot lies there too for a while.
    let snapshot = fs::metadata(contents.home.join(DATABASE)).map_or(0, |database| database.len());
    let room = as_caller(|| free_space_in(folder))?.saturating_sub(snapshot);
    let unfinished = as_caller(|| unfinished_in(folder))?;
    let packed = pack(contents, Bounded { file: unfinished.as_file(), room }, folder);
    as_caller(move || {
        let written = packed?;
        unfinished.as_file().sync_all()?;
        let bytes = unfinished.persist(file)?.metadata()?.len();
        File::open(folder)?.sync_all()?;
        Ok(Written { bytes, ..written })
    })
}

fn pack(contents: &Contents, output: Bounded, scratch: &Path) -> io::Result<Written> {
    let output = BufWriter::with_capacity(BUFFER, output);
    let gzip = GzBuilder::new().comment(LABEL).write(output, LEVEL);
    let tar = Builder::new(BufWriter::with_capacity(BUFFER, gzip));
    let mut packer = Packer { home: &contents.home, tar, written: Written::default() };
    packer.add_state(contents, scratch)?;
    contents.walk_files(&mut |path, found| packer.add(path, found))?;
    let Packer { tar, written, .. } = packer;
    tar.into_inner()?.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?.flush()?;
    Ok(written)
}

fn unfinished_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(folder)
}

struct Packer<'a, W: Write> {
    home: &'a Path,
    tar: Builder<W>,
    written: Written,
}

impl<W: Write> Packer<'_, W> {
    fn add_state(&mut self, contents: &Contents, scratch: &Path) -> io::Result<()> {
        // Memory and the database must agree on what is memorised and what is forgotten.
        let writing = wait_for(&self.home.join(STATE), MemoryLock::Writing).map_err(io::Error::other)?;
        let live = self.home.join(DATABASE);
        // The caller's folder may be closed to the service.
        let make_copy = || unfinished_in(scratch).or_else(|_| unfinished_in(&self.home.join(STATE)));
        let copy = database::is_expected(&live)?.then(make_copy).transpose()?;
        copy.iter().try_for_each(|copy| database::snapshot(&live, copy.path()))?;
        contents.walk_state(&mut |path, found| self.add(path, found))?;
        drop(writing);
        copy.map_or(Ok(()), |copy| self.add_file(Path::new(DATABASE), copy.into_file()))
    }

    fn add(&mut self, path: &Path, found: Found) -> io::Result<()> {
        let full = self.home.join(path);
        let unreadable = match found {
            Found::Entry(found) if found.is_dir() => {
                return self.tar.append_data(&mut header(&found), path, io::empty());
            }
            Found::Entry(found) if found.is_symlink() => match fs::read_link(full) {
                Ok(target) => return self.tar.append_link(&mut header(&found), path, target),
                Err(error) => error,
            },
            Found::Entry(_) => match open(&full, is_structure(path)) {
                Ok(file) => return self.add_file(path, file),
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
                Err(error) => error,
            },
            Found::LeftOut => return Ok(()),
            Found::Unreadable(error) => error,
        };
        self.written.unreadable.push((path.into(), unreadable));
        Ok(())
    }

    fn add_file(&mut self, path: &Path, file: File) -> io::Result<()> {
        let found = file.metadata()?;
        let mut content = file.take(found.len());
        self.tar.append_data(&mut header(&found), path, &mut content)?;
        self.written.files += 1;
        match content.limit() {
            0 => Ok(()),
            _ => Err(io::Error::other("a file was cut short while it was read; try again")),
        }
    }
}

/// A command may have put a link or a pipe in the file's place since it was listed.
fn open(path: &Path, follow: bool) -> io::Result<File> {
    File::options().read(true).custom_flags(libc::O_NONBLOCK | if follow { 0 } else { libc::O_NOFOLLOW }).open(path)
}

fn header(found: &Metadata) -> Header {
    let mut header = Header::new_gnu();
    header.set_metadata(found);
    header
}

/// A file that refuses more than `room` bytes.
struct Bounded<'a> {
    file: &'a File,
    room: u64,
}

impl Write for Bounded<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let too_full = || io::Error::other("the disk is too full; free some space or choose another disk");
        self.room = self.room.checked_sub(bytes.len() as u64).ok_or_else(too_full)?;
        self.file.write_all(bytes).and(Ok(bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
