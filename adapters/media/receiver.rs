//! Taking in an attachment: it is saved, then read for the model.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
use u1z_core::attachments::{Attachments, Opened, Unreadable, safe_name};
use u1z_core::base::{Caller, text};
use u1z_core::chat::Attachment;
use u1z_core::models::{ModelGateway, Purpose, Recording};
use u1z_core::tool::Output;
use u1z_core::transcript::{Entry, Message};
use u1z_core::words::Words;

use super::inbox::PartialFile;
use super::viewer::whole;
use super::{Downloader, FileViewer};
use crate::blocking;
use crate::extract::Format;
use crate::workspace::Workspace;

/// About twenty pages. The model reads on with the editor.
const SHOWN_BYTES: usize = 48 * 1024;

pub struct Receiver {
    pub downloader: Downloader,
    pub workspace: Workspace,
    pub viewer: FileViewer,
    pub models: Arc<dyn ModelGateway>,
    pub words: Words,
}

#[async_trait]
impl Attachments for Receiver {
    async fn open(&self, caller: &Caller, attachment: &Attachment) -> Opened {
        let name = safe_name(&attachment.name);
        let (path, file) = match self.save(caller, attachment, &name).await {
            Ok(saved) => saved,
            Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                return self.failed(None, |words| words.attachment_too_large(&name, self.downloader.limit.0));
            }
            Err(error) => return self.failed(None, |words| words.attachment_not_saved(&name, &error)),
        };
        let read = if attachment.voice || Format::of(&path, &file) == Format::Recording {
            self.transcribe(caller, &name, file).await.map(Output::outside)
        } else {
            self.viewer.read(caller, &name, file).await.map_err(Unread::File)
        };
        let entry = match read {
            Ok(speech) if attachment.voice => {
                let text = format!("(voice message) {}", speech.text);
                Entry::Message(Message { id: attachment.message, author: caller.member.clone(), text })
            }
            Ok(output) => outside_content(&path, output),
            Err(why) => return self.failed(Some(&path), |words| words.attachment_not_read(&name, why.explain(words))),
        };
        Opened { entries: vec![entry], notice: None }
    }
}

impl Receiver {
    async fn save(&self, caller: &Caller, attachment: &Attachment, name: &str) -> io::Result<(PathBuf, File)> {
        let (workspace, scope) = (self.workspace.clone(), caller.place.scope);
        let key = format!("{}-{}", attachment.channel, attachment.message);
        let create = move || workspace.view(scope).and_then(|view| Ok((PartialFile::create(&view, &key)?, view)));
        let (arriving, view) = blocking(create).await?;
        let (file, name) = (arriving.file()?, name.to_owned());
        self.downloader.download(attachment, &mut arriving.file()?.into()).await?;
        Ok((blocking(move || arriving.keep(&view, &name)).await?, file))
    }

    async fn transcribe(&self, caller: &Caller, name: &str, file: File) -> Result<String, Unread> {
        let recording = Recording { name: name.into(), bytes: whole(file).await.map_err(Unread::File)? };
        match self.models.transcribe(Purpose::of(caller), &recording).await {
            Ok(speech) if speech.trim().is_empty() => Err(Unread::Silence),
            Ok(speech) => Ok(speech),
            Err(error) => Err(Unread::Speech(error.to_string())),
        }
    }

    /// The sender is told in their language, and the model what they were told.
    fn failed(&self, saved: Option<&Path>, sentence: impl Fn(Words) -> String) -> Opened {
        let place = saved.map(|path| format!(" It is at {}.", path.display())).unwrap_or_default();
        let text = format!("A file was sent.{place} The sender has been told: {}", sentence(Words::English));
        Opened { entries: vec![Entry::OutsideContent { text, media: Vec::new() }], notice: Some(sentence(self.words)) }
    }
}

enum Unread {
    File(Unreadable),
    Silence,
    /// In the members' words already.
    Speech(String),
}

impl Unread {
    fn explain(&self, words: Words) -> String {
        match self {
            Self::File(why) => why.explain(words),
            Self::Silence => words.recording_silent(),
            Self::Speech(cause) => cause.clone(),
        }
    }
}

fn outside_content(path: &Path, output: Output) -> Entry {
    let shown = text::head(&output.text, SHOWN_BYTES);
    let mut text = format!("A file was sent, and saved as {}\n{shown}", path.display());
    if shown.len() < output.text.len() {
        text +=
            &format!("\n[This is {} of its {} bytes of text. View the file for more.]", shown.len(), output.text.len());
    }
    Entry::OutsideContent { text, media: output.media }
}
