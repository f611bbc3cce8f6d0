//! What contradicts itself in an event that can still be placed, and which programs therefore show differently.

use chrono::TimeDelta;

use super::series::{Inconsistency, Series};
use super::zone::Moment;

/// A day of a rule that comes every minute.
const MOST_NEAR: usize = 1440;

impl Series {
    pub fn inconsistency(&self) -> Option<Inconsistency> {
        let shown = self.overrides.iter().filter(|part| !part.cancelled);
        let stray = || shown.filter_map(|part| part.replaces.as_ref()).any(|original| self.lacks(original));
        self.parts().find_map(|part| part.inconsistency).or_else(|| stray().then_some(Inconsistency::Stray))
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
