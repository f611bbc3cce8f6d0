//! What Linux knows about a running program.

use std::fs;
use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Process(pub u32);

impl Process {
    /// Resident bytes, with those of its descendants.
    pub fn rss(self) -> u64 {
        self.descendants().into_iter().chain([self]).filter_map(|it| it.number("status", "VmRSS:")).sum::<u64>() * 1024
    }

    /// The part of its RSS that no file backs: heap, stacks and relocated tables.
    pub fn private_rss(self) -> u64 {
        self.number("status", "RssAnon:").expect("it is running") * 1024
    }

    /// `None` once it has ended.
    pub fn peak_rss(self) -> Option<u64> {
        Some(self.number("status", "VmHWM:")? * 1024)
    }

    /// The processor time of the threads that it has now.
    pub fn cpu(self) -> Duration {
        let spent = |thread: &String| self.number(&format!("task/{thread}/schedstat"), "");
        Duration::from_nanos(self.names("task").iter().filter_map(spent).sum())
    }

    pub fn bytes_written(self) -> u64 {
        self.number("io", "write_bytes:").expect("the kernel counts writes")
    }

    pub fn open_files(self) -> usize {
        self.names("fd").len()
    }

    pub fn descendants(self) -> Vec<Self> {
        let all = self.names("..").into_iter().filter_map(|name| name.parse().ok()).map(Self);
        let children = all.filter(|other| other.number("status", "PPid:") == Some(self.0.into()));
        children.flat_map(|child| child.descendants().into_iter().chain([child])).collect()
    }

    fn names(self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(format!("/proc/{}/{folder}", self.0)).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into()).collect()
    }

    fn number(self, file: &str, label: &str) -> Option<u64> {
        let text = fs::read_to_string(format!("/proc/{}/{file}", self.0)).ok()?;
        text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
    }
}
