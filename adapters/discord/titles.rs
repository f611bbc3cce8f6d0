//! The names that people gave their files.
//!
//! Discord strips Hangul from a `filename` and keeps it in a `title`, which serenity does not read.

use std::path::Path;

use serde::Deserialize;
use serenity::all::{Message, Route};
use u1z_core::chat::{Attachment, Incoming};

use super::rest::{Failure, Rest};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Titled {
    attachments: Vec<Title>,
    referenced_message: Option<Box<Titled>>,
    message_snapshots: Vec<Snapshot>,
}

#[derive(Deserialize)]
struct Snapshot {
    message: Titled,
}

#[derive(Deserialize)]
struct Title {
    url: String,
    title: Option<String>,
}

/// Whether two links lead to one file. Only a link's query expires.
pub fn same_file(one: &str, other: &str) -> bool {
    one.split('?').next() == other.split('?').next()
}

/// Gives the files of `incoming`, and of what it quotes, their names back.
pub async fn restore(rest: &Rest, message: &Message, incoming: &mut Incoming) -> Result<(), Failure> {
    let quoted = incoming.quoted.iter_mut().flat_map(|quoted| &mut quoted.attachments);
    let files: Vec<&mut Attachment> =
        incoming.attachments.iter_mut().chain(quoted).filter(|file| !file.voice).collect();
    if !files.is_empty() {
        let titled: Titled =
            rest.get(Route::ChannelMessage { channel_id: message.channel_id, message_id: message.id }).await?;
        for file in files {
            if let Some(title) = titled.title_of(&file.url) {
                file.name = name(title, &file.name);
            }
        }
    }
    Ok(())
}

impl Titled {
    fn title_of(&self, url: &str) -> Option<&str> {
        let own = self.attachments.iter().find(|file| same_file(&file.url, url));
        let mut within = self.message_snapshots.iter().map(|it| &it.message).chain(self.referenced_message.as_deref());
        own.and_then(|file| file.title.as_deref()).or_else(|| within.find_map(|message| message.title_of(url)))
    }
}

/// A title usually lacks the extension.
fn name(title: &str, filename: &str) -> String {
    match Path::new(filename).extension() {
        Some(extension) if Path::new(title).extension() != Some(extension) => {
            format!("{title}.{}", extension.display())
        }
        _ => title.into(),
    }
}
