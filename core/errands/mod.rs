//! Shopping and booking in a browser, up to the payment.

mod command;
mod errand;
mod guard;
mod keeper;
mod login;
mod outline;
mod port;
#[cfg(test)]
mod tests;
mod tool;

pub use command::{Act, Key, Move};
pub use guard::checkout_paths;
pub use keeper::Keeper;
pub use port::{Browser, BrowserError, Browsers, Browsing, Page, Sight};
pub use tool::BrowserTool;
