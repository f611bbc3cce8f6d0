//! Files in and out.

mod download;
mod fingerprint;
mod inbox;
mod receiver;
mod scan_cache;
mod scanner;
mod send_file;
mod share;
mod store;
mod viewer;

use std::num::NonZeroU16;

use serde::Deserialize;

pub use download::Downloader;
pub use inbox::PartialFile;
pub use receiver::Receiver;
pub use scanner::Scanner;
pub use send_file::SendFile;
pub use share::ShareButton;
pub use store::MediaFiles;
pub use viewer::FileViewer;

use crate::extract::Extractor;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FileSettings {
    /// The largest attachment that is taken.
    pub receive_mb: Megabytes,
    /// The largest file that the chat service takes.
    pub send_mb: Megabytes,
    /// The time that parsing one file may take.
    pub read_seconds: NonZeroU16,
}

impl Default for FileSettings {
    fn default() -> Self {
        let number = |number| NonZeroU16::new(number).unwrap_or(NonZeroU16::MIN);
        Self { receive_mb: Megabytes(number(25)), send_mb: Megabytes(number(20)), read_seconds: number(30) }
    }
}

impl FileSettings {
    pub fn extractor(&self) -> Extractor {
        Extractor { seconds: self.read_seconds.get().into() }
    }
}

/// Of 1,048,576 bytes, as Discord counts them.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Megabytes(NonZeroU16);

impl Megabytes {
    fn bytes(self) -> u64 {
        u64::from(self.0.get()) << 20
    }
}
