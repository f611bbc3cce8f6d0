//! Shopping and booking in a browser, up to the payment.

mod blocks;
mod browser_slot;
mod command;
mod errand;
mod graphql;
mod guard;
mod label;
mod links;
mod login;
mod outline;
mod page_kind;
mod port;
mod press_rules;
mod press_target;
mod purpose;
mod question;
mod report;
mod request;
mod route;
mod step_error;
#[cfg(test)]
mod tests;
mod tool;
mod verdict;
mod word_lists;

pub use blocks::{BlockStore, BlockTimes, Blocks};
pub use browser_slot::BrowserSlot;
pub use command::{Interaction, KeyboardKey, Navigation, Reference};
pub use guard::RequestGuard;
pub use port::{Browser, BrowserError, BrowserPage, BrowserResult, Browsers, HeldRequest, PageState};
pub use press_target::PressTarget;
pub use request::{BrowserRequest, RequestKind};
pub use tool::BrowserTool;
pub use verdict::RequestVerdict;
