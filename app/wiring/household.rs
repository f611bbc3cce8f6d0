//! Lists, reminders and the day at a glance.

use super::{Base, Features};

pub fn wire(_base: &Base, _calendar: super::calendar::Handle, _features: &mut Features) -> anyhow::Result<()> {
    Ok(())
}
