//! Jobs as people say them. Nobody is shown a rule's syntax or a task's instructions.

use chrono::{DateTime, NaiveDate, Utc};

use super::Schedule;
use super::job::{BriefingPeriod, Job, JobKind, Status};
use super::recipients::{Recipient, one_by_one};
use super::repeat::{OnHolidays, Repeat, StoredRule};
use crate::base::text::join_present;
use crate::base::{Audience, UserId};
use crate::chat::literal;
use crate::words::Words;

const NAME_WIDTH: usize = 70;
const MEMBER_WIDTH: usize = 32;
/// More times of day than this are summed up.
const MOST_TIMES: usize = 4;

impl Job {
    /// What it is called, as plain text.
    pub fn name(&self, words: Words) -> String {
        self.setup.title.clone().unwrap_or_else(|| match self.setup.kind {
            JobKind::Reminder | JobKind::Alert => self.setup.text.clone(),
            JobKind::Task { .. } => words.untitled_task(),
            JobKind::Briefing(BriefingPeriod::Today) => words.briefing_of_today(),
            JobKind::Briefing(BriefingPeriod::Tomorrow) => words.briefing_of_tomorrow(),
            JobKind::Briefing(BriefingPeriod::Week) => words.briefing_of_week(),
        })
    }

    /// Its name for one row of a post.
    pub(super) fn shown_name(&self, words: Words) -> String {
        literal(&self.name(words), NAME_WIDTH)
    }
}

impl Repeat {
    /// `매주 월·수·금 오전 8시 · 3월 26일(금)까지`
    pub fn in_words(&self, words: Words, today: NaiveDate) -> String {
        let days: Vec<_> =
            self.rules.iter().map(|StoredRule(rule)| words.rule(rule.parts(), self.start.date())).collect();
        let days = days.join(", ");
        let rule = match self.times_in_words(words) {
            Some(times) => words.days_at(days, times),
            None => days,
        };
        let holidays = self.holidays.map(|holidays| match holidays {
            OnHolidays::Skip => words.holidays_skipped(),
            OnHolidays::Before => words.holidays_earlier(),
            OnHolidays::After => words.holidays_later(),
        });
        let until = self.until.map(|until| words.until_day(words.brief_date(until.date(), today)));
        join_present([Some(rule), holidays, until], " · ")
    }

    fn times_in_words(&self, words: Words) -> Option<String> {
        let (first, last) = (self.times.first()?, self.times.last()?);
        if self.times.len() <= MOST_TIMES {
            return Some(self.times.iter().map(|time| words.spoken_time(*time)).collect::<Vec<_>>().join(", "));
        }
        let gap = self.times[1] - *first;
        let is_even = self.times.windows(2).all(|pair| pair[1] - pair[0] == gap);
        let how_often = if is_even { words.every(gap) } else { words.so_many_times(self.times.len()) };
        Some(words.from_time_to_time(words.spoken_time(*first), words.spoken_time(*last), how_often))
    }
}

impl Schedule {
    /// `감기약 · 매일 오전 8시, 저녁 7시 · 다음: 오늘 저녁 7시 · 엄마, 아빠 님에게 · 가족 공용`
    pub(super) fn summary(&self, job: &Job) -> String {
        format!("{} · {}", job.shown_name(self.words), self.details(job))
    }

    pub(super) fn details(&self, job: &Job) -> String {
        let words = self.words;
        let nag = job.setup.nag().map(|gap| words.nags(words.every(gap)));
        let task = (job.setup.kind.is_task() && job.setup.title.is_some()).then(|| words.job_is_task());
        let whose = match job.audience {
            Audience::Member(_) if !job.reached.is_empty() => words.only_those_it_is_for(),
            Audience::Member(member) if job.setup.recipients != [Recipient::dm(member)] => words.private_until_posted(),
            audience => words.whose(audience),
        };
        join_present([Some(self.timing(job)), task, self.for_whom(job), nag, Some(whose)], " · ")
    }

    /// Its rule, if it has one, and when it next comes.
    pub(super) fn timing(&self, job: &Job) -> String {
        let words = self.words;
        let rule = self.rule(job);
        let next = match job.status {
            Status::Active if rule.is_some() => Some(words.comes_next(self.spoken(job.due))),
            Status::Paused => Some(words.job_is_paused()),
            Status::Finished | Status::Cancelled if rule.is_some() => None,
            Status::Active | Status::Finished | Status::Cancelled => Some(self.spoken(job.due)),
        };
        join_present([rule, next], " · ")
    }

    pub(super) fn rule(&self, job: &Job) -> Option<String> {
        job.setup.repeat.as_ref().map(|repeat| repeat.in_words(self.words, self.today()))
    }

    /// `None` for a task or briefing that answers its creator, and for one's own private reminder.
    pub(super) fn for_whom(&self, job: &Job) -> Option<String> {
        let (words, setup) = (self.words, &job.setup);
        if setup.rotate {
            let people = one_by_one(&setup.recipients, &self.members).into_iter().filter_map(|it| it.person);
            let next = self.next_recipients(job).first()?.person?;
            return Some(words.in_turns(self.names(people), self.name(next)));
        }
        let people: Option<Vec<_>> = setup.recipients.iter().map(|recipient| recipient.person).collect();
        let goes_without_saying = job.audience == Audience::Member(setup.creator) || !setup.kind.is_answered();
        match people {
            None => Some(words.job_for_everyone()),
            Some(people) if people == [setup.creator] && goes_without_saying => None,
            Some(people) => Some(words.job_for(self.names(people))),
        }
    }

    pub(super) fn spoken(&self, time: DateTime<Utc>) -> String {
        self.words.spoken(self.time.local(time), self.today())
    }

    pub(super) fn name(&self, member: UserId) -> String {
        literal(&self.members.named(member).name, MEMBER_WIDTH)
    }

    pub(super) fn names(&self, members: impl IntoIterator<Item = UserId>) -> String {
        members.into_iter().map(|member| self.name(member)).collect::<Vec<_>>().join(", ")
    }
}
