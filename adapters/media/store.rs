//! The images and PDFs that running conversations refer to, in a folder for each conversation.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use sha2::{Digest, Sha256};
use u1z_core::attachments::media_to_drop;
use u1z_core::base::{ConversationId, Ending, Lifecycle, Place, StoreError, StoreResult};
use u1z_core::conversation::ConversationStore;
use u1z_core::transcript::{Media, MediaKind, MediaStore};

use crate::blocking;
use crate::home::write_atomically;

pub struct MediaFiles {
    folder: PathBuf,
    conversations: Arc<dyn ConversationStore>,
}

impl MediaFiles {
    pub fn new(folder: PathBuf, conversations: Arc<dyn ConversationStore>) -> Self {
        Self { folder, conversations }
    }

    /// Removes the media of every conversation that has ended, whether or not its end was announced.
    pub async fn sweep(&self) {
        if let Err(error) = self.remove_ended().await {
            tracing::warn!("cannot clear {}: {error}", self.folder.display());
        }
    }

    async fn remove_ended(&self) -> Result<(), Box<dyn std::error::Error>> {
        if !self.folder.exists() {
            return Ok(());
        }
        let mut kept = tokio::fs::read_dir(&self.folder).await?;
        while let Some(folder) = kept.next_entry().await? {
            let Ok(id) = folder.file_name().to_string_lossy().parse() else { continue };
            if !self.conversations.is_running(id).await? {
                tokio::fs::remove_dir_all(folder.path()).await?;
            }
        }
        Ok(())
    }
}

#[async_trait]
impl MediaStore for MediaFiles {
    async fn keep(
        &self,
        conversation: ConversationId,
        name: &str,
        kind: MediaKind,
        bytes: Vec<u8>,
    ) -> StoreResult<Media> {
        let folder = self.folder.clone();
        let write = blocking(move || {
            let number = make_room(&folder.join(conversation.to_string()), bytes.len() as u64)?;
            let id = format!("{conversation}/{number}.{}", BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&bytes)));
            write_atomically(&folder.join(&id), &bytes).map(|()| id)
        });
        let id = write.await?;
        Ok(Media { id, name: name.into(), kind })
    }

    async fn bytes(&self, media: &Media) -> StoreResult<Option<Vec<u8>>> {
        let path = self.folder.join(&media.id);
        match tokio::fs::read(&path).await {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(StoreError(format!("cannot read {}: {error}", path.display()))),
        }
    }
}

#[async_trait]
impl Lifecycle for MediaFiles {
    async fn conversation_ended(&self, _id: ConversationId, _place: &Place, _ending: Ending) {
        self.sweep().await;
    }
}

/// Removes the oldest media that a new one leaves no room for, and gives the number that its name begins with.
fn make_room(folder: &Path, new_bytes: u64) -> StoreResult<u64> {
    let number = |name: &str| name.split_once('.')?.0.parse().ok();
    let files = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|file| {
        let name = file.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
        Some((number(&name).unwrap_or(0_u64), file.metadata().ok()?.len(), file.path()))
    });
    let mut files: Vec<_> = files.collect();
    files.sort();
    let sizes: Vec<_> = files.iter().map(|(_, bytes, _)| *bytes).chain([new_bytes]).collect();
    for (_, _, path) in &files[..media_to_drop(&sizes)] {
        match fs::remove_file(path) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(StoreError(format!("cannot remove {}: {error}", path.display())));
            }
            _ => {}
        }
    }
    Ok(files.last().map_or(0, |(number, ..)| *number) + 1)
}
