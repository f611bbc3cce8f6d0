//! Going from root to another user, and back for what only the caller of `sudo` may do.

use std::io;
use std::os::unix::fs::{MetadataExt, lchown};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use rustix::process::{DumpableBehavior, Gid, Uid, set_dumpable_behavior};
use rustix::thread::{set_thread_groups, set_thread_res_gid, set_thread_res_uid};

/// Whom this process has become, if it can still go back to root.
static FOR_NOW: OnceLock<Uid> = OnceLock::new();

pub struct Account {
    pub name: String,
    pub uid: Uid,
    gid: Gid,
    pub home: PathBuf,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stay {
    ForGood,
    /// Except within [`as_caller`]. A program that is started outside it has no way back.
    ForNow,
}

impl Account {
    pub fn all() -> io::Result<Vec<Self>> {
        let read = |line: &str| {
            let [name, _, uid, gid, _, home, _] = line.split(':').collect::<Vec<_>>()[..] else { return None };
            let (uid, gid) = (Uid::from_raw(uid.parse().ok()?), Gid::from_raw(gid.parse().ok()?));
            Some(Self { name: name.into(), uid, gid, home: home.into() })
        };
        Ok(String::from_utf8_lossy(&std::fs::read("/etc/passwd")?).lines().filter_map(read).collect())
    }

    /// Call it before any thread is started: Linux keeps ids for each thread, and new ones inherit them.
    pub fn assume(&self, stay: Stay) -> io::Result<()> {
        let listed = Command::new("/usr/bin/id").args(["-G", "--", &self.name]).output()?.stdout;
        let listed = String::from_utf8_lossy(&listed);
        let groups: Vec<_> = listed.split_whitespace().filter_map(|id| id.parse().ok()).map(Gid::from_raw).collect();
        set_thread_groups(&groups)?;
        set_thread_res_gid(self.gid, self.gid, self.gid)?;
        if stay == Stay::ForNow {
            FOR_NOW.get_or_init(|| self.uid);
            return Ok(set_thread_res_uid(self.uid, self.uid, Uid::ROOT)?);
        }
        set_thread_res_uid(self.uid, self.uid, self.uid)?;
        // Or `/proc/self` would stay root's.
        Ok(set_dumpable_behavior(DumpableBehavior::Dumpable)?)
    }
}

/// Does `work` with the rights that the process was started with, if it has kept them. Other threads don't get them.
pub fn as_caller<T>(work: impl FnOnce() -> T) -> T {
    let Some(&user) = FOR_NOW.get() else { return work() };
    let switch = |to| set_thread_res_uid(to, to, Uid::ROOT).expect("root is the saved user");
    switch(Uid::ROOT);
    let done = work();
    switch(user);
    done
}

/// Gives a file that [`as_caller`] wrote to whoever ran `sudo`, unless it is in a folder of the assumed user's.
pub fn hand_over(file: &Path) {
    let Some(user) = FOR_NOW.get() else { return };
    let caller = |name| std::env::var(name).ok().and_then(|id| id.parse().ok()).or(Some(0));
    // A disk without owners, such as a USB stick, refuses.
    let _ = as_caller(|| match file.parent().map(Path::metadata) {
        Some(Ok(folder)) if folder.uid() == user.as_raw() => lchown(file, Some(folder.uid()), None),
        _ => lchown(file, caller("SUDO_UID"), caller("SUDO_GID")),
    });
}
