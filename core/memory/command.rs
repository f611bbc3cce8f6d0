//! `/memory`

use std::sync::Arc;

use async_trait::async_trait;

use super::memoriser::is_conversation_heading;
use super::{MemorySource, MemoryStore};
use crate::base::{StoreResult, text};
use crate::chat::{Arguments, CommandSpec, Controls, File, Input, Invoker, MESSAGE_LIMIT, Post};
use crate::words::Words;

const NAME: &str = "memory";
/// How much of a long memory's end is shown beside the file. A byte is never less than a character.
const LATEST_BYTES: usize = 1500;

pub struct MemoryCommand {
    files: Arc<dyn MemoryStore>,
    words: Words,
}

impl MemoryCommand {
    pub fn new(files: Arc<dyn MemoryStore>, words: Words) -> Self {
        Self { files, words }
    }
}

#[async_trait]
impl Controls for MemoryCommand {
    fn name(&self) -> &'static str {
        NAME
    }

    fn commands(&self) -> Vec<CommandSpec> {
        vec![CommandSpec { name: NAME, description: self.words.memory_command(), private: true, input: Input::None }]
    }

    async fn command(&self, invoker: &Invoker, _name: &str, _arguments: &Arguments) -> StoreResult<Post> {
        let mut all = String::new();
        for source in [MemorySource::Household].into_iter().chain(MemorySource::scoped(&invoker.place)) {
            let heading = match source {
                MemorySource::Household => self.words.household_memory(),
                MemorySource::Scope(scope) if scope == invoker.place.scope => self.words.own_memory(),
                MemorySource::Scope(_) => self.words.parent_memory(),
            };
            let notes = for_a_phone(&source.read(&*self.files).await?);
            if !notes.is_empty() {
                all += &format!("### {heading}\n{notes}");
            }
        }
        if all.is_empty() {
            return Ok(Post::text(self.words.nothing_remembered()));
        }
        let whole = all.clone() + &self.words.how_to_forget();
        if text::fitting(&whole, MESSAGE_LIMIT) == whole {
            return Ok(Post::text(whole));
        }
        let end = text::tail(all.trim_end(), LATEST_BYTES);
        let latest = end.split_once('\n').map_or(end, |(_, whole_lines)| whole_lines);
        let text = format!("{latest}\n{}\n{}", self.words.memory_is_attached(), self.words.how_to_forget());
        Ok(Post { files: vec![File { name: "memory.md".into(), bytes: all.into_bytes() }], ..Post::text(text) })
    }
}

/// Markdown headings would fill the screen, so they become bold. A conversation's own heading says nothing to people.
fn for_a_phone(notes: &str) -> String {
    let shown = notes.lines().filter(|line| !line.trim().is_empty() && !is_conversation_heading(line));
    let plain = |line: &str| match line.trim_start_matches('#').strip_prefix(' ') {
        Some(heading) if line.starts_with('#') => format!("**{}**\n", heading.trim()),
        _ => format!("{line}\n"),
    };
    shown.map(plain).collect()
}
