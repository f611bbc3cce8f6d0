//! Stand-ins and sample values that tests of several modules share.

mod clock;
mod stores;

use std::sync::Arc;

use chrono::{DateTime, NaiveDateTime, Utc};
use chrono_tz::Asia::Seoul;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub use clock::FakeClock;
pub use stores::{FakeMembers, FakeOutbox};

use crate::base::{Caller, ChannelId, ConversationId, Member, Place, UserId};
use crate::members::{Members, Viewers};

/// A local time in Seoul, as in `2027-03-05T07:30`.
pub fn seoul(local: &str) -> DateTime<Utc> {
    let local = NaiveDateTime::parse_from_str(local, "%Y-%m-%dT%H:%M").unwrap();
    local.and_local_timezone(Seoul).unwrap().to_utc()
}

/// The same few cases in every run.
pub fn seeded() -> ProptestConfig {
    ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Text made of what breaks careless code: Hangul in both forms, joined emoji, fences and quotes.
pub fn awkward_text() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        "우유",
        "가나다라마바사",
        "\u{1112}\u{1161}\u{11ab}",
        "👨‍👩‍👧",
        "🇰🇷",
        "x",
        " ",
        ". ",
        "\n",
        "\n\n",
        "\n```\n",
        "\n```sh\n",
        "`",
        "\"",
        "'",
        "\\",
    ];
    prop::collection::vec(prop::sample::select(PIECES), 0..300).prop_map(|pieces| pieces.concat())
}

/// The owner.
pub fn mum() -> Member {
    Member { id: UserId(1), name: "엄마".into() }
}

pub fn dad() -> Member {
    Member { id: UserId(2), name: "아빠".into() }
}

pub fn child() -> Member {
    Member { id: UserId(3), name: "하준".into() }
}

/// The parents.
pub fn family() -> Arc<Members> {
    household_of([mum(), dad()])
}

/// The parents, and a child who can't view [`parents_channel`].
pub fn family_with_child() -> Arc<Members> {
    household_of([mum(), dad(), child()])
}

fn household_of<const N: usize>(people: [Member; N]) -> Arc<Members> {
    let ids: Vec<_> = people.iter().map(|member| member.id).collect();
    let load = Members::load(ids.clone(), Arc::new(FakeMembers::of(people)));
    let members = futures::executor::block_on(load).unwrap().with_children(vec![child().id]);
    let open = (family_channel().channel, Viewers::Open(ids.into_iter().collect()));
    let closed = (parents_channel().channel, Viewers::Closed([mum().id, dad().id].into()));
    futures::executor::block_on(members.learn_viewers(vec![open, closed])).unwrap();
    Arc::new(members)
}

pub fn dm(member: &Member) -> Place {
    Place::direct(ChannelId::Chat(100 + member.id.0), member.id)
}

pub fn family_channel() -> Place {
    Place::shared(ChannelId::Chat(200), None)
}

/// A closed channel.
pub fn parents_channel() -> Place {
    Place::shared(ChannelId::Chat(290), None)
}

pub fn caller(member: Member, place: Place) -> Caller {
    Caller { member, place, conversation: ConversationId(1) }
}
