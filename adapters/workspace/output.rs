//! Long tool output, kept as files while its conversation runs.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use async_trait::async_trait;
use u1z_core::base::{Caller, ConversationId, Ending, Lifecycle, Place, StoreError, StoreResult};
use u1z_core::conversation::ConversationStore;
use u1z_core::files::LongOutputStore;

use super::Workspace;
use super::layout::make_folder;
use crate::blocking;

/// For one conversation. Beyond it the oldest files go, so that output alone cannot fill the disk.
const MOST_BYTES: u64 = 50 << 20;

pub struct KeptOutput(pub Workspace);

#[async_trait]
impl LongOutputStore for KeptOutput {
    async fn keep(&self, caller: &Caller, text: &str) -> StoreResult<PathBuf> {
        let (folder, text) = (self.0.output(caller.conversation, caller.place.scope), text.to_owned());
        blocking(move || write(&folder, &text))
            .await
            .map_err(|error| StoreError(format!("cannot keep the output: {error}")))
    }
}

#[async_trait]
impl Lifecycle for KeptOutput {
    async fn conversation_ended(&self, id: ConversationId, place: &Place, _ending: Ending) {
        remove(self.0.output(id, place.scope)).await;
    }
}

impl KeptOutput {
    /// Removes what a crash left of conversations that have ended.
    pub async fn sweep(&self, conversations: &dyn ConversationStore) {
        let Ok(mut folders) = tokio::fs::read_dir(self.0.folders.output()).await else { return };
        while let Ok(Some(folder)) = folders.next_entry().await {
            let id = folder.file_name().to_str().and_then(|name| name.split('-').next()?.parse().ok());
            if let Some(id) = id
                && conversations.is_running(id).await == Ok(false)
            {
                remove(folder.path()).await;
            }
        }
    }
}

fn write(folder: &Path, text: &str) -> io::Result<PathBuf> {
    make_folder(folder)?;
    let earlier = fs::read_dir(folder)?.flatten().filter_map(|entry| {
        let metadata = entry.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len(), entry.path()))
    });
    let mut earlier: Vec<_> = earlier.collect();
    earlier.sort();
    let mut total = text.len() as u64;
    for (_, size, path) in earlier.iter().rev() {
        total += size;
        if total > MOST_BYTES {
            let _ = fs::remove_file(path);
        }
    }
    let mut file = tempfile::Builder::new().prefix("").suffix(".txt").tempfile_in(folder)?;
    file.write_all(text.as_bytes())?;
    Ok(file.keep()?.1)
}

async fn remove(folder: PathBuf) {
    if let Err(error) = tokio::fs::remove_dir_all(&folder).await
        && error.kind() != ErrorKind::NotFound
    {
        tracing::warn!("cannot remove {}: {error}", folder.display());
    }
}
