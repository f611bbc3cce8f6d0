//! Learning what changed in folders without looking at every file.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use inotify::{EventMask, Inotify, WatchMask};

/// File systems that change without the kernel's knowing: NFS, SMB, CIFS, SMB2, 9P and FUSE.
const REMOTE: [u32; 6] = [0x6969, 0x517b, 0xff53_4d42, 0xfe53_4d42, 0x0102_1997, 0x6573_5546];

/// Events wait in the kernel until a search asks, so an idle u1z does nothing.
pub struct Watcher {
    /// Without it, every search looks at every file.
    inotify: Option<Inotify>,
    /// For each watch, the roots and paths that its folder has been seen at.
    folders: HashMap<i32, HashSet<(PathBuf, PathBuf)>>,
    /// The roots whose every folder is watched.
    roots: HashMap<PathBuf, Root>,
    mounts: String,
}

struct Root {
    identity: (u64, u64),
    changed: BTreeSet<PathBuf>,
}

impl Watcher {
    pub fn new() -> Self {
        Self { inotify: Inotify::init().ok(), folders: HashMap::new(), roots: HashMap::new(), mounts: String::new() }
    }

    /// Takes in what has happened since the last call.
    pub fn catch_up(&mut self) {
        let mounts = crate::mounts::table();
        if !self.read_events() || mounts != self.mounts {
            self.roots.clear();
        }
        self.mounts = mounts;
    }

    /// The paths to look at again, with all below them. The caller then calls [`Self::watch`] for each folder there.
    pub fn take_changed(&mut self, root: &Path) -> BTreeSet<PathBuf> {
        let folder = fs::metadata(root).ok().filter(fs::Metadata::is_dir);
        let identity = folder.map(|folder| (folder.dev(), folder.ino()));
        let known = self.roots.remove(root).filter(|known| Some(known.identity) == identity);
        self.roots.extend(identity.map(|identity| (root.into(), Root { identity, changed: BTreeSet::new() })));
        known.map_or_else(|| [root.into()].into(), |known| known.changed)
    }

    pub fn watch(&mut self, root: &Path, folder: &Path) {
        let events = WatchMask::ALL_EVENTS - (WatchMask::ACCESS | WatchMask::OPEN | WatchMask::CLOSE_NOWRITE);
        let is_remote = rustix::fs::statfs(folder).is_ok_and(|disk| REMOTE.contains(&(disk.f_type as u32)));
        match self.inotify.as_ref().filter(|_| !is_remote).map(|inotify| inotify.watches().add(folder, events)) {
            Some(Ok(watch)) => {
                self.folders.entry(watch.get_watch_descriptor_id()).or_default().insert((root.into(), folder.into()));
            }
            // Such as `lost+found`. Its parent tells when that changes.
            Some(Err(error)) if error.kind() == ErrorKind::PermissionDenied => {}
            _ => drop(self.roots.remove(root)),
        }
    }

    /// Whether no event was lost.
    fn read_events(&mut self) -> bool {
        let Some(inotify) = &mut self.inotify else { return false };
        let mut buffer = [0; 4096];
        let mut complete = true;
        loop {
            let events = match inotify.read_events(&mut buffer) {
                Ok(events) => events,
                Err(error) => return complete && error.kind() == ErrorKind::WouldBlock,
            };
            for event in events {
                complete &= !event.mask.contains(EventMask::Q_OVERFLOW);
                let watch = event.wd.get_watch_descriptor_id();
                for (root, folder) in self.folders.get(&watch).into_iter().flatten() {
                    if let Some(root) = self.roots.get_mut(root) {
                        root.changed.insert(event.name.map_or_else(|| folder.clone(), |name| folder.join(name)));
                    }
                }
                if event.mask.contains(EventMask::IGNORED) {
                    self.folders.remove(&watch);
                }
            }
        }
    }
}
