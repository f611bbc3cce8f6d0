//! What is kept about the calendar account, besides its events.

use std::collections::BTreeMap;

use async_trait::async_trait;

use crate::base::StoreResult;
use crate::outbox::Outgoing;

#[async_trait]
pub trait AccountStore: Send + Sync {
    /// The href of the one calendar that is shared while the settings name none.
    async fn chosen_calendar(&self) -> StoreResult<Option<String>>;

    async fn choose_calendar(&self, href: String) -> StoreResult<()>;

    /// The name of each calendar that the settings named when the account was last read, by its href.
    async fn named_calendars(&self) -> StoreResult<BTreeMap<String, String>>;

    async fn note_named_calendars(&self, names: BTreeMap<String, String>) -> StoreResult<()>;

    /// The hrefs of the events that u1z has put on the server.
    async fn uploaded(&self) -> StoreResult<Vec<String>>;

    /// The ids of the lunar series that the server may not have in the form that phones read.
    async fn unsent_lunar_series(&self) -> StoreResult<Vec<i64>>;

    /// Queues `posts`, unless this notice was last given about the same `subject`.
    async fn notify_once(&self, notice: &'static str, subject: String, posts: Vec<Outgoing>) -> StoreResult<()>;

    /// So that it can be given again.
    async fn forget_notice(&self, notice: &'static str) -> StoreResult<()>;
}
