//! The household's calendar.

mod agenda;

use serde::Deserialize;

pub use agenda::{Agenda, Agendas};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CalendarSettings {}
