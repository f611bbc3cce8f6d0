//! Zip files: the documents that are one, and the list of what any other holds.

use std::fs::File;
use std::io::{BufReader, Read};

use u1z_core::attachments::Unreadable;
use zip::ZipArchive;
use zip::result::ZipError;

use super::markup::{self, Markup};
use super::text::Text;
use super::{UNPACKED_BYTES, damaged, encoding};

pub struct Package {
    pub archive: ZipArchive<BufReader<File>>,
}

impl Package {
    pub fn open(file: File) -> Result<Self, Unreadable> {
        Ok(Self { archive: ZipArchive::new(BufReader::new(file)).map_err(damaged)? })
    }

    pub fn has(&self, start_of_name: &str) -> bool {
        self.archive.file_names_raw().any(|name| name.starts_with(start_of_name.as_bytes()))
    }

    /// Refuses a document that is locked or too large. One that lies about its size meets the limits of the process.
    pub fn check(&mut self) -> Result<(), Unreadable> {
        let mut unpacked: u64 = 0;
        for index in 0..self.archive.len() {
            let part = self.archive.by_index_raw(index).map_err(damaged)?;
            if part.encrypted() {
                return Err(Unreadable::Locked);
            }
            if part.name_raw().ends_with(b".xml") {
                unpacked = unpacked.saturating_add(part.size());
            }
        }
        if unpacked > UNPACKED_BYTES {
            return Err(Unreadable::TooLarge);
        }
        // hwpx and OpenDocument encrypt their parts themselves.
        let manifest = self.part("META-INF/manifest.xml")?.unwrap_or_default();
        if manifest.contains("encryption-data") { Err(Unreadable::Locked) } else { Ok(()) }
    }

    pub fn part(&mut self, name: &str) -> Result<Option<String>, Unreadable> {
        let mut bytes = Vec::new();
        match self.archive.by_name(name) {
            Err(ZipError::FileNotFound) => return Ok(None),
            part => part.map_err(damaged)?.take(UNPACKED_BYTES).read_to_end(&mut bytes).map_err(damaged)?,
        };
        Ok(Some(encoding::decode(&bytes)))
    }

    /// The text of the XML parts whose names begin with one of `starts`, in that order.
    pub fn text(&mut self, markup: &dyn Markup, starts: &[&str]) -> Result<String, Unreadable> {
        let order = |name: &str| starts.iter().position(|start| name.starts_with(start) && name.ends_with(".xml"));
        // A shorter name goes first, so that slide2 precedes slide10.
        let names = self.archive.file_names().flatten();
        let mut parts: Vec<_> = names.filter_map(|name| Some((order(&name)?, name.len(), name.into_owned()))).collect();
        parts.sort();
        let mut text = Text::default();
        for (_, _, name) in parts {
            let xml = self.part(&name)?.unwrap_or_default();
            markup::write(markup, markup::parse(&xml)?.root_element(), false, &mut text)?;
        }
        Ok(text.finish())
    }

    /// Korean Windows writes names in CP949, and doesn't say so.
    pub fn listing(&mut self) -> Result<String, Unreadable> {
        let unmarked: Vec<_> = self.archive.file_names_raw().filter(|name| str::from_utf8(name).is_err()).collect();
        let legacy = encoding::encoding_of(&unmarked.join(&b'\n'));
        let mut listing = "[zip]\n".to_owned();
        for index in 0..self.archive.len() {
            let entry = self.archive.by_index_raw(index).map_err(damaged)?;
            let name = str::from_utf8(entry.name_raw()).map_or_else(|_| legacy.decode(entry.name_raw()).0, Into::into);
            if !entry.is_dir() && !name.starts_with("__MACOSX/") {
                let lock = if entry.encrypted() { ", locked with a password" } else { "" };
                listing += &format!("{name} ({} bytes{lock})\n", entry.size());
            }
        }
        Ok(listing)
    }
}
