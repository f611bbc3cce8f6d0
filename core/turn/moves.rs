//! What a turn does next, read from its entries alone.

use crate::base::MessageId;
use crate::tool::says_last;
use crate::transcript::{Call, CallEnd, CallResult, Entry, GAP, Receipt, Reply};

/// The same calls with the same results this many times running lead nowhere.
const REPEATS: usize = 5;
/// A turn that has made this many calls is out of steps, however few those were, unless it is allowed more steps.
const MOST_CALLS_IN_A_TURN: usize = 200;
const MOST_CALLS_IN_A_STEP: usize = 30;

const INTERRUPTED: &str = "This call was interrupted, and its outcome is unknown: it may have been done wholly, \
    partly or not at all, and any approval that it waited for is refused. Check before you repeat it.";
const NOT_RUN: &str = "This call was not run, because the turn was ended.";
const ERASED: &str = "This call was not run, because its arguments held what has just been forgotten.";
const NOT_POSTED: &str = "The turn goes on, and the member has not seen the text that you wrote beside those calls.";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NextMove {
    /// Add u1z's own word, such as the result of a call that was cut off.
    Add(Entry),
    Run(Vec<Call>),
    /// Every call of the step was the last, and all went well: its text and receipts are the answer.
    Finish {
        text: String,
        receipts: Vec<Receipt>,
    },
    Ask,
    /// Out of steps: have the model say where it is.
    Report {
        steps: usize,
    },
    /// The steps from the entry `from` on all did the same.
    GiveUp {
        tool: String,
        from: usize,
    },
}

pub fn next_move(entries: &[Entry], step_limit: usize) -> NextMove {
    let open = open_calls(entries);
    if let Some((call, _)) = open.iter().find(|(_, started)| *started) {
        return NextMove::Add(interrupted(call));
    }
    if let Some((call, _)) = open.iter().find(|(call, _)| call.arguments.contains(GAP) && has_just_forgotten(entries)) {
        return NextMove::Add(result(call, ERASED));
    }
    if let Some((first, _)) = open.first() {
        let (calls, _) = steps(entries).next().unwrap_or_default();
        let allowed = calls.iter().take(MOST_CALLS_IN_A_STEP);
        let to_run: Vec<_> = allowed.filter(|call| open.contains(&(call, false))).cloned().collect();
        if to_run.is_empty() {
            let too_many = format!("This call was not run: one step makes at most {MOST_CALLS_IN_A_STEP} calls.");
            return NextMove::Add(result(first, &too_many));
        }
        return NextMove::Run(to_run);
    }
    if let Some(ending) = after_last_calls(entries) {
        return ending;
    }
    let since_message = entries.rsplit(|entry| matches!(entry, Entry::Message(_))).next().unwrap_or_default();
    let recent: Vec<_> = steps(since_message).take(REPEATS).map(|(calls, after)| work_of(calls, after)).collect();
    let steps_taken = steps(since_message).count();
    let calls_made: usize = steps(since_message).map(|(calls, _)| calls.len()).sum();
    let call_limit = MOST_CALLS_IN_A_TURN.max(step_limit);
    match recent.first().and_then(|work| work.first()) {
        Some((tool, ..)) if recent.len() == REPEATS && recent.iter().all(|work| *work == recent[0]) => {
            let from_the_first = steps(entries).nth(REPEATS - 1).map_or(0, |(_, after)| after.len() + 1);
            NextMove::GiveUp { tool: (*tool).to_owned(), from: entries.len() - from_the_first }
        }
        _ if steps_taken >= step_limit || calls_made >= call_limit => NextMove::Report { steps: steps_taken },
        _ => NextMove::Ask,
    }
}

/// Whether the model means its reply to end the turn. Its text then waits for the receipts.
pub fn is_meant_as_last(reply: &Reply) -> bool {
    !reply.calls.is_empty() && reply.calls.iter().all(|call| says_last(&call.arguments))
}

/// What follows the results of a step that was meant as the last, if those have only just come.
fn after_last_calls(entries: &[Entry]) -> Option<NextMove> {
    let Entry::Result(_) = entries.last()? else { return None };
    let at = entries.iter().rposition(|entry| matches!(entry, Entry::Reply(_)))?;
    let (Entry::Reply(reply), after) = entries[at..].split_first()? else { return None };
    let text = reply.text.trim();
    if results(after).all(|result| result.end == CallEnd::Last) {
        return Some(NextMove::Finish { text: text.into(), receipts: receipts(after) });
    }
    (!text.is_empty() && is_meant_as_last(reply)).then(|| NextMove::Add(Entry::note(NOT_POSTED)))
}

/// What has been added since the message with which a turn began.
pub fn entries_of_turn(entries: &[Entry], first: MessageId) -> &[Entry] {
    let at = entries.iter().rposition(|entry| matches!(entry, Entry::Message(message) if message.id == first));
    at.map_or(&[], |at| &entries[at + 1..])
}

pub fn receipts(entries: &[Entry]) -> Vec<Receipt> {
    results(entries).filter_map(|result| result.receipt.clone()).collect()
}

/// Results for the calls that a turn leaves open when it is ended from outside.
pub fn abandoned_calls(entries: &[Entry]) -> Vec<Entry> {
    let close = |(call, started)| if started { interrupted(call) } else { result(call, NOT_RUN) };
    open_calls(entries).into_iter().map(close).collect()
}

/// The calls that are still to be started.
pub fn waiting_calls(entries: &[Entry]) -> impl Iterator<Item = &Call> {
    open_calls(entries).into_iter().filter_map(|(call, started)| (!started).then_some(call))
}

/// Whether a call among `entries` was started and never came to an end.
pub fn has_interrupted_call(entries: &[Entry]) -> bool {
    results(entries).any(|result| result.end == CallEnd::Interrupted)
}

/// Whether a call of the last step has forgotten something, which leaves a `GAP` in that call's own arguments.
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
    results(after).find(|result| result.call == call.id).map(|result| &*result.text)
}

fn results(entries: &[Entry]) -> impl Iterator<Item = &CallResult> {
    entries.iter().filter_map(|entry| match entry {
        Entry::Result(result) => Some(result),
        _ => None,
    })
}

fn result(call: &Call, text: &str) -> Entry {
    Entry::Result(CallResult { call: call.id.clone(), text: text.into(), ..CallResult::default() })
}

fn interrupted(call: &Call) -> Entry {
    let (call, text) = (call.id.clone(), INTERRUPTED.into());
    Entry::Result(CallResult { call, text, end: CallEnd::Interrupted, ..CallResult::default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_that_forgetting_has_changed_is_not_run() {
        let calls = ["forget", "bash"].map(|id| Call { id: id.into(), name: id.into(), arguments: GAP.into() });
        let mut entries = vec![Entry::Reply(Reply { calls: calls.to_vec(), ..Reply::default() })];
        assert_eq!(next_move(&entries, 60), NextMove::Run(calls.to_vec()));
        entries.push(result(&calls[0], "Forgotten."));
        assert_eq!(next_move(&entries, 60), NextMove::Add(result(&calls[1], ERASED)));
    }

    #[test]
    fn a_turn_that_is_allowed_more_steps_can_take_them() {
        let step = |number: usize| {
            let call = Call { id: number.to_string(), name: "bash".into(), arguments: number.to_string() };
            let done = result(&call, "done");
            [Entry::Reply(Reply { calls: vec![call], ..Reply::default() }), done]
        };
        let entries: Vec<_> = (0..MOST_CALLS_IN_A_TURN).flat_map(step).collect();
        assert_eq!(next_move(&entries, 250), NextMove::Ask);
    }
}
