//! What the page shows. A part that cannot be read says so, and the rest still shows.

use askama::Template;
use chrono::Days;
use u1z_core::base::StoreResult;
use u1z_core::calendar::Agenda;
use u1z_core::schedule::Job;
use u1z_core::words::Words;

use super::editor::{self, Draft};
use super::errors::{self, LoggedWarning};
use super::spending::{self, Report};
use super::{Admin, VERSION};

const EVENT_DAYS: u64 = 14;
const MOST_EVENTS: usize = 30;
const MOST_REMINDERS: usize = 12;
const MOST_LISTS: usize = 20;
const MOST_ITEMS: usize = 30;

#[derive(Template)]
#[template(path = "overview.html")]
pub struct Overview {
    words: Words,
    is_connected: bool,
    running: String,
    spending: StoreResult<Report>,
    calendar_warnings: Vec<String>,
    events: Cut<String>,
    reminders: StoreResult<Cut<Line>>,
    lists: StoreResult<Cut<List>>,
    errors: Vec<Line>,
    memory: StoreResult<Draft>,
    was_saved: bool,
}

/// The first of something, and how many more there are.
struct Cut<T> {
    shown: Vec<T>,
    more: usize,
}

struct Line {
    text: String,
    details: String,
}

struct List {
    name: String,
    items: Cut<String>,
}

impl Overview {
    pub async fn gather(admin: &Admin, was_saved: bool) -> Self {
        let (words, today) = (admin.words, admin.today());
        let Agenda { lines, warnings } = admin.calendar.agenda(None, today..today + Days::new(EVENT_DAYS)).await;
        let running = words.admin_running(words.date_time(admin.local(admin.clock.now() - admin.clock.uptime())));
        Self {
            words,
            is_connected: admin.is_connected(),
            running: format!("{running} · v{VERSION}"),
            spending: Report::load(&*admin.ledger, today).await,
            calendar_warnings: warnings,
            events: Cut::of(lines.len(), lines.into_iter().take(MOST_EVENTS)),
            reminders: reminders(admin).await,
            lists: lists(admin).await,
            errors: errors::recent().into_iter().map(|trouble| error(admin, trouble)).collect(),
            memory: editor::open(&*admin.memory).await,
            was_saved,
        }
    }
}

impl<T> Cut<T> {
    fn of(total: usize, shown: impl IntoIterator<Item = T>) -> Self {
        let shown: Vec<_> = shown.into_iter().collect();
        Self { more: total.saturating_sub(shown.len()), shown }
    }
}

async fn reminders(admin: &Admin) -> StoreResult<Cut<Line>> {
    let words = admin.words;
    let line = |job: Job| {
        let when = if job.paused { words.job_is_paused() } else { words.date_time(admin.local(job.due)) };
        let repeat = job.repeat.map(|repeat| repeat.in_words(words));
        let person = job.notice.person.map(|person| words.job_for(admin.members.named(person).name));
        Line { text: job.notice.text, details: joined([Some(when), repeat, person]) }
    };
    let coming = admin.schedule.coming(None, None, 0, MOST_REMINDERS).await?;
    Ok(Cut::of(coming.total, coming.jobs.into_iter().map(line)))
}

async fn lists(admin: &Admin) -> StoreResult<Cut<List>> {
    let mut open = admin.lists.lists(None).await?;
    open.retain(|list| list.open > 0);
    let mut shown = Vec::new();
    for list in open.iter().take(MOST_LISTS) {
        let items = Cut::of(list.open, admin.lists.open_items(list.id, MOST_ITEMS).await?);
        shown.push(List { name: list.title.name.clone(), items });
    }
    Ok(Cut::of(open.len(), shown))
}

fn error(admin: &Admin, LoggedWarning { at, times, part, text, is_whole }: LoggedWarning) -> Line {
    let words = admin.words;
    let details =
        [Some(part.into()), Some(words.date_time(admin.local(at))), (times > 1).then(|| words.admin_times(times))];
    Line { text: if is_whole { text } else { words.admin_see_log(text) }, details: joined(details) }
}

fn joined(details: [Option<String>; 3]) -> String {
    details.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
