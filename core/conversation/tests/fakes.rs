//! A chat service, a model and tools that record what they are asked.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;

use crate::attachments::{Attachments, Received};
use crate::base::{Address, Caller, ChannelId, Clock, MessageId, Place, lock};
use crate::chat::{Attachment, ChatError, ChatPort, Delivery, PastMessage, Post, Sent, Speaker};
use crate::gate::Toolbox;
use crate::models::{Answer, ModelError, ModelGateway, Purpose, Recording, Request, Role};
use crate::testing::FakeClock;
use crate::tool::{Next, Output, Receipt, ToolSpec, says_last};
use crate::transcript::{Call, ChangeId, Entry};

/// The source of delays and faults. There are none while it has no seed.
pub struct Luck {
    pub dice: Mutex<Option<fastrand::Rng>>,
    pub clock: Arc<FakeClock>,
}

impl Luck {
    pub fn strikes(&self, one_in: u32) -> bool {
        lock(&self.dice).as_mut().is_some_and(|dice| dice.u32(..one_in) == 0)
    }

    pub async fn dawdle(&self, most_millis: u64) {
        let millis = lock(&self.dice).as_mut().map(|dice| dice.u64(..most_millis));
        if let Some(millis) = millis {
            self.clock.sleep(Duration::from_millis(millis)).await;
        }
    }
}

pub struct FakeChat {
    pub luck: Arc<Luck>,
    pub state: Mutex<ChatState>,
}

#[derive(Default)]
pub struct ChatState {
    pub posts: Vec<(Address, Post)>,
    pub history: Vec<(ChannelId, PastMessage)>,
    pub closed: Vec<Address>,
    pub unreachable: bool,
    nonces: Vec<String>,
    last_id: u64,
}

impl ChatState {
    pub fn next_id(&mut self) -> MessageId {
        self.last_id += 1;
        MessageId(self.last_id)
    }

    pub fn hear(&mut self, channel: ChannelId, speaker: Speaker, text: &str) -> PastMessage {
        let heard = PastMessage {
            id: self.next_id(),
            speaker,
            text: text.into(),
            forwarded: Vec::new(),
            attachments: Vec::new(),
        };
        self.history.push((channel, heard.clone()));
        heard
    }
}

#[async_trait]
impl ChatPort for FakeChat {
    /// Its nonces expire at once, so only a send that is marked as a retry is checked for a repeat.
    async fn send(&self, to: Address, post: &Post, delivery: &Delivery) -> Result<Sent, ChatError> {
        let outage = || if self.luck.strikes(8) { Err(ChatError::Unavailable("timed out".into())) } else { Ok(()) };
        self.luck.dawdle(300).await;
        outage()?;
        let channel = match to {
            Address::Channel(channel) => channel,
            Address::Member(member) => ChannelId::Chat(100 + member.0),
        };
        let id = {
            let mut state = lock(&self.state);
            if state.closed.contains(&to) {
                return Err(ChatError::Refused("Missing Access".into()));
            }
            if !(delivery.retry && state.nonces.contains(&delivery.nonce)) {
                state.nonces.push(delivery.nonce.clone());
                state.posts.push((to, post.clone()));
                state.hear(channel, Speaker::Assistant, &post.text);
            }
            MessageId(state.last_id)
        };
        self.luck.dawdle(300).await;
        outage().map(|()| Sent::new(channel, id))
    }

    async fn history(
        &self,
        channel: ChannelId,
        after: Option<MessageId>,
        before: MessageId,
        limit: usize,
    ) -> Result<Vec<PastMessage>, ChatError> {
        let state = lock(&self.state);
        let wanted =
            state.history.iter().filter(|(at, heard)| *at == channel && Some(heard.id) > after && heard.id < before);
        let mut heard: Vec<_> = wanted.map(|(_, heard)| heard.clone()).collect();
        Ok(heard.split_off(heard.len().saturating_sub(limit)))
    }

    async fn fresh_url(&self, attachment: &Attachment) -> Result<String, ChatError> {
        Ok(attachment.url.clone())
    }

    async fn typing(&self, _at: Address) {}

    async fn is_reachable(&self) -> bool {
        !lock(&self.state).unreachable
    }
}

pub type Mind = dyn Fn(Role, &[Entry]) -> Result<Answer, ModelError> + Send + Sync;

/// Takes a second over each answer, and refuses what a provider would.
pub struct FakeModel {
    pub clock: Arc<FakeClock>,
    pub mind: Box<Mind>,
    pub window: Mutex<u64>,
    /// The main role's: system prompt and entries.
    pub requests: Mutex<Vec<(String, Vec<Entry>)>>,
}

#[async_trait]
impl ModelGateway for FakeModel {
    async fn ask<'a>(&self, role: Role, _: Purpose, request: &Request<'a>) -> Result<Answer, ModelError> {
        let entries: Vec<_> = request.entries.iter().copied().cloned().collect();
        assert_paired(&entries);
        if role == Role::Main {
            lock(&self.requests).push((request.system.into(), entries.clone()));
        }
        self.clock.sleep(Duration::from_secs(1)).await;
        (self.mind)(role, &entries)
    }

    async fn transcribe(&self, _: Purpose, _: &Recording) -> Result<String, ModelError> {
        Err(ModelError::Failed("no recordings here".into()))
    }

    fn model(&self, _: Role) -> Option<String> {
        Some("fake".into())
    }

    fn window(&self, _: Role) -> u64 {
        *lock(&self.window)
    }
}

/// Each call is followed by its one result, before anything else.
pub fn assert_paired(entries: &[Entry]) {
    let mut open: Vec<&str> = Vec::new();
    for entry in entries {
        match entry {
            Entry::Started { .. } => {}
            Entry::Result(result) => {
                assert_eq!(open.extract_if(.., |id| *id == result.call).count(), 1, "a stray result in {entries:#?}")
            }
            _ => assert!(open.is_empty(), "a call without a result in {entries:#?}"),
        }
        if let Entry::Reply(reply) = entry {
            open.extend(reply.calls.iter().map(|call| call.id.as_str()));
        }
    }
    assert!(open.is_empty(), "a call without a result in {entries:#?}");
}

/// Every tool takes ten seconds and answers with its arguments. `read` and `page` only read.
/// `change` and `clash` have a receipt, and the second has something to remark on.
pub struct FakeTools {
    pub clock: Arc<FakeClock>,
    /// Each call's id, with the second at which it began.
    pub runs: Mutex<Vec<(String, u64)>>,
}

#[async_trait]
impl Toolbox for FakeTools {
    fn specs(&self, _: &Place) -> Vec<ToolSpec> {
        Vec::new()
    }

    fn only_reads(&self, _: &Caller, call: &Call) -> bool {
        matches!(&*call.name, "read" | "page")
    }

    async fn run(&self, caller: &Caller, _: &[Entry], call: &Call) -> Output {
        lock(&self.runs).push((call.id.clone(), self.clock.uptime().as_secs()));
        self.clock.sleep(Duration::from_secs(10)).await;
        if matches!(&*call.name, "change" | "clash") {
            let receipt = Receipt::new(format!("{} by {}", call.id, caller.member.name), ChangeId(7));
            let next = if call.name == "change" && says_last(&call.arguments) { Next::EndTurn } else { Next::AskModel };
            return Output { next, ..Output::changed("Changed.", receipt) };
        }
        // Arguments that are a number ask for that many bytes.
        let text =
            call.arguments.parse().map_or(call.arguments.clone(), |bytes| format!("{}{}", call.id, "x".repeat(bytes)));
        Output { fleeting: call.name == "page", outside: call.name == "page", ..text.into() }
    }
}

pub struct NoFiles;

#[async_trait]
impl Attachments for NoFiles {
    async fn receive(&self, _: &Caller, attachments: &[Attachment]) -> Received {
        let notices = attachments.iter().map(|attachment| format!("cannot read {}", attachment.name)).collect();
        Received { notices, ..Received::default() }
    }
}
