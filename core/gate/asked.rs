//! Who is asked a question, where, and who may answer it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::text::preview;
use crate::base::{Address, Member, Place, Scope};
use crate::chat::{Button, Invoker, Post, Tone};
use crate::members::Members;
use crate::outbox::{Outbox, Outgoing};
use crate::words::Words;

const YES: &str = "yes";
const NO: &str = "no";
const LONGEST_NAME: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Approver {
    /// The requester, or any adult in that conversation.
    Present,
    /// Adults are asked by DM on a child's behalf, and the first answer counts.
    Adult,
}

/// One question, whose buttons bear its id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AskedQuestion {
    pub id: String,
    pub requester: Member,
    pub place: Place,
    pub approver: Approver,
}

impl AskedQuestion {
    /// The id in a pressed button's action, and whether the button allows.
    pub(super) fn read_press(action: &str) -> Option<(&str, bool)> {
        match action.split_once(':')? {
            (id, YES) => Some((id, true)),
            (id, NO) => Some((id, false)),
            _ => None,
        }
    }

    /// Where the requester hears of it. A member's private task may report to others, but what it is about to do
    /// is for that member's eyes.
    pub(super) fn requesters_address(&self) -> Address {
        let place = &self.place;
        place.scope.member().filter(|_| place.is_job()).map_or(place.address, Address::Member)
    }

    /// The question with its buttons, for everyone who is asked.
    pub(super) fn posts(&self, card: Post, controls: &str, to: &Recipients) -> Vec<Outgoing> {
        let button = |answer, label, tone| Button::new(controls, format!("{}:{answer}", self.id), label, tone);
        let buttons = vec![button(YES, to.words.approve(), Tone::Approve), button(NO, to.words.refuse(), Tone::Refuse)];
        self.to_each(Post { buttons, ..card }, &to.members.adults_deciding_for(self.place.scope), to)
    }

    /// Gives every copy of the question this text, and takes its buttons away.
    pub(super) fn edits(&self, text: String, to: &Recipients) -> Vec<Outgoing> {
        // Who can view the place may have changed since. An edit for someone without a copy does nothing.
        self.to_each(Post { edit: true, ..Post::text(text) }, &to.members.adults(), to)
    }

    pub(super) fn may_answer(&self, invoker: &Invoker, members: &Members) -> bool {
        let is_adult = members.is_adult(invoker.member.id);
        let is_requester = invoker.member.id == self.requester.id;
        let is_there = match self.requesters_address() {
            Address::Channel(channel) => invoker.place.channel == channel,
            Address::Member(member) => invoker.place.scope == Scope::Member(member),
        };
        match (self.approver, self.place.scope) {
            (Approver::Adult, _) => is_adult,
            (Approver::Present, Scope::Member(_)) => is_there && is_requester,
            (Approver::Present, Scope::Channel(_)) => is_there && (is_requester || is_adult),
        }
    }

    /// The line under an answered question. It names `by`, unless only one person could have answered.
    pub(super) fn answer_line(&self, by: &Member, allowed: bool, words: Words) -> String {
        let name = preview(&by.name, LONGEST_NAME);
        let is_alone = self.approver == Approver::Present && self.place.scope.member().is_some();
        match (is_alone, allowed) {
            (true, true) => words.approved(),
            (true, false) => words.refused(),
            (false, true) => words.approved_by(name),
            (false, false) => words.refused_by(name),
        }
    }

    /// Each copy has a key of its own, so that its edit waits behind it in the outbox.
    fn to_each(&self, post: Post, adults: &[Member], to: &Recipients) -> Vec<Outgoing> {
        let addresses = match self.approver {
            Approver::Present => vec![self.requesters_address()],
            Approver::Adult => adults.iter().map(|adult| Address::Member(adult.id)).collect(),
        };
        let copy = |address| Post { key: Some(format!("question:{}:{address}", self.id)), ..post.clone() };
        addresses.into_iter().flat_map(|address| to.outbox.prepare(address, copy(address))).collect()
    }
}

/// What it takes to post a question or a notice to members.
#[derive(Clone)]
pub struct Recipients {
    pub members: Arc<Members>,
    pub outbox: Outbox,
    pub words: Words,
}
