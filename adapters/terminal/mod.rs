//! The chat in a terminal, which is a DM with the owner.

mod keyboard;
mod screen;
mod session;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use tokio::sync::watch;
use u1z_core::base::{Address, ChannelId, Clock, Lifecycle, MessageId, Place, TurnOutcome, lock};
use u1z_core::chat::{Attachment, ChatError, ChatPort, Delivery, File, PastMessage, Post, Sent, Tone};
use u1z_core::members::Members;
use u1z_core::words::Words;

use self::screen::Screen;
pub use self::session::Session;
use crate::home::write_atomically;

pub struct Terminal {
    channel: ChannelId,
    /// Where files that are posted are put.
    downloads: PathBuf,
    members: Arc<Members>,
    clock: Arc<dyn Clock>,
    words: Words,
    screen: Mutex<Screen>,
    /// Posts whose choices are still open, the newest last.
    offers: watch::Sender<Vec<Post>>,
    /// How the last turn ended, or `None` while one is awaited.
    outcome: watch::Sender<Option<TurnOutcome>>,
    /// It ends after one answer, so nobody could choose a button under that.
    answers_once: AtomicBool,
}

impl Terminal {
    pub fn new(
        channel: ChannelId,
        downloads: PathBuf,
        members: Arc<Members>,
        clock: Arc<dyn Clock>,
        words: Words,
    ) -> Self {
        let (offers, outcome) = (watch::Sender::default(), watch::Sender::new(Some(TurnOutcome::Answered)));
        Self {
            channel,
            downloads,
            members,
            clock,
            words,
            screen: Mutex::default(),
            offers,
            outcome,
            answers_once: false.into(),
        }
    }

    fn next_id(&self) -> MessageId {
        MessageId(self.clock.now().timestamp_micros().unsigned_abs())
    }

    /// Prints a post, and keeps its choices open.
    fn show(&self, post: &Post) {
        let mut lines = vec![post.text.clone()];
        for member in self.members.all() {
            lines[0] = lines[0].replace(&format!("<@{}>", member.id), &format!("@{}", member.name));
        }
        lines.extend(post.files.iter().map(|file| self.save(file)));
        if let Some(keys) = self.how_to_answer(post) {
            lines.push(keys);
        } else if !post.buttons.is_empty() && !self.answers_once.load(Ordering::Relaxed) {
            lines.extend(post.buttons.iter().zip(1..).map(|(button, number)| format!("  [{number}] {}", button.label)));
            lines.push(format!("-# {}", self.words.type_a_number()));
        }
        let is_answer = !post.silent && question(post).is_none();
        lock(&self.screen).print(lines.join("\n").trim_start_matches('\n'), is_answer);
        self.offers.send_modify(|offers| {
            offers.retain(|offer| question(offer).is_some());
            offers.extend((!post.buttons.is_empty()).then(|| Post { files: Vec::new(), ..post.clone() }));
        });
        if post.silent {
            self.show_work();
        }
    }

    fn how_to_answer(&self, post: &Post) -> Option<String> {
        question(post).map(|(yes, no)| self.words.answer_yes_or_no(&post.buttons[yes].label, &post.buttons[no].label))
    }

    /// Says that a question is still open, if one is.
    fn remind(&self) {
        if let Some(keys) = self.offers.borrow().last().and_then(|offer| self.how_to_answer(offer)) {
            lock(&self.screen).print(&keys, false);
        }
    }

    /// Shows the sign of work, unless the turn is over or waits for a yes or no.
    fn show_work(&self) {
        if self.outcome.borrow().is_none() && self.offers.borrow().last().and_then(question).is_none() {
            lock(&self.screen).show_status(&self.words.working());
        }
    }

    fn save(&self, file: &File) -> String {
        let path = self.downloads.join(file.name.replace('/', "_"));
        write_atomically(&path, &file.bytes).map_or_else(|error| error.0, |()| self.words.file_saved(path.display()))
    }
}

/// Which choices mean yes and no, if the post asks just that.
fn question(post: &Post) -> Option<(usize, usize)> {
    let find = |tone| post.buttons.iter().position(|button| button.tone == tone);
    find(Tone::Approve).zip(find(Tone::Refuse)).filter(|_| post.buttons.len() == 2)
}

#[async_trait]
impl ChatPort for Terminal {
    async fn send(&self, _to: Address, post: &Post, _delivery: &Delivery) -> Result<Sent, ChatError> {
        self.show(post);
        Ok(Sent::new(self.channel, self.next_id()))
    }

    async fn history(
        &self,
        _: ChannelId,
        _: Option<MessageId>,
        _: MessageId,
        _: usize,
    ) -> Result<Vec<PastMessage>, ChatError> {
        Ok(Vec::new())
    }

    async fn fresh_url(&self, _attachment: &Attachment) -> Result<String, ChatError> {
        Err(ChatError::Refused("a terminal has no attachments".into()))
    }

    async fn typing(&self, _at: Address) {
        self.show_work();
    }
}

#[async_trait]
impl Lifecycle for Terminal {
    async fn turn_ended(&self, place: &Place, outcome: TurnOutcome) {
        if place.channel == self.channel {
            self.offers.send_modify(Vec::clear);
            self.outcome.send_replace(Some(outcome));
        }
    }
}
