//! The index's file: sharing it between processes, and starting it afresh.

use std::fs::{self, File, OpenOptions};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::PathBuf;

use rusqlite::{Connection, ErrorCode};
use u1z_core::base::{StoreError, StoreResult};
use u1z_core::files::Folders;
use u1z_core::search::TERMS_VERSION;

use super::{IndexError, IndexResult};

const SCHEMA: &str = include_str!("schema.sql");
/// A power cut may cost the last changes, which are then found again.
const PRAGMAS: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;
                       PRAGMA cache_size = -256; PRAGMA journal_size_limit = 1048576; PRAGMA temp_store = MEMORY;";

#[derive(Clone)]
pub struct IndexFile {
    path: PathBuf,
    /// Stands for all that the content depends on. An index of another edition is rebuilt.
    edition: i32,
}

impl IndexFile {
    pub fn new(path: PathBuf, folders: &Folders) -> Self {
        let mut hasher = DefaultHasher::new();
        (SCHEMA, TERMS_VERSION, env!("CARGO_PKG_VERSION"), &folders.home, &folders.extra).hash(&mut hasher);
        Self { path, edition: hasher.finish() as i32 | 1 }
    }

    /// Runs `work` while nobody else uses the index. If the index proves damaged, it is removed and `work` runs again.
    ///
    /// Originals are read under this lock too, so no text that was read before a purge is stored after it.
    pub fn locked<T>(&self, mut work: impl FnMut() -> IndexResult<T>) -> StoreResult<T> {
        let mut attempt = || {
            let lock = File::create(self.beside("-lock"))?;
            lock.lock()?;
            match work() {
                Err(IndexError::Index(error)) if is_damage(&error) => {
                    tracing::warn!("rebuilding {}: {error}", self.path.display());
                    self.remove()?;
                    work()
                }
                done => done,
            }
        };
        attempt().map_err(|failure| match failure {
            IndexError::Source(error) => error,
            _ => StoreError(format!(
                "cannot use the search index {}: {failure}; check that the disk is writable and not full",
                self.path.display()
            )),
        })
    }

    /// Changes when the file is replaced.
    pub fn identity(&self) -> Option<u64> {
        fs::metadata(&self.path).ok().map(|metadata| metadata.ino())
    }

    pub fn open(&self) -> IndexResult<Connection> {
        if self.path.exists() {
            let index = self.connect()?;
            if index.pragma_query_value(None, "user_version", |row| row.get::<_, i32>(0))? == self.edition {
                return Ok(index);
            }
        }
        self.remove()?;
        OpenOptions::new().write(true).create_new(true).mode(0o600).open(&self.path)?;
        let index = self.connect()?;
        index.execute_batch(&format!("BEGIN; {SCHEMA} PRAGMA user_version = {}; COMMIT;", self.edition))?;
        Ok(index)
    }

    /// `None` if nothing is indexed. What a deleted index left behind goes then.
    pub fn open_existing(&self) -> IndexResult<Option<Connection>> {
        if self.path.exists() {
            return self.open().map(Some);
        }
        self.remove()?;
        Ok(None)
    }

    fn connect(&self) -> rusqlite::Result<Connection> {
        let index = Connection::open(&self.path)?;
        index.set_prepared_statement_cache_capacity(32);
        index.execute_batch(PRAGMAS)?;
        Ok(index)
    }

    fn remove(&self) -> io::Result<()> {
        ["", "-wal", "-shm"].into_iter().try_for_each(|ending| match fs::remove_file(self.beside(ending)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            done => done,
        })
    }

    fn beside(&self, ending: &str) -> PathBuf {
        let mut path = self.path.clone();
        path.as_mut_os_string().push(ending);
        path
    }
}

/// Damage can show as almost any error, so it is whatever has no other explanation.
fn is_damage(error: &rusqlite::Error) -> bool {
    use ErrorCode::{DatabaseBusy, DiskFull, OutOfMemory};
    !matches!(error.sqlite_error_code(), Some(DatabaseBusy | DiskFull | OutOfMemory))
}
