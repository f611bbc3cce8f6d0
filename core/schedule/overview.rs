//! Some days in one message, with no model: `/today`, and the text of a briefing.

use std::ops::Range;
use std::sync::Arc;

use async_trait::async_trait;
use chrono::{DateTime, Days, NaiveDate, TimeDelta, Utc};

use super::Schedule;
use super::job::{BriefingPeriod, Job, JobKind};
use super::store::JobViewer;
use crate::base::text::width;
use crate::base::{Address, MatchKey, StoreResult};
use crate::calendar::Agendas;
use crate::chat::{Arguments, CommandSpec, Controls, Input, Invoker, MESSAGE_LIMIT, Post, literal};
use crate::lists::Lists;
use crate::weather::Weather;

/// The weather and the events take what they need up to a limit. The other parts share the rest of the message.
const EVENTS_WIDTH: usize = 650;
/// Kept free in each part for its heading and the count of what is left out.
const FRAME_WIDTH: usize = 50;
const LINE_WIDTH: usize = 140;
const MOST_LINES: usize = 12;
const MOST_TIMES: usize = 3;
const MOST_LISTS: usize = 6;
const ITEM_WIDTH: usize = 28;
const MOST_ITEMS: usize = 5;
const MOST_SHOPPING_ITEMS: usize = 15;

#[async_trait]
pub trait Briefings: Send + Sync {
    /// One message, with only what may be seen at `address`.
    async fn briefing(&self, period: BriefingPeriod, address: Address) -> StoreResult<Post>;
}

pub struct Overview {
    pub calendar: Arc<dyn Agendas>,
    pub weather: Arc<Weather>,
    pub schedule: Arc<Schedule>,
    pub lists: Arc<Lists>,
}

/// The lines under one heading, and how many more there are.
struct OverviewPart {
    heading: String,
    lines: Vec<String>,
    more: usize,
    /// A line is outside content.
    outside: bool,
}

#[async_trait]
impl Controls for Overview {
    fn name(&self) -> &'static str {
        "today"
    }

    fn commands(&self) -> Vec<CommandSpec> {
        let description = self.schedule.words.today_command();
        vec![CommandSpec { name: "today", description, private: false, input: Input::None }]
    }

    async fn command(&self, invoker: &Invoker, _name: &str, _arguments: &Arguments) -> StoreResult<Post> {
        self.post(BriefingPeriod::Today, self.schedule.viewer(&invoker.place)).await
    }
}

#[async_trait]
impl Briefings for Overview {
    async fn briefing(&self, period: BriefingPeriod, address: Address) -> StoreResult<Post> {
        let member = if let Address::Member(member) = address { Some(member) } else { None };
        self.post(period, JobViewer { visible: self.schedule.members.visible_at(address), member }).await
    }
}

impl Overview {
    async fn post(&self, period: BriefingPeriod, viewer: JobViewer) -> StoreResult<Post> {
        let (words, today) = (self.schedule.words, self.schedule.today());
        let (days, title) = match period {
            BriefingPeriod::Today => (today..today + Days::new(1), words.date(today)),
            BriefingPeriod::Tomorrow => {
                let tomorrow = today + Days::new(1);
                (tomorrow..tomorrow + Days::new(1), words.tomorrow_title(words.date(tomorrow)))
            }
            BriefingPeriod::Week => (today..today + Days::new(7), words.week_title(words.date(today))),
        };
        let events = self.calendar.overview(&viewer.visible, days.clone(), EVENTS_WIDTH);
        let (weather, events) = futures::join!(self.weather.summary(days.clone()), events);
        let event_lines = if events.text.is_empty() { words.today_nothing() } else { events.text };
        let mut blocks = vec![format!("**{title}**")];
        blocks.extend(weather);
        blocks.push(format!("{}\n{event_lines}", words.today_events()));

        let mut parts = Vec::from_iter(Some(self.to_do(&viewer, &days).await?).filter(|part| !part.lines.is_empty()));
        parts.extend([self.reminders(&viewer, &days).await?, self.open_lists(&viewer).await?]);
        for (index, part) in parts.iter().enumerate() {
            let used: usize = blocks.iter().map(|block| width(block) + 2).sum();
            blocks.push(self.fitted(part, MESSAGE_LIMIT.saturating_sub(used) / (parts.len() - index)));
        }
        let outside = events.outside || parts.iter().any(|part| part.outside);
        Ok(Post { outside, ..Post::text(blocks.join("\n\n")) })
    }

    /// What is overdue or falls due in those days: list items, and reminders that nobody has marked done.
    async fn to_do(&self, viewer: &JobViewer, days: &Range<NaiveDate>) -> StoreResult<OverviewPart> {
        let schedule = &*self.schedule;
        let (mut lines, total) = self.lists.due_lines(&viewer.visible, days.end, MOST_LINES).await?;
        let (more, mut outside) = (total - lines.len(), false);
        for (job, occurrence) in schedule.open_occurrences(viewer.clone(), MOST_LINES).await? {
            lines.push(format!("{} · {}", job.shown_name(schedule.words), schedule.open_details(&occurrence)));
            outside |= job.is_outside_for(viewer.member);
        }
        Ok(OverviewPart { heading: schedule.words.today_to_do(), lines, more, outside })
    }

    async fn reminders(&self, viewer: &JobViewer, days: &Range<NaiveDate>) -> StoreResult<OverviewPart> {
        let Schedule { store, time, words, .. } = &*self.schedule;
        let span = time.instant(days.start.into())..time.instant(days.end.into());
        // The soonest are those of today, unless the days begin later.
        let take = if days.start > self.schedule.today() { usize::MAX } else { MOST_LINES };
        let coming = store.coming(viewer.clone(), Some(span.end), take).await?;
        let not_taken = coming.total - coming.jobs.len();
        let listed = coming.jobs.iter().filter(|job| !matches!(job.setup.kind, JobKind::Briefing(_)));
        let mut found: Vec<_> = listed.map(|job| (self.times_within(job, &span), job)).collect();
        found.retain(|(times, _)| !times.is_empty());
        found.sort_by_key(|(times, _)| times[0]);
        let line = |(times, job): &(Vec<_>, &Job)| {
            let when = match days.end - days.start > TimeDelta::days(1) {
                true => self.schedule.rule(job).unwrap_or_else(|| self.schedule.spoken(times[0])),
                false => self.times_of_day(times),
            };
            let for_whom = self.schedule.for_whom(job).map(|whom| format!(" · {whom}")).unwrap_or_default();
            format!("{when} {}{for_whom}", job.shown_name(*words))
        };
        let outside = found.iter().any(|(_, job)| job.is_outside_for(viewer.member));
        Ok(OverviewPart {
            heading: words.today_reminders(),
            lines: found.iter().map(line).collect(),
            more: not_taken,
            outside,
        })
    }

    /// The first few, and one more if there are more.
    fn times_within(&self, job: &Job, span: &Range<DateTime<Utc>>) -> Vec<DateTime<Utc>> {
        let after = job.due.max(span.start - TimeDelta::nanoseconds(1));
        let later = job.setup.repeat.iter().flat_map(|repeat| repeat.between(after, span.end, &self.schedule.time));
        [job.due].into_iter().chain(later).filter(|time| span.contains(time)).take(MOST_TIMES + 1).collect()
    }

    fn times_of_day(&self, times: &[DateTime<Utc>]) -> String {
        let Schedule { time, words, .. } = &*self.schedule;
        let said: Vec<_> = times.iter().take(MOST_TIMES).map(|at| words.spoken_time(time.local(*at).time())).collect();
        said.join(", ") + if times.len() > MOST_TIMES { "…" } else { "" }
    }

    /// The shopping list comes first, and at greater length.
    async fn open_lists(&self, viewer: &JobViewer) -> StoreResult<OverviewPart> {
        let words = self.schedule.words;
        let mut lists = self.lists.store.lists(viewer.visible.clone()).await?;
        lists.retain(|list| list.open > 0);
        lists.sort_by_key(|list| list.title.key != MatchKey::shopping());
        let mut lines = Vec::new();
        for list in lists.iter().take(MOST_LISTS) {
            let most = if list.title.key == MatchKey::shopping() { MOST_SHOPPING_ITEMS } else { MOST_ITEMS };
            let mut items = Vec::new();
            for item in self.lists.store.open_items(list.id, most).await? {
                if width(&items.join(", ")) < LINE_WIDTH {
                    items.push(literal(&item.text, ITEM_WIDTH));
                }
            }
            let name = literal(&list.title.name, ITEM_WIDTH);
            let mut line = format!("{name} ({}): {}", words.whose(list.title.audience), items.join(", "));
            if list.open > items.len() {
                line += &format!(" {}", words.and_so_many_more(list.open - items.len()));
            }
            lines.push(line);
        }
        Ok(OverviewPart { heading: words.today_lists(), more: lists.len() - lines.len(), lines, outside: false })
    }

    /// As many lines as fit in `room`, and a count of the rest.
    fn fitted(&self, part: &OverviewPart, room: usize) -> String {
        let words = self.schedule.words;
        let mut used = FRAME_WIDTH;
        let bullets = part.lines.iter().map(|line| format!("- {line}"));
        let mut lines: Vec<_> = bullets
            .take_while(|line| {
                used += width(line) + 1;
                used <= room
            })
            .collect();
        match part.lines.len() - lines.len() + part.more {
            0 if lines.is_empty() => lines.push(words.today_nothing()),
            0 => {}
            left_out => lines.push(format!("- {}", words.and_so_many_more(left_out))),
        }
        format!("{}\n{}", part.heading, lines.join("\n"))
    }
}
