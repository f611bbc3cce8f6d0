//! What a turn does next, read from its entries alone.

use crate::transcript::{Call, CallResult, Entry, GAP};

/// The same calls with the same results this many times running lead nowhere.
const REPEATS: usize = 5;

const INTERRUPTED: &str = "This call was interrupted, and its outcome is unknown: it may have been done wholly, \
    partly or not at all, and any approval that it waited for is refused. Check before you repeat it.";
const NOT_RUN: &str = "This call was not run, because the turn was ended.";
const ERASED: &str = "This call was not run, because its arguments held what has just been forgotten.";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NextMove {
    /// Give this result to a call that was cut off, or cannot be run.
    Account(CallResult),
    Run(Vec<Call>),
    Ask,
    /// Out of steps: have the model say where it is.
    Report,
    GiveUp {
        tool: String,
    },
}

pub fn next_move(entries: &[Entry], step_limit: usize) -> NextMove {
    let open = open_calls(entries);
    if let Some((call, _)) = open.iter().find(|(_, started)| *started) {
        return NextMove::Account(result(call, INTERRUPTED));
    }
    if let Some((call, _)) = open.iter().find(|(call, _)| call.arguments.contains(GAP) && has_just_forgotten(entries)) {
        return NextMove::Account(result(call, ERASED));
    }
    if !open.is_empty() {
        return NextMove::Run(open.into_iter().map(|(call, _)| call.clone()).collect());
    }
    let since_message = entries.rsplit(|entry| matches!(entry, Entry::Message(_))).next().unwrap_or_default();
    let recent: Vec<_> = steps(since_message).take(REPEATS).map(|(calls, after)| work_of(calls, after)).collect();
    match recent.first().and_then(|work| work.first()) {
        Some((tool, ..)) if recent.len() == REPEATS && recent.iter().all(|work| *work == recent[0]) => {
            NextMove::GiveUp { tool: (*tool).to_owned() }
        }
        _ if steps(since_message).count() >= step_limit => NextMove::Report,
        _ => NextMove::Ask,
    }
}

/// Results for the calls that a turn leaves open when it is ended from outside.
pub fn abandoned_calls(entries: &[Entry]) -> Vec<Entry> {
    let close = |(call, started)| Entry::Result(result(call, if started { INTERRUPTED } else { NOT_RUN }));
    open_calls(entries).into_iter().map(close).collect()
}

/// The calls that are still to be started.
pub fn waiting_calls(entries: &[Entry]) -> impl Iterator<Item = &Call> {
    open_calls(entries).into_iter().filter_map(|(call, started)| (!started).then_some(call))
}

/// Whether a call among `entries` was started and never came to an end.
pub fn has_interrupted_call(entries: &[Entry]) -> bool {
    entries.iter().any(|entry| matches!(entry, Entry::Result(result) if result.text == INTERRUPTED))
}

/// A call that has forgotten something has lost its own words too.
fn has_just_forgotten(entries: &[Entry]) -> bool {
    let (calls, after) = steps(entries).next().unwrap_or_default();
    calls.iter().any(|call| call.arguments.contains(GAP) && result_of(call, after).is_some())
}

/// The last step's calls that have no result, each with whether it was started.
fn open_calls(entries: &[Entry]) -> Vec<(&Call, bool)> {
    let (calls, after) = steps(entries).next().unwrap_or_default();
    let started =
        |call: &Call| after.iter().any(|entry| matches!(entry, Entry::Started { call: id } if *id == call.id));
    calls.iter().filter(|call| result_of(call, after).is_none()).map(|call| (call, started(call))).collect()
}

/// Each reply's calls with the entries that follow it, newest first.
fn steps(entries: &[Entry]) -> impl Iterator<Item = (&[Call], &[Entry])> {
    entries.iter().enumerate().rev().filter_map(|(index, entry)| match entry {
        Entry::Reply(reply) => Some((&reply.calls[..], &entries[index + 1..])),
        _ => None,
    })
}

fn work_of<'a>(calls: &'a [Call], after: &'a [Entry]) -> Vec<(&'a str, &'a str, Option<&'a str>)> {
    calls.iter().map(|call| (&*call.name, &*call.arguments, result_of(call, after))).collect()
}

fn result_of<'a>(call: &Call, after: &'a [Entry]) -> Option<&'a str> {
    after.iter().find_map(|entry| match entry {
        Entry::Result(result) if result.call == call.id => Some(&*result.text),
        _ => None,
    })
}

fn result(call: &Call, text: &str) -> CallResult {
    CallResult { call: call.id.clone(), text: text.into(), ..CallResult::default() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::transcript::Reply;

    #[test]
    fn a_call_that_forgetting_has_changed_is_not_run() {
        let calls = ["forget", "bash"].map(|id| Call { id: id.into(), name: id.into(), arguments: GAP.into() });
        let mut entries = vec![Entry::Reply(Reply { calls: calls.to_vec(), ..Reply::default() })];
        assert_eq!(next_move(&entries, 60), NextMove::Run(calls.to_vec()));
        entries.push(Entry::Result(result(&calls[0], "Forgotten.")));
        assert_eq!(next_move(&entries, 60), NextMove::Account(result(&calls[1], ERASED)));
    }
}
