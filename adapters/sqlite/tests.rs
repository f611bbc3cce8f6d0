//! The stores that every turn uses, on a real database.

use chrono::DateTime;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use u1z_core as domain;
use u1z_core::base::{ChannelId, ConversationId, Member, MessageId, Place, UserId};
use u1z_core::chat::{File, Incoming, Post};
use u1z_core::conversation::{Commit, ConversationStore, InboxStore, NewConversation, Progress};
use u1z_core::outbox::{OutboxStore, Outgoing};
use u1z_core::transcript::{Call, CallEnd, CallResult, Entry, Message, Reply};

use super::{Database, FORMAT_VERSION};

#[path = "../../core/conversation/tests/store_contract.rs"]
mod store_contract;

#[test]
fn the_database_keeps_the_contract_of_conversation_stores() {
    futures::executor::block_on(store_contract::check(|| Database::open(":memory:".as_ref()).unwrap()));
}

async fn round_trip(text: String) {
    let database = Database::open(":memory:".as_ref()).unwrap();
    let (channel, author, at) =
        (ChannelId::Chat(7), Member { id: UserId(1), name: text.clone() }, DateTime::UNIX_EPOCH);
    let place = Place::direct(channel, author.id);
    let message = Incoming::new(MessageId(9), place, author.clone(), at, text.clone());
    database.accept(message.clone()).await.unwrap();
    assert_eq!(database.pending(channel).await.unwrap()[0].message, message);

    let calls = vec![Call { id: "a".into(), name: "bash".into(), arguments: text.clone() }];
    let entries = vec![
        Entry::Message(Message { id: message.id, author, text: text.clone() }),
        Entry::Reply(Reply { text: text.clone(), calls, ..Reply::default() }),
        Entry::Result(CallResult { call: "a".into(), text: text.clone(), ..CallResult::default() }),
    ];
    let files = vec![File { name: text.clone(), bytes: text.clone().into() }];
    let outgoing = Outgoing { to: place.address, post: Post { files, ..Post::text(&text) } };
    let commit = Commit {
        entries: entries.clone(),
        taken: vec![message.id],
        posts: vec![outgoing.clone()],
        progress: Progress::TurnOver,
        ..Commit::default()
    };
    database
        .begin(NewConversation { place, model: "m".into(), system_prompt: text.clone(), tools: Vec::new(), at })
        .await
        .unwrap();
    database.commit(channel, commit, at).await.unwrap();

    let input = database.running(channel).await.unwrap().unwrap().input;
    assert_eq!((input.system_prompt, input.entries), (text, entries));
    assert_eq!(database.next(place.address).await.unwrap().unwrap().outgoing, outgoing);
    database.accept(message).await.unwrap();
    assert_eq!(database.pending(channel).await.unwrap(), [], "an answered message is not accepted again");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_stored_as_it_is(text in "([가-힣]|[ᄀ-ᄒ][ᅡ-ᅵ]|👨‍👩‍👧|🇰🇷|```|[\\x00-\\x7f]){0,200}") {
        futures::executor::block_on(round_trip(text));
    }
}

#[test]
fn an_older_database_is_copied_and_then_migrated() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("u1z.db");
    let first = include_str!("../../migrations/001_conversations.sql");
    let row = "INSERT INTO conversations VALUES (1, '7', 'user/1', 'm', '프롬프트', 0, 0); PRAGMA user_version = 1;";
    rusqlite::Connection::open(&path).unwrap().execute_batch(&[first, row].concat()).unwrap();

    Database::open(&path).unwrap();

    for (file, version, table) in [("u1z.db.v1.bak", 1, "conversations"), ("u1z.db", FORMAT_VERSION, "running_prompts")]
    {
        let database = rusqlite::Connection::open(folder.path().join(file)).unwrap();
        let query = format!("SELECT system_prompt, user_version FROM {table}, pragma_user_version");
        assert_eq!(database.query_row(&query, [], |row| row.try_into()), Ok(("프롬프트".to_owned(), version)));
    }
}

#[test]
fn a_call_that_a_crash_cut_off_before_the_upgrade_is_still_known_as_interrupted() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("u1z.db");
    let old = rusqlite::Connection::open(&path).unwrap();
    old.execute_batch(include_str!("../../migrations/001_conversations.sql")).unwrap();
    old.execute_batch("INSERT INTO conversations VALUES (1, '7', 'user/1', 'm', '', 0, 0); PRAGMA user_version = 1")
        .unwrap();
    let interrupted = "This call was interrupted, and its outcome is unknown: it may have been done wholly, \
        partly or not at all, and any approval that it waited for is refused. Check before you repeat it.";
    let texts = ["Saved.", interrupted];
    for text in texts {
        let result = serde_json::json!({"kind": "result", "call": "a", "text": text, "outside": false});
        old.execute("INSERT INTO conversation_messages VALUES (NULL, 1, 'tool', ?, 0)", [result.to_string()]).unwrap();
    }
    drop(old);

    let database = Database::open(&path).unwrap();
    let entries = futures::executor::block_on(database.read(|tx| super::conversations::entries(tx, ConversationId(1))));
    let result = |(text, end): (&str, _)| {
        Entry::Result(CallResult { call: "a".into(), text: text.into(), end, ..CallResult::default() })
    };
    assert_eq!(entries, Ok(texts.into_iter().zip([CallEnd::Ordinary, CallEnd::Interrupted]).map(result).collect()));
}
