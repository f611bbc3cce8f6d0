//! Stopping a command before it, or all commands together, exhaust the machine. It needs no cgroup.

use std::collections::BTreeMap;
use std::io;
use std::num::{NonZeroU32, NonZeroU64};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use cap_std::fs::Dir;
use rustix::fs::{StatVfs, fstatvfs, statvfs};
use serde::Deserialize;
use u1z_core::base::lock;

use super::inside::Program;
use crate::blocking;
use crate::workspace::Layout;

const LOOK_EVERY: Duration = Duration::from_millis(40);
const MB: u64 = 1 << 20;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ShellSettings {
    /// For a command that names no timeout.
    pub timeout_seconds: NonZeroU64,
    /// For all running commands together. Default: half of the machine's memory.
    pub memory_mb: Option<NonZeroU32>,
    /// Processes and threads of one command.
    pub processes: NonZeroU32,
    /// What commands must leave free on the home's disk and the system's.
    pub keep_free_mb: u32,
}

impl Default for ShellSettings {
    fn default() -> Self {
        let (timeout_seconds, processes) = const { (NonZeroU64::new(120).unwrap(), NonZeroU32::new(256).unwrap()) };
        Self { timeout_seconds, memory_mb: None, processes, keep_free_mb: 1024 }
    }
}

#[derive(Clone)]
pub struct Limits {
    settings: ShellSettings,
    /// The bytes that each running command holds.
    held: Arc<Mutex<BTreeMap<RawFd, u64>>>,
}

/// What one command may take, given what was free when it began.
pub struct Allowance {
    limits: Limits,
    memory: u64,
    least_available_memory: u64,
    disks: Vec<Disk>,
}

struct Disk {
    number: u64,
    path: PathBuf,
    least_bytes: u64,
    least_files: u64,
    nearly_full: bool,
}

impl Limits {
    pub fn new(settings: ShellSettings) -> Self {
        Self { settings, held: Arc::default() }
    }

    pub fn default_timeout(&self) -> u64 {
        self.settings.timeout_seconds.get()
    }

    /// It blocks.
    pub fn allowance(&self, layout: &Layout) -> io::Result<Allowance> {
        let meminfo = std::fs::read_to_string("/proc/meminfo")?;
        let total = kilobytes(&meminfo, "MemTotal:");
        let on = |path: &Path| Some((path.metadata().ok()?.dev(), path.to_owned()));
        // A full USB disk harms nobody, and a small one must stay usable.
        let mut disks: BTreeMap<_, _> = [Path::new("/"), &layout.home].into_iter().filter_map(on).collect();
        disks
            .retain(|disk, _| layout.shown.iter().filter_map(|folder| on(&folder.path)).any(|(used, _)| used == *disk));
        let reserve = u64::from(self.settings.keep_free_mb) * MB;
        Ok(Allowance {
            limits: self.clone(),
            memory: self.settings.memory_mb.map_or(total / 2, |limit| u64::from(limit.get()) * MB),
            least_available_memory: least_to_leave(total / 16, kilobytes(&meminfo, "MemAvailable:") / 2),
            disks: disks
                .into_iter()
                .map(|(number, path)| Disk::measure(number, path, reserve))
                .collect::<io::Result<_>>()?,
        })
    }
}

impl Disk {
    fn measure(number: u64, path: PathBuf, reserve: u64) -> io::Result<Self> {
        let stat = statvfs(&path)?;
        let (least_bytes, least_files) =
            (least_to_leave(reserve, free(&stat)), least_to_leave(stat.f_files / 50, stat.f_favail));
        Ok(Self { number, path, least_bytes, least_files, nearly_full: free(&stat) < reserve / 4 })
    }

    fn is_overdrawn(&self) -> bool {
        statvfs(&self.path).is_ok_and(|stat| free(&stat) < self.least_bytes || stat.f_favail < self.least_files)
    }
}

impl Allowance {
    /// The kernel's own limits, which hold between two looks.
    pub fn bind(&self, program: &mut Program) {
        // A little over, so that the watch sees a fork bomb and ends it. Root is exempt, and has only the watch.
        program.most_tasks = Some(u64::from(self.limits.settings.processes.get()) + 32);
        // Runtimes reserve far more than they touch.
        program.most_data = Some(self.memory.max(1024 * MB));
        // Or one short command after another would take the rest.
        program.largest_file = self.is_disk_nearly_full().then_some(0);
        program.trash.least_free = self.disks.iter().map(|disk| (disk.number, disk.least_bytes)).collect();
    }

    pub fn is_disk_nearly_full(&self) -> bool {
        self.disks.iter().any(|disk| disk.nearly_full)
    }

    /// Returns only when the command must be stopped, with the reason.
    pub async fn watch(self, processes: OwnedFd, scratch: [OwnedFd; 2]) -> io::Error {
        let watch = Arc::new(Watch { allowance: self, processes: Dir::from(processes), scratch });
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            let watch = watch.clone();
            if let Err(reason) = blocking(move || watch.look()).await {
                return reason;
            }
        }
    }
}

struct Watch {
    allowance: Allowance,
    processes: Dir,
    scratch: [OwnedFd; 2],
}

impl Watch {
    fn look(&self) -> io::Result<()> {
        let Allowance { limits, memory, least_available_memory, disks } = &self.allowance;
        let stop = |reason: String| Err(io::Error::other(reason));
        let scratch = self.scratch.iter().filter_map(|folder| fstatvfs(folder).ok());
        let mut bytes: u64 = scratch.map(|stat| (stat.f_blocks - stat.f_bfree) * stat.f_frsize).sum();
        let mut tasks = 0;
        for entry in self.processes.entries()?.flatten() {
            let Ok(id) = entry.file_name().to_string_lossy().parse::<u32>() else { continue };
            let status = self.processes.read(format!("{id}/status")).unwrap_or_default();
            let status = String::from_utf8_lossy(&status);
            bytes += ["RssAnon:", "RssShmem:", "VmSwap:"].map(|name| kilobytes(&status, name)).iter().sum::<u64>();
            tasks += field(&status, "Threads:").max(1);
            if tasks > limits.settings.processes.get().into() {
                return stop(format!("it ran over {} processes at once", limits.settings.processes));
            }
        }
        if self.is_largest_over_budget(bytes) {
            return stop(format!("commands may use {} MB of memory together", memory / MB));
        }
        if kilobytes(&std::fs::read_to_string("/proc/meminfo")?, "MemAvailable:") < *least_available_memory {
            return stop("the machine was running out of memory".into());
        }
        if disks.iter().any(Disk::is_overdrawn) {
            return stop("it was filling the disk. Remove what it wrote, and then rm --for-good that in .trash".into());
        }
        Ok(())
    }

    fn is_largest_over_budget(&self, bytes: u64) -> bool {
        let mut held = lock(&self.allowance.limits.held);
        held.insert(self.processes.as_raw_fd(), bytes);
        held.values().sum::<u64>() > self.allowance.memory && held.values().all(|other| *other <= bytes)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        lock(&self.allowance.limits.held).remove(&self.processes.as_raw_fd());
    }
}

/// Where less than the reserve is left already, a command may still take a little, so that tidying up works.
fn least_to_leave(reserve: u64, left: u64) -> u64 {
    reserve.min(left - left / 50)
}

fn free(stat: &StatVfs) -> u64 {
    stat.f_bavail * stat.f_frsize
}

fn field(table: &str, name: &str) -> u64 {
    table.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok()).unwrap_or(0)
}

fn kilobytes(table: &str, name: &str) -> u64 {
    field(table, name) << 10
}
