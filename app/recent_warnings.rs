//! The last warnings of the log, without whatever could have come from a DM.

use std::collections::VecDeque;
use std::fmt::Debug;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use chrono::{DateTime, Utc};
use serde::Serialize;
use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::Layer;
use tracing_subscriber::layer::Context;
use u1z_core::base::lock;
use u1z_core::base::text::preview;
use u1z_core::models::LlmError;
use u1z_core::secrets::Redactor;

const KEPT: usize = 12;
const WIDTH: usize = 300;
/// Modules that never handle what a member wrote.
const SHOWN_WHOLE: [&str; 4] =
    ["u1z::admin", "u1z::commands::server", "u1z::wiring", "u1z_adapters::discord::connection"];
/// Modules that write "what failed: why", where only the why can quote a member or name a file.
const SHOWN_TO_THE_COLON: [&str; 3] = ["u1z_adapters::mcp", "u1z_core::calendar", "u1z_core::models::failover"];
/// Whys that are u1z's own words.
const PLAIN_CAUSES: [LlmError; 5] = [
    LlmError::BadKey,
    LlmError::DailyQuota,
    LlmError::NoCredit,
    LlmError::TimedOut,
    LlmError::Throttled { retry_after: None },
];

static RECENT: Mutex<VecDeque<LoggedWarning>> = Mutex::new(VecDeque::new());

#[derive(Clone, Serialize)]
pub struct LoggedWarning {
    /// The last time that it happened.
    pub at: DateTime<Utc>,
    pub times: u64,
    /// The part of u1z, such as `discord`.
    pub part: &'static str,
    pub text: String,
    /// If not, only the log has the cause.
    pub is_whole: bool,
}

/// Newest first.
pub fn recent() -> Vec<LoggedWarning> {
    lock(&RECENT).iter().cloned().collect()
}

pub struct Recorder(pub Arc<Redactor>);

impl<S: Subscriber> Layer<S> for Recorder {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        if *event.metadata().level() > Level::WARN {
            return;
        }
        let mut message = String::new();
        event.record(&mut |field: &Field, value: &dyn Debug| {
            if field.name() == "message" {
                message = self.0.redact(&format!("{value:?}"));
            }
        });
        let module = event.metadata().target();
        let part = module.split("::").nth(1).unwrap_or(module);
        let public = public_part(module, &message).unwrap_or(part);
        let (text, is_whole) = (preview(public, WIDTH).into_owned(), public == message);
        let mut recent = lock(&RECENT);
        let same = recent.iter().position(|earlier| earlier.part == part && earlier.text == text);
        let times = same.and_then(|at| recent.remove(at)).map_or(1, |earlier| earlier.times + 1);
        recent.push_front(LoggedWarning { at: SystemTime::now().into(), times, part, text, is_whole });
        recent.truncate(KEPT);
    }
}

/// A module shows nothing until it is listed, so a new warning cannot leak by being forgotten.
fn public_part<'a>(module: &str, message: &'a str) -> Option<&'a str> {
    let among = |modules: &[&str]| modules.iter().any(|listed| module.starts_with(listed));
    if among(&SHOWN_WHOLE) {
        return Some(message);
    }
    let (what, why) = message.split_once(": ").filter(|_| among(&SHOWN_TO_THE_COLON))?;
    Some(if PLAIN_CAUSES.iter().any(|cause| cause.to_string() == why) { message } else { what })
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn every_listed_module_exists() {
        for module in SHOWN_WHOLE.into_iter().chain(SHOWN_TO_THE_COLON) {
            let (package, rest) = module.split_once("::").unwrap();
            let folder = package.strip_prefix("u1z_").unwrap_or("app");
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(rest.replace("::", "/"));
            assert!(path.is_dir() || path.with_extension("rs").is_file(), "{module}");
        }
    }
}
