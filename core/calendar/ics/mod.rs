//! iCalendar, the form in which every event is kept: one object for each UID, as on a CalDAV server.

mod component;
mod content;
mod details;
mod draft;
mod file;
mod inconsistency;
mod index;
mod lunar_series;
mod properties;
mod read;
mod rule;
mod series;
#[cfg(test)]
mod tests;
mod until;
mod zone;

pub use component::BadFile;
pub use content::{content, unfolded};
pub use details::{Details, DetailsEdit};
pub use draft::{Draft, Recurrence};
pub use file::{Export, LARGEST_FILE, Object, edited_at, for_upload, revision, split};
pub use lunar_series::{lunar_days, lunar_to_keep, lunar_to_send};
pub use read::UnreadableEvent;
pub use rule::{Rule, TooMany};
pub use series::{EventOccurrence, Inconsistency, Series};
