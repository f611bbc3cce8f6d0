//! The button that copies a file which was sent in a DM to the family's documents.
//!
//! It names the file by its content, so it works after the model has filed it elsewhere, and shares nothing else.

use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use async_trait::async_trait;
use u1z_core::attachments::safe_name;
use u1z_core::base::{Scope, StoreError, StoreResult, text};
use u1z_core::chat::{Button, Controls, Invoker, Press, Pressed, Tone};
use u1z_core::words::Words;

use super::PartialFile;
use super::fingerprint::{Fingerprint, files_with_sizes};
use crate::blocking;
use crate::workspace::Workspace;

const NAME: &str = "share";
const NAME_IN_LABEL: usize = 24;

#[derive(Clone)]
pub struct ShareButton {
    pub workspace: Workspace,
    /// A copy there is still known for outside content.
    pub family_inbox: PathBuf,
    pub words: Words,
}

/// One for each of a message's files. It blocks.
pub(super) fn buttons(files: &[(PathBuf, File)], words: Words) -> Vec<Button> {
    let mut buttons: Vec<Button> = Vec::new();
    for (path, file) in files {
        let Ok(Fingerprint { bytes, digest }) = Fingerprint::of(file) else { continue };
        let label = match files.len() {
            1 => words.share_with_family(),
            _ => format!("{}: {}", words.share_with_family(), text::preview(&name_of(path), NAME_IN_LABEL)),
        };
        let button = Button::new(NAME, format!("{bytes}:{digest}"), label, Tone::Neutral);
        if buttons.iter().all(|other| other.action != button.action) {
            buttons.push(button);
        }
    }
    buttons
}

#[async_trait]
impl Controls for ShareButton {
    fn name(&self) -> &'static str {
        NAME
    }

    async fn press(&self, invoker: &Invoker, press: &Press) -> StoreResult<Pressed> {
        let parse =
            |(bytes, digest): (&str, &str)| Some(Fingerprint { bytes: bytes.parse().ok()?, digest: digest.into() });
        let Some(wanted) = press.action.split_once(':').and_then(parse) else { return Ok(Pressed::Stale) };
        // Only the presser's own folder is looked in, wherever the button is.
        let (button, owner) = (self.clone(), Scope::Member(invoker.member.id));
        let shared = blocking(move || button.share(owner, &wanted)).await;
        Ok(Pressed::Private(match shared.map_err(|error| StoreError(format!("cannot share a file: {error}")))? {
            Some(copy) => self.words.shared_with_family(name_of(&copy)),
            None => self.words.file_to_share_is_gone(),
        }))
    }
}

impl ShareButton {
    /// Gives the copy's path. A second press makes no second copy.
    fn share(&self, owner: Scope, wanted: &Fingerprint) -> io::Result<Option<PathBuf>> {
        let view = self.workspace.view(owner)?;
        let alike = files_with_sizes(view.layout().working()).filter(|(_, bytes)| *bytes == wanted.bytes);
        let mut alike = alike.filter_map(|(path, _)| view.open(path).ok());
        let Some((path, mut original)) = alike.find(|(_, file)| Fingerprint::of(file).is_ok_and(|it| it == *wanted))
        else {
            return Ok(None);
        };
        let copy = PartialFile::create_in(&view, &self.family_inbox, &wanted.digest)?;
        original.rewind()?;
        io::copy(&mut original, &mut copy.file()?)?;
        copy.keep(&view, &safe_name(&name_of(&path))).map(Some)
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
