//! What contradicts itself in an event that can still be placed, and which programs therefore show differently.

use chrono::TimeDelta;

use super::Series;
use super::zone::Moment;

/// A day of a rule that comes every minute.
const MOST_NEAR: usize = 1440;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Inconsistency {
    #[error("it ends before it starts, so only its start was used")]
    Backwards,
    #[error("one of its start and end is a day and the other a time, so the start decided which it is")]
    Mixed,
    #[error("it changes an occurrence that its repeat doesn't have, which shows as an extra one")]
    Stray,
}

impl Series {
    pub fn doubt(&self) -> Option<Inconsistency> {
        let shown = self.overrides.iter().filter(|part| !part.cancelled);
        let stray = || shown.filter_map(|part| part.replaces.as_ref()).any(|original| self.lacks(original));
        self.parts().find_map(|part| part.doubt).or_else(|| stray().then_some(Inconsistency::Stray))
    }

    fn lacks(&self, original: &Moment) -> bool {
        let Some(master) = &self.master else { return false };
        let (slot, from) = (self.slot(original), original.instant());
        let names = |local| {
            let own = self.slot(&master.start.at(local));
            own == slot || (slot.is_day() && own.day() == slot.day())
        };
        let near = self.starts(master, &(from..from + TimeDelta::days(1)), MOST_NEAR);
        near.is_ok_and(|starts| !starts.into_keys().any(names))
    }
}
