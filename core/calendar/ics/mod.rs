//! iCalendar, the form in which every event is kept: one object for each UID, as on a CalDAV server.

mod component;
mod doubt;
mod draft;
mod file;
mod index;
mod read;
mod rule;
mod series;
#[cfg(test)]
mod tests;
mod zone;

pub use component::BadFile;
pub use doubt::Inconsistency;
pub use draft::{Draft, Recurrence};
pub use file::{Export, LARGEST_FILE, Object, edited_at, for_upload, revision, split};
pub use read::UnreadableEvent;
pub use rule::{Rule, TooMany};
pub use series::{Occurrence, Series};

const LUNAR_DATE: &str = "X-U1Z-LUNAR";
const LUNAR_RULE: &str = "X-U1Z-LUNAR-RULE";

fn calendar_of(children: impl IntoIterator<Item = component::Component>) -> component::Component {
    let empty = component::Component::new("VCALENDAR", ["VERSION:2.0", "PRODID:-//u1z//Calendar//EN"]);
    component::Component { children: children.into_iter().collect(), ..empty }
}
