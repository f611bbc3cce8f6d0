//! The household's events into and out of a file.

use std::collections::HashMap;

use super::ics::{self, Export, Inconsistency, Series, UnreadableEvent};
use super::{Calendar, CalendarError, Event, EventOwner, EventToStore, Record};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Imported {
    pub added: usize,
    /// The file had a later version.
    pub updated: usize,
    pub unchanged: usize,
    /// The title of each that was left out, and why.
    pub unreadable: Vec<(String, UnreadableEvent)>,
    /// The title of each that was taken although it contradicts itself, and how.
    pub inconsistent: Vec<(String, Inconsistency)>,
    /// The title of each whose later version the server refused.
    pub outdated: Vec<String>,
    /// Events that the server refused, which are in the built-in calendar alone.
    pub refused: usize,
}

impl Calendar {
    /// # Errors
    /// If the server fails midway, the rest is built in and moves there later.
    pub async fn import(&self, file: &[u8]) -> Result<Imported, CalendarError> {
        let objects = ics::split(file)?;
        let write_lock = self.write_lock.lock().await;
        self.pull().await?;
        let mut known = HashMap::new();
        self.each_of_household(|record| drop(known.insert(record.event.uid.clone(), record))).await?;
        let (mut imported, mut events) = (Imported::default(), Vec::new());
        for mut object in objects {
            object.ics = ics::lunar_to_keep(&object.ics, None, self.zone, self.clock.now()).unwrap_or(object.ics);
            match Series::read(&object.ics, self.zone) {
                Ok(series) => imported.inconsistent.extend(series.inconsistency().map(|how| (object.label(), how))),
                Err(cause) => {
                    imported.unreadable.push((object.label(), cause));
                    continue;
                }
            }
            match known.get(&object.uid) {
                None => {
                    imported.added += 1;
                    let event = Event::new(EventOwner::HOUSEHOLD, object, None);
                    events.push(EventToStore::new(None, event, self.zone, self.clock.now()));
                }
                Some(old) if ics::revision(&object.ics) > ics::revision(&old.event.ics) => {
                    let (title, event) = (object.label(), Event::new(EventOwner::HOUSEHOLD, object, None));
                    let ics = if old.event.remote.is_some() {
                        ics::for_upload(&event.ics, self.clock.now())
                    } else {
                        event.ics
                    };
                    match self.write_unless_refused(old, Event { ics, alerting: old.event.alerting, ..event }).await? {
                        true => imported.updated += 1,
                        false => imported.outdated.push(title),
                    }
                }
                Some(_) => imported.unchanged += 1,
            }
        }
        self.store.save(events).await?;
        drop(write_lock);
        imported.refused = self.sync().await?;
        Ok(imported)
    }

    /// Neither private events nor subscriptions.
    pub async fn export(&self) -> Result<String, CalendarError> {
        self.pull().await?;
        let mut export = Export::default();
        self.each_of_household(|record| export.add(&self.for_phones(&record.event.ics))).await?;
        Ok(export.finish())
    }

    async fn each_of_household(&self, mut visit: impl FnMut(Record)) -> Result<(), CalendarError> {
        let mut after = 0;
        loop {
            let records = self.store.household(after).await?;
            let Some(last) = records.last() else { return Ok(()) };
            after = last.id;
            records.into_iter().for_each(&mut visit);
        }
    }
}
