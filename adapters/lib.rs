//! One module for each thing outside u1z. Adapters translate; the rules are in `u1z-core`.

pub mod account;
pub mod allocator;
pub mod backup;
pub mod browser;
pub mod caldav;
pub mod clock;
pub mod discord;
pub mod extract;
pub mod home;
pub mod http;
pub mod index;
pub mod llm;
pub mod mcp;
pub mod media;
pub mod month_picture;
pub mod mounts;
pub mod open_meteo;
pub mod pass;
pub mod program;
pub mod sandbox;
pub mod sqlite;
pub mod tavily;
pub mod terminal;
pub mod workspace;
pub mod youtube;

/// Runs file or processor work off the async thread. It runs to its end even if the caller stops waiting.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work).await.expect("a panic ends u1z, and nothing cancels blocking work")
}
