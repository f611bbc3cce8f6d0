//! Turning a file into what a model can take in.

use std::fs::File;
use std::io::{Read, Seek};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use u1z_core::attachments::{Allowance, PdfText, Unreadable, Viewer};
use u1z_core::base::Caller;
use u1z_core::tool::{Output, ToolError, ToolResult};
use u1z_core::transcript::{Media, MediaKind, MediaStore};
use u1z_core::words::Words;

use crate::blocking;
use crate::extract::{Extractor, Format, Image, Job, no_access};

/// Each page is paid for as a picture with every request, so a longer PDF is given as its text.
const PDF_PAGES: usize = 30;
/// Of a PDF that is not given whole. Drawing one takes a Raspberry Pi seconds, which the sender waits for.
const DRAWN_PAGES: usize = 10;

pub struct FileViewer {
    extractor: Extractor,
    media: Arc<dyn MediaStore>,
}

#[derive(Default)]
pub(super) struct Viewed {
    pub text: String,
    pub media: Vec<Media>,
    pub unseen: Option<Unseen>,
}

/// What there was no room for, of a PDF.
#[derive(Clone, Copy)]
pub(super) enum Unseen {
    ScannedPages(usize),
    /// Those on its pages of text.
    Pictures,
}

impl FileViewer {
    pub fn new(extractor: Extractor, media: Arc<dyn MediaStore>) -> Self {
        Self { extractor, media }
    }

    pub(super) async fn read(
        &self,
        caller: &Caller,
        name: &str,
        file: &File,
        allowance: Allowance,
    ) -> Result<Viewed, Unreadable> {
        let mut viewed = Viewed::default();
        match Format::of(Path::new(name), file) {
            Format::Picture => {
                let bytes = self.extractor.run(Job::Show(Image::Picture), file).await?;
                let kind = if bytes.starts_with(b"\x89PNG") { MediaKind::Png } else { MediaKind::Jpeg };
                viewed.media.push(self.keep(caller, name, kind, bytes).await?);
            }
            Format::Pdf => return self.pdf(caller, name, file, allowance).await,
            other => viewed.text = self.extractor.text(other, file).await?,
        }
        Ok(viewed)
    }

    /// It is parsed first because a provider refuses the whole request over one locked or damaged PDF.
    async fn pdf(&self, caller: &Caller, name: &str, file: &File, allowance: Allowance) -> Result<Viewed, Unreadable> {
        let bytes = file.metadata().map_err(no_access)?.len();
        let fits = bytes <= allowance.media_bytes;
        match self.extractor.read(Job::PdfText, file).await {
            Ok(text) if fits && PdfText(&text).page_count() <= PDF_PAGES => {}
            Err(Unreadable::NoPdfReader) if fits => {}
            Ok(text) => {
                let scanned = PdfText(&text).scanned_pages(bytes);
                let media = self.draw_pages(caller, name, file, &scanned, allowance).await?;
                let unseen = &scanned[media.len()..];
                let note = unseen.first().map_or_else(String::new, |first| {
                    format!(
                        "[{} scanned pages, from page {first} on, are not shown. Draw one with pdftoppm.]\n",
                        unseen.len()
                    )
                });
                let unseen = match unseen.len() {
                    0 => (!fits && scanned.len() < PdfText(&text).page_count()).then_some(Unseen::Pictures),
                    pages => Some(Unseen::ScannedPages(pages)),
                };
                let text = format!("[The PDF is too large to attach. This is its text.]\n{note}{}", text.trim_end());
                return Ok(Viewed { text, media, unseen });
            }
            Err(why) => return Err(why),
        }
        let media = self.keep(caller, name, MediaKind::Pdf, whole(file).await?).await?;
        Ok(Viewed { media: vec![media], ..Viewed::default() })
    }

    /// As many of the first as fit.
    async fn draw_pages(
        &self,
        caller: &Caller,
        name: &str,
        file: &File,
        pages: &[usize],
        allowance: Allowance,
    ) -> Result<Vec<Media>, Unreadable> {
        let (mut media, mut bytes) = (Vec::new(), 0);
        for &page in pages.iter().take(DRAWN_PAGES) {
            let Ok(picture) = self.extractor.run(Job::Show(Image::PdfPage(page)), file).await else { break };
            bytes += picture.len() as u64;
            if bytes > allowance.media_bytes {
                break;
            }
            media.push(self.keep(caller, &format!("{name}, page {page}"), MediaKind::Jpeg, picture).await?);
        }
        Ok(media)
    }

    async fn keep(&self, caller: &Caller, name: &str, kind: MediaKind, bytes: Vec<u8>) -> Result<Media, Unreadable> {
        self.media.keep(caller.conversation, name, kind, bytes).await.map_err(no_access)
    }
}

#[async_trait]
impl Viewer for FileViewer {
    async fn view(&self, caller: &Caller, name: &str, file: OwnedFd) -> ToolResult {
        let file = File::from(file);
        let bytes = file.metadata().map_err(ToolError::new)?.len();
        match self.read(caller, name, &file, Allowance::among(1)).await {
            Ok(Viewed { text, media, .. }) if text.is_empty() && !media.is_empty() => {
                Ok(Output { media, ..Output::outside(format!("{name} is attached.")) })
            }
            Ok(Viewed { text, media, .. }) => Ok(Output { media, ..Output::outside(text) }),
            Err(Unreadable::Kind) => Ok(format!("A binary file of {bytes} bytes, which cannot be shown.").into()),
            Err(why) => Err(ToolError(format!("Cannot show the file. {}", why.explain(Words::English)))),
        }
    }
}

pub(super) async fn whole(file: &File) -> Result<Vec<u8>, Unreadable> {
    let mut file = file.try_clone().map_err(no_access)?;
    let read = blocking(move || {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut bytes).map(|_| bytes)
    });
    read.await.map_err(no_access)
}
