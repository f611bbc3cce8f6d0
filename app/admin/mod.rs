//! The admin server: `/health`, `/api/` and one page. It reads only what is the whole household's.

mod access;
mod api;
mod chart;
mod editor;
mod events;
mod listen;
mod overview;
mod page;
mod spending;

use std::sync::Arc;

use axum::Router;
use axum::http::{HeaderName, header};
use axum::middleware::map_response;
use axum::response::Response;
use chrono::{DateTime, NaiveDate, NaiveDateTime, Utc};
use chrono_tz::Tz;
use tokio::sync::watch;
use u1z_core::base::Clock;
use u1z_core::calendar::Agendas;
use u1z_core::lists::ListStore;
use u1z_core::members::Members;
use u1z_core::memory::MemoryStore;
use u1z_core::models::LedgerStore;
use u1z_core::outbox::Outbox;
use u1z_core::schedule::ScheduleStore;
use u1z_core::storage_alarm::StoreHealth;
use u1z_core::words::Words;

pub use access::Token;
pub use listen::{DEFAULT_ADDRESS, address, serve};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const GUARDS: [(HeaderName, &str); 4] = [
    (header::CACHE_CONTROL, "no-store"),
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:; \
         form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    ),
    // With `no-referrer`, a browser would not name the origin of the page's own forms.
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

pub struct Admin {
    /// Without one, only `/health` is open.
    pub token: Option<Token>,
    pub connected: watch::Receiver<bool>,
    pub store: Arc<dyn StoreHealth>,
    pub ledger: Arc<dyn LedgerStore>,
    pub schedule: Arc<dyn ScheduleStore>,
    pub lists: Arc<dyn ListStore>,
    pub calendar: Arc<dyn Agendas>,
    pub memory: Arc<dyn MemoryStore>,
    pub members: Arc<Members>,
    pub outbox: Outbox,
    pub clock: Arc<dyn Clock>,
    pub zone: Tz,
    pub words: Words,
}

impl Admin {
    fn router(self) -> Router {
        let admin = Arc::new(self);
        let guard = async |response: Response| (GUARDS, response);
        api::routes(&admin).merge(page::routes(&admin)).layer(map_response(guard)).with_state(admin)
    }

    fn is_connected(&self) -> bool {
        *self.connected.borrow()
    }

    fn local(&self, time: DateTime<Utc>) -> NaiveDateTime {
        time.with_timezone(&self.zone).naive_local()
    }

    fn today(&self) -> NaiveDate {
        self.local(self.clock.now()).date()
    }
}
