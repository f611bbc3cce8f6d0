//! iCalendar, the form in which every event is kept: one object for each UID, as on a CalDAV server.

mod component;
mod details;
mod draft;
mod file;
mod inconsistency;
mod index;
mod properties;
mod read;
mod rule;
mod series;
#[cfg(test)]
mod tests;
mod until;
mod zone;

pub use component::BadFile;
pub use details::{Details, DetailsEdit, Participant};
pub use draft::{Draft, Recurrence};
pub use file::{Export, LARGEST_FILE, Object, edited_at, for_upload, revision, split};
pub use read::UnreadableEvent;
pub use rule::{Rule, TooMany};
pub use series::{Inconsistency, Occurrence, Series};
