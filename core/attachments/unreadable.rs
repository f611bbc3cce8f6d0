//! Why a file's content cannot be had.

use serde::{Deserialize, Serialize};

use crate::words::Words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unreadable {
    /// No reader knows its type.
    Kind,
    /// A picture in a format that no reader knows, such as TIFF.
    PictureKind,
    /// An office format of before XML, such as `.doc`.
    OldKind,
    Encoding,
    Damaged,
    /// By a password or DRM.
    Locked,
    TooLarge,
    TooManyPixels,
    TooSlow,
    NoPdfReader,
    NoHeicReader,
    NoOcr,
    /// Its pictures wait their turn to be read in the background.
    ScanPending,
    /// Its other name may be in another member's folder.
    HardLink,
    /// The disk or the system failed.
    Access,
}

impl Unreadable {
    /// The cause, and the fix if there is one.
    pub fn explain(self, words: Words) -> String {
        match self {
            Self::Kind => words.unreadable_kind(),
            Self::PictureKind => words.unreadable_picture_kind(),
            Self::OldKind => words.unreadable_old_kind(),
            Self::Encoding => words.unreadable_encoding(),
            Self::Damaged => words.unreadable_damaged(),
            Self::Locked => words.unreadable_locked(),
            Self::TooLarge => words.unreadable_size(),
            Self::TooManyPixels => words.unreadable_pixels(),
            Self::TooSlow => words.unreadable_time(),
            Self::NoPdfReader => words.unreadable_without_poppler(),
            Self::NoHeicReader => words.unreadable_without_libheif(),
            Self::NoOcr => words.unreadable_without_tesseract(),
            Self::ScanPending => words.scan_pending(),
            Self::HardLink => words.unreadable_hard_link(),
            Self::Access => words.unreadable_access(),
        }
    }

    /// Whether the same file may be readable another time.
    pub fn may_pass(self) -> bool {
        matches!(self, Self::NoPdfReader | Self::NoHeicReader | Self::NoOcr | Self::ScanPending | Self::Access)
    }
}
