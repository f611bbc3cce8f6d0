//! Shopping and booking in a browser, up to the payment.

mod browser_slot;
mod command;
mod errand;
mod guard;
mod login;
mod outline;
mod port;
#[cfg(test)]
mod tests;
mod tool;

pub use browser_slot::BrowserSlot;
pub use command::{Interaction, KeyboardKey, Navigation};
pub use guard::checkout_paths;
pub use port::{Browser, BrowserError, BrowserPage, BrowserResult, Browsers, PressTarget};
pub use tool::BrowserTool;
