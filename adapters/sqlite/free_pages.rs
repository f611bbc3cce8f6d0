//! Giving a database's free pages back to a disk that is too full for `VACUUM`, by making holes of them.
//!
//! SQLite never reads what a free page holds. See <https://www.sqlite.org/fileformat.html#the_freelist>.

use std::fs::{self, File};
use std::io;
use std::mem::ManuallyDrop;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::Path;

use rusqlite::{Connection, TransactionBehavior, ffi};
use rustix::fs::{FallocateFlags, fallocate};

use super::errors::failure;
use super::health::version_and_soundness;

/// Where the file's header names the first *trunk*. A trunk is a free page that holds four-byte numbers:
/// the next trunk's, a count, and so many other free pages'.
const FIRST_TRUNK_AT: u64 = 32;

/// Afterwards they take no room, and read as zeros.
pub fn give_back(connection: &mut Connection, path: &Path) -> rusqlite::Result<()> {
    connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
    // With writers locked out and the log empty, the file is the whole database, and stays as it is.
    let tx = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    if !fs::metadata(path.with_extension("db-wal")).is_ok_and(|log| log.len() == 0) {
        return Err(failure(ffi::SQLITE_BUSY, "another program is using it"));
    }
    // A damaged list could name a page that is in use.
    let (_, is_sound) = version_and_soundness(&tx)?;
    if !is_sound {
        return Err(failure(ffi::SQLITE_CORRUPT, "it fails SQLite's own check"));
    }
    let page_size: u32 = tx.pragma_query_value(None, "page_size", |row| row.get(0))?;
    make_holes(path, page_size.into()).map_err(|error| failure(ffi::SQLITE_FULL, error.to_string()))?;
    tx.rollback()?;
    // Or SQLite could write a trunk's old content back from its cache.
    connection.execute_batch("PRAGMA shrink_memory")
}

fn make_holes(path: &Path, page_size: u64) -> io::Result<()> {
    // Closing it would release the locks that SQLite holds on the same file.
    let file = ManuallyDrop::new(File::options().read(true).write(true).open(path)?);
    for hole in joined(free_ranges(&file, page_size)?) {
        fallocate(&*file, FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE, hole.start, hole.end - hole.start)?;
    }
    file.sync_all()
}

/// The bytes of the free pages, but for the trunks' numbers.
fn free_ranges(file: &File, page_size: u64) -> io::Result<Vec<Range<u64>>> {
    let number_at = |offset| {
        let mut bytes = [0; 4];
        file.read_exact_at(&mut bytes, offset).map(|()| u64::from(u32::from_be_bytes(bytes)))
    };
    let bytes_of = |page: u64| (page - 1) * page_size..page * page_size;
    let mut ranges = Vec::new();
    let mut next_trunk = number_at(FIRST_TRUNK_AT)?;
    while next_trunk != 0 {
        let trunk = bytes_of(next_trunk);
        next_trunk = number_at(trunk.start)?;
        let listed = trunk.start + 8..trunk.start + 8 + 4 * number_at(trunk.start + 4)?;
        ranges.push(listed.end..trunk.end);
        for offset in listed.step_by(4) {
            ranges.push(bytes_of(number_at(offset)?));
        }
    }
    Ok(ranges)
}

/// With neighbours made one, since each hole is a write to the card.
fn joined(mut ranges: Vec<Range<u64>>) -> Vec<Range<u64>> {
    ranges.sort_by_key(|range| range.start);
    let mut joined: Vec<Range<u64>> = Vec::new();
    for range in ranges.into_iter().filter(|range| !range.is_empty()) {
        match joined.last_mut() {
            Some(last) if last.end == range.start => last.end = range.end,
            _ => joined.push(range),
        }
    }
    joined
}
