//! What the page shows. A part that cannot be read says so, and the rest still shows.

use std::time::Duration;

use askama::Template;
use u1z_core::base::text::join_present;
use u1z_core::base::{StoreResult, Visible, within};
use u1z_core::schedule::{Job, JobViewer, Status};
use u1z_core::words::Words;

use super::chart;
use super::editor::{self, Draft, Saved};
use super::events::{self, Events};
use super::spending::Report;
use super::{Admin, VERSION};
use crate::recent_warnings::{self, LoggedWarning};

/// After this the page comes without its events, and fetches them itself.
const EVENTS_WAIT: Duration = Duration::from_millis(700);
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
    events: Option<Events>,
    reminders: StoreResult<FirstFew<Line>>,
    lists: StoreResult<FirstFew<OpenList>>,
    errors: Vec<Line>,
    memory: StoreResult<Draft>,
    saved: Saved,
}

/// The first of something, and how many more there are.
struct FirstFew<T> {
    shown: Vec<T>,
    more: usize,
}

struct Line {
    text: String,
    details: String,
}

struct OpenList {
    name: String,
    items: FirstFew<String>,
}

impl Overview {
    pub async fn gather(admin: &Admin, saved: Saved) -> Self {
        let (words, today) = (admin.words, admin.today());
        let running = words.admin_running(words.date_time(admin.local(admin.clock.now() - admin.clock.uptime())));
        Self {
            words,
            is_connected: admin.is_connected(),
            running: format!("{running} · v{VERSION}"),
            spending: Report::load(&*admin.ledger, today).await,
            events: within(&*admin.clock, EVENTS_WAIT, Events::gather(admin)).await,
            reminders: reminders(admin).await,
            lists: lists(admin).await,
            errors: recent_warnings::recent().into_iter().map(|warning| error(admin, warning)).collect(),
            memory: editor::open(&*admin.memory).await,
            saved,
        }
    }
}

impl<T> FirstFew<T> {
    fn of(total: usize, shown: impl IntoIterator<Item = T>) -> Self {
        let shown: Vec<_> = shown.into_iter().collect();
        Self { more: total.saturating_sub(shown.len()), shown }
    }
}

async fn reminders(admin: &Admin) -> StoreResult<FirstFew<Line>> {
    let words = admin.words;
    let today = admin.today();
    let line = |job: Job| {
        let when =
            if job.status == Status::Paused { words.job_is_paused() } else { words.date_time(admin.local(job.due)) };
        let repeat = job.setup.repeat.as_ref().map(|repeat| repeat.in_words(words, today));
        let people = job.setup.recipients.iter().filter_map(|recipient| recipient.person);
        let names: Vec<_> = people.map(|person| admin.members.named(person).name).collect();
        let people = (!names.is_empty()).then(|| words.job_for(names.join(", ")));
        Line { text: job.name(words), details: join_present([Some(when), repeat, people], " · ") }
    };
    let coming = admin.schedule.coming(JobViewer::household(), None, MOST_REMINDERS).await?;
    Ok(FirstFew::of(coming.total, coming.jobs.into_iter().map(line)))
}

async fn lists(admin: &Admin) -> StoreResult<FirstFew<OpenList>> {
    let mut open = admin.lists.lists(Visible::household()).await?;
    open.retain(|list| list.open > 0);
    let mut shown = Vec::new();
    for list in open.iter().take(MOST_LISTS) {
        let items = admin.lists.open_items(list.id, MOST_ITEMS).await?;
        let items = FirstFew::of(list.open, items.into_iter().map(|item| item.text));
        shown.push(OpenList { name: list.title.name.clone(), items });
    }
    Ok(FirstFew::of(open.len(), shown))
}

fn error(admin: &Admin, LoggedWarning { at, times, part, text, is_whole }: LoggedWarning) -> Line {
    let words = admin.words;
    let details =
        [Some(part.into()), Some(words.date_time(admin.local(at))), (times > 1).then(|| words.admin_times(times))];
    let details = join_present(details, " · ");
    if words == Words::English {
        return Line { text: if is_whole { text } else { words.admin_see_log(text) }, details };
    }
    // The log is in English, so its line follows as a detail.
    Line { text: words.cause(&text), details: format!("{details}\n{text}") }
}
