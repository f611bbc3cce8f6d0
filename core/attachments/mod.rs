//! Files that members send.

mod budget;
mod name;
mod pages;
mod sent;
mod unreadable;

use std::os::fd::OwnedFd;
use std::path::Path;

use async_trait::async_trait;

pub use budget::{Allowance, PICTURE_BYTES, media_to_drop};
pub use name::{numbered_names, safe_name};
pub use pages::PdfText;
pub use sent::{path_to_remember, sent_file, sent_files};
pub use unreadable::Unreadable;

use crate::base::Caller;
use crate::chat::{Attachment, Button};
use crate::tool::ToolResult;
use crate::transcript::Entry;

/// The folder, in the working folder, where sent files are saved.
pub const INBOX: &str = "inbox";

/// Whether it lies in an [`INBOX`]. Some disks don't tell upper from lower case.
pub fn is_sent_in(path: &Path) -> bool {
    path.iter().any(|name| name.eq_ignore_ascii_case(INBOX))
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Received {
    /// What the model is given.
    pub entries: Vec<Entry>,
    /// What the sender is told, such as that a file is too large.
    pub notices: Vec<String>,
    /// To go under the answer.
    pub buttons: Vec<Button>,
}

#[async_trait]
pub trait Attachments: Send + Sync {
    /// Saves and reads the files of one message. A failure is put into words, for the model and the sender.
    async fn receive(&self, caller: &Caller, attachments: &[Attachment]) -> Received;
}

/// Shows the model a file that isn't plain text.
#[async_trait]
pub trait Viewer: Send + Sync {
    /// An image or PDF as media, an office file as its text, and anything else as a short description.
    /// All count as outside content. `file` is a regular file that the caller may see, open for reading.
    ///
    /// # Errors
    /// It is damaged, locked or past a limit.
    async fn view(&self, caller: &Caller, name: &str, file: OwnedFd) -> ToolResult;
}
