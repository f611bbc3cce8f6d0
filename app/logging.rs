//! The log: standard error, with no secret in it.

use std::io::{self, Write};
use std::sync::{Arc, LazyLock};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use u1z_core::secrets::Redactor;

use crate::recent_warnings::Recorder;

static REDACTOR: LazyLock<Arc<Redactor>> = LazyLock::new(Arc::default);

/// The one redactor of this process. The log hides whatever it learns.
pub fn redactor() -> Arc<Redactor> {
    REDACTOR.clone()
}

/// `U1Z_LOG`, or else `RUST_LOG`, names the level. Libraries stay silent at every level, as they log whole messages.
pub fn start(default: LevelFilter) {
    let named = ["U1Z_LOG", "RUST_LOG"].into_iter().find_map(|name| std::env::var(name).ok()?.parse().ok());
    let format = tracing_subscriber::fmt::layer().with_target(false).with_writer(|| Redacted);
    let ours = Targets::new().with_target("u1z", named.unwrap_or(default));
    tracing_subscriber::registry().with(format.without_time()).with(Recorder(redactor())).with(ours).init();
}

/// Each event comes in one write, so no secret is torn between two.
struct Redacted;

impl Write for Redacted {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        io::stderr().write_all(REDACTOR.redact(&String::from_utf8_lossy(event)).as_bytes())?;
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}
