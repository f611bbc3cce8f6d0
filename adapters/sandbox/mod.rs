//! Running what a model asks for where it can harm nothing: bubblewrap, and the proxy that is its only way out.

mod bash;
mod bubblewrap;
mod capture;
pub mod firewall;
pub mod inside;
mod limits;
mod outcome;
mod proxy;
mod running;
mod sandbox_mounts;
mod spare;

pub use bash::Bash;
pub use bubblewrap::{Bubblewrap, Sandbox, SandboxHandles};
pub use limits::{Limits, ShellSettings};
pub use proxy::{Proxy, Traffic};
pub use sandbox_mounts::SandboxMounts;
