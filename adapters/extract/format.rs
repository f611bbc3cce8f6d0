//! Telling what kind of file something is.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::str::FromStr;

use u1z_core::attachments::Unreadable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Parsed(Parser),
    Recording,
    Video,
    Unread(Unreadable),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parser {
    Html,
    Hwp,
    Pdf,
    /// Paragraphs of XML in a zip: docx, pptx and hwpx.
    Paragraphs,
    Sheets,
    Picture,
}

impl Format {
    /// By its extension, or else by how it starts.
    pub fn of(name: &Path, file: &File) -> Self {
        let extension = name.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            "md" | "markdown" | "txt" | "csv" | "tsv" | "json" | "ics" | "vcf" | "log" => Self::Text,
            "html" | "htm" | "xhtml" => Self::Parsed(Parser::Html),
            "hwp" => Self::Parsed(Parser::Hwp),
            "pdf" => Self::Parsed(Parser::Pdf),
            "docx" | "pptx" | "hwpx" => Self::Parsed(Parser::Paragraphs),
            "xlsx" | "xlsm" => Self::Parsed(Parser::Sheets),
            "jpg" | "jpeg" | "png" | "webp" | "gif" => Self::Parsed(Parser::Picture),
            "heic" | "heif" | "avif" | "bmp" | "tif" | "tiff" | "dng" => Self::Unread(Unreadable::PictureKind),
            "doc" | "xls" | "ppt" => Self::Unread(Unreadable::OldKind),
            "ogg" | "mp3" | "m4a" | "wav" | "flac" => Self::Recording,
            "mp4" | "mov" | "mkv" | "avi" | "webm" | "m4v" | "3gp" => Self::Video,
            _ => Self::of_start(file),
        }
    }

    /// Pictures, sound and video, from which nobody expects text.
    pub fn is_media(self) -> bool {
        matches!(
            self,
            Self::Parsed(Parser::Picture) | Self::Unread(Unreadable::PictureKind) | Self::Recording | Self::Video
        )
    }

    fn of_start(file: &File) -> Self {
        let mut buffer = [0; 1024];
        let Ok(read) = file.read_at(&mut buffer, 0) else { return Self::Unread(Unreadable::Access) };
        match &buffer[..read] {
            start if start.starts_with(b"%PDF-") => Self::Parsed(Parser::Pdf),
            start if !start.contains(&0) || encoding_rs::Encoding::for_bom(start).is_some() => Self::Text,
            start if image::guess_format(start).is_ok_and(|format| format.reading_enabled()) => {
                Self::Parsed(Parser::Picture)
            }
            _ => Self::Unread(Unreadable::Kind),
        }
    }
}

impl Parser {
    const ALL: [Self; 6] = [Self::Html, Self::Hwp, Self::Pdf, Self::Paragraphs, Self::Sheets, Self::Picture];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Html => "html",
            Self::Hwp => "hwp",
            Self::Pdf => "pdf",
            Self::Paragraphs => "paragraphs",
            Self::Sheets => "sheets",
            Self::Picture => "picture",
        }
    }
}

impl FromStr for Parser {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|parser| parser.name() == name).ok_or("there is no such parser")
    }
}
