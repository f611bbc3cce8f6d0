//! Seeded schedules of messages, faults and crashes, after each of which every promise must hold.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use chrono::TimeDelta;
use chrono_tz::Asia::Seoul;
use fastrand::Rng;

use super::fakes::assert_paired;
use super::store::{FakeStore, Row};
use super::world::{Process, WORDS, World, say, step, text_of};
use crate::base::{Clock, ConversationId, Place, Scope, StoreResult, Wakeup, lock, within};
use crate::chat::{Inbound, Incoming};
use crate::memory::fakes::FakeMemory;
use crate::memory::{EndedConversation, EndedConversations, Memoriser};
use crate::models::{Answer, ModelError, Role};
use crate::testing::{dad, dm, family_channel, mum, seoul};
use crate::transcript::Entry;

/// Four tests, so that they share the cores.
#[test]
fn schedules_up_to_2500() {
    simulate(0..2500);
}

#[test]
fn schedules_up_to_5000() {
    simulate(2500..5000);
}

#[test]
fn schedules_up_to_7500() {
    simulate(5000..7500);
}

#[test]
fn schedules_up_to_10000() {
    simulate(7500..10_000);
}

fn simulate(seeds: Range<u64>) {
    let (mut answers, mut set_aside, mut unknown) = (0, 0, 0);
    for seed in seeds {
        let simulation = Simulation::run(seed);
        simulation.check(seed);
        let posted = simulation.world.posted();
        answers += posted.len();
        set_aside += posted.iter().filter(|post| **post == WORDS.message_set_aside()).count();
        unknown += simulation.entries().iter().filter(|entry| text_of(entry).contains("outcome is unknown")).count();
    }
    assert!(answers > 5000 && set_aside > 50 && unknown > 100, "too tame: {answers}, {set_aside}, {unknown}");
}

struct Simulation {
    world: World,
    memory: Arc<FakeMemory>,
    /// Every message, and how many of them u1z has accepted. The rest are offered again, as catch-up does.
    sent: Vec<Incoming>,
    accepted: usize,
}

impl Simulation {
    fn run(seed: u64) -> Self {
        let mut dice = Rng::with_seed(seed);
        let model_dice = std::sync::Mutex::new(dice.fork());
        let world = World::new(move |role, entries| moody_model(&mut lock(&model_dice), role, entries));
        *lock(&world.luck.dice) = Some(dice.fork());
        let mut simulation = Self { world, memory: Arc::default(), sent: Vec::new(), accepted: 0 };
        for _ in 0..dice.u32(1..6) {
            simulation.live(&mut dice, false);
            // A power cut, or a clock that comes back wrong.
            simulation.world.clock.jump(TimeDelta::minutes([0, 0, 0, 90, -90][dice.usize(..5)]));
        }
        *lock(&simulation.world.luck.dice) = None;
        simulation.live(&mut dice, true);
        simulation
    }

    /// One run of u1z: until a crash at a random instant or, if `last`, until all has settled.
    fn live(&mut self, dice: &mut Rng, last: bool) {
        let Self { world, memory, sent, accepted } = self;
        let (store, model, clock) = (world.store.clone(), world.model.clone(), world.clock.clone());
        let memoriser = Arc::new(Memoriser::new(store, memory.clone(), model, clock.clone(), Seoul, Wakeup::default()));
        let life = Duration::from_millis(match dice.u32(..6) {
            _ if last => 3 * 86_400_000,
            0 => 3_600_000 + dice.u64(..15_000),
            1 | 2 => dice.u64(..2000),
            _ => dice.u64(..25_000),
        });
        world.run_with(vec![memoriser.clone()], memoriser.run(), async |u1z| {
            let traffic = async {
                offer(u1z, sent, accepted).await;
                for _ in 0..if last { 0 } else { dice.u32(..5) } {
                    let (author, place) =
                        [(mum(), dm(&mum())), (dad(), dm(&dad())), (dad(), family_channel())][dice.usize(..3)].clone();
                    sent.push(world.message(author, place, &format!("m{}", sent.len())));
                    // Now and then an event comes twice.
                    *accepted = accepted.saturating_sub(usize::from(dice.u32(..4) == 0));
                    offer(u1z, sent, accepted).await;
                    clock.sleep(Duration::from_millis(dice.u64(..3000))).await;
                }
                std::future::pending::<()>().await;
            };
            within(&*clock, life, traffic).await;
        });
    }

    fn check(&self, seed: u64) {
        for place in [dm(&mum()), dm(&dad()), family_channel()] {
            self.check_answers(seed, place);
        }
        let runs = lock(&self.world.tools.runs);
        assert_eq!(
            runs.iter().map(|(id, _)| id).collect::<BTreeSet<_>>().len(),
            runs.len(),
            "seed {seed}: a call ran twice"
        );
        let rows = self.world.store.rows();
        assert!(rows.inbox.is_empty(), "seed {seed}: a message is still waiting");
        for Row { conversation, ended, memorised } in &rows.conversations {
            assert_paired(&conversation.input.entries);
            let pages: String = self.memory.of(conversation.place.scope).into_iter().map(|(_, text)| text).collect();
            let summaries = pages.matches(&format!("#{}\n", conversation.id)).count();
            let expected = usize::from(!conversation.input.entries.is_empty());
            assert_eq!((*ended, *memorised, summaries), (true, true, expected), "seed {seed}: not memorised once");
        }
    }

    /// Each answer names the messages that it is for. A notice stands for one or more that follow the last answer.
    fn check_answers(&self, seed: u64, place: Place) {
        let mut waiting =
            self.sent.iter().filter(|message| message.place == place).map(|message| &*message.text).peekable();
        let state = lock(&self.world.chat.state);
        let posts: Vec<_> = state
            .posts
            .iter()
            .filter(|(to, post)| *to == place.address && !post.silent)
            .map(|(_, post)| &*post.text)
            .collect();
        let mut excused = false;
        for post in posts.iter().filter(|post| **post != WORDS.cannot_store("the disk is full")) {
            let Some(names) = post.strip_prefix("re ") else {
                assert_eq!(*post, WORDS.message_set_aside(), "seed {seed}");
                assert!(waiting.next().is_some(), "seed {seed}: a notice for no message in {posts:?}");
                excused = true;
                continue;
            };
            for name in names.split(' ') {
                while excused && waiting.next_if(|next| *next != name).is_some() {}
                assert_eq!(waiting.next(), Some(name), "seed {seed}: not once and in order in {posts:?}");
                excused = false;
            }
        }
        assert!(excused || waiting.next().is_none(), "seed {seed}: a message was lost in {posts:?}");
    }

    fn entries(&self) -> Vec<Entry> {
        self.world.store.rows().conversations.iter().flat_map(|row| row.conversation.input.entries.clone()).collect()
    }
}

async fn offer(u1z: &Process<'_>, sent: &[Incoming], accepted: &mut usize) {
    while let Some(message) = sent.get(*accepted) {
        *accepted += usize::from(u1z.router.message(message.clone()).await.is_ok());
    }
}

/// Calls tools, fails or answers, naming the messages of the turn in the last two cases.
fn moody_model(dice: &mut Rng, role: Role, entries: &[Entry]) -> Result<Answer, ModelError> {
    if role == Role::Light {
        return if dice.u32(..8) == 0 { Err(ModelError::Failed("down".into())) } else { say("summary") };
    }
    let ends_a_turn = |entry: &Entry| text_of(entry).starts_with("re ") || text_of(entry).contains("hat turn");
    let turn = entries.rsplit(ends_a_turn).next().unwrap();
    let messages = turn.iter().filter(|entry| matches!(entry, Entry::Message(_)));
    let names: Vec<_> = messages.filter_map(|message| text_of(message).rsplit(' ').next()).collect();
    let [a, b] = [dice.u64(..).to_string(), dice.u64(..).to_string()];
    match dice.u32(..10) {
        0 => Err(ModelError::Failed(format!("re {}", names.join(" ")))),
        1 | 2 => step("progress", [(&*a, "write", &*format!("a{a}"))]),
        3 => step("", [(&*a, "read", &*format!("a{a}")), (&*b, "write", "")]),
        _ => say(&format!("re {}", names.join(" "))),
    }
}

#[async_trait]
impl EndedConversations for FakeStore {
    async fn unmemorised(&self) -> StoreResult<Vec<(ConversationId, Scope)>> {
        self.transact(|rows| {
            let due = rows.conversations.iter().filter(|row| row.ended && !row.memorised);
            due.map(|row| (row.conversation.id, row.conversation.place.scope)).collect()
        })
        .await
    }

    async fn ended(&self, id: ConversationId) -> StoreResult<Option<EndedConversation>> {
        self.transact(|rows| {
            let Row { conversation, ended, memorised } = &rows.conversations[id.0 as usize];
            let (channel, entries) = (conversation.place.channel, conversation.input.entries.clone());
            (*ended && !memorised).then(|| EndedConversation { channel, began: seoul("2027-03-05T07:30"), entries })
        })
        .await
    }

    async fn mark_memorised(&self, id: ConversationId) -> StoreResult<()> {
        self.transact(|rows| rows.conversations[id.0 as usize].memorised = true).await
    }
}
