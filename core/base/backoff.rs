//! Waiting longer after each failure.

use std::time::Duration;

use super::Clock;

const FIRST: Duration = Duration::from_millis(500);
const LONGEST: Duration = Duration::from_secs(60);

#[derive(Debug, Default)]
pub struct Backoff {
    failures: u32,
}

impl Backoff {
    pub fn is_fresh(&self) -> bool {
        self.failures == 0
    }

    pub async fn wait(&mut self, clock: &dyn Clock) {
        let pause = FIRST.saturating_mul(2_u32.saturating_pow(self.failures)).min(LONGEST);
        self.failures = self.failures.saturating_add(1);
        clock.sleep(pause).await;
    }
}
