//! Waiting longer after each failure.

use std::time::Duration;

use super::Clock;

const FIRST: Duration = Duration::from_millis(500);
const LONGEST: Duration = Duration::from_secs(60);

/// Tries until it works. `failed` is given each error, and whether that is the first.
pub async fn retry_forever<T, E, Try: Future<Output = Result<T, E>>>(
    clock: &dyn Clock,
    attempt: impl Fn() -> Try,
    failed: impl Fn(E, bool),
) -> T {
    let mut backoff = Backoff::default();
    loop {
        match attempt().await {
            Ok(done) => return done,
            Err(error) => failed(error, backoff.is_fresh()),
        }
        backoff.wait(clock).await;
    }
}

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
