//! Reading pictures and scanned PDFs for search, on a thread that exists only while there are some.

use std::collections::HashMap;
use std::fs::{File, OpenOptions};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::sync::watch;
use u1z_core::attachments::{PdfText, Unreadable};
use u1z_core::base::lock;
use u1z_core::files::Folders;

use super::fingerprint::Fingerprint;
use super::scan_cache::ScanCache;
use crate::extract::{Extractor, Format, Image, Job, no_access};
use crate::program;

/// For one page, at the lowest priority on a busy Raspberry Pi.
const EXTRACTOR: Extractor = Extractor { seconds: 600 };
/// Clearing the cache walks every folder.
const CLEARING_INTERVAL: Duration = Duration::from_secs(24 * 3600);

/// All its methods but [`Self::finished`] block.
#[derive(Clone)]
pub struct Scanner(Arc<Shared>);

struct Shared {
    cache: ScanCache,
    folders: Folders,
    queue: Mutex<Queue>,
    /// Whether the thread runs. It changes only while `queue` is locked.
    is_busy: watch::Sender<bool>,
}

#[derive(Default)]
struct Queue {
    /// The last goes first: what was just sent is the likeliest to be looked for.
    waiting: Vec<Request>,
    /// Why each has no text yet. One that failed is tried again after a restart.
    unread: HashMap<PathBuf, Unreadable>,
    cleared_at: Option<Instant>,
}

struct Request {
    path: PathBuf,
    /// Of a file that may be moved before its turn.
    open: Option<File>,
}

impl Scanner {
    pub fn new(cache: PathBuf, folders: Folders) -> Self {
        let (cache, queue, is_busy) = (ScanCache(cache), Mutex::default(), watch::Sender::new(false));
        Self(Arc::new(Shared { cache, folders, queue, is_busy }))
    }

    /// `None` if it has not been read.
    pub fn text(&self, file: &File) -> Option<String> {
        self.0.cache.text(file)
    }

    /// Whether a file of this size has been read, or was to be.
    pub fn knows_size(&self, bytes: u64) -> bool {
        self.0.cache.expects(bytes)
    }

    /// Whether [`Self::text`] is worth asking.
    pub fn may_have_read(&self, bytes: u64) -> bool {
        self.0.cache.has_any(bytes)
    }

    /// Has the file read, and says why its text cannot be had now.
    pub fn request(&self, path: &Path) -> Unreadable {
        self.enqueue(Request { path: path.into(), open: None })
    }

    pub(super) fn read_received(&self, path: PathBuf, file: File) {
        match (Format::of(&path, &file), file.metadata()) {
            // Wherever a PDF is filed, search asks for it. A picture outside the inbox has only this note.
            (Format::Picture, Ok(metadata)) => drop(self.0.cache.expect(metadata.len()).map_err(no_access)),
            (Format::Pdf, _) => {}
            _ => return,
        }
        self.enqueue(Request { path, open: Some(file) });
    }

    /// Returns once nothing waits to be read.
    pub async fn finished(&self) {
        // It fails only without a sender, and `self` holds that.
        let _ = self.0.is_busy.subscribe().wait_for(|is_busy| !is_busy).await;
    }

    fn enqueue(&self, request: Request) -> Unreadable {
        if program::find("tesseract", &std::env::var_os("PATH").unwrap_or_default()).is_none() {
            return Unreadable::NoOcr;
        }
        let mut queue = lock(&self.0.queue);
        // Another file may have had a received one's name.
        if let Some(why) = queue.unread.get(&request.path).filter(|_| request.open.is_none()) {
            return *why;
        }
        if !*self.0.is_busy.borrow() {
            let shared = self.0.clone();
            if let Err(error) = std::thread::Builder::new().name("scanner".into()).spawn(move || shared.work()) {
                return no_access(error);
            }
            self.0.is_busy.send_replace(true);
        }
        queue.unread.insert(request.path.clone(), Unreadable::ScanPending);
        queue.waiting.push(request);
        Unreadable::ScanPending
    }
}

impl Shared {
    fn work(&self) {
        while let Some(Request { path, open }) = self.next() {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(no_access);
            match runtime.and_then(|runtime| runtime.block_on(self.read(&path, open))) {
                Ok(()) => lock(&self.queue).unread.remove(&path),
                Err(why) => lock(&self.queue).unread.insert(path, why),
            };
        }
        if self.is_time_to_clear() {
            let cleared = self.cache.lock().and_then(|_alone| self.cache.remove_unused(&self.folders));
            cleared.unwrap_or_else(|error| tracing::warn!("cannot clear {}: {error}", self.cache.0.display()));
        }
    }

    fn next(&self) -> Option<Request> {
        let mut queue = lock(&self.queue);
        let next = queue.waiting.pop();
        self.is_busy.send_replace(next.is_some());
        next
    }

    fn is_time_to_clear(&self) -> bool {
        let cleared_at = &mut lock(&self.queue).cleared_at;
        let is_time = cleared_at.is_none_or(|last| last.elapsed() > CLEARING_INTERVAL);
        if is_time {
            *cleared_at = Some(Instant::now());
        }
        is_time
    }

    /// # Errors
    /// Only what may pass. A page that can never be read counts as blank, so that it is tried once.
    async fn read(&self, path: &Path, open: Option<File>) -> Result<(), Unreadable> {
        let by_path = || OpenOptions::new().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path);
        // If it is gone, search will find it where it is now.
        let Ok(file) = open.map_or_else(by_path, Ok) else { return Ok(()) };
        let _alone = self.cache.lock().map_err(no_access)?;
        if self.cache.text(&file).is_some() {
            return Ok(());
        }
        let fingerprint = Fingerprint::of(&file).map_err(no_access)?;
        let read = async |job| match EXTRACTOR.read(job, &file).await {
            Err(why) if why.may_pass() => Err(why),
            read => Ok(read.unwrap_or_default()),
        };
        let images = match Format::of(path, &file) {
            Format::Picture => vec![Image::Picture],
            _ => PdfText(&read(Job::PdfText).await?)
                .scanned_pages(fingerprint.bytes)
                .into_iter()
                .map(Image::PdfPage)
                .collect(),
        };
        if images.is_empty() {
            return Ok(());
        }
        let mut text = String::new();
        for image in images {
            text += &read(Job::Ocr(image)).await?;
        }
        self.cache.keep(&fingerprint, &text).map_err(no_access)
    }
}
