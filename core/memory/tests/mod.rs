mod compressing;
mod facts;
mod forgetting;
mod memorising;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use chrono_tz::Asia::Seoul;

use super::fakes::{FakeMemory, FakePast};
use super::*;
use crate::base::{Audience, Clock, MessageId, Scope, UserId, lock};
use crate::models::{Answer, FinishReason, MockModelGateway, ModelError, ModelGateway, Purpose, Role};
use crate::testing::{FakeClock, caller, dm, mum, seoul};
use crate::tool::{MockPermit, ProposedAction, Refusal};
use crate::transcript::{Entry, Message, Reply};

const SCOPE: Scope = Scope::Member(UserId(1));
const MINUTE: Duration = Duration::from_secs(60);

type Asked = Arc<Mutex<Vec<String>>>;

/// A light model that answers each text by `answer`, and the texts that it was given.
fn light(
    mut answer: impl FnMut(&str) -> Result<Answer, ModelError> + Send + 'static,
) -> (Arc<dyn ModelGateway>, Asked) {
    let (mut model, asked) = (MockModelGateway::new(), Asked::default());
    let seen = asked.clone();
    model.expect_window().return_const(200_000u64);
    model.expect_ask().returning(move |role, purpose, request| {
        assert_eq!((role, purpose), (Role::Light, Purpose::Background));
        let [Entry::Context { text }] = request.entries[..] else { panic!("{request:?}") };
        lock(&seen).push(text.clone());
        answer(text)
    });
    (Arc::new(model), asked)
}

fn says(text: impl Into<String>) -> Result<Answer, ModelError> {
    Ok(Answer { reply: Reply { text: text.into(), ..Reply::default() }, ..Answer::default() })
}

fn cut_off(text: impl Into<String>) -> Result<Answer, ModelError> {
    says(text).map(|answer| Answer { stop: FinishReason::CutOff, ..answer })
}

fn message(text: &str) -> Entry {
    Entry::Message(Message { id: MessageId(1), author: mum(), text: text.into() })
}

fn files(named: &[(&str, &str)]) -> Vec<(String, String)> {
    named.iter().map(|&(name, text)| (name.into(), text.into())).collect()
}

/// In mum's DM.
fn erasure(keywords: &str) -> Option<Erasure> {
    Erasure::of(keywords, false, &caller(mum(), dm(&mum())), Audience::Member(mum().id))
}

/// A member who approves or refuses everything, and what they were asked.
fn member(approves: bool) -> (MockPermit, Arc<Mutex<Vec<ProposedAction>>>) {
    let (mut member, asked) = (MockPermit::new(), Arc::new(Mutex::new(Vec::new())));
    let seen = asked.clone();
    member.expect_ask().returning(move |proposed| {
        lock(&seen).push(proposed);
        if approves { Ok(()) } else { Err(Refusal("no".into())) }
    });
    (member, asked)
}

fn household(memory: &FakeMemory) -> String {
    futures::executor::block_on(memory.read(&MemoryFile::Household)).unwrap()
}

fn set_household(memory: &FakeMemory, text: &str) {
    futures::executor::block_on(memory.write(&MemoryFile::Household, text)).unwrap();
}
