//! Asking a model: every call passes here.

mod ask;

use serde::Deserialize;

#[cfg(test)]
pub use ask::MockAsk;
pub use ask::{Answer, Ask, AskError, Purpose, Recording, Request, Role, Stop};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {}
