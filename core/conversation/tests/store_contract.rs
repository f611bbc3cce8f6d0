//! What every store of conversations must do. The SQLite adapter's tests include this file too,
//! so that the simulation's store cannot drift from the real one.

use chrono::{DateTime, TimeDelta, Utc};

use super::domain::base::{Audience, ChannelId, Member, MessageId, Place, UserId};
use super::domain::chat::{Incoming, Post, Sent};
use super::domain::conversation::{Commit, ConversationStore, InboxStore, NewConversation, Progress};
use super::domain::notes::{Note, NoteStore};
use super::domain::outbox::{OutboxStore, Outgoing};
use super::domain::transcript::Entry;

pub trait Store: InboxStore + ConversationStore + OutboxStore + NoteStore {}

impl<T: InboxStore + ConversationStore + OutboxStore + NoteStore> Store for T {}

const CHANNEL: ChannelId = ChannelId::Chat(7);

/// `fresh` gives an empty store.
pub async fn check<S: Store>(fresh: impl Fn() -> S) {
    a_message_is_accepted_once_and_leaves_with_its_turn(&fresh()).await;
    crashes_count_only_against_work_that_got_no_further(&fresh()).await;
    silence_is_measured_from_the_last_thing_said(&fresh()).await;
    an_ended_conversation_takes_no_more_entries(&fresh()).await;
    a_post_outside_a_turn_is_kept_until_a_later_message_is_taken(&fresh()).await;
    each_channel_reads_a_note_once(&fresh()).await;
}

async fn a_message_is_accepted_once_and_leaves_with_its_turn(store: &impl Store) {
    accept(store, [3, 1, 2, 1]).await;
    commit(store, Commit { taken: ids([1, 2]), ..Commit::default() }, 0).await;
    assert_eq!(inbox(store).await, [(1, true, 0), (2, true, 0), (3, false, 0)]);

    let posts = vec![Outgoing { to: place().address, post: Post::text("네") }];
    commit(store, Commit { returned: ids([2]), posts, progress: Progress::TurnOver, ..Commit::default() }, 0).await;
    accept(store, [1]).await;
    assert_eq!(inbox(store).await, [(2, false, 0), (3, false, 0)]);
    assert_eq!((store.channels().await, store.addresses().await), (Ok(vec![CHANNEL]), Ok(vec![place().address])));
}

async fn crashes_count_only_against_work_that_got_no_further(store: &impl Store) {
    accept(store, [1, 2]).await;
    commit(store, Commit { taken: ids([1]), ..Commit::default() }, 0).await;
    for _ in 0..2 {
        store.resume(vec![CHANNEL]).await.unwrap();
    }
    assert_eq!(inbox(store).await, [(1, true, 1), (2, false, 1)], "the second run did no work");
    store.begin_work(CHANNEL).await.unwrap();
    store.pause(vec![CHANNEL]).await.unwrap();
    store.resume(vec![CHANNEL]).await.unwrap();
    commit(store, Commit { progress: Progress::Advanced, ..Commit::default() }, 0).await;
    assert_eq!(inbox(store).await, [(1, true, 0), (2, false, 1)]);
    commit(store, Commit { progress: Progress::TurnOver, ..Commit::default() }, 0).await;
    assert_eq!(inbox(store).await, [(2, false, 0)]);
}

async fn silence_is_measured_from_the_last_thing_said(store: &impl Store) {
    let id = store.begin(new_conversation()).await.unwrap();
    for (entries, at) in [(vec![Entry::note("a")], 1), (vec![Entry::Started { call: "c".into() }], 2), (vec![], 3)] {
        commit(store, Commit { entries, ..Commit::default() }, at).await;
    }
    assert_eq!(store.longest_silence().await, Ok(Some(minute(1))));
    assert_eq!(store.end_silent(minute(0)).await, Ok(vec![]));

    accept(store, [1]).await;
    assert_eq!((store.longest_silence().await, store.end_silent(minute(9)).await), (Ok(None), Ok(vec![])));
    commit(store, Commit { taken: ids([1]), progress: Progress::TurnOver, ..Commit::default() }, 4).await;
    assert_eq!(store.end_silent(minute(1)).await, Ok(vec![(id, place())]));
}

async fn an_ended_conversation_takes_no_more_entries(store: &impl Store) {
    let id = store.begin(new_conversation()).await.unwrap();
    commit(store, Commit { entries: vec![Entry::note("a")], ..Commit::default() }, 1).await;
    let running = store.running(CHANNEL).await.unwrap().unwrap();
    assert_eq!(
        (running.id, &*running.input.system_prompt, running.input.entries),
        (id, "prompt", vec![Entry::note("a")])
    );

    let last = Commit { entries: vec![Entry::note("b")], progress: Progress::ConversationOver, ..Commit::default() };
    commit(store, last, 2).await;
    commit(store, Commit { entries: vec![Entry::note("c")], ..Commit::default() }, 3).await;
    assert_eq!((store.running(CHANNEL).await, store.running_id(CHANNEL).await), (Ok(None), Ok(None)));
    assert_eq!(store.unmemorised(place()).await, Ok(vec![Entry::note("a"), Entry::note("b")]));

    let next = store.begin(new_conversation()).await.unwrap();
    assert_eq!((store.is_running(id).await, store.is_running(next).await), (Ok(false), Ok(true)));
    assert_eq!(store.end(CHANNEL, Some(MessageId(9))).await, Ok(Some((next, place()))));
    assert_eq!(store.end(CHANNEL, Some(MessageId(5))).await, Ok(None));
    assert_eq!(store.channel_context(CHANNEL).await.unwrap().history_cutoff, Some(MessageId(9)));
}

async fn a_post_outside_a_turn_is_kept_until_a_later_message_is_taken(store: &impl Store) {
    for id in 1..=7 {
        let post = Post { aside: true, outside: id == 1, sender: Some(UserId(3)), ..Post::text("약") };
        store.enqueue(vec![Outgoing { to: place().address, post }]).await.unwrap();
        let queued = store.next(place().address).await.unwrap().unwrap();
        let in_transit = store.channel_context(CHANNEL).await.unwrap().outside_in_transit;
        assert_eq!(in_transit.get(&place().address), (id == 1).then_some(&Some(UserId(3))));
        store.delivered(&queued, sent(id * 10)).await.unwrap();
    }
    let asides = async || Vec::from_iter(store.channel_context(CHANNEL).await.unwrap().asides.iter().map(|it| it.id));
    assert_eq!(asides().await, ids([30, 40, 50, 60, 70]));
    accept(store, [55]).await;
    commit(store, Commit { taken: ids([55]), ..Commit::default() }, 0).await;
    assert_eq!(asides().await, ids([60, 70]));
    let outside_posts = store.channel_context(CHANNEL).await.unwrap().outside_posts;
    assert_eq!(outside_posts, [(MessageId(10), Some(UserId(3)))].into());
}

async fn each_channel_reads_a_note_once(store: &impl Store) {
    let notes = [
        Note::for_running(Audience::Household, "완료", minute(0)),
        Note { outside: true, ..Note::for_place(place().scope, "승인", minute(1)) },
    ];
    for note in notes.clone() {
        store.leave_note(note).await.unwrap();
    }
    let (ids, unread): (Vec<_>, Vec<_>) = store.unread_notes(CHANNEL).await.unwrap().into_iter().unzip();
    assert_eq!(unread, notes);
    commit(store, Commit { last_note: Some(ids[0]), ..Commit::default() }, 2).await;
    assert_eq!(store.unread_notes(CHANNEL).await, Ok(vec![(ids[1], notes[1].clone())]));
    assert_eq!(store.unread_notes(ChannelId::Chat(8)).await.unwrap().len(), 2);
}

fn place() -> Place {
    Place::direct(CHANNEL, UserId(1))
}

fn minute(minutes: i64) -> DateTime<Utc> {
    DateTime::UNIX_EPOCH + TimeDelta::minutes(minutes)
}

fn ids<const N: usize>(ids: [u64; N]) -> Vec<MessageId> {
    ids.map(MessageId).into()
}

fn sent(id: u64) -> Sent {
    Sent::new(CHANNEL, MessageId(id))
}

fn new_conversation() -> NewConversation {
    NewConversation { place: place(), model: "m".into(), system_prompt: "prompt".into(), tools: vec![], at: minute(0) }
}

async fn accept<const N: usize>(store: &impl Store, messages: [u64; N]) {
    for id in ids(messages) {
        let author = Member { id: UserId(1), name: "엄마".into() };
        store.accept(Incoming::new(id, place(), author, minute(0), "안녕".into())).await.unwrap();
    }
}

async fn commit(store: &impl Store, commit: Commit, at: i64) {
    store.commit(CHANNEL, commit, minute(at)).await.unwrap();
}

/// Each pending message's id, whether it is taken, and its crashes.
async fn inbox(store: &impl Store) -> Vec<(u64, bool, u32)> {
    let pending = store.pending(CHANNEL).await.unwrap();
    pending.iter().map(|pending| (pending.message.id.0, pending.taken, pending.crashes)).collect()
}
