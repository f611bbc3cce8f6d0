//! Files that members send.

use async_trait::async_trait;

use crate::base::Caller;
use crate::chat::Attachment;
use crate::transcript::Entry;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Opened {
    /// What the model is given.
    pub entries: Vec<Entry>,
    /// What the sender is told, such as that the file is too large.
    pub notice: Option<String>,
}

#[async_trait]
pub trait Attachments: Send + Sync {
    /// Saves and reads a file. A failure is put into words, for the model and the sender.
    async fn open(&self, caller: &Caller, attachment: &Attachment) -> Opened;
}
