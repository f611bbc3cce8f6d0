//! Images and documents that the model looks at.

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use crate::base::StoreResult;

/// A reference to bytes that never change, so that the cached prefix holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Media {
    pub id: String,
    pub name: String,
    pub kind: MediaKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MediaKind {
    Jpeg,
    Png,
    Pdf,
}

impl MediaKind {
    pub fn mime(self) -> &'static str {
        match self {
            Self::Jpeg => "image/jpeg",
            Self::Png => "image/png",
            Self::Pdf => "application/pdf",
        }
    }
}

/// Keeps media until their conversation ends.
#[async_trait]
pub trait MediaStore: Send + Sync {
    async fn keep(
        &self,
        conversation: crate::base::ConversationId,
        name: &str,
        kind: MediaKind,
        bytes: Vec<u8>,
    ) -> StoreResult<Media>;

    /// `None` if it is no longer kept, as after a restore.
    async fn bytes(&self, media: &Media) -> StoreResult<Option<Vec<u8>>>;
}
