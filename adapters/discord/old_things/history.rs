//! Where each list, event and file was made and used, by the calls and results of database format 9.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rusqlite::Transaction;
use serde::Deserialize;
use u1z_core::base::{MatchKey, Scope};
use u1z_core::transcript::{Call, Entry};

use crate::sqlite::columns::{Json, Text};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Thing {
    /// By its key.
    List(String),
    Event(i64),
    /// Relative to `doc/`.
    File(PathBuf),
}

/// Where a thing first appeared, and the places that used it since.
pub struct History {
    pub made_in: Scope,
    pub used_in: Vec<Scope>,
    pub shared_on_purpose: bool,
}

impl History {
    fn beginning_in(made_in: Scope) -> Self {
        Self { made_in, used_in: Vec::new(), shared_on_purpose: false }
    }
}

/// What the `list` and `calendar` tools were given.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    name: Option<String>,
    shared: Option<bool>,
}

/// One pass over every call, result and attachment, oldest first. No result tells of `command_files`.
pub fn histories(tx: &Transaction, command_files: Vec<(PathBuf, Scope)>) -> rusqlite::Result<BTreeMap<Thing, History>> {
    let mut query = tx.prepare(
        r#"SELECT scope, content FROM conversation_messages CROSS JOIN conversations ON conversations.id = conversation_id
           WHERE instr(content, '"calls":') OR instr(content, '"text":"Added: ') OR instr(content, '"text":"Created /')
              OR instr(content, '"text":"A file was sent')
           ORDER BY conversation_messages.id"#,
    )?;
    let mut histories: BTreeMap<_, _> =
        command_files.into_iter().map(|(path, scope)| (Thing::File(path), History::beginning_in(scope))).collect();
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
            let history = histories.entry(thing).or_insert(History::beginning_in(scope));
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
