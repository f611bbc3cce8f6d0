//! A household in the first week of March 2027, whose clock the test moves on. libfaketime shifts it for the server.

use std::fs;

use chrono::{NaiveDateTime, Utc};
use chrono_tz::Asia::Seoul;
use serde_json::{Value, json};

use super::count;
use crate::support::discord::{DAD, MOM, Message};
use crate::support::household::Household;
use crate::support::model::{Kind, Say};
use crate::support::server::wait_for;

pub struct Week {
    pub house: Household,
}

impl Week {
    /// At 7:00 on Tuesday 2 March, the day after a public holiday. Both parents have spoken, so their names are known.
    pub fn begin() -> Self {
        Self::of(Household::new())
    }

    pub fn of(mut house: Household) -> Self {
        let offset = house.home.outside("offset");
        house.home.set("LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1").set("FAKETIME_TIMESTAMP_FILE", offset);
        house.home.set("FAKETIME_NO_CACHE", "1").set("FAKETIME_DONT_FAKE_MONOTONIC", "1").set("NO_FAKE_STAT", "1");
        let mut week = Self { house };
        week.set_clock("03-02T07:00");
        week.house.start();
        for member in [MOM, DAD] {
            week.house.ask(member, "안녕");
        }
        week
    }

    /// As in `03-02T08:00`.
    pub fn set_clock(&self, local: &str) {
        let local = NaiveDateTime::parse_from_str(&format!("2027-{local}"), "%Y-%m-%dT%H:%M").unwrap();
        let seconds = (local.and_local_timezone(Seoul).unwrap().to_utc() - Utc::now()).num_seconds() + 1;
        let next = self.house.home.outside("next-offset");
        fs::write(&next, format!("{seconds:+}")).unwrap();
        fs::rename(next, self.house.home.outside("offset")).unwrap();
    }

    /// Moves the clock on, and waits until all that is due by then has been posted.
    pub fn go_to(&self, local: &str) {
        self.set_clock(local);
        let now = format!("unixepoch('2027-{local}+09:00') * 1000");
        let due = [
            format!("jobs WHERE status = 'active' AND due <= {now}"),
            format!("occurrences WHERE again <= {now}"),
            format!("calendar_events WHERE alert_due <= {now}"),
        ];
        wait_for("what is due", || due.iter().all(|rows| count(&self.house.home, rows) == 0).then_some(()));
        self.settle();
    }

    /// Waits until every post and edit has arrived.
    pub fn settle(&self) {
        wait_for("the outbox to empty", || (count(&self.house.home, "outbox") == 0).then_some(()));
    }

    /// A member says something, and the model makes one call with `last`. That must be its only turn.
    #[track_caller]
    pub fn request(&self, member: u64, channel: u64, said: &str, tool: &str, mut arguments: Value) -> Message {
        arguments["last"] = json!(true);
        self.answer(member, channel, said, [Say::call(tool, arguments)])
    }

    /// The answer to `said`, for which the model is called once for each of `steps`.
    #[track_caller]
    pub fn answer<const N: usize>(&self, member: u64, channel: u64, said: &str, steps: [Say; N]) -> Message {
        self.settle();
        let (calls, posts) = (self.model_calls(), self.house.discord.posts(channel).len());
        self.house.home.model.script(steps);
        self.house.discord.mention(member, channel, said);
        wait_for("the answer", || (self.house.discord.posts(channel).len() > posts).then_some(()));
        wait_for("the turn to end", || (count(&self.house.home, "inbox") == 0).then_some(()));
        self.settle();
        assert_eq!(self.model_calls() - calls, N, "model calls for {said}: {}", self.last_request());
        self.house.discord.posts(channel).swap_remove(posts)
    }

    pub fn model_calls(&self) -> usize {
        self.house.home.model.of_kind(Kind::Conversation).len()
    }

    /// All that the model was last sent in a conversation.
    pub fn last_request(&self) -> String {
        self.house.home.model.of_kind(Kind::Conversation).last().unwrap().text()
    }

    pub fn dm(&self, member: u64) -> u64 {
        self.house.discord.dm(member)
    }

    /// The reminders and alerts that have come there, as they read now.
    pub fn reminders(&self, channel: u64) -> Vec<Message> {
        let mut posts = self.house.discord.posts(channel);
        posts.retain(|post| post.text.starts_with(['⏰', '📅']) && post.text.contains("<@"));
        posts
    }

    pub fn press(&self, member: u64, post: &Message, label: &str) -> Message {
        let answer = self.house.discord.press(member, post, label).answer();
        self.settle();
        answer
    }

    pub fn command(&self, member: u64, channel: u64, name: &str) -> Message {
        self.house.discord.command(member, channel, name, &[]).answer()
    }
}

pub fn labels(post: &Message) -> Vec<&str> {
    post.buttons.iter().map(|button| button.label.as_str()).collect()
}
