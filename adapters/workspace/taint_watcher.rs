//! Noticing that a command reads outside files, by whatever name, and noting where it leaves outside content.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use inotify::{EventMask, Inotify, WatchMask};
use rustix::time::{ClockId, Timespec, clock_gettime};
use u1z_core::attachments::INBOX;
use u1z_core::files::FolderKind;
use walkdir::{DirEntry, WalkDir};

use super::changes::FileChanges;
use super::unfinished::{CommandNote, has_changed_since};
use super::{Layout, downloads};

/// A folder's disk and number, which it keeps when it is moved.
type Identity = (u64, u64);

/// The kernel doesn't say who opens a file, so another's reading meanwhile counts too. That only makes u1z ask.
pub struct TaintWatcher {
    layout: Layout,
    began: Timespec,
    downloads: BTreeSet<PathBuf>,
    /// Folders in which every file is outside content.
    inboxes: BTreeSet<PathBuf>,
    /// Every folder with outside files, by where it was when the command began.
    folders: HashMap<Identity, PathBuf>,
    /// `None` while there are none, and an error if the kernel has no watches to spare.
    watches: Option<io::Result<Watches>>,
    /// `None` once the command is accounted for, or if the disk is full.
    note: Option<CommandNote>,
}

struct Watches {
    inotify: Inotify,
    folders: HashMap<i32, PathBuf>,
}

impl TaintWatcher {
    /// It blocks.
    pub fn post(layout: &Layout) -> io::Result<Self> {
        let downloads = downloads::seen_in(layout)?;
        let tops = layout.shown.iter().map(|folder| match folder.kind {
            FolderKind::Output => folder.path.clone(),
            _ => folder.path.join(INBOX),
        });
        let within = tops.flat_map(|top| WalkDir::new(top).follow_root_links(false)).flatten();
        let inboxes: BTreeSet<_> = within.filter(|entry| entry.file_type().is_dir()).map(DirEntry::into_path).collect();
        let paths: BTreeSet<_> =
            downloads.iter().filter_map(|file| file.parent()).chain(inboxes.iter().map(PathBuf::as_path)).collect();
        let folders: HashMap<_, _> =
            paths.into_iter().filter_map(|path| Some((identity(path)?, path.into()))).collect();
        let watches = (!folders.is_empty()).then(|| Watches::on(folders.values()));
        // The clock by which the kernel stamps files.
        let began = clock_gettime(ClockId::RealtimeCoarse);
        let note = CommandNote::write(layout).ok();
        Ok(Self { layout: layout.clone(), began, downloads, inboxes, folders, watches, note })
    }

    /// Whether the command, now over, has read outside content. If so, what it wrote is noted as such. It blocks.
    /// `changes` are `None` if they are unknown.
    pub fn report(mut self, changes: Option<&FileChanges>, used_network: bool) -> bool {
        let mut watches = self.watches.take();
        let opened = |watches: &mut io::Result<Watches>| watches.as_mut().ok().is_none_or(|it| self.was_opened(it));
        let outside = used_network || watches.as_mut().is_some_and(opened);
        if let Some(watches) = watches {
            // Closing them takes the kernel longer than most commands.
            tokio::task::spawn_blocking(|| drop(watches));
        }
        self.folders.retain(|was, path| identity(path) != Some(*was));
        if outside || !self.folders.is_empty() {
            let is_new = |file: &DirEntry| has_changed_since(file, (self.began.tv_sec, self.began.tv_nsec));
            let left = self.files(changes).filter(|file| outside && is_new(file) || self.was_carried(file));
            let noted = downloads::add(&self.layout, left.map(DirEntry::into_path).collect());
            noted.unwrap_or_else(|error| tracing::warn!("cannot note a download: {error}"));
        }
        if let Some(Err(error)) = self.note.take().map(CommandNote::remove) {
            tracing::warn!("cannot remove the note of a command: {error}");
        }
        outside
    }

    fn is_outside(&self, file: &Path) -> bool {
        self.downloads.contains(file) || file.parent().is_some_and(|folder| self.inboxes.contains(folder))
    }

    fn was_opened(&self, Watches { inotify, folders }: &mut Watches) -> bool {
        let mut buffer = [0; 4096];
        loop {
            let events = match inotify.read_events(&mut buffer) {
                Ok(events) => events,
                Err(error) => return error.kind() != ErrorKind::WouldBlock,
            };
            for event in events.filter(|event| !event.mask.contains(EventMask::ISDIR)) {
                let file = folders.get(&event.wd.get_watch_descriptor_id()).zip(event.name);
                let is_outside = file.is_some_and(|(folder, name)| self.is_outside(&folder.join(name)));
                if is_outside || event.mask.contains(EventMask::Q_OVERFLOW) {
                    return true;
                }
            }
        }
    }

    /// What the command may have written. An extra folder can be a whole disk, so there only its changes are searched.
    fn files(&self, changes: Option<&FileChanges>) -> impl Iterator<Item = DirEntry> {
        let mut walks = Vec::new();
        for folder in &self.layout.shown {
            match (folder.kind, changes) {
                (FolderKind::Skills | FolderKind::Output, _) => {}
                (FolderKind::Extra, Some(changes)) => {
                    let changed = changes.destinations().filter(|path| path.starts_with(&folder.path));
                    walks.extend(changed.map(|path| WalkDir::new(path).follow_root_links(false)));
                }
                _ => walks.push(WalkDir::new(&folder.path)),
            }
        }
        let is_shown = |entry: &DirEntry| !self.layout.masked.contains(entry.path());
        let entries = walks.into_iter().flat_map(move |walk| walk.into_iter().filter_entry(is_shown));
        entries.flatten().filter(|entry| entry.file_type().is_file())
    }

    /// Whether it is an outside file that came here with its folder.
    fn was_carried(&self, file: &DirEntry) -> bool {
        let folder = file.path().parent().filter(|_| !self.folders.is_empty()).and_then(identity);
        folder.and_then(|it| self.folders.get(&it)).is_some_and(|was| self.is_outside(&was.join(file.file_name())))
    }
}

/// Without a report, its note is settled now, before the family's later changes would count too.
/// If u1z is stopping, that is left to the next start.
impl Drop for TaintWatcher {
    fn drop(&mut self) {
        let (Some(note), Ok(runtime)) = (self.note.take(), tokio::runtime::Handle::try_current()) else { return };
        drop(note);
        let home = self.layout.home.clone();
        runtime.spawn_blocking(move || downloads::add_those_of_unfinished_commands(&home));
    }
}

impl Watches {
    fn on<'a>(folders: impl Iterator<Item = &'a PathBuf>) -> io::Result<Self> {
        let mut watches = Self { inotify: Inotify::init()?, folders: HashMap::new() };
        for folder in folders {
            let watch = watches.inotify.watches().add(folder, WatchMask::OPEN | WatchMask::MOVED_FROM)?;
            watches.folders.insert(watch.get_watch_descriptor_id(), folder.clone());
        }
        Ok(watches)
    }
}

fn identity(folder: &Path) -> Option<Identity> {
    folder.metadata().ok().map(|folder| (folder.dev(), folder.ino()))
}
