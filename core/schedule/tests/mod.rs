//! The schedule on a mock clock.

mod clocks;
mod reminders;
mod store;
mod tasks;
mod year;

use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};
use chrono_tz::Tz;
use serde_json::{Value, json};

use super::{Schedule, ScheduleSettings, Scheduler};
use crate::base::{ChannelId, Clock, Member, MessageId, Place, Wakeup};
use crate::calendar::parse_time;
use crate::chat::{Controls, Invoker, Post, Press, Pressed};
use crate::outbox::Outgoing;
use crate::testing::{FakeClock, FakeOutbox, caller, dm, family, mum};
use crate::tool::{MockPermit, ToolPort};
use crate::words::Words;
use store::FakeSchedule;

struct Rig {
    clock: Arc<FakeClock>,
    store: Arc<FakeSchedule>,
    scheduler: Scheduler,
}

impl Rig {
    /// Friday 5 March 2027, 08:00.
    fn seoul() -> Self {
        Self::new(Tz::Asia__Seoul, "2027-03-05T08:00", None)
    }

    fn new(zone: Tz, now: &str, family_channel: Option<ChannelId>) -> Self {
        let clock = FakeClock::at(parse_time(now, zone).unwrap());
        let store = Arc::new(FakeSchedule(clock.clone(), Default::default()));
        let schedule = Arc::new(Schedule {
            store: store.clone(),
            members: family(),
            clock: clock.clone(),
            zone,
            words: Words::Korean,
            family_channel,
            settings: ScheduleSettings::default(),
            wakeup: Wakeup::default(),
        });
        Self {
            clock,
            store,
            scheduler: Scheduler { schedule, wake_inbox: Box::new(|| ()), outbox: FakeOutbox::open().0 },
        }
    }

    /// What the tool answers, or its error.
    fn call(&self, member: Member, place: Place, arguments: Value) -> String {
        let (caller, arguments, permit) = (caller(member, place), arguments.to_string(), MockPermit::new());
        let answer = self.clock.run(ToolPort::call(&*self.scheduler.schedule, &caller, &permit, &arguments));
        answer.map_or_else(|error| format!("Error: {error}"), |output| output.text)
    }

    /// Mum adds a job in her DM.
    fn add(&self, mut arguments: Value) -> String {
        arguments["action"] = json!("add");
        self.call(mum(), dm(&mum()), arguments)
    }

    fn press(&self, member: Member, place: Place, post: &Post, button: usize) -> Pressed {
        let action = post.buttons[button].action.split_once(':').unwrap().1.into();
        let press = Press { action, text: post.text.clone() };
        self.clock.run(self.scheduler.schedule.press(&asker(member, place), &press)).unwrap()
    }

    async fn pass(&self, time: TimeDelta) {
        self.clock.sleep(time.to_std().unwrap()).await;
    }

    /// Starts u1z, and stops it after `script`.
    fn during(&self, script: impl Future<Output = ()>) {
        self.clock.run_beside(self.scheduler.run(), script);
    }

    fn on(&self, time: TimeDelta) {
        self.during(self.pass(time));
    }

    fn off(&self, time: TimeDelta) {
        self.clock.run(self.pass(time));
    }

    fn letters(&self) -> Vec<Outgoing> {
        self.store.state().letters.drain(..).map(|(_, letter)| letter).collect()
    }

    /// When each post since the last look was queued, as in `03-05 09:00:00 late`.
    fn fired(&self) -> Vec<String> {
        let zone = self.scheduler.schedule.zone;
        let line = |(time, letter): (DateTime<Utc>, Outgoing)| {
            format!("{}{}", time.with_timezone(&zone).format("%m-%d %T"), if is_late(&letter) { " late" } else { "" })
        };
        self.store.state().letters.drain(..).map(line).collect()
    }
}

fn asker(member: Member, place: Place) -> Invoker {
    Invoker { member, place, at: MessageId(1), conversation: None }
}

fn is_late(letter: &Outgoing) -> bool {
    letter.post.text.contains("늦게 전해요")
}

fn minutes(count: i64) -> TimeDelta {
    TimeDelta::minutes(count)
}

fn hours(count: i64) -> TimeDelta {
    TimeDelta::hours(count)
}
