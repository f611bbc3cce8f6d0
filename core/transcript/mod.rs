//! A conversation as u1z stores it: entries that are only ever appended.

mod media;
mod receipt;

use serde::{Deserialize, Serialize};

pub use media::{Media, MediaKind, MediaStore};
pub use receipt::{ChangeId, Receipt};

use crate::base::{Member, MessageId, UserId};

/// Stands where a line was that a member had forgotten.
pub const GAP: &str = "[forgotten]";
/// A rough size for an image or document.
const MEDIA_BYTES: usize = 4500;

/// Stored as JSON, so a field's name is part of the database format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Entry {
    /// u1z's own word to the model, such as the time.
    Note {
        text: String,
    },
    /// What was said around the conversation. It is not memorised again.
    Context {
        text: String,
    },
    Message(Message),
    /// u1z's word that a member has reworded an earlier message, with the new text.
    Edit {
        text: String,
    },
    /// What a message brought along that anyone may have written: a file, a forward or a child's message.
    #[serde(rename = "enclosure")]
    OutsideContent {
        text: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        media: Vec<Media>,
        /// The member whose message u1z passed on, if it is one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        sender: Option<UserId>,
        /// The path of the file, if it is one. `text` has it too, for the model.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        saved_as: Option<String>,
        /// It came as a note, such as the result of an approved call, and nobody sent it here.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_note: bool,
    },
    Reply(Reply),
    /// Stored before a call runs, so that a crash never runs it twice.
    Started {
        call: String,
    },
    Result(CallResult),
    /// From here on, the model sees less of what came before.
    Cut(Cut),
}

/// A member's words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub id: MessageId,
    pub author: Member,
    /// As the model reads it: as typed in a DM, and after the speaker's name in a channel.
    pub text: String,
}

/// One step of the model's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reply {
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<Call>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub raw: Option<Raw>,
    /// The size of the conversation with this reply, as the provider counted it, or 0.
    #[serde(default)]
    pub tokens: u64,
}

/// A provider's own form of a reply, replayed only to the model that wrote it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Raw {
    pub model: String,
    pub json: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    /// Unique within its reply.
    pub id: String,
    pub name: String,
    /// As the model wrote them, which may not be JSON.
    pub arguments: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallResult {
    pub call: String,
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub media: Vec<Media>,
    /// Strangers may have written it.
    #[serde(default)]
    pub outside: bool,
    /// It shows a passing state, such as a web page, and is worth little once a newer one does.
    #[serde(default)]
    pub fleeting: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub receipt: Option<Receipt>,
    #[serde(default, skip_serializing_if = "CallEnd::is_ordinary")]
    pub end: CallEnd,
}

/// How a call came to its result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallEnd {
    /// The model reads the result and goes on.
    #[default]
    Ordinary,
    /// The model said that nothing remains to do, and the receipt leaves nothing to remark on.
    Last,
    /// A crash or `/stop` cut it off, so its outcome is unknown.
    Interrupted,
}

impl CallEnd {
    fn is_ordinary(&self) -> bool {
        *self == Self::Ordinary
    }
}

/// `before` is the index of the first entry that a cut leaves as it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "cut", rename_all = "snake_case")]
pub enum Cut {
    /// Long results and outside content keep only their start and end.
    Shorten { before: usize },
    /// Fleeting results keep only their start and end.
    Fade { before: usize },
    /// The summary stands for those entries.
    Summarise { before: usize, summary: String },
    /// Images and files are left out, because the provider rejected one.
    DropMedia { before: usize },
    /// The steps from `from` on went in circles. They are left out, or the model would copy them in every turn.
    DropSteps { from: usize, before: usize },
}

impl Entry {
    pub fn note(text: impl Into<String>) -> Self {
        Self::Note { text: text.into() }
    }

    pub fn outside(text: impl Into<String>, media: Vec<Media>) -> Self {
        Self::OutsideContent { text: text.into(), media, sender: None, saved_as: None, is_note: false }
    }

    /// A note that strangers may have written.
    pub fn outside_note(text: String, media: Vec<Media>) -> Self {
        Self::OutsideContent { text, media, sender: None, saved_as: None, is_note: true }
    }

    /// A post of u1z's that carries words which strangers may have written. `sender` had it sent as a message.
    pub fn passed_on(text: String, sender: Option<UserId>) -> Self {
        Self::OutsideContent { text, media: Vec::new(), sender, saved_as: None, is_note: false }
    }

    /// About how many bytes of a request it takes.
    pub fn size(&self) -> usize {
        match self {
            Self::Note { text } | Self::Context { text } | Self::Edit { text } => text.len(),
            Self::Message(message) => message.text.len(),
            Self::OutsideContent { text, media, .. } => text.len() + media.len() * MEDIA_BYTES,
            Self::Result(result) => result.text.len() + result.media.len() * MEDIA_BYTES,
            Self::Reply(reply) => reply.size(),
            Self::Started { .. } | Self::Cut(_) => 0,
        }
    }

    /// Whether it keeps a conversation from falling silent. The progress of calls does not.
    pub fn counts_as_speech(&self) -> bool {
        !matches!(self, Self::Started { .. } | Self::Result(_))
    }

    /// Whether strangers may have written it.
    pub fn is_outside(&self) -> bool {
        match self {
            Self::OutsideContent { .. } => true,
            Self::Result(result) => result.outside,
            Self::Note { .. }
            | Self::Context { .. }
            | Self::Message(_)
            | Self::Edit { .. }
            | Self::Reply(_)
            | Self::Started { .. }
            | Self::Cut(_) => false,
        }
    }
}

impl Reply {
    pub fn size(&self) -> usize {
        self.text.len() + self.calls.iter().map(|call| call.name.len() + call.arguments.len()).sum::<usize>()
    }
}

/// What members and the assistant said and did, as text for a summariser. It holds no outside content.
pub fn dialogue<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> String {
    const RESULT_BYTES: usize = 400;
    let brief = |text| crate::base::text::head(text, RESULT_BYTES);
    let mut lines = Vec::new();
    for entry in entries {
        match entry {
            Entry::Message(message) => lines.push(format!("{}: {}", message.author.name, message.text)),
            Entry::Edit { text } => lines.push(text.clone()),
            Entry::Reply(reply) => {
                lines.extend((!reply.text.is_empty()).then(|| format!("u1z: {}", reply.text)));
                lines.extend(reply.calls.iter().map(|call| format!("(call {} {})", call.name, brief(&call.arguments))));
            }
            Entry::Result(result) if !result.outside => lines.push(format!("(result {})", brief(&result.text))),
            Entry::Result(_)
            | Entry::OutsideContent { .. }
            | Entry::Note { .. }
            | Entry::Context { .. }
            | Entry::Started { .. }
            | Entry::Cut(_) => {}
        }
    }
    lines.join("\n")
}
