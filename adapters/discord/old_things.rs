//! Giving a closed channel the things that were made in it before u1z followed Discord's permissions.
//!
//! They were all stored as the household's, so where each came from is read from the stored conversations.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rusqlite::{OptionalExtension, Transaction};
use rustix::fs::{CWD, RenameFlags, renameat_with};
use serde::Deserialize;
use tokio::sync::Mutex;
use u1z_core::base::{Audience, ChannelId, MatchKey, Place, Scope, StoreResult, UserId};
use u1z_core::files::Folders;
use u1z_core::members::{Members, Viewers};
use u1z_core::transcript::{Call, Entry};

use crate::blocking;
use crate::sqlite::Database;
use crate::sqlite::columns::{Json, Text};

pub struct OldThings {
    database: Arc<Database>,
    members: Arc<Members>,
    folders: Folders,
    /// The channels that are left to sort, once they have been read.
    unsorted: Mutex<Option<Vec<ChannelId>>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Thing {
    /// By its key.
    List(String),
    Event(i64),
    /// Relative to `doc/`.
    File(PathBuf),
}

/// Where a thing first appeared, and the places that used it since.
struct History {
    made_in: Scope,
    used_in: Vec<Scope>,
    shared_on_purpose: bool,
}

/// What the `list` and `calendar` tools were given.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    name: Option<String>,
    shared: Option<bool>,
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
        let closed: Vec<_> = learnt.iter().filter(|id| known.audience_of(**id) != Audience::Household).collect();
        if !closed.is_empty() {
            let histories = self.database.read(histories).await?;
            for &channel in closed {
                self.hand_over(channel, &histories).await?;
            }
        }
        for channel in learnt {
            let delete = "DELETE FROM unsorted_channels WHERE id = ?";
            self.database.write(move |tx| tx.execute(delete, [Text(channel)])).await?;
            unsorted.retain(|other| *other != channel);
        }
        Ok(())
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
        let sees_it = |user: &Scope| {
            let place = Place { scope: *user, ..Place::shared(channel, None) };
            *user == scope || self.members.visible_from(&place).includes(audience)
        };
        let is_its_own = |history: &History| {
            history.made_in == scope && !history.shared_on_purpose && history.used_in.iter().all(sees_it)
        };
        let things: Vec<_> =
            histories.iter().filter(|(_, it)| is_its_own(it)).map(|(thing, _)| thing.clone()).collect();

        let (documents, files) = (self.folders.documents(), things.clone());
        blocking(move || move_files(&files, &documents, &folder)).await;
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

/// One pass over every call, result and attachment, oldest first.
fn histories(tx: &Transaction) -> rusqlite::Result<BTreeMap<Thing, History>> {
    let mut query = tx.prepare(
        r#"SELECT scope, content FROM conversation_messages CROSS JOIN conversations ON conversations.id = conversation_id
           WHERE instr(content, '"calls":') OR instr(content, '"text":"Added: ') OR instr(content, '"text":"Created /')
              OR instr(content, '"text":"A file was sent')
           ORDER BY conversation_messages.id"#,
    )?;
    let mut histories = BTreeMap::new();
    let mut last_calls: BTreeMap<Scope, Vec<Call>> = BTreeMap::new();
    for row in query.query_map([], |row| <(Text<Scope>, Json<Entry>)>::try_from(row))? {
        let (Text(scope), Json(entry)) = row?;
        let mut things = Vec::new();
        match entry {
            Entry::Reply(reply) => {
                things.extend(reply.calls.iter().filter_map(list_of));
                things.extend(
                    histories.keys().filter(|it| is_named(it, &reply.calls)).map(|it| (Thing::clone(it), false)),
                );
                last_calls.insert(scope, reply.calls);
            }
            Entry::Result(result) => {
                let call = last_calls.get(&scope).and_then(|calls| calls.iter().find(|call| call.id == result.call));
                match call.map(|call| (call.name.as_str(), arguments(call))) {
                    Some(("calendar", given)) => {
                        things.extend(event_in(&result.text).zip(Some(given.shared == Some(true))))
                    }
                    Some(("text_editor", _)) => things.extend(file_in(&result.text).zip(Some(false))),
                    _ => {}
                }
            }
            Entry::OutsideContent { text, .. } => things.extend(file_in(&text).zip(Some(false))),
            _ => {}
        }
        for (thing, shared) in things {
            let new = || History { made_in: scope, used_in: Vec::new(), shared_on_purpose: false };
            let history = histories.entry(thing).or_insert_with(new);
            history.shared_on_purpose |= shared;
            if !history.used_in.contains(&scope) {
                history.used_in.push(scope);
            }
        }
    }
    Ok(histories)
}

fn arguments(call: &Call) -> Arguments {
    serde_json::from_str(&call.arguments).unwrap_or_default()
}

/// With whether it was shared on purpose, as the shopping list always is.
fn list_of(call: &Call) -> Option<(Thing, bool)> {
    let Arguments { name, shared } = Some(call).filter(|call| call.name == "list").map(arguments)?;
    let key = MatchKey::of(&name?);
    let shared = shared == Some(true) || key == MatchKey::of("장보기");
    Some((Thing::List(key.0), shared))
}

/// From `Added: Mon 2027-03-01 12:00-13:00 점심 (the family's; id 2)`.
fn event_in(result: &str) -> Option<Thing> {
    let (_, rest) = result.lines().next()?.rsplit_once("(the family's; id ")?;
    rest.split([')', ';']).next()?.parse().ok().map(Thing::Event)
}

/// From `Created /h/doc/a.md.`, `A file was sent, and saved as /h/doc/inbox/a.pdf`, or `… It is at /h/doc/inbox/a.hwp. The …`.
fn file_in(text: &str) -> Option<Thing> {
    let line = text.lines().next()?;
    let line = line.split_once(". The sender has been told").map_or(line, |(start, _)| start);
    let line = if line.starts_with("Created ") { line.strip_suffix('.')? } else { line };
    let (_, path) = line.split_once("/doc/").filter(|(home, _)| !home.contains("/private/"))?;
    Some(Thing::File(path.into()))
}

fn is_named(thing: &Thing, calls: &[Call]) -> bool {
    let Thing::File(path) = thing else { return false };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    calls.iter().any(|call| call.arguments.contains(&*name))
}

/// A file that cannot be moved stays, since the rest should not wait for it for ever.
fn move_files(things: &[Thing], from: &Path, to: &Path) {
    for thing in things {
        let Thing::File(path) = thing else { continue };
        if let Err(error) = move_file(from, path, to)
            && error.kind() != io::ErrorKind::NotFound
        {
            tracing::warn!("a closed channel's file stays in {}: {error}", from.display());
        }
    }
}

fn move_file(from: &Path, path: &Path, to: &Path) -> io::Result<()> {
    let (old, new) = (from.join(path), to.join(path));
    // A link on the way could lead into someone else's folder.
    if fs::canonicalize(&old)? != fs::canonicalize(from)?.join(path) || !old.is_file() {
        return Ok(());
    }
    fs::DirBuilder::new().recursive(true).mode(0o700).create(new.parent().unwrap_or(to))?;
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
