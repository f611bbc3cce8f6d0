//! The calendar.

use super::{Base, Features};

pub type Handle = ();

pub fn wire(_base: &Base, _features: &mut Features) -> anyhow::Result<Handle> {
    Ok(())
}
