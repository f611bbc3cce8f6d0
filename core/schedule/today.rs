//! `/today`: the day at a glance.

use std::sync::Arc;

use async_trait::async_trait;
use chrono::{Days, NaiveDate};

use super::Schedule;
use super::listing::gist;
use crate::base::{Scope, StoreResult};
use crate::calendar::{Agenda, Agendas, instant};
use crate::chat::{Arguments, CommandSpec, Controls, Input, Invoker, MESSAGE_LIMIT, Post, literal};
use crate::lists::ListStore;

/// Each of the three parts has its share of one message.
const PART_WIDTH: usize = MESSAGE_LIMIT / 3 - 60;
const LINE_WIDTH: usize = 140;
const MOST_REMINDERS: usize = 12;
const MOST_LISTS: usize = 6;
const MOST_ITEMS: usize = 5;

pub struct Today {
    pub calendar: Arc<dyn Agendas>,
    pub schedule: Arc<Schedule>,
    pub lists: Arc<dyn ListStore>,
}

#[async_trait]
impl Controls for Today {
    fn name(&self) -> &'static str {
        "today"
    }

    fn commands(&self) -> Vec<CommandSpec> {
        let description = self.schedule.words.today_command();
        vec![CommandSpec { name: "today", description, private: false, input: Input::None }]
    }

    async fn command(&self, asker: &Invoker, _name: &str, _arguments: &Arguments) -> StoreResult<Post> {
        let scope = asker.place.scope;
        let today = self.schedule.local(self.schedule.clock.now()).date();
        let tomorrow = today + Days::new(1);
        let parts = [
            format!("**{}**", self.schedule.words.date(today)),
            self.events(self.calendar.agenda(scope.member(), today..tomorrow).await),
            self.reminders(scope, tomorrow).await?,
            self.open_lists(scope).await?,
        ];
        Ok(Post::text(parts.join("\n\n")))
    }
}

impl Today {
    fn events(&self, Agenda { lines, warnings }: Agenda) -> String {
        let warnings = warnings.iter().map(|warning| format!("⚠️ {}", literal(warning, 2 * LINE_WIDTH)));
        let lines: Vec<_> = warnings.chain(lines.iter().map(|line| literal(line, LINE_WIDTH))).collect();
        self.part(self.schedule.words.today_events(), &lines, lines.len())
    }

    async fn reminders(&self, scope: Scope, tomorrow: NaiveDate) -> StoreResult<String> {
        let Schedule { store, zone, words, .. } = &*self.schedule;
        let coming = store.coming(scope.member(), Some(instant(*zone, tomorrow.into())), 0, MOST_REMINDERS).await?;
        let lines = coming.jobs.iter().map(|job| {
            let what = format!("{} {}", words.time(self.schedule.local(job.due).time()), gist(job));
            [vec![what], self.schedule.traits(job, scope)].concat().join(" · ")
        });
        Ok(self.part(words.today_reminders(), &lines.collect::<Vec<_>>(), coming.total))
    }

    async fn open_lists(&self, scope: Scope) -> StoreResult<String> {
        let words = self.schedule.words;
        let mut lists = self.lists.lists(scope.member()).await?;
        lists.retain(|list| list.open > 0);
        let mut lines = Vec::new();
        for list in lists.iter().take(MOST_LISTS) {
            let items = self.lists.open_items(list.id, MOST_ITEMS).await?;
            let mut line = format!("{} ({}): ", literal(&list.title.name, LINE_WIDTH), list.title.whose(words));
            line += &items.iter().map(|item| literal(item, LINE_WIDTH / MOST_ITEMS)).collect::<Vec<_>>().join(", ");
            if list.open > items.len() {
                line += &format!(" {}", words.and_so_many_more(list.open - items.len()));
            }
            lines.push(line);
        }
        Ok(self.part(words.today_lists(), &lines, lists.len()))
    }

    /// As many of `total` lines as fit, and a count of the rest.
    fn part(&self, heading: String, lines: &[String], total: usize) -> String {
        let words = self.schedule.words;
        let mut width = 0;
        let mut part = vec![heading];
        part.extend(lines.iter().map(|line| format!("- {line}")).take_while(|line| {
            width += line.encode_utf16().count() + 1;
            width <= PART_WIDTH
        }));
        match total + 1 - part.len() {
            0 if total == 0 => part.push(words.today_nothing()),
            0 => {}
            rest => part.push(format!("- {}", words.and_so_many_more(rest))),
        }
        part.join("\n")
    }
}
