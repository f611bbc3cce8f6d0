//! The connection, on a thread of its own.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use chrono::{DateTime, Utc};
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};
use tokio::sync::oneshot;
use u1z_core::base::{StoreError, StoreResult, Wakeup, lock};

use super::columns::Time;
use super::migrate;

/// How long a write waits for another process's.
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);
/// How soon another process's write is noticed.
const OUTSIDE_CHECK: Duration = Duration::from_millis(400);

type Job = Box<dyn FnOnce(&mut Connection) + Send>;

#[derive(Clone)]
pub struct Database {
    jobs: mpsc::Sender<Job>,
    path: Arc<Path>,
    wakeups: Arc<Mutex<Vec<Wakeup>>>,
}

impl Database {
    /// Opens the file, creating or migrating it as needed.
    ///
    /// # Errors
    /// It is damaged, unwritable or from a newer u1z, and is left as it was.
    pub fn open(path: &Path) -> StoreResult<Self> {
        let connection = connect(path)?;
        let (jobs, queue) = mpsc::channel();
        let wakeups = Arc::<Mutex<Vec<Wakeup>>>::default();
        let ringers = wakeups.clone();
        let thread = std::thread::Builder::new().name("database".into());
        thread.spawn(move || serve(connection, &queue, &ringers)).map_err(|error| StoreError(error.to_string()))?;
        Ok(Self { jobs, path: path.into(), wakeups })
    }

    /// A bell that also rings when another process has written.
    pub fn wakeup(&self) -> Wakeup {
        let wakeup = Wakeup::default();
        lock(&self.wakeups).push(wakeup.clone());
        wakeup
    }

    /// Runs `query` on one consistent view.
    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Transaction) -> rusqlite::Result<T> + Send + 'static,
    ) -> StoreResult<T> {
        self.transact(TransactionBehavior::Deferred, query).await
    }

    /// Runs `change` as one transaction, which is on the disk when this returns.
    /// It runs to its end even if the caller stops waiting.
    pub async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Transaction) -> rusqlite::Result<T> + Send + 'static,
    ) -> StoreResult<T> {
        self.transact(TransactionBehavior::Immediate, change).await
    }

    /// When this home was last restored from a backup.
    pub async fn restored_at(&self) -> StoreResult<Option<DateTime<Utc>>> {
        let last = self
            .read(|tx| tx.query_row("SELECT max(restored_at) FROM restores", [], |row| row.get::<_, Option<Time>>(0)));
        Ok(last.await?.map(|time| time.0))
    }

    /// Runs `work` outside any transaction, as a checkpoint needs.
    pub async fn with_connection<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> StoreResult<T> {
        let (reply, answer) = oneshot::channel();
        // If the thread is gone, so is `reply`, which is reported below.
        let _ = self.jobs.send(Box::new(move |connection| drop(reply.send(work(connection)))));
        let done = answer.await.map_err(|_| StoreError("the database thread has stopped".into()))?;
        done.map_err(|error| explain(&self.path, &error))
    }

    async fn transact<T: Send + 'static>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Transaction) -> rusqlite::Result<T> + Send + 'static,
    ) -> StoreResult<T> {
        self.with_connection(move |connection| {
            let tx = connection.transaction_with_behavior(behavior)?;
            let done = work(&tx)?;
            tx.commit()?;
            Ok(done)
        })
        .await
    }
}

fn connect(path: &Path) -> StoreResult<Connection> {
    let failed = |error| explain(path, &error);
    let mut connection = Connection::open(path).map_err(failed)?;
    connection.busy_timeout(BUSY_TIMEOUT).map_err(failed)?;
    connection.set_prepared_statement_cache_capacity(32);
    let version = migrate::version(&connection).map_err(failed)?;
    refuse_newer(path, version)?;
    let pragmas = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;
                   PRAGMA secure_delete = ON; PRAGMA cache_size = -512; PRAGMA journal_size_limit = 4194304;";
    connection.execute_batch(pragmas).map_err(failed)?;
    if version < migrate::FORMAT_VERSION {
        migrate::upgrade(&mut connection, path).map_err(failed)?;
    }
    Ok(connection)
}

pub(super) fn refuse_newer(path: &Path, version: u32) -> StoreResult<()> {
    if version > migrate::FORMAT_VERSION {
        return Err(StoreError(format!(
            "{} is from a newer u1z (format {version}; this one reads up to {}); upgrade u1z",
            path.display(),
            migrate::FORMAT_VERSION
        )));
    }
    Ok(())
}

fn serve(mut connection: Connection, queue: &mpsc::Receiver<Job>, wakeups: &Mutex<Vec<Wakeup>>) {
    let outside_writes = |connection: &Connection| {
        let mut pragma = connection.prepare_cached("PRAGMA data_version").ok()?;
        pragma.query_row([], |row| row.get::<_, i64>(0)).ok()
    };
    let mut seen = outside_writes(&connection);
    let mut checked = Instant::now();
    loop {
        match queue.recv_timeout(OUTSIDE_CHECK.saturating_sub(checked.elapsed())) {
            Ok(job) => job(&mut connection),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        if checked.elapsed() >= OUTSIDE_CHECK {
            checked = Instant::now();
            let now = outside_writes(&connection);
            if std::mem::replace(&mut seen, now) != now {
                lock(wakeups).iter().for_each(Wakeup::wake);
            }
        }
    }
}

pub(super) fn explain(path: &Path, error: &rusqlite::Error) -> StoreError {
    let path = path.display();
    StoreError(match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => format!("cannot write {path}: the disk is full; free some space"),
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
            format!("{path} is damaged ({error}); move the home aside and run `u1z restore` with the latest backup")
        }
        Some(ErrorCode::SystemIoFailure) => {
            format!("cannot use {path}: {error}; check that the disk is not full or failing")
        }
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            format!("cannot open {path}: {error}; check that it and its folder are writable and the disk is not full")
        }
        _ => format!("cannot use {path}: {error}"),
    })
}
