//! `/week` and `/month`, with buttons that go back and on.

use std::sync::Arc;

use async_trait::async_trait;
use chrono::{Datelike, Days, Months, NaiveDate};

use super::agenda::Agendas;
use super::days_text::{DaysText, warning_line, warning_lines};
use super::month::{Month, MonthPainter};
use super::{Calendar, When};
use crate::base::{StoreResult, Visible};
use crate::chat::{
    Arguments, Button, CommandSpec, Controls, File, Input, Invoker, MESSAGE_LIMIT, Post, Press, Pressed, Tone,
};
use crate::members::Members;
use crate::secrets::Redactor;

const CONTROLS: &str = "calendar";
const WEEK: &str = "week";
const MONTH: &str = "month";
/// What a message has left beside its heading.
const WIDTH: usize = MESSAGE_LIMIT - 100;

pub struct CalendarCommands {
    pub calendar: Arc<Calendar>,
    pub members: Arc<Members>,
    pub painter: Arc<dyn MonthPainter>,
    pub redactor: Arc<Redactor>,
}

#[async_trait]
impl Controls for CalendarCommands {
    fn name(&self) -> &'static str {
        CONTROLS
    }

    fn commands(&self) -> Vec<CommandSpec> {
        let words = self.calendar.words;
        let command = |name, description| CommandSpec { name, description, private: false, input: Input::None };
        vec![command(WEEK, words.week_command()), command(MONTH, words.month_command())]
    }

    async fn command(&self, invoker: &Invoker, name: &str, _arguments: &Arguments) -> StoreResult<Post> {
        Ok(self.page(invoker, name, self.calendar.today()).await.unwrap_or_default())
    }

    async fn press(&self, invoker: &Invoker, press: &Press) -> StoreResult<Pressed> {
        let Some((name, Ok(from))) = press.action.split_once(':').map(|(name, day)| (name, day.parse::<When>())) else {
            return Ok(Pressed::Stale);
        };
        Ok(self.page(invoker, name, from.day()).await.map_or(Pressed::Stale, Pressed::Replace))
    }
}

impl CalendarCommands {
    async fn page(&self, invoker: &Invoker, name: &str, day: NaiveDate) -> Option<Post> {
        let visible = self.members.visible_from(&invoker.place);
        let (post, previous, next) = match name {
            WEEK => (self.week(&visible, day).await, day - Days::new(7), day + Days::new(7)),
            MONTH => {
                let first = day.with_day(1)?;
                (self.month(&visible, first).await, first - Months::new(1), first + Months::new(1))
            }
            _ => return None,
        };
        let words = self.calendar.words;
        let button = |day, label| Button::new(CONTROLS, format!("{name}:{day}"), label, Tone::Neutral);
        Some(Post { buttons: vec![button(previous, words.previous_page()), button(next, words.next_page())], ..post })
    }

    /// Seven days from `first`: on a Saturday, the week gone by is of no use.
    async fn week(&self, visible: &Visible, first: NaiveDate) -> Post {
        let (words, today) = (self.calendar.words, self.calendar.today());
        let [from, to] = [first, first + Days::new(6)].map(|day| words.brief_date(day, today));
        let days = self.calendar.overview(visible, first..first + Days::new(7), WIDTH).await;
        self.under(&format!("{from} – {to}"), days)
    }

    async fn month(&self, visible: &Visible, first: NaiveDate) -> Post {
        let (words, today) = (self.calendar.words, self.calendar.today());
        let title = words.month_name(first);
        let view = match self.calendar.view_for_people(visible, Month::weeks_of(first)).await {
            Ok(view) => view,
            Err(failure) => return self.under(&title, Post::text(warning_line(&failure))),
        };
        let month = Month::new(first, &view, today, &self.members, &self.redactor, words);
        match self.painter.paint(&month).await {
            Ok(bytes) => {
                let lines = [vec![heading(&title)], warning_lines(&view, words)].concat();
                let picture = File { name: first.format("%Y-%m.png").to_string(), bytes };
                Post { files: vec![picture], ..Post::text(lines.join("\n")) }
            }
            Err(cause) => {
                tracing::info!("/month is text, not a picture: {cause}");
                let days = first..first + Months::new(1);
                self.under(&title, DaysText { view: &view, days, today, words }.post(WIDTH))
            }
        }
    }

    fn under(&self, title: &str, days: Post) -> Post {
        let text = if days.text.is_empty() { self.calendar.words.calendar_empty() } else { days.text.clone() };
        Post { text: format!("{}\n{text}", heading(title)), ..days }
    }
}

fn heading(title: &str) -> String {
    format!("📅 **{title}**")
}
