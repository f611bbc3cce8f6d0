//! Telling what kind of file something is. Its bytes decide, and its name only where they leave it open.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use encoding_rs::Encoding;
use u1z_core::attachments::Unreadable;

const START_BYTES: usize = 2048;
/// The brands of an ISO media file that is a still picture, such as an iPhone's HEIC.
const PICTURE_BRANDS: [&[u8]; 7] = [b"heic", b"heix", b"heim", b"hevc", b"mif1", b"msf1", b"avif"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Document(Container),
    Pdf,
    Picture,
    Recording,
    Video,
    Unread(Unreadable),
}

/// What a document comes in. Only the child process looks inside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Container {
    Html,
    Xml,
    Zip,
    CompoundFile,
}

impl Format {
    pub fn of(name: &Path, file: &File) -> Self {
        let mut buffer = [0; START_BYTES];
        let Ok(read) = file.read_at(&mut buffer, 0) else { return Self::Unread(Unreadable::Access) };
        Self::of_start(&name.extension().unwrap_or_default().to_string_lossy().to_lowercase(), &buffer[..read])
    }

    /// Pictures, sound and video, from which nobody expects text.
    pub fn is_media(self) -> bool {
        matches!(self, Self::Picture | Self::Unread(Unreadable::PictureKind) | Self::Recording | Self::Video)
    }

    fn of_start(extension: &str, start: &[u8]) -> Self {
        let starts = |signatures: &[&[u8]]| signatures.iter().any(|signature| start.starts_with(signature));
        let is_text = Encoding::for_bom(start).is_some() || !start.contains(&0);
        // Some web sites send a few lines before a PDF, which viewers pass over.
        let holds_pdf = || start.windows(5).any(|bytes| bytes == b"%PDF-");
        match extension {
            _ if starts(&[b"%PDF-"]) || extension == "pdf" && holds_pdf() => Self::Pdf,
            _ if starts(&[b"PK\x03\x04", b"PK\x05\x06"]) => Self::Document(Container::Zip),
            _ if starts(&[b"\xd0\xcf\x11\xe0"]) => Self::Document(Container::CompoundFile),
            _ if starts(&[b"HWP Document File V", b"{\\rtf"]) => Self::Unread(Unreadable::OldKind),
            _ if is_heif(start) || !is_text && image::guess_format(start).is_ok_and(|it| it.reading_enabled()) => {
                Self::Picture
            }
            _ if starts(&[b"OggS\0", b"fLaC\0"]) => Self::Recording,
            "ogg" | "mp3" | "m4a" | "wav" | "flac" => Self::Recording,
            "mp4" | "mov" | "mkv" | "avi" | "webm" | "m4v" | "3gp" => Self::Video,
            _ if is_text => Self::of_text(extension, start),
            "bmp" | "tif" | "tiff" | "dng" => Self::Unread(Unreadable::PictureKind),
            "txt" | "csv" | "tsv" | "md" => Self::Unread(Unreadable::Encoding),
            "pdf" | "hwp" | "hwpx" | "docx" | "xlsx" | "pptx" | "xls" | "zip" | "jpg" | "jpeg" | "png" | "heic" => {
                Self::Unread(Unreadable::Damaged)
            }
            "doc" | "ppt" => Self::Unread(Unreadable::OldKind),
            _ => Self::Unread(Unreadable::Kind),
        }
    }

    fn of_text(extension: &str, start: &[u8]) -> Self {
        // Tags are ASCII, so only UTF-16 needs telling apart.
        let start = encoding_rs::UTF_8.decode(start).0.trim_start().to_lowercase();
        let holds = |tags: &[&str]| start.starts_with('<') && tags.iter().any(|tag| start.contains(tag));
        match extension {
            // Markdown may begin with a table in HTML.
            "md" | "markdown" | "svg" => Self::Text,
            _ if holds(&["<hwpml", "<workbook"]) => Self::Document(Container::Xml),
            _ if holds(&["<!doctype html", "<html", "<meta ", "<table"]) => Self::Document(Container::Html),
            // A long script or style sheet may come before any of those tags.
            "xls" if start.starts_with('<') && !start.starts_with("<?xml") => Self::Document(Container::Html),
            "html" | "htm" | "xhtml" => Self::Document(Container::Html),
            _ => Self::Text,
        }
    }
}

pub(super) fn is_heif(start: &[u8]) -> bool {
    let brands = start.get(4..).and_then(|rest| rest.strip_prefix(b"ftyp")).unwrap_or_default();
    PICTURE_BRANDS.iter().any(|brand| brands.starts_with(brand))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bytes_decide() {
        let cases: [(&str, &[u8], Format); 10] = [
            ("hwpx", b"\xd0\xcf\x11\xe0\0", Format::Document(Container::CompoundFile)),
            ("xls", b"\r\n<TABLE><tr>", Format::Document(Container::Html)),
            ("xls", b"<script>var a;", Format::Document(Container::Html)),
            ("xls", b"a\tb\r\n", Format::Text),
            ("hwp", b"<?xml version='1.0'?><HWPML>", Format::Document(Container::Xml)),
            ("jpg", b"\0\0\0\x18ftypheic", Format::Picture),
            ("txt", b"%PDF-1.7", Format::Pdf),
            ("txt", b"GIF89a is a format, and so is %PDF-1.7", Format::Text),
            ("md", b"<table>", Format::Text),
            ("docx", b"\0\0\0\0", Format::Unread(Unreadable::Damaged)),
        ];
        for (extension, start, format) in cases {
            assert_eq!(Format::of_start(extension, start), format, "{extension}: {start:?}");
        }
    }
}
