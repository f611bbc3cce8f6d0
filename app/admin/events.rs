//! The page's coming events, which wait for a calendar server and so may arrive after the rest.

use askama::Template;
use chrono::Days;
use u1z_core::base::Visible;
use u1z_core::calendar::Agenda;
use u1z_core::words::Words;

use super::Admin;

pub const DAYS: u64 = 14;
const MOST: usize = 30;

#[derive(Template)]
#[template(path = "events.html")]
pub struct Events {
    words: Words,
    warnings: Vec<String>,
    lines: Vec<String>,
    more: usize,
}

impl Events {
    pub async fn gather(admin: &Admin) -> Self {
        let today = admin.today();
        let Agenda { mut lines, warnings } =
            admin.calendar.agenda(&Visible::household(), today..today + Days::new(DAYS)).await;
        let more = lines.len().saturating_sub(MOST);
        lines.truncate(MOST);
        Self { words: admin.words, warnings, lines, more }
    }
}
