//! Finding and rewriting single lines of memory, each of which is one fact.

use super::keywords::Keywords;
use super::store::has_line;
use super::{MemoryFile, MemorySource, MemoryStore};
use crate::base::{StoreResult, text};
use crate::tool::ToolError;

/// The different lines that hold all of `words`. A line that is exactly those words is the only one.
pub async fn lines_with(files: &dyn MemoryStore, source: MemorySource, words: &str) -> Result<Vec<String>, ToolError> {
    let keywords = Keywords::of(words).ok_or_else(|| ToolError::new("`old` needs at least one word."))?;
    let mut lines = Vec::new();
    for (_, notes) in source.files(files).await? {
        let facts = notes.lines().filter(|line| !line.starts_with('#'));
        lines.extend(facts.filter(|line| keywords.are_in(line)).map(String::from));
    }
    lines.sort();
    lines.dedup();
    let exact = lines.iter().find(|line| bare(line) == bare(&text::one_line(words))).cloned();
    Ok(exact.map_or(lines, |line| vec![line]))
}

pub async fn holds(files: &dyn MemoryStore, source: MemorySource, line: &str) -> StoreResult<bool> {
    Ok(source.files(files).await?.iter().any(|(_, notes)| has_line(notes, line)))
}

/// Puts `new`, or nothing, wherever the line `old` stands. The caller has [`super::MemoryLock::Writing`].
pub async fn replace_line(
    files: &dyn MemoryStore,
    source: MemorySource,
    old: &str,
    new: Option<&str>,
) -> StoreResult<()> {
    for (file, notes) in source.files(files).await? {
        replace_in_file(files, &file, &notes, old, new).await?;
    }
    Ok(())
}

/// The same in one file, whose text is `notes`.
pub async fn replace_in_file(
    files: &dyn MemoryStore,
    file: &MemoryFile,
    notes: &str,
    old: &str,
    new: Option<&str>,
) -> StoreResult<()> {
    if !has_line(notes, old) {
        return Ok(());
    }
    let lines = notes.lines().filter_map(|line| if line == old { new } else { Some(line) });
    let replaced: String = lines.flat_map(|line| [line, "\n"]).collect();
    files.write(file, &replaced).await
}

/// A line without its bullet.
pub fn bare(line: &str) -> &str {
    line.trim().trim_start_matches("- ")
}

/// Search finds the archive, so the line itself says that it is out of date.
pub fn archived(line: &str) -> String {
    format!("- {} (no longer true)", bare(line))
}
