//! What a check found, on one line.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::{logging, service};

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    check: &'static str,
    pub status: Status,
    /// u1z cannot answer people until this is mended.
    pub vital: bool,
    /// With the fix, unless all is well.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Ok,
    /// An optional part that is not set up.
    Off,
    /// It works, but needs attention.
    Warning,
    /// There was no way to tell, as without a network.
    Unchecked,
    Failed,
}

impl Status {
    /// The message may quote a service, so it is redacted and kept to one line.
    pub fn of(self, check: &'static str, message: impl Display) -> Finding {
        let message = logging::redactor().redact(&format!("{message:#}"));
        let words: Vec<_> = message.split(char::is_control).filter(|part| !part.is_empty()).collect();
        Finding { check, status: self, vital: false, message: as_typed(words.join(" ")) }
    }

    pub fn works(self) -> bool {
        matches!(self, Self::Ok | Self::Warning)
    }
}

impl Finding {
    /// For a check that the main job needs to pass.
    pub fn needed(self) -> Self {
        Self { vital: matches!(self.status, Status::Failed | Status::Unchecked), ..self }
    }

    pub fn mark(&self) -> char {
        match self.status {
            _ if self.vital => '✗',
            Status::Ok => '✓',
            Status::Off => '-',
            Status::Unchecked => '?',
            Status::Warning | Status::Failed => '!',
        }
    }
}

/// The service's home is reached through sudo, so the commands that a text names need it.
pub fn as_typed(text: String) -> String {
    if service::is_in_use() { text.replace("`u1z ", "`sudo u1z ") } else { text }
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:<9} {}", self.mark(), self.check, self.message)
    }
}
