//! Erasing something from everywhere that a scope remembers it.

mod erasure;
mod forgetter;
mod question;
mod request;
mod transcript;

pub use erasure::Erasure;
#[cfg(test)]
pub use forgetter::MockForgetStore;
pub use forgetter::{ForgetStore, Forgetter};
