//! Making posts of what a turn has to say.

use std::sync::Arc;

use crate::base::{Place, UserId};
use crate::chat::{Button, Post, tables_as_lists};
use crate::members::Members;
use crate::outbox::{Outbox, Outgoing};
use crate::transcript::Receipt;
use crate::undo::receipt_post;
use crate::words::Words;

pub struct Composer {
    pub members: Arc<Members>,
    pub outbox: Outbox,
    pub words: Words,
}

impl Composer {
    /// The turn's answer, with its receipts under it in the same message.
    pub(super) fn answer(
        &self,
        place: &Place,
        speaker: UserId,
        text: &str,
        receipts: &[Receipt],
        buttons: Vec<Button>,
    ) -> Vec<Outgoing> {
        let mut post = Post { fallback: Some(speaker), ..self.for_a_phone(place, text) };
        // A task with nothing to say wakes nobody, but what it has changed is still shown.
        post.silent = place.is_job() && text.is_empty();
        let receipts = receipt_post(receipts, self.words);
        if !post.text.is_empty() && !receipts.text.is_empty() {
            post.text += "\n\n";
        }
        post.text += &receipts.text;
        post.buttons = [receipts.buttons, buttons].concat();
        self.outbox.prepare(place.address, post)
    }

    pub(super) fn notice(&self, place: &Place, speaker: UserId, text: &str) -> Vec<Outgoing> {
        self.outbox.prepare(place.address, Post { fallback: Some(speaker), ..self.for_a_phone(place, text) })
    }

    pub(super) fn progress(&self, place: &Place, text: &str) -> Vec<Outgoing> {
        // A scheduled task may yet turn out to have nothing to say.
        if place.is_job() {
            return Vec::new();
        }
        self.outbox.prepare(place.address, Post { silent: true, ..self.for_a_phone(place, text) })
    }

    /// The model's words can ping members, and nobody else.
    fn for_a_phone(&self, place: &Place, text: &str) -> Post {
        let members = self.members.all().into_iter().map(|member| member.id);
        Post {
            pings: members.filter(|id| text.contains(&format!("<@{id}>"))).collect(),
            aside: place.is_job(),
            ..Post::text(tables_as_lists(text))
        }
    }
}
