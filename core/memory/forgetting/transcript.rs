//! Taking what is forgotten out of a conversation. Entries keep their number and order.
//!
//! Forgetting `사물함 번호` changes this:
//!
//! ```text
//! 엄마: 사물함 번호는 4821                      엄마: [forgotten]
//! u1z: 네, 사팔이일이요                    →    u1z: [forgotten]
//! 엄마: 사물함 번호는 잊어줘. 식비 얼마야?      엄마: [forgotten] 식비 얼마야?
//! ```

use serde_json::Value;

use super::erasure::{Erasure, strike, texts_in};
use super::request::{strike_clauses, strike_request};
use crate::base::Scope;
use crate::memory::arguments::{Action, MemoryCall};
use crate::transcript::{Call, Cut, Entry, GAP, Reply};
use crate::turn::waiting_calls;

/// A message that led the model to remember or forget the fact. It may have put that in other words than the call did.
#[derive(Clone, Copy)]
struct FactRequest {
    /// The indexes of the message, and of the reply with the call.
    message: usize,
    step: usize,
    is_to_forget: bool,
}

/// How much of u1z's answer to a message goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum AnswerLoses {
    MatchingLines,
    /// The message also asked for something else, whose answer stays.
    MatchingClauses,
    /// The message held the fact, which the answer may repeat in other words.
    Everything,
}

impl Erasure {
    /// Takes it out of a stored conversation that is held in `scope`, and says whether that changed anything.
    pub fn strike_conversation(&self, scope: Scope, prompt: &mut String, entries: &mut [Entry]) -> bool {
        let before = entries.to_vec();
        if scope == self.scope {
            self.strike_entries(entries);
        } else if self.household {
            // What was said in another scope is that scope's own, but u1z may have told it of a household fact.
            for entry in entries.iter_mut() {
                if let Entry::Note { text } = entry {
                    self.strike_said(text);
                }
            }
        }
        let is_in_reasoning = (scope == self.scope || self.household) && entries.iter().any(|it| self.is_in_raw(it));
        let changed = !self.strike_prompt(prompt).is_empty() || *entries != before || is_in_reasoning;
        for entry in entries {
            // A provider's own output repeats the reply, and its reasoning may repeat anything before.
            if changed && let Entry::Reply(reply) = entry {
                reply.raw = None;
            }
        }
        changed
    }

    /// A model's reasoning may quote a memory that nobody spoke of.
    fn is_in_raw(&self, entry: &Entry) -> bool {
        let Entry::Reply(Reply { raw: Some(raw), .. }) = entry else { return false };
        serde_json::from_str(&raw.json).is_ok_and(|json: Value| self.is_in_json(&json))
    }

    /// The lines that would go from a transcript. In the one that `asks`, only those before the request to forget.
    pub fn lines_in(&self, mut entries: Vec<Entry>, asks: bool) -> Vec<String> {
        if asks && let Some(request) = self.requests(&entries).iter().rfind(|request| request.is_to_forget) {
            entries.truncate(request.message);
        }
        self.strike_entries(&mut entries)
    }

    /// Takes its lines out of a transcript, and returns them.
    pub(in crate::memory) fn strike_entries(&self, entries: &mut [Entry]) -> Vec<String> {
        // "Forget the old code, and remember this one" must not lose the new one.
        let is_new_fact = |call: &&Call| MemoryCall::of(call).is_some_and(|call| call.action != Action::Forget);
        let new_facts: Vec<_> = waiting_calls(entries).filter(is_new_fact).cloned().collect();
        exchanges(entries).into_iter().flat_map(|exchange| self.strike_exchange(exchange, &new_facts)).collect()
    }

    fn strike_exchange(&self, exchange: &mut [Entry], spared: &[Call]) -> Vec<String> {
        let requests = self.requests(exchange);
        let mut struck = Vec::new();
        let mut answer_loses = AnswerLoses::MatchingLines;
        for (index, entry) in exchange.iter_mut().enumerate() {
            match entry {
                Entry::Message(message) => {
                    let request = requests.iter().filter(|request| request.message == index);
                    let request = request.max_by_key(|request| request.is_to_forget);
                    answer_loses = answer_loses.max(self.strike_message(&mut message.text, request, &mut struck));
                }
                Entry::Reply(reply) => {
                    self.strike_answer(&mut reply.text, answer_loses, &mut struck);
                    let is_earlier_try = |request: &FactRequest| {
                        request.is_to_forget && (request.message..request.step).contains(&index)
                    };
                    for call in reply.calls.iter_mut().filter(|call| !spared.contains(call)) {
                        struck.extend(self.strike_call(call, requests.iter().any(is_earlier_try)));
                    }
                }
                Entry::Result(result) => {
                    struck.extend(self.strike_said(&mut result.text));
                    struck.extend(result.receipt.iter_mut().flat_map(|receipt| self.strike_said(&mut receipt.text)));
                }
                // Context quotes earlier answers too, and nothing tells which message each one answered.
                Entry::Context { text } => {
                    let lines = self.strike_said(text);
                    if !lines.is_empty() {
                        *text = GAP.into();
                    }
                    struck.extend(lines);
                }
                Entry::OutsideContent { text, saved_as, .. } => {
                    struck.extend(self.strike_said(text));
                    // The path goes with the line that named it.
                    saved_as.take_if(|path| !text.contains(path.as_str()));
                }
                Entry::Note { text } | Entry::Edit { text } | Entry::Cut(Cut::Summarise { summary: text, .. }) => {
                    struck.extend(self.strike_said(text))
                }
                Entry::Started { .. } | Entry::Cut(_) => {}
            }
        }
        struck
    }

    fn strike_message(
        &self,
        text: &mut String,
        request: Option<&FactRequest>,
        struck: &mut Vec<String>,
    ) -> AnswerLoses {
        if request.is_some_and(|request| request.is_to_forget) {
            let asks_for_more = strike_request(self, text, struck);
            return if asks_for_more { AnswerLoses::MatchingClauses } else { AnswerLoses::Everything };
        }
        let mut lines = self.strike_said(text);
        if lines.is_empty() && request.is_some() {
            lines = strike(text, GAP, |line| line != GAP && !line.is_empty());
        }
        let answer_loses = if lines.is_empty() { AnswerLoses::MatchingLines } else { AnswerLoses::Everything };
        struck.extend(lines);
        answer_loses
    }

    fn strike_answer(&self, text: &mut String, loses: AnswerLoses, struck: &mut Vec<String>) {
        if loses == AnswerLoses::MatchingClauses {
            struck.extend(strike_clauses(text, |clause| self.matches(clause)));
        }
        struck.extend(self.strike_said(text));
        if loses == AnswerLoses::Everything && !text.is_empty() {
            *text = GAP.into();
        }
    }

    /// Arguments stay JSON of the same shape, or a provider would refuse the transcript.
    ///
    /// An earlier try at the same request to forget used other words for the same secret, so its words go too.
    fn strike_call(&self, call: &mut Call, is_earlier_try: bool) -> Vec<String> {
        let Ok(mut json) = serde_json::from_str::<Value>(&call.arguments) else {
            return self.strike_said(&mut call.arguments);
        };
        let before = json.clone();
        let mut struck = Vec::new();
        match MemoryCall::of(call).filter(|call| call.action == Action::Forget) {
            Some(forget) if is_earlier_try || self.matches(&forget.text) => {
                texts_in(&mut json)
                    .into_iter()
                    .filter(|text| **text == forget.text)
                    .for_each(|text| *text = GAP.into());
                // The model may have given a code as a JSON number rather than a string.
                let numbers = json.as_object_mut().into_iter().flat_map(|fields| fields.values_mut());
                numbers.filter(|value| value.is_number()).for_each(|value| *value = GAP.into());
            }
            Some(_) => {}
            None => struck = self.strike_json(&mut json),
        }
        if json != before {
            call.arguments = json.to_string();
        }
        struck
    }

    fn requests(&self, entries: &[Entry]) -> Vec<FactRequest> {
        let (mut requests, mut last_message) = (Vec::new(), None);
        for (step, entry) in entries.iter().enumerate() {
            match (entry, last_message) {
                (Entry::Message(_), _) => last_message = Some(step),
                (Entry::Reply(reply), _) if reply.calls.is_empty() => last_message = None,
                (Entry::Reply(reply), Some(message)) => {
                    let calls = reply.calls.iter().filter_map(MemoryCall::of).filter(|call| self.matches(&call.text));
                    requests.extend(calls.map(|call| FactRequest {
                        message,
                        step,
                        is_to_forget: call.action == Action::Forget,
                    }));
                }
                _ => {}
            }
        }
        requests
    }
}

/// Cuts a transcript after each answer, so that each part holds some messages and the work on them.
fn exchanges(entries: &mut [Entry]) -> Vec<&mut [Entry]> {
    entries.split_inclusive_mut(|entry| matches!(entry, Entry::Reply(reply) if reply.calls.is_empty())).collect()
}
