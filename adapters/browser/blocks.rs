//! The hosts that turned a profile's browser away, in a file beside the profile.

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use u1z_core::base::{Scope, StoreResult};
use u1z_core::errands::{BlockStore, BlockTimes};
use u1z_core::members::Members;

use super::launch::profile_folder;
use crate::blocking;
use crate::home::{read_text, write_atomically};

pub struct BlockFiles {
    /// The home's `.u1z`.
    pub state: PathBuf,
    pub members: Arc<Members>,
}

impl BlockFiles {
    fn file(&self, scope: Scope) -> PathBuf {
        profile_folder(&self.state, self.members.audience_of(scope)).with_extension("blocked.json")
    }
}

#[async_trait]
impl BlockStore for BlockFiles {
    async fn load(&self, scope: Scope) -> StoreResult<BlockTimes> {
        let file = self.file(scope);
        let text = blocking(move || read_text(&file)).await?;
        // A damaged file costs one more visit to each site.
        Ok(text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default())
    }

    async fn save(&self, scope: Scope, blocks: BlockTimes) -> StoreResult<()> {
        let (file, text) = (self.file(scope), serde_json::json!(blocks).to_string());
        blocking(move || write_atomically(&file, text.as_bytes())).await
    }
}
