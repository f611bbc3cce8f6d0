//! What happens when someone who is no member writes to u1z.

use std::sync::Arc;

use super::{Members, Standing, roster};
use crate::base::text::preview;
use crate::base::{Address, Member, Place, Stored, UserId};
use crate::chat::{ChatPort, Neighbour, Post, Tone};
use crate::outbox::Outbox;
use crate::words::Words;

const LONGEST_NAME: usize = 32;

#[derive(Clone)]
pub struct Door {
    pub members: Arc<Members>,
    pub chat: Arc<dyn ChatPort>,
    pub outbox: Outbox,
    pub words: Words,
}

impl Door {
    /// The first time, someone in the family's server gets a fixed reply, and the owner a button to add them.
    /// What they wrote goes nowhere.
    pub async fn knock(&self, stranger: UserId, place: Place) -> Stored<()> {
        let Self { members, chat, outbox, words } = self;
        if members.standing(Standing::Outside).contains(&stranger) {
            return Ok(());
        }
        // Members' messages wait behind this one, so a failure is left to the stranger's next message.
        let found = chat.neighbour(stranger, place).await;
        let found = found.inspect_err(|error| tracing::warn!("cannot look up {stranger}: {error}"));
        let Ok(Some(neighbour)) = found else { return Ok(()) };
        let choices = vec![roster::add_button(stranger, words.add_member(), Tone::Approve)];
        let question = Post { choices, ..Post::text(words.stranger_wrote(introduction(&neighbour, *words))) };
        let mut letters = outbox.letters(place.address, Post::text(words.reply_to_stranger()));
        letters.extend(outbox.letters(Address::Member(members.owner().id), question));
        let next = |standing| if standing == Standing::Added { standing } else { Standing::Outside };
        members.change(&neighbour.person, next, letters).await?;
        outbox.wake();
        Ok(())
    }
}

/// What cannot be copied from someone else comes first.
pub fn introduction(Neighbour { person, account }: &Neighbour, words: Words) -> String {
    words.account_and_name(plain(account), person.id, plain(&person.name))
}

pub fn label(person: &Member) -> String {
    format!("`{}` ({})", plain(&person.name), person.id)
}

/// People choose their own names, so nothing in one may end a code span, break a line or turn the text around.
fn plain(name: &str) -> String {
    let kept =
        name.chars().map(|letter| if letter.is_alphanumeric() || " ._-".contains(letter) { letter } else { '?' });
    preview(&kept.collect::<String>(), LONGEST_NAME).into()
}
