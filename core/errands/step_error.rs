//! Why a step of an errand was not done.

use super::BrowserError;
use crate::tool::Refusal;

pub enum StepError {
    Refused(String),
    /// Refused, at an address that `back` must not lead to again.
    Redirected(String),
    Browser(BrowserError),
}

pub type StepResult<T = ()> = Result<T, StepError>;

impl From<BrowserError> for StepError {
    fn from(error: BrowserError) -> Self {
        Self::Browser(error)
    }
}

impl From<Refusal> for StepError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.0)
    }
}

pub fn refuse<T>(why: &str) -> StepResult<T> {
    Err(StepError::Refused(why.into()))
}
