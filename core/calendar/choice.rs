//! Which of the account's calendars the family shares. The others may be someone's work.

use std::collections::{BTreeMap, BTreeSet};

use super::sources::{CalendarServer, ServerCalendar, ServerError};
use super::{Calendar, CalendarError, EventOwner, Record};
use crate::base::text::clean;
use crate::base::{StoreResult, lock};

pub(super) struct Choice {
    /// New events go to the first that can be written.
    pub shared: Vec<ServerCalendar>,
    /// How many were left out without anybody's choosing.
    pub unchosen: usize,
}

impl Calendar {
    /// Those in the settings, or else one, which stays the same when calendars are added.
    pub(super) async fn choose(&self, server: &dyn CalendarServer) -> Result<Choice, CalendarError> {
        let mut all = server.calendars().await?;
        if !self.settings.caldav_calendars.is_empty() {
            let shared = named_calendars(all, &self.settings.caldav_calendars)?;
            let names = shared.iter().map(|calendar| (calendar.href.clone(), calendar.name.clone())).collect();
            if self.store.named_calendars().await? != names {
                self.store.note_named_calendars(names).await?;
            }
            return Ok(Choice { shared, unchosen: 0 });
        }
        let remembered = self.store.chosen_calendar().await?;
        let mut chosen = all.iter().position(|calendar| Some(&calendar.href) == remembered.as_ref());
        if chosen.is_none() {
            chosen = likeliest(&all, &self.store.uploaded().await?);
            if let Some(at) = chosen {
                self.store.choose_calendar(all[at].href.clone()).await?;
            }
        }
        let shared = chosen.map(|at| all.remove(at)).into_iter().collect();
        Ok(Choice { shared, unchosen: all.len() })
    }

    /// Until the account has been copied anew, the store may still hold calendars that are not shared.
    pub(super) async fn without_unshared(&self, mut records: Vec<Record>) -> StoreResult<Vec<Record>> {
        let is_copied = lock(&self.last_pull).is_some();
        if self.sources.server.is_some() && !is_copied {
            let shared = self.presumably_shared().await?;
            records.retain(|Record { event, .. }| match &event.remote {
                Some(remote) if event.owner == EventOwner::HOUSEHOLD => {
                    shared.iter().any(|calendar| remote.href.starts_with(calendar.as_str()))
                }
                _ => true,
            });
        }
        Ok(records)
    }

    /// The hrefs of the calendars that are known to be shared without asking the server.
    async fn presumably_shared(&self) -> StoreResult<Vec<String>> {
        let wanted = &self.settings.caldav_calendars;
        if wanted.is_empty() {
            return Ok(Vec::from_iter(self.presumed_choice().await?));
        }
        let mut named = self.store.named_calendars().await?;
        named.retain(|href, name| wanted.iter().any(|wanted| is_named(href, name, wanted)));
        Ok(named.into_keys().collect())
    }

    /// The href of the one shared calendar, if that can be told without the server.
    async fn presumed_choice(&self) -> StoreResult<Option<String>> {
        if let Some(chosen) = self.store.chosen_calendar().await? {
            return Ok(Some(chosen));
        }
        let mut written = BTreeMap::<String, usize>::new();
        for href in self.store.uploaded().await? {
            *written.entry(calendar_of(&href)).or_default() += 1;
        }
        if let Some((most_written, _)) = written.into_iter().rev().max_by_key(|(_, count)| *count) {
            return Ok(Some(most_written));
        }
        let copies = self.store.copies(EventOwner::HOUSEHOLD).await?;
        let mut copied: BTreeSet<_> = copies.keys().map(|href| calendar_of(href)).collect();
        Ok(if copied.len() == 1 { copied.pop_first() } else { None })
    }
}

fn is_named(href: &str, name: &str, wanted: &str) -> bool {
    clean(name) == clean(wanted) || href == wanted
}

fn calendar_of(event_href: &str) -> String {
    event_href.trim_end_matches(|letter: char| letter != '/').into()
}

/// In the order of `wanted`, each of which is a name or an address.
///
/// # Errors
/// One of them is missing, or fits several calendars.
pub fn named_calendars(all: Vec<ServerCalendar>, wanted: &[String]) -> Result<Vec<ServerCalendar>, ServerError> {
    let mut named = Vec::new();
    for wanted in wanted {
        let mut fitting = all.iter().filter(|calendar| is_named(&calendar.href, &calendar.name, wanted));
        let how_many = match (fitting.next(), fitting.next()) {
            (Some(only), None) if named.contains(only) => continue,
            (Some(only), None) => {
                named.push(only.clone());
                continue;
            }
            (None, _) => "no calendar",
            (Some(_), Some(_)) => "several calendars",
        };
        let fix = "check caldav_calendars in config.toml, or choose again with `u1z init`";
        return Err(ServerError::Down(format!("it has {how_many} named {wanted}; {fix}")));
    }
    Ok(named)
}

/// The one that u1z has been writing to, or else the account's default, or else the first that can be written.
fn likeliest(all: &[ServerCalendar], uploaded: &[String]) -> Option<usize> {
    let written = |calendar: &ServerCalendar| uploaded.iter().filter(|href| calendar.holds(href)).count();
    (0..all.len()).rev().max_by_key(|at| (written(&all[*at]), all[*at].is_default, !all[*at].read_only))
}
