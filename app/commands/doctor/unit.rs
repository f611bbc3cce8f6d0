//! Asking systemd about the package's units.

use std::path::Path;

use tokio::process::Command;
use u1z_adapters::program;
use u1z_core::words::Words;

use super::{Checks, Finding, Status};
use crate::service;

const CHECK: &str = "service";
const UNIT: &str = "u1z.service";

impl Checks {
    /// `None` where there is no service, or no token for it to run with.
    pub(super) async fn service(&self) -> Option<Finding> {
        let has_token = self.settings.env.get("DISCORD_TOKEN").is_some();
        if !(service::is_in_use() && has_token && Path::new("/run/systemd/system").exists()) {
            return None;
        }
        let found = async { judge(is("active", UNIT).await, is("enabled", UNIT).await, self.words) };
        Some(self.in_time(CHECK, found).await.unwrap_or_else(|late| late))
    }
}

pub async fn is(state: &str, unit: &str) -> bool {
    let mut systemctl = Command::new("systemctl");
    systemctl.args([&format!("is-{state}"), "--quiet", unit]);
    program::run(systemctl, b"").await.is_ok_and(|ran| ran.status.success())
}

fn judge(is_active: bool, is_enabled: bool, words: Words) -> Finding {
    match (is_active, is_enabled) {
        (true, true) => Status::Ok.of(CHECK, words.service_is_running()),
        (false, true) => Status::Failed.of(CHECK, words.service_has_stopped()).needed(),
        // Someone chose that, and may run the server in another way.
        (_, false) => Status::Warning.of(CHECK, words.service_is_disabled()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_service_that_should_run_and_does_not_breaks_the_main_job() {
        let states = [(true, true), (false, true), (true, false), (false, false)];
        assert_eq!(states.map(|(active, enabled)| judge(active, enabled, Words::English).mark()), ['✓', '✗', '!', '!']);
    }
}
