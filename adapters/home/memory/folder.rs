//! One scope's folder of pages, with its archive.

use std::fs;
use std::path::{Path, PathBuf};

use u1z_core::base::{Scope, StoreResult};
use u1z_core::memory::{DayRange, MemoryFile, MemoryPage};

use super::{cannot, names_in, read_text, write_atomically};

pub struct ScopeFolder {
    pub scope: Scope,
    root: PathBuf,
}

impl ScopeFolder {
    pub fn new(state: &Path, scope: Scope) -> Self {
        Self { scope, root: state.join(format!("memory/{scope}")) }
    }

    pub fn all(state: &Path) -> StoreResult<Vec<Self>> {
        let mut all = Vec::new();
        for kind in ["user", "channel"] {
            let names = names_in(&state.join("memory").join(kind))?;
            let scopes = names.iter().filter_map(|id| format!("{kind}/{id}").parse().ok());
            all.extend(scopes.map(|scope| Self::new(state, scope)));
        }
        Ok(all)
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    pub fn pages(&self) -> StoreResult<Vec<MemoryPage>> {
        let page = |(span, _): (DayRange, u64)| {
            Ok(MemoryPage { span, text: read_text(&self.path(span.file_name()))?.unwrap_or_default() })
        };
        self.listing()?.into_iter().map(page).collect()
    }

    pub fn size(&self) -> StoreResult<u64> {
        Ok(self.listing()?.iter().map(|(_, bytes)| bytes).sum())
    }

    /// Each page and its size, oldest first.
    fn listing(&self) -> StoreResult<Vec<(DayRange, u64)>> {
        let page = |name: &String| {
            let span = DayRange::of_file(name)?;
            Some((span, fs::metadata(self.path(name)).ok().filter(fs::Metadata::is_file)?.len()))
        };
        let mut pages: Vec<_> = names_in(&self.root)?.iter().filter_map(page).collect();
        pages.sort();
        Ok(pages)
    }

    /// Those in the archive too, as `archive/<name>`.
    fn file_names(&self) -> StoreResult<Vec<String>> {
        let archived = names_in(&self.path("archive"))?.into_iter().map(|name| format!("archive/{name}"));
        Ok(names_in(&self.root)?.into_iter().chain(archived).filter(|name| self.path(name).is_file()).collect())
    }

    pub fn everything(&self) -> StoreResult<Vec<(MemoryFile, String)>> {
        let pages = self.pages()?.into_iter();
        let mut all: Vec<_> = pages.map(|page| (MemoryFile::Page(self.scope, page.span), page.text)).collect();
        for name in self.file_names()?.into_iter().filter(|name| DayRange::of_file(name).is_none()) {
            // What isn't text, such as a .DS_Store, holds no memory.
            if let Ok(Some(text)) = read_text(&self.path(&name)) {
                all.push((MemoryFile::Other(self.scope, name), text));
            }
        }
        Ok(all)
    }

    /// Nothing is removed before its copy and the summary are both on the disk.
    pub fn archive(&self, originals: &[DayRange], summary: &MemoryPage) -> StoreResult<()> {
        originals.iter().try_for_each(|span| self.copy_to_archive(&span.file_name()))?;
        write_atomically(&self.path(summary.span.file_name()), summary.text.as_bytes())?;
        for span in originals.iter().filter(|span| **span != summary.span) {
            let path = self.path(span.file_name());
            fs::remove_file(&path).map_err(cannot("remove", &path))?;
        }
        Ok(())
    }

    /// Moves every file to `heir`, after the text of one of the same name. It can be run again after a crash.
    pub fn move_to(&self, heir: &Self) -> StoreResult<()> {
        for name in self.file_names()? {
            let (from, to) = (self.path(&name), heir.path(&name));
            let own = fs::read(&from).map_err(cannot("read", &from))?;
            let there = if to.exists() { fs::read(&to).map_err(cannot("read", &to))? } else { Vec::new() };
            if !there.ends_with(&own) {
                write_atomically(&to, [there.trim_ascii_end(), &own].join(&b'\n').trim_ascii_start())?;
            }
            fs::remove_file(&from).map_err(cannot("remove", &from))?;
        }
        Ok(())
    }

    /// A name that is taken gets a number, as in `270305.2.md`.
    fn copy_to_archive(&self, name: &str) -> StoreResult<()> {
        let original = self.path(name);
        let content = fs::read(&original).map_err(cannot("read", &original))?;
        let first = self.path("archive").join(name);
        let (mut copy, mut number) = (first.clone(), 1);
        while copy.exists() && fs::read(&copy).ok().as_ref() != Some(&content) {
            number += 1;
            copy = first.with_extension(format!("{number}.md"));
        }
        write_atomically(&copy, &content)
    }
}
