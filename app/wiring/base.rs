//! The parts that most features are built from.

use std::sync::Arc;

use chrono_tz::Tz;
use u1z_adapters::clock::SystemClock;
use u1z_adapters::http::Http;
use u1z_adapters::sqlite::{CloseOnDrop, Database};
use u1z_core::base::Clock;
use u1z_core::conversation::Inbox;
use u1z_core::files::Folders;
use u1z_core::members::Members;
use u1z_core::outbox::Outbox;
use u1z_core::secrets::{Redactor, Vault};
use u1z_core::words::Words;

use crate::settings::{PASS_TIME_LIMIT, Settings};
use crate::{defaults, logging};

/// For wiring only: a constructor takes the parts that it uses, never this.
pub struct Base {
    pub settings: Settings,
    pub words: Words,
    pub zone: Tz,
    pub folders: Folders,
    pub clock: Arc<dyn Clock>,
    pub http: Http,
    /// Implements every store.
    pub database: Arc<Database>,
    pub redactor: Arc<Redactor>,
    pub vault: Arc<Vault>,
    pub members: Arc<Members>,
    pub inbox: Inbox,
    pub outbox: Outbox,
    _closing: CloseOnDrop,
}

impl Base {
    /// Opens the home, first writing whatever default files it lacks.
    pub async fn open() -> anyhow::Result<Self> {
        Self::of(Settings::load()?).await
    }

    pub async fn of(settings: Settings) -> anyhow::Result<Self> {
        let redactor = logging::redactor();
        settings.env.secrets().for_each(|secret| redactor.learn(&secret));
        defaults::install(&settings.home)?;
        let (database, _closing) = Database::open_for_home(&settings.state("u1z.db"))?;
        let database = Arc::new(database);
        let members = Members::load(settings.env.list("U1Z_MEMBERS")?, database.clone()).await?;
        let members = Arc::new(members.with_children(settings.config.children.clone()));
        let vault = Vault::new(Arc::new(settings.password_store(PASS_TIME_LIMIT)), redactor.clone(), members.clone())
            .remembering(database.clone());
        Ok(Self {
            words: settings.config.language,
            zone: settings.config.zone(),
            folders: Folders { members: Some(members.clone()), ..settings.folders() },
            clock: Arc::new(SystemClock::default()),
            http: Http::default(),
            vault: Arc::new(vault),
            members,
            inbox: Inbox::new(database.clone(), database.wakeup()),
            outbox: Outbox::new(database.clone(), redactor.clone(), database.wakeup()),
            redactor,
            database,
            settings,
            _closing,
        })
    }
}
