//! What every other module speaks of: who, where and when.

mod audience;
mod backoff;
mod clock;
mod clock_reading;
mod error;
mod ids;
mod lifecycle;
mod match_key;
mod place;
mod swap;
pub mod text;
mod wakeup;
mod wall_clock;
mod web;

pub use audience::{Audience, Visible};
pub use backoff::{Backoff, retry_forever};
#[cfg(test)]
pub use clock::MockClock;
pub use clock::{Clock, within};
pub use clock_reading::{ClockReading, LATE};
pub use error::{StoreError, StoreResult};
pub use ids::{BadId, ChannelId, ConversationId, MessageId, UserId};
pub use lifecycle::{Ending, Lifecycle, TurnOutcome};
pub use match_key::MatchKey;
pub use place::{Address, Caller, Member, Place, QueueShare, Scope};
pub use swap::Swap;
pub use wakeup::Wakeup;
pub use wall_clock::{CLOCK_CHANGE, instant};
pub use web::{is_web, web_address};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex. A panic ends u1z, so poisoning carries no news.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
