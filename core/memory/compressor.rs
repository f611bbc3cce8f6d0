//! Halving the oldest half of a memory that has grown too large.

use std::sync::Arc;

use async_trait::async_trait;
use chrono::NaiveDate;
use chrono_tz::Tz;

use super::summariser::{SummaryKind, summarise};
use super::{DayRange, MemoryLock, MemoryPage, MemoryStore, NightlyTime, Summary, SummaryError};
use crate::base::{Clock, Scope, StoreResult};
use crate::models::ModelGateway;

pub(super) const HOUR: u8 = 3;
/// Enough for thirty times the limit. It stops a model that barely shortens from spending the budget.
const MAX_ROUNDS: usize = 12;

/// Keeps a restart from repeating the night's work.
#[async_trait]
pub trait CompressionLog: Send + Sync {
    async fn last_night(&self) -> StoreResult<Option<NaiveDate>>;

    async fn note_night(&self, night: NaiveDate) -> StoreResult<()>;
}

/// What became of a scope that was over the limit. Sizes are bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Compressed {
    pub scope: Scope,
    pub before: u64,
    pub after: Result<usize, SummaryError>,
}

pub struct Compressor {
    files: Arc<dyn MemoryStore>,
    models: Arc<dyn ModelGateway>,
    /// In bytes.
    limit: usize,
}

impl Compressor {
    pub fn new(files: Arc<dyn MemoryStore>, models: Arc<dyn ModelGateway>, limit_kb: usize) -> Self {
        Self { files, models, limit: limit_kb * 1024 }
    }

    /// Compresses each night, and at once if last night was missed.
    pub async fn run(&self, log: &dyn CompressionLog, clock: &dyn Clock, zone: Tz) {
        let nights = NightlyTime { zone, hour: HOUR };
        loop {
            let night = nights.latest(clock.now());
            if let Err(error) = self.once_in(night, log).await {
                tracing::warn!("cannot compress memory: {error}");
            }
            nights.outlast(night, clock).await;
        }
    }

    async fn once_in(&self, night: NaiveDate, log: &dyn CompressionLog) -> StoreResult<()> {
        if log.last_night().await? == Some(night) {
            return Ok(());
        }
        let done = self.compress_all().await?;
        for Compressed { scope, after, .. } in &done {
            if let Err(error) = after {
                tracing::warn!("the memory of {scope} is still too large: {error}");
            }
        }
        // A night with nothing to do writes nothing.
        if done.is_empty() { Ok(()) } else { log.note_night(night).await }
    }

    /// One scope's failure doesn't hold up the others.
    pub async fn compress_all(&self) -> StoreResult<Vec<Compressed>> {
        let mut done = Vec::new();
        for (scope, before) in self.files.sizes().await? {
            if before > self.limit as u64 {
                done.push(Compressed { scope, before, after: self.compress(scope).await });
            }
        }
        Ok(done)
    }

    async fn compress(&self, scope: Scope) -> Result<usize, SummaryError> {
        let _compressing = self.files.take_lock(MemoryLock::Compressing).await?;
        for _ in 0..MAX_ROUNDS {
            let pages = self.files.pages(scope).await?;
            let old = oldest_half(&pages);
            match DayRange::covering(old) {
                Some(span) if size(&pages) > self.limit => self.halve(scope, old, span).await?,
                _ => return Ok(size(&pages)),
            }
        }
        Err(SummaryError::Unusable("was too long, round after round"))
    }

    async fn halve(&self, scope: Scope, old: &[MemoryPage], span: DayRange) -> Result<(), SummaryError> {
        let instructions = self.files.instructions(Summary::OldMemory).await?;
        let text = summarise(&*self.models, &instructions, &HalfSummary, &MemoryPage::join(old)).await? + "\n";
        if text.len() >= size(old) {
            return Err(SummaryError::Unusable("was no shorter than the original"));
        }
        let _writing = self.files.take_lock(MemoryLock::Writing).await?;
        // If something was added or forgotten meanwhile, the next round starts from that.
        if self.files.pages(scope).await?.starts_with(old) {
            let originals: Vec<_> = old.iter().map(|page| page.span).collect();
            self.files.archive(scope, &originals, &MemoryPage { span, text }).await?;
        }
        Ok(())
    }
}

fn size(pages: &[MemoryPage]) -> usize {
    pages.iter().map(|page| page.text.len()).sum()
}

/// The fewest oldest pages that make up half the size.
fn oldest_half(pages: &[MemoryPage]) -> &[MemoryPage] {
    let (total, mut taken) = (size(pages), 0);
    let last = pages.iter().position(|page| {
        taken += page.text.len();
        taken * 2 >= total
    });
    let mut count = last.map_or(0, |last| last + 1);
    // A page that already has the summary's name goes into it, or it would be overwritten.
    while let Some(at) = pages[count..].iter().position(|page| Some(page.span) == DayRange::covering(&pages[..count])) {
        count += at + 1;
    }
    &pages[..count]
}

struct HalfSummary;

impl SummaryKind for HalfSummary {
    fn preface(&self, piece: &str) -> String {
        format!("Rewrite these notes in about {} characters, half their length.", piece.chars().count() / 2)
    }

    fn accept<'a>(&self, piece: &str, answer: &'a str) -> Result<Option<&'a str>, SummaryError> {
        let target = piece.len() / 2;
        if answer.len() < target / 10 {
            return Err(SummaryError::Unusable("was under a tenth of the length asked for"));
        }
        Ok(Some(answer))
    }
}
