//! The buttons of reminders and tasks. Posted ones outlive upgrades, so their actions never change.

use chrono::{DateTime, Utc};

use super::job::Job;
use super::occurrence::Occurrence;
use crate::base::text::{one_line, preview};
use crate::chat::{Button, Tone};
use crate::words::Words;

pub(super) const CONTROLS: &str = "reminder";
const LABEL_WIDTH: usize = 20;

/// What a press asks for. Pages are those of `/reminders`.
#[derive(Clone, Copy)]
pub(super) enum ButtonAction {
    Answer { answer: ButtonAnswer, job: i64, at: DateTime<Utc> },
    DoneInList { job: i64, at: DateTime<Utc>, page: usize },
    Cancel { job: i64, page: usize },
    Resume { job: i64, page: usize },
    Show { page: usize },
}

#[derive(Clone, Copy)]
pub(super) enum ButtonAnswer {
    Done,
    Soon,
    Tomorrow,
}

impl ButtonAction {
    pub fn parse(action: &str) -> Option<Self> {
        let time = |millis: &str| DateTime::from_timestamp_millis(millis.parse().ok()?);
        let answer =
            |answer, job: &str, millis| Some(Self::Answer { answer, job: job.parse().ok()?, at: time(millis)? });
        match action.split(':').collect::<Vec<_>>()[..] {
            ["done", job, millis] => answer(ButtonAnswer::Done, job, millis),
            ["soon", job, millis] => answer(ButtonAnswer::Soon, job, millis),
            ["tomorrow", job, millis] => answer(ButtonAnswer::Tomorrow, job, millis),
            ["close", job, millis, page] => {
                Some(Self::DoneInList { job: job.parse().ok()?, at: time(millis)?, page: page.parse().ok()? })
            }
            ["cancel", job, page] => Some(Self::Cancel { job: job.parse().ok()?, page: page.parse().ok()? }),
            ["resume", job, page] => Some(Self::Resume { job: job.parse().ok()?, page: page.parse().ok()? }),
            ["show", page] => Some(Self::Show { page: page.parse().ok()? }),
            _ => None,
        }
    }
}

/// Done, in ten minutes, and tomorrow.
pub(super) fn answers(occurrence: &Occurrence, words: Words) -> Vec<Button> {
    vec![
        done(occurrence, words),
        answer("soon", occurrence, words.reminder_soon(), Tone::Neutral),
        answer("tomorrow", occurrence, words.reminder_tomorrow(), Tone::Neutral),
    ]
}

pub(super) fn done(occurrence: &Occurrence, words: Words) -> Button {
    answer("done", occurrence, words.reminder_done(), Tone::Approve)
}

pub(super) fn cancel(job: &Job, page: usize, words: Words) -> Button {
    Button::new(CONTROLS, format!("cancel:{}:{page}", job.id), words.cancel_job(label(job, words)), Tone::Refuse)
}

pub(super) fn resume(job: &Job, page: usize, words: Words) -> Button {
    Button::new(CONTROLS, format!("resume:{}:{page}", job.id), words.resume_job(label(job, words)), Tone::Approve)
}

/// "Done" for a row of `/reminders`, which shows the list again where a reminder's own button shows the reminder.
pub(super) fn done_in_list(job: &Job, occurrence: &Occurrence, page: usize, words: Words) -> Button {
    let action = format!("close:{}:{}:{page}", job.id, occurrence.at.timestamp_millis());
    Button::new(CONTROLS, action, words.close_job(label(job, words)), Tone::Approve)
}

fn answer(verb: &str, occurrence: &Occurrence, label: String, tone: Tone) -> Button {
    Button::new(CONTROLS, format!("{verb}:{}:{}", occurrence.job, occurrence.at.timestamp_millis()), label, tone)
}

fn label(job: &Job, words: Words) -> String {
    preview(&one_line(&job.name(words)), LABEL_WIDTH).into_owned()
}
