//! Putting a new or changed job to the gate.

use crate::base::Caller;
use crate::base::text::join_present;
use crate::schedule::Schedule;
use crate::schedule::job::Job;
use crate::schedule::recipients::{Recipient, one_by_one};
use crate::tool::{Effect, Instructions, Permit, ProposedAction, ToolError};

impl Schedule {
    /// The gate judges a task's instructions, and words that go to people who could not read them here.
    pub(super) async fn ask_if_needed(
        &self,
        caller: &Caller,
        permit: &dyn Permit,
        before: Option<&Job>,
        job: &Job,
    ) -> Result<(), ToolError> {
        let setup = &job.setup;
        let has_new_words = before.is_none_or(|old| (&old.setup.text, &old.setup.title) != (&setup.text, &setup.title));
        let has_new_readers = before.is_none_or(|old| old.setup.recipients != setup.recipients);
        let has_words = !setup.text.is_empty() || setup.title.is_some();
        let outsiders = self.outside_this_place(caller, &setup.recipients);
        let mut effects = Vec::new();
        if setup.kind.is_task() && before.is_none_or(|old| old.setup.text != setup.text) {
            effects.push(Effect::WriteInstructions(Instructions::Task));
        }
        if has_words && (has_new_words || has_new_readers) && !outsiders.is_empty() {
            effects.push(Effect::Disclose(outsiders));
        }
        if effects.is_empty() {
            return Ok(());
        }
        let when = self.rule(job).unwrap_or_else(|| self.spoken(job.due));
        let summary = format!("{when}: {}", job.name(self.words));
        // An approval that comes later holds only while this is the same.
        let target = match before {
            Some(before) => format!("{:?}", before.setup),
            None => format!("{:?}", self.twins(caller, job).await?),
        };
        let exact = join_present([Some(when), setup.title.clone(), Some(setup.text.clone())], "\n");
        Ok(permit.ask(ProposedAction::new(effects, exact.trim()).summarised(summary).may_wait(target)).await?)
    }

    /// The names of the recipients who cannot see what is said where the caller is.
    fn outside_this_place(&self, caller: &Caller, recipients: &[Recipient]) -> Vec<String> {
        let here = self.members.audience_of(caller.place.scope);
        let mut beyond = recipients.to_vec();
        beyond.retain(|recipient| !self.members.visible_at(recipient.address).includes(here));
        let people = one_by_one(&beyond, &self.members).into_iter().filter_map(|recipient| recipient.person);
        people.map(|person| self.members.named(person).name).collect()
    }

    /// The ids of the jobs that say the same at the same times.
    async fn twins(&self, caller: &Caller, job: &Job) -> Result<Vec<i64>, ToolError> {
        let coming = self.store.coming(self.viewer(&caller.place), None, usize::MAX).await?.jobs;
        let is_twin = |other: &&Job| other.setup.text == job.setup.text && self.summary(other) == self.summary(job);
        Ok(coming.iter().filter(is_twin).map(|twin| twin.id).collect())
    }
}
