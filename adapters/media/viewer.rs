//! Turning a file into what a model can take in.

use std::fs::File;
use std::io::{Read, Seek};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use u1z_core::attachments::{Unreadable, Viewer};
use u1z_core::base::Caller;
use u1z_core::tool::{Output, ToolError, ToolResult};
use u1z_core::transcript::{MediaKind, MediaStore};
use u1z_core::words::Words;

use crate::blocking;
use crate::extract::{Extractor, Format, Parser, no_access, parsed_text, plain_text};

/// Each page is paid for as a picture with every request, so a longer PDF is given as its text.
const PDF_PAGES: usize = 30;
const PDF_BYTES: u64 = 25 << 20;

pub struct FileViewer {
    extractor: Extractor,
    media: Arc<dyn MediaStore>,
}

enum Content {
    Text(String),
    Media(MediaKind, Vec<u8>),
}

impl FileViewer {
    pub fn new(extractor: Extractor, media: Arc<dyn MediaStore>) -> Self {
        Self { extractor, media }
    }

    /// The file as text or as media.
    pub(super) async fn read(&self, caller: &Caller, name: &str, file: File) -> Result<Output, Unreadable> {
        let content = match Format::of(Path::new(name), &file) {
            Format::Parsed(Parser::Picture) => {
                let bytes = self.extractor.parse(Parser::Picture, file).await?;
                Content::Media(if bytes.starts_with(b"\x89PNG") { MediaKind::Png } else { MediaKind::Jpeg }, bytes)
            }
            Format::Parsed(Parser::Pdf) => self.pdf(file).await?,
            Format::Parsed(parser) => as_text(self.extractor.parse(parser, file).await?).await,
            Format::Text => Content::Text(blocking(|| plain_text(file)).await?),
            Format::Recording | Format::Video => return Err(Unreadable::Kind),
            Format::Unread(why) => return Err(why),
        };
        match content {
            Content::Text(text) => Ok(Output::outside(text)),
            Content::Media(kind, bytes) => {
                let media = self.media.keep(caller.conversation, name, kind, bytes).await.map_err(no_access)?;
                Ok(Output { media: vec![media], ..Output::outside("") })
            }
        }
    }

    /// It is parsed first because a provider refuses the whole request over one locked or damaged PDF.
    async fn pdf(&self, file: File) -> Result<Content, Unreadable> {
        let is_small = file.metadata().map_err(no_access)?.len() <= PDF_BYTES;
        let pages = |text: &[u8]| text.iter().filter(|byte| **byte == b'\x0c').count();
        match self.extractor.parse(Parser::Pdf, file.try_clone().map_err(no_access)?).await {
            Ok(text) if is_small && pages(&text) <= PDF_PAGES => {}
            Ok(text) if text.trim_ascii().is_empty() => return Err(Unreadable::TooLarge),
            Ok(text) => return Ok(as_text(text).await),
            Err(Unreadable::NoPdfReader) if is_small => {}
            Err(why) => return Err(why),
        }
        Ok(Content::Media(MediaKind::Pdf, whole(file).await?))
    }
}

#[async_trait]
impl Viewer for FileViewer {
    async fn view(&self, caller: &Caller, name: &str, file: OwnedFd) -> ToolResult {
        let file = File::from(file);
        let bytes = file.metadata().map_err(ToolError::new)?.len();
        match self.read(caller, name, file).await {
            Ok(output) if output.media.is_empty() => Ok(output),
            Ok(output) => Ok(Output { text: format!("{name} is attached."), ..output }),
            Err(Unreadable::Kind) => Ok(format!("A binary file of {bytes} bytes, which cannot be shown.").into()),
            Err(why) => Err(ToolError(format!("Cannot show the file. {}", why.explain(Words::English)))),
        }
    }
}

pub(super) async fn whole(mut file: File) -> Result<Vec<u8>, Unreadable> {
    let read = blocking(move || {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut bytes).map(|_| bytes)
    });
    read.await.map_err(no_access)
}

async fn as_text(output: Vec<u8>) -> Content {
    blocking(move || Content::Text(parsed_text(&output))).await
}
