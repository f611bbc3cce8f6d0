//! `/reminders`: what is to come, with a button to cancel each.

use super::buttons::{self, CONTROLS};
use super::{Job, Schedule};
use crate::base::text::preview;
use crate::base::{Scope, StoreResult};
use crate::chat::{Pages, Post, literal};

/// With these widths a full page fits one message.
const PAGE: usize = 8;
const TEXT_WIDTH: usize = 70;
const DETAILS_WIDTH: usize = 120;

impl Schedule {
    pub(super) async fn listing(&self, scope: Scope, page: usize) -> StoreResult<Post> {
        let words = self.words;
        let total = self.store.coming(scope.member(), None, 0, 0).await?.total;
        if total == 0 {
            return Ok(Post::text(words.no_reminders()));
        }
        let pages = Pages::new(total, PAGE, page);
        let mut lines = vec![pages.heading(words.reminders_title(total), words)];
        let mut buttons = Vec::new();
        for job in self.store.coming(scope.member(), None, pages.first_row(), PAGE).await?.jobs {
            let when = if job.paused { words.job_is_paused() } else { words.date_time(self.local(job.due)) };
            let whose = if job.notice.audience.is_some() { words.only_yours() } else { words.the_familys() };
            let details = [vec![when], self.traits(&job, scope), vec![whose]].concat().join(" · ");
            lines.push(format!("**#{}** {}\n-# {}", job.id, gist(&job), preview(&details, DETAILS_WIDTH)));
            buttons.extend(job.paused.then(|| buttons::resume(&job, pages.current, words)));
            buttons.push(buttons::cancel(&job, pages.current, words));
        }
        buttons.extend(pages.turns(CONTROLS, "show", words));
        Ok(Post { buttons, ..Post::text(lines.join("\n")) })
    }

    /// How a job differs from a single reminder for oneself.
    pub(super) fn traits(&self, job: &Job, scope: Scope) -> Vec<String> {
        let person = match job.notice.person {
            None => Some(self.words.job_for_everyone()),
            Some(person) if Some(person) == scope.member() => None,
            Some(person) => Some(self.words.job_for(self.members.named(person).name)),
        };
        let repeat = job.repeat.as_ref().map(|repeat| repeat.in_words(self.words));
        [repeat, job.task.map(|_| self.words.job_is_task()), person].into_iter().flatten().collect()
    }
}

pub(super) fn gist(job: &Job) -> String {
    literal(&job.notice.text, TEXT_WIDTH)
}
