//! The limit of MEMORY.txt. People write that file too, so it is never compressed: it only stops growing.

use std::sync::Arc;

use async_trait::async_trait;
use chrono_tz::Tz;

use super::compressor::HOUR;
use super::{MemoryFile, MemoryStore, NightlyTime};
use crate::base::{Address, Clock, StoreResult};
use crate::chat::Post;
use crate::members::Members;
use crate::outbox::Outbox;
use crate::tool::ToolError;
use crate::words::Words;

/// Whether the owner has been told since the file last went over the limit.
#[cfg_attr(test, mockall::automock)]
#[async_trait]
pub trait LimitLog: Send + Sync {
    async fn is_owner_told(&self) -> StoreResult<bool>;

    async fn set_owner_told(&self, told: bool) -> StoreResult<()>;
}

pub struct HouseholdLimit {
    pub files: Arc<dyn MemoryStore>,
    pub log: Arc<dyn LimitLog>,
    pub outbox: Outbox,
    pub members: Arc<Members>,
    pub limit_kb: usize,
    pub words: Words,
}

impl HouseholdLimit {
    /// Looks at each start and each night, since people may have edited the file.
    pub async fn run(&self, clock: &dyn Clock, zone: Tz) {
        let nights = NightlyTime { zone, hour: HOUR };
        loop {
            let night = nights.latest(clock.now());
            self.watch().await;
            nights.outlast(night, clock).await;
        }
    }

    /// What the owner should hear, if the file is over the limit.
    pub async fn warning(&self) -> StoreResult<Option<String>> {
        let size = self.files.read(&MemoryFile::Household).await?.len();
        let warning = || self.words.household_memory_is_full(size.div_ceil(1024), self.limit_kb);
        Ok((size > self.limit_kb * 1024).then(warning))
    }

    /// # Errors
    /// The file is over the limit.
    pub(super) async fn allow_growth(&self) -> Result<(), ToolError> {
        self.watch().await;
        match self.warning().await? {
            None => Ok(()),
            Some(_) => Err(ToolError::new(
                "Nothing was kept: the household's memory is full, and the owner has been told. \
                 Remember it for this chat only, or replace a line with a shorter one.",
            )),
        }
    }

    /// Tells the owner once each time that the file goes over the limit.
    pub(super) async fn watch(&self) {
        if let Err(error) = self.tell_owner().await {
            tracing::warn!("cannot check the size of MEMORY.txt: {error}");
        }
    }

    async fn tell_owner(&self) -> StoreResult<()> {
        match (self.warning().await?, self.log.is_owner_told().await?) {
            (Some(warning), false) => {
                self.outbox.post(Address::Member(self.members.owner().id), Post::text(warning)).await?;
                self.log.set_owner_told(true).await
            }
            (None, true) => self.log.set_owner_told(false).await,
            (Some(_), true) | (None, false) => Ok(()),
        }
    }
}
