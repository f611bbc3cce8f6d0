//! Which conversations still need their kept output.

use async_trait::async_trait;
use u1z_core::base::{ConversationId, Stored};
use u1z_core::files::RunningConversations;

use super::Database;

#[async_trait]
impl RunningConversations for Database {
    async fn is_running(&self, conversation: ConversationId) -> Stored<bool> {
        self.read(move |tx| {
            tx.prepare("SELECT 1 FROM conversations WHERE id = ? AND NOT ended")?.exists([conversation.0])
        })
        .await
    }
}
