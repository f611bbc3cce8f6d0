//! The connection, on a thread of its own.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use rusqlite::{Connection, MAIN_DB, Transaction, TransactionBehavior};
use tokio::sync::{oneshot, watch};
use u1z_core::base::{StoreError, StoreResult, Wakeup, lock};
use u1z_core::storage_alarm::StoreHealth;

use super::columns::Time;
use super::connect::connect;
use super::errors::{explain, is_damage, is_disk_fault};
use super::{health, migrate};

/// How soon another process's write is noticed.
const OUTSIDE_CHECK: Duration = Duration::from_millis(400);
/// How long a stop waits for another connection's reading.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);
/// A small write may succeed where a real one has just failed, so none is tried for this long.
const FAULT_LASTS: Duration = Duration::from_secs(2);

enum Request {
    Run(Box<dyn FnOnce(&mut Connection) + Send>),
    Close(mpsc::Sender<()>),
}

#[derive(Clone)]
enum Fault {
    /// It lasts until the database is restored.
    Damage(StoreError),
    Disk(StoreError, Instant),
}

#[derive(Clone)]
pub struct Database {
    requests: mpsc::Sender<Request>,
    path: Arc<Path>,
    wakeups: Arc<Mutex<Vec<Wakeup>>>,
    last_fault: watch::Sender<Option<Fault>>,
}

impl Database {
    /// Opens the file, creating or migrating it as needed.
    ///
    /// # Errors
    /// It is damaged, gone or from a newer u1z, and is left as it was.
    pub fn open(path: &Path) -> StoreResult<Self> {
        let connection = connect(path)?;
        let (requests, queue) = mpsc::channel();
        let wakeups = Arc::<Mutex<Vec<Wakeup>>>::default();
        let (to_wake, own_path) = (wakeups.clone(), path.to_owned());
        let thread = std::thread::Builder::new().name("database".into());
        thread
            .spawn(move || serve(connection, &own_path, &queue, &to_wake))
            .map_err(|error| StoreError(error.to_string()))?;
        Ok(Self { requests, path: path.into(), wakeups, last_fault: watch::Sender::new(None) })
    }

    /// Like [`Self::open`], for a process that works on the home. From now on, a missing file is damage.
    pub fn open_for_home(path: &Path) -> StoreResult<(Self, CloseOnDrop)> {
        let database = Self::open(path)?;
        health::give_home_an_id(path);
        let closing = CloseOnDrop(database.requests.clone());
        Ok((database, closing))
    }

    /// One that is also woken when another process has written.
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
        let _ = self.requests.send(Request::Run(Box::new(move |connection| drop(reply.send(work(connection))))));
        let done = answer.await.map_err(|_| StoreError("the database thread has stopped".into()))?;
        done.map_err(|error| self.note_failure(&error))
    }

    fn note_failure(&self, error: &rusqlite::Error) -> StoreError {
        let explained = explain(&self.path, error);
        let is_damaged = matches!(*self.last_fault.borrow(), Some(Fault::Damage(_)));
        if is_damage(error) {
            self.last_fault.send_replace(Some(Fault::Damage(explained.clone())));
        } else if is_disk_fault(error) && !is_damaged {
            self.last_fault.send_replace(Some(Fault::Disk(explained.clone(), Instant::now())));
        }
        explained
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

/// Leaves the write-ahead log empty, and ends the database's thread, when it is dropped.
pub struct CloseOnDrop(mpsc::Sender<Request>);

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        let (closed, when_closed) = mpsc::channel();
        if self.0.send(Request::Close(closed)).is_ok() {
            let _ = when_closed.recv();
        }
    }
}

#[async_trait]
impl StoreHealth for Database {
    async fn fault(&self) -> Option<StoreError> {
        let last = self.last_fault.borrow().clone();
        match last {
            Some(Fault::Damage(error)) => return Some(error),
            Some(Fault::Disk(error, at)) if at.elapsed() < FAULT_LASTS => return Some(error),
            Some(Fault::Disk(..)) => {
                let rewrite = |tx: &Transaction| tx.pragma_update(None, "user_version", migrate::version(tx)?);
                if let Err(error) = self.write(rewrite).await {
                    return Some(error);
                }
                self.last_fault.send_if_modified(|fault| fault.take().is_none());
            }
            None => {}
        }
        health::examine_disk(&self.path).err().map(|error| explain(&self.path, &error))
    }

    async fn failed(&self) {
        // It fails only without a sender, which `self` holds.
        let _ = self.last_fault.subscribe().changed().await;
    }
}

fn serve(mut connection: Connection, path: &Path, queue: &mpsc::Receiver<Request>, wakeups: &Mutex<Vec<Wakeup>>) {
    let outside_writes = |connection: &Connection| {
        let mut pragma = connection.prepare_cached("PRAGMA data_version").ok()?;
        pragma.query_row([], |row| row.get::<_, i64>(0)).ok()
    };
    let is_read_only = |connection: &Connection| connection.is_readonly(MAIN_DB) == Ok(true);
    let mut seen = outside_writes(&connection);
    let mut checked = Instant::now();
    loop {
        match queue.recv_timeout(OUTSIDE_CHECK.saturating_sub(checked.elapsed())) {
            Ok(Request::Run(job)) => job(&mut connection),
            Ok(Request::Close(_closed_when_dropped)) => return close(connection),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        if checked.elapsed() >= OUTSIDE_CHECK {
            checked = Instant::now();
            if is_read_only(&connection)
                && health::examine_disk(path).is_ok()
                && let Some(writable) = connect(path).ok().filter(|again| !is_read_only(again))
            {
                (connection, seen) = (writable, None);
            }
            let now = outside_writes(&connection);
            if std::mem::replace(&mut seen, now) != now {
                lock(wakeups).iter().for_each(Wakeup::wake);
            }
        }
    }
}

/// SQLite takes a bad sector in the log for its end, and drops what follows without a word.
/// It empties the log by itself only if no other connection is open.
fn close(connection: Connection) {
    let emptied = connection.busy_timeout(CLOSE_TIMEOUT);
    if let Err(error) = emptied.and_then(|()| connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")) {
        tracing::warn!("cannot empty the database's log: {error}");
    }
}
