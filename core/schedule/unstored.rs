//! Firings whose posts went out while the disk was full or failing, and that wait to be stored.

use std::sync::Mutex;

use super::job::Job;
use super::occurrence::Occurrence;
use super::store::{ScheduleStore, Update};
use crate::base::{StoreResult, lock};

/// In the order in which they fired, and without their posts.
#[derive(Default)]
pub(super) struct Unstored(Mutex<Vec<Update>>);

impl Unstored {
    pub fn keep(&self, update: Update) {
        lock(&self.0).push(Update { posts: Vec::new(), ..update });
    }

    pub async fn store(&self, store: &dyn ScheduleStore) -> StoreResult<()> {
        let waiting = lock(&self.0).clone();
        if !waiting.is_empty() {
            let stored = store.update(waiting).await?.len();
            lock(&self.0).drain(..stored);
        }
        Ok(())
    }

    /// The job as its last firing left it, if that is not stored yet.
    pub fn job(&self, id: i64) -> Option<Job> {
        let updates = lock(&self.0);
        updates.iter().flat_map(|update| &update.jobs).map(|swap| swap.latest()).rfind(|job| job.id == id).cloned()
    }

    pub fn last_job_id(&self) -> Option<i64> {
        lock(&self.0).iter().flat_map(|update| &update.jobs).map(|swap| swap.latest().id).max()
    }

    pub fn has_occurrence(&self, occurrence: &Occurrence) -> bool {
        let updates = lock(&self.0);
        updates.iter().flat_map(|update| &update.occurrences).any(|swap| swap.before.as_ref() == Some(occurrence))
    }

    pub fn has_event(&self, id: i64) -> bool {
        lock(&self.0).iter().flat_map(|update| &update.alerts).any(|checked| checked.record.id == id)
    }

    /// Whether `update` builds on one that waits here, and so cannot be stored before it.
    pub fn holds_up(&self, update: &Update) -> bool {
        update.jobs.iter().any(|swap| self.job(swap.latest().id).is_some())
    }
}
