//! Taking in an attachment: it is saved, then read for the model.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
use u1z_core::attachments::{Allowance, Attachments, Received, Unreadable, safe_name, sent_file};
use u1z_core::base::{Caller, text};
use u1z_core::chat::Attachment;
use u1z_core::models::{ModelGateway, Purpose, Recording};
use u1z_core::transcript::{Entry, Message};
use u1z_core::words::Words;

use super::inbox::PartialFile;
use super::viewer::{Unseen, Viewed, whole};
use super::{Downloader, FileViewer, Scanner, share};
use crate::blocking;
use crate::extract::Format;
use crate::workspace::Workspace;

pub struct Receiver {
    pub downloader: Downloader,
    pub workspace: Workspace,
    pub viewer: FileViewer,
    pub scanner: Scanner,
    pub models: Arc<dyn ModelGateway>,
    pub words: Words,
}

#[async_trait]
impl Attachments for Receiver {
    async fn receive(&self, caller: &Caller, attachments: &[Attachment]) -> Received {
        let allowance = Allowance::among(attachments.len());
        let (mut received, mut papers) = (Received::default(), Vec::new());
        for attachment in attachments {
            let name = safe_name(&attachment.name);
            match self.save(caller, attachment, &name).await {
                Ok((path, file)) => {
                    self.read(caller, attachment, &path, &file, allowance, &mut received).await;
                    papers.extend((!attachment.voice).then_some((path, file)));
                }
                Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                    self.not_saved(&mut received, |words| words.attachment_too_large(&name, self.downloader.limit.0));
                }
                Err(error) => self.not_saved(&mut received, |words| words.attachment_not_saved(&name, &error)),
            }
        }
        // Only now, so that the answer's own reading of them goes first.
        let (scanner, words, is_dm) = (self.scanner.clone(), self.words, caller.place.scope.member().is_some());
        received.buttons = blocking(move || {
            let buttons = if is_dm { share::buttons(&papers, words) } else { Vec::new() };
            papers.into_iter().for_each(|(path, file)| scanner.read_received(path, file));
            buttons
        })
        .await;
        // Ten files make one message to their sender, not ten.
        received.notices = (!received.notices.is_empty()).then(|| received.notices.join("\n")).into_iter().collect();
        received
    }
}

impl Receiver {
    async fn read(
        &self,
        caller: &Caller,
        attachment: &Attachment,
        path: &Path,
        file: &File,
        allowance: Allowance,
        received: &mut Received,
    ) {
        let name = safe_name(&attachment.name);
        let read = if attachment.voice || Format::of(path, file) == Format::Recording {
            self.transcribe(caller, &name, file).await.map(|text| Viewed { text, ..Viewed::default() })
        } else {
            self.viewer.read(caller, &name, file, allowance).await.map_err(Unread::File)
        };
        received.entries.push(match read {
            Ok(speech) if attachment.voice => {
                let text = format!("(voice message) {}", speech.text);
                Entry::Message(Message { id: attachment.message, author: caller.member.clone(), text })
            }
            Ok(Viewed { text, media, unseen }) => {
                received.notices.extend(match unseen {
                    Some(Unseen::ScannedPages(pages)) => Some(self.words.attachment_partly_seen(&name, pages)),
                    _ if text.len() > allowance.text_bytes => Some(self.words.attachment_beginning_seen(&name)),
                    Some(Unseen::Pictures) => Some(self.words.attachment_pictures_unseen(&name)),
                    None => None,
                });
                sent_file(path, &beginning(&text, allowance.text_bytes), media)
            }
            Err(why) => {
                let sentence = |words: Words| words.attachment_not_read(&name, why.explain(words));
                received.notices.push(sentence(self.words));
                sent_file(path, &format!("The sender has been told: {}", sentence(Words::English)), Vec::new())
            }
        });
    }

    async fn save(&self, caller: &Caller, attachment: &Attachment, name: &str) -> io::Result<(PathBuf, File)> {
        let (workspace, scope) = (self.workspace.clone(), caller.place.scope);
        let key = format!("{}-{}", attachment.channel, attachment.message);
        let create = move || workspace.view(scope).and_then(|view| Ok((PartialFile::create(&view, &key)?, view)));
        let (arriving, view) = blocking(create).await?;
        let (file, name) = (arriving.file()?, name.to_owned());
        self.downloader.download(attachment, &mut arriving.file()?.into()).await?;
        Ok((blocking(move || arriving.keep(&view, &name)).await?, file))
    }

    async fn transcribe(&self, caller: &Caller, name: &str, file: &File) -> Result<String, Unread> {
        let recording = Recording { name: name.into(), bytes: whole(file).await.map_err(Unread::File)? };
        match self.models.transcribe(Purpose::of(caller), &recording).await {
            Ok(speech) if speech.trim().is_empty() => Err(Unread::Silence),
            Ok(speech) => Ok(speech),
            Err(error) => Err(Unread::Speech(error.to_string())),
        }
    }

    /// The sender is told in their language, and the model what they were told.
    fn not_saved(&self, received: &mut Received, sentence: impl Fn(Words) -> String) {
        let text = format!("A file was sent. The sender has been told: {}", sentence(Words::English));
        received.entries.push(Entry::outside(text, Vec::new()));
        received.notices.push(sentence(self.words));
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

fn beginning(whole: &str, bytes: usize) -> String {
    match text::head(whole, bytes) {
        shown if shown.len() == whole.len() => shown.into(),
        shown => {
            format!("{shown}\n[This is {} of its {} bytes of text. View the file for more.]", shown.len(), whole.len())
        }
    }
}
