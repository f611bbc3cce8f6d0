//! What happens when someone who is no member writes to u1z.

use std::sync::Arc;

use super::labels::introduction;
use super::roster::add_button;
use super::{Age, Members, MembershipStatus, Person};
use crate::base::{Address, Place, StoreResult, UserId};
use crate::chat::{ChatPort, Post, Tone};
use crate::outbox::Outbox;
use crate::words::Words;

pub struct StrangerReply {
    pub members: Arc<Members>,
    pub chat: Arc<dyn ChatPort>,
    pub outbox: Outbox,
    pub words: Words,
}

impl StrangerReply {
    /// The first time, someone in the family's server gets a fixed reply, and the owner a button to add them.
    /// What they wrote goes nowhere.
    pub async fn answer_stranger(&self, stranger: UserId, place: Place) -> StoreResult<()> {
        let Self { members, chat, outbox, words } = self;
        if members.with_status(MembershipStatus::Outside).contains(&stranger) {
            return Ok(());
        }
        // Members' messages wait behind this one, so a failure is left to the stranger's next message.
        let found = chat.server_user(stranger, place).await;
        let found = found.inspect_err(|error| tracing::warn!("cannot look up {stranger}: {error}"));
        let Ok(Some(server_user)) = found else { return Ok(()) };
        let buttons = vec![
            add_button(stranger, Age::Adult, words.add_member(), Tone::Approve),
            add_button(stranger, Age::Child, words.add_child(), Tone::Neutral),
        ];
        let question = Post { buttons, ..Post::text(words.stranger_wrote(introduction(&server_user, *words))) };
        let mut posts = outbox.prepare(place.address, Post::text(words.reply_to_stranger()));
        posts.extend(outbox.prepare(Address::Member(members.owner().id), question));
        let next = |person: &mut Person| {
            if person.status != MembershipStatus::Added {
                person.status = MembershipStatus::Outside;
            }
        };
        members.change(&server_user.person, next, posts).await?;
        outbox.wake();
        Ok(())
    }
}
