//! Giving a closed channel the things that were made in it before u1z followed Discord's permissions.
//!
//! They were all stored as the household's, so where each came from is read from the stored conversations.

mod command_files;
mod history;

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::sync::Arc;

use rusqlite::{OptionalExtension, Transaction};
use rustix::fs::{CWD, RenameFlags, renameat_with};
use tokio::sync::Mutex;
use u1z_core::base::{Audience, ChannelId, Place, Scope, StoreResult, UserId};
use u1z_core::files::Folders;
use u1z_core::members::{Members, Viewers};

use crate::blocking;
use crate::sqlite::Database;
use crate::sqlite::columns::{Json, Text};
use crate::workspace::downloads;
use history::{History, Thing};

pub struct OldThings {
    database: Arc<Database>,
    members: Arc<Members>,
    folders: Folders,
    /// The channels that are left to sort, once they have been read.
    unsorted: Mutex<Option<Vec<ChannelId>>>,
}

impl OldThings {
    pub fn new(database: Arc<Database>, members: Arc<Members>, folders: Folders) -> Self {
        Self { database, members, folders, unsorted: Mutex::default() }
    }

    /// Sorts the things of each channel whose viewers have now been learnt. After a failure it can be done again.
    pub async fn sort(&self) -> StoreResult<()> {
        let mut unsorted = self.unsorted.lock().await;
        let unsorted = match &mut *unsorted {
            Some(unsorted) => unsorted,
            None => unsorted.insert(self.database.read(unsorted_channels).await?),
        };
        if unsorted.is_empty() {
            return Ok(());
        }
        let known = self.members.channels();
        let is_learnt = |channel: &ChannelId| known.0.get(channel).is_some_and(|it| it.viewers != Viewers::Unknown);
        let learnt: Vec<_> = unsorted.iter().copied().filter(is_learnt).collect();
        let closed: Vec<_> =
            learnt.iter().copied().filter(|id| known.audience_of(*id) != Audience::Household).collect();
        if !closed.is_empty() {
            let histories = self.histories(closed.clone()).await?;
            for channel in closed {
                self.hand_over(channel, &histories).await?;
            }
        }
        for channel in learnt {
            self.database.mark_sorted(channel).await?;
            unsorted.retain(|other| *other != channel);
        }
        Ok(())
    }

    async fn histories(&self, closed: Vec<ChannelId>) -> StoreResult<BTreeMap<Thing, History>> {
        let folder = self.folders.documents();
        let documents = blocking(move || command_files::documents(&folder)).await;
        self.database
            .read(move |tx| {
                let mut made = Vec::new();
                for scope in closed.into_iter().map(Scope::Channel) {
                    made.extend(command_files::made_in(tx, scope, &documents)?.into_iter().map(|path| (path, scope)));
                }
                history::histories(tx, made)
            })
            .await
    }

    async fn hand_over(&self, channel: ChannelId, histories: &BTreeMap<Thing, History>) -> StoreResult<()> {
        let scope = Scope::Channel(channel);
        let (mut audience, mut folder) = (self.members.audience_of(scope), self.folders.working(scope));
        // Nobody could reach the things of a channel that is gone.
        if self.members.who_sees(audience).is_empty() {
            let Some(Json(member)) = self.database.read(move |tx| last_speaker(tx, scope)).await? else {
                return Ok(());
            };
            (audience, folder) = (Audience::Member(member), self.folders.working(Scope::Member(member)));
        }
        let sees_it = |used_in: &Scope| {
            let place = Place { scope: *used_in, ..Place::shared(channel, None) };
            *used_in == scope || self.members.visible_from(&place).includes(audience)
        };
        let is_its_own = |history: &History| {
            history.made_in == scope && !history.shared_on_purpose && history.used_in.iter().all(sees_it)
        };
        let things: Vec<_> =
            histories.iter().filter(|(_, it)| is_its_own(it)).map(|(thing, _)| thing.clone()).collect();

        let (folders, files) = (self.folders.clone(), things.clone());
        blocking(move || move_files(&files, &folders, &folder)).await;
        self.database.write(move |tx| change_audience(tx, channel, &things, audience)).await
    }
}

fn unsorted_channels(tx: &Transaction) -> rusqlite::Result<Vec<ChannelId>> {
    tx.prepare("SELECT id FROM unsorted_channels")?.query_map([], |row| Ok(row.get::<_, Text<_>>(0)?.0))?.collect()
}

fn last_speaker(tx: &Transaction, scope: Scope) -> rusqlite::Result<Option<Json<UserId>>> {
    let query = "SELECT content -> '$.author.id' FROM conversation_messages
                 JOIN conversations ON conversations.id = conversation_id
                 WHERE scope = ? AND content ->> 'kind' = 'message' ORDER BY conversation_messages.id DESC LIMIT 1";
    tx.query_row(query, [Text(scope)], |row| row.get(0)).optional()
}

/// A file that cannot be moved stays, since the rest should not wait for it for ever.
fn move_files(things: &[Thing], folders: &Folders, to: &Path) {
    for thing in things {
        let Thing::File(path) = thing else { continue };
        if let Err(error) = move_file(folders, path, to)
            && error.kind() != io::ErrorKind::NotFound
        {
            tracing::warn!("a closed channel's file stays in doc/: {error}");
        }
    }
}

fn move_file(folders: &Folders, path: &Path, to: &Path) -> io::Result<()> {
    let from = folders.documents();
    let (old, new) = (from.join(path), to.join(path));
    // A link on the way could lead into someone else's folder.
    if fs::canonicalize(&old)? != fs::canonicalize(from)?.join(path) || !old.is_file() {
        return Ok(());
    }
    fs::DirBuilder::new().recursive(true).mode(0o700).create(new.parent().unwrap_or(to))?;
    downloads::carry_over(&folders.home, &old, &new)?;
    Ok(renameat_with(CWD, &old, CWD, &new, RenameFlags::NOREPLACE)?)
}

/// An event with an `href` is on CalDAV, and stays there.
fn change_audience(tx: &Transaction, channel: ChannelId, things: &[Thing], audience: Audience) -> rusqlite::Result<()> {
    let jobs = "UPDATE jobs SET audience = ? WHERE audience = 'household' AND kind != 'alert'
                AND recipients ->> '$[0].address' = ?";
    tx.execute(jobs, (Text(audience), Text(channel)))?;
    for thing in things {
        match thing {
            Thing::List(key) => {
                let update = "UPDATE OR IGNORE lists SET audience = ? WHERE audience = 'household' AND key = ?";
                tx.execute(update, (Text(audience), key))?
            }
            Thing::Event(id) => {
                let update = "UPDATE OR IGNORE calendar_events SET shelf = ? WHERE shelf = 'household' AND href IS NULL AND id = ?";
                tx.execute(update, (Text(audience), id))?
            }
            Thing::File(_) => continue,
        };
    }
    Ok(())
}
