//! The restic repository that holds the nightly backups, each file's content once.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Read, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use chrono::NaiveDate;
use rustix::process::{Signal, nice, set_parent_process_death_signal};
use serde::Deserialize;

use crate::account::as_caller;
use crate::program;

/// Its name in the backup folder.
pub const REPOSITORY: &str = "restic";
/// restic insists on one. It is no secret, so that the disk alone is enough to restore.
const PASSWORD: &str = "u1z";
/// Removing a night rewrites the packs that it shares with others, so they are as small as restic allows.
const PACK_MEGABYTES: &str = "4";
/// Each backup is followed by reading one part of so many, which finds a bad sector within a month.
const CHECKED_PARTS: u64 = 30;
/// The snapshot was made, but some files could not be read.
const EXIT_INCOMPLETE: i32 = 3;

#[derive(Clone)]
pub struct Repository {
    restic: PathBuf,
    pub folder: PathBuf,
}

/// One night's backup. All but its id is kept in its tags.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    pub id: String,
    /// Counts up, so that the order doesn't depend on the clock.
    pub number: u64,
    pub night: NaiveDate,
    /// The id of the home that made it.
    pub home: String,
    pub fingerprint: String,
    pub complete: bool,
}

/// What a backup did, or would do. Sizes are before compression.
#[derive(Deserialize)]
pub struct Summary {
    #[serde(default)]
    pub data_added: u64,
    pub total_bytes_processed: u64,
    #[serde(skip)]
    pub lacks_files: bool,
}

/// The files of a backup: `paths` are relative to `top`, and folders among them are taken whole.
pub struct Selection<'a> {
    pub top: &'a Path,
    pub paths: &'a [PathBuf],
    /// Files that are as this snapshot has them are not read again.
    pub previous: Option<&'a Snapshot>,
}

impl Repository {
    /// `path` is written like `PATH`.
    pub fn at(folder: PathBuf, path: &OsStr) -> io::Result<Self> {
        let missing = || io::Error::other("restic is not installed; run `sudo apt install restic`");
        Ok(Self { restic: program::find("restic", path).ok_or_else(missing)?, folder })
    }

    /// It is made in the empty folder `unfinished` and then moved, so that a power cut leaves no half of one.
    pub fn create(&self, unfinished: &Path) -> io::Result<()> {
        run(Self { folder: unfinished.into(), ..self.clone() }.command().arg("init"))?;
        fs::rename(unfinished, &self.folder)
    }

    /// In the order of their making. Any that u1z did not make are left out.
    pub fn snapshots(&self) -> io::Result<Vec<Snapshot>> {
        #[derive(Deserialize)]
        struct Listed {
            id: String,
            #[serde(default)]
            tags: Vec<String>,
        }
        let listing = run(self.command().args(["snapshots", "--json", "--no-lock"]))?;
        let listed: Vec<Listed> = serde_json::from_slice(&listing.stdout)?;
        let mut snapshots: Vec<_> = listed.into_iter().filter_map(|it| Snapshot::from_tags(it.id, &it.tags)).collect();
        snapshots.sort_by_key(|snapshot| snapshot.number);
        Ok(snapshots)
    }

    /// Removes the lock that a power cut or a stop has left.
    pub fn unlock(&self) -> io::Result<()> {
        let is_locked = fs::read_dir(self.folder.join("locks")).is_ok_and(|mut locks| locks.next().is_some());
        if is_locked { run(self.command().arg("unlock")).map(drop) } else { Ok(()) }
    }

    pub fn estimate(&self, selection: &Selection) -> io::Result<Summary> {
        self.run_backup(selection, ["--dry-run".to_owned()])
    }

    pub fn back_up(&self, selection: &Selection, snapshot: &Snapshot) -> io::Result<Summary> {
        self.run_backup(selection, snapshot.tags().map(|tag| format!("--tag={tag}")))
    }

    /// Erases every byte that only these held, since members may have had some of it forgotten.
    pub fn remove(&self, ids: &[&str]) -> io::Result<()> {
        run(self.command().args(["forget", "--prune", "--max-unused", "0"]).args(ids)).map(drop)
    }

    /// Reads its structure, and the part of its data whose turn it is after that many backups.
    pub fn check(&self, backups_made: u64) -> io::Result<()> {
        let part = format!("--read-data-subset={}/{CHECKED_PARTS}", backups_made % CHECKED_PARTS + 1);
        run(self.command().args(["check", &part])).map(drop)
    }

    /// A folder of a snapshot, as a tar. Under `sudo` it is read as the caller, and nothing is written.
    pub fn dump(&self, snapshot: &Snapshot, folder: &Path) -> io::Result<Dump> {
        let mut command = self.command();
        command.args(["dump", "--no-lock", &snapshot.id]).arg(Path::new("/").join(folder));
        as_caller(|| command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()).map(Dump)
    }

    fn run_backup(&self, selection: &Selection, options: impl IntoIterator<Item = String>) -> io::Result<Summary> {
        let mut list = fs::File::from(rustix::fs::memfd_create("paths", rustix::fs::MemfdFlags::CLOEXEC)?);
        for path in selection.paths {
            list.write_all(&[path.as_os_str().as_bytes(), &[0]].concat())?;
        }
        list.rewind()?;
        let mut command = self.command();
        command.args(["backup", "--json", "--files-from-raw", "-"]).args(options);
        command.args(selection.previous.map(|previous| format!("--parent={}", previous.id)));
        let output = command.current_dir(selection.top).stdin(list).output()?;
        let lacks_files = output.status.code() == Some(EXIT_INCOMPLETE);
        if !output.status.success() && !lacks_files {
            return Err(failure(&output.stderr));
        }
        let mut lines = output.stdout.rsplit(|byte| *byte == b'\n');
        let summary = lines.find_map(|line| serde_json::from_slice(line).ok());
        Ok(Summary { lacks_files, ..summary.ok_or_else(|| failure(b"it gave no summary"))? })
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.restic);
        command.arg("--repo").arg(&self.folder).args(["--quiet", "--no-cache", "--pack-size", PACK_MEGABYTES]);
        // Each core that it uses costs it memory, of which a Pi has little.
        command.env_clear().envs([("RESTIC_PASSWORD", PASSWORD), ("GOMAXPROCS", "2"), ("GOGC", "50")]);
        // It writes each pack there first, which would wear the card twice.
        command.envs(Some("/dev/shm").filter(|folder| Path::new(folder).is_dir()).map(|folder| ("TMPDIR", folder)));
        command.stdin(Stdio::null());
        let yield_to_u1z = || Ok(nice(15).and(set_parent_process_death_signal(Some(Signal::INT)))?);
        // SAFETY: it makes only system calls.
        unsafe { command.pre_exec(yield_to_u1z) };
        command
    }
}

impl Snapshot {
    fn tags(&self) -> [String; 5] {
        let Self { number, night, home, fingerprint, complete, .. } = self;
        [
            format!("number={number}"),
            format!("night={night}"),
            format!("home={home}"),
            format!("fingerprint={fingerprint}"),
            format!("complete={complete}"),
        ]
    }

    fn from_tags(id: String, tags: &[String]) -> Option<Self> {
        let tag = |name: &str| tags.iter().find_map(|tag| tag.strip_prefix(name)?.strip_prefix('='));
        Some(Self {
            id,
            number: tag("number")?.parse().ok()?,
            night: tag("night")?.parse().ok()?,
            home: tag("home")?.into(),
            fingerprint: tag("fingerprint")?.into(),
            complete: tag("complete")?.parse().ok()?,
        })
    }
}

/// restic's output, which ends in an error if restic fails.
pub struct Dump(Child);

impl Read for Dump {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.stdout.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.read(buffer)?;
        if length == 0 && !buffer.is_empty() {
            let mut said = Vec::new();
            self.0.stderr.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.read_to_end(&mut said)?;
            if !self.0.wait()?.success() {
                return Err(failure(&said));
            }
        }
        Ok(length)
    }
}

impl Drop for Dump {
    fn drop(&mut self) {
        let _ = as_caller(|| self.0.kill()).and_then(|()| self.0.wait());
    }
}

fn run(command: &mut Command) -> io::Result<Output> {
    let output = command.output()?;
    if output.status.success() { Ok(output) } else { Err(failure(&output.stderr)) }
}

/// Only its verdict: the lines before it can name members' files.
fn failure(stderr: &[u8]) -> io::Error {
    let said = String::from_utf8_lossy(stderr);
    let verdict = said.lines().rfind(|line| line.contains("Fatal: ")).or(said.lines().next());
    io::Error::other(format!("restic: {}", verdict.unwrap_or("it was killed")))
}
