//! What u1z's own binary does inside a sandbox: it starts the program, and supervises a shell's.

mod change_log;
mod file_calls;
mod filter;
mod guard;
mod keeper;
mod mover;
mod notifications;
mod process;
mod program;
mod supervisor;
mod tops;

pub use guard::FOR_GOOD;
pub use keeper::{Refused, TrashRules};
pub use notifications::{Notifications, Verdict};
pub use program::{PROXY_ADDRESS, Program, start};
pub use supervisor::{Report, supervise};
