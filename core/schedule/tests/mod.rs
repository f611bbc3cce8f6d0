//! The schedule on a mock clock.

mod changing;
mod clocks;
mod nags;
mod reminders;
mod rules;
mod store;
mod tasks;
mod year;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use chrono_tz::Tz;
use serde_json::{Value, json};

use super::{LocalTime, Schedule, ScheduleSettings, Scheduler};
use crate::base::{ChannelId, Clock, Member, MessageId, Place, Wakeup, lock};
use crate::calendar::parse_time;
use crate::chat::{Arguments, Controls, Invoker, Post, Press, Pressed};
use crate::outbox::Outgoing;
use crate::testing::{FakeClock, FakeOutbox, caller, dad, dm, family, family_channel, mum};
use crate::tool::{MockPermit, ProposedAction, ToolPort, ToolResult};
use crate::undo::{Author, Change, ChangeId, UndoOutcome, Undoer};
use crate::words::Words;
use store::{EmptyCalendar, FakeSchedule};

struct Rig {
    clock: Arc<FakeClock>,
    store: Arc<FakeSchedule>,
    schedule: Arc<Schedule>,
    holidays: Arc<Mutex<BTreeSet<NaiveDate>>>,
    /// What the gate was asked, and allowed.
    asked: Arc<Mutex<Vec<ProposedAction>>>,
}

impl Rig {
    /// Friday 5 March 2027, 08:00.
    fn seoul() -> Self {
        Self::new(Tz::Asia__Seoul, "2027-03-05T08:00", None)
    }

    fn new(zone: Tz, now: &str, family_channel: Option<ChannelId>) -> Self {
        let clock = FakeClock::at(parse_time(now, zone).unwrap());
        let store = Arc::new(FakeSchedule(clock.clone(), Default::default()));
        let holidays = Arc::<Mutex<BTreeSet<_>>>::default();
        let known = holidays.clone();
        let schedule = Arc::new(Schedule {
            store: store.clone(),
            alerts: Arc::new(EmptyCalendar(clock.clone())),
            members: family(),
            outbox: FakeOutbox::open().0,
            clock: clock.clone(),
            time: LocalTime { zone, holidays: Box::new(move |days| lock(&known).range(days).copied().collect()) },
            words: Words::Korean,
            family_channel,
            settings: ScheduleSettings::default(),
            wakeup: Wakeup::default(),
        });
        Self { clock, store, schedule, holidays, asked: Arc::default() }
    }

    fn with_holidays(self, days: &[&str]) -> Self {
        lock(&self.holidays).extend(days.iter().map(|day| day.parse::<NaiveDate>().unwrap()));
        self
    }

    fn output(&self, member: Member, place: Place, arguments: Value) -> ToolResult {
        let (mut permit, asked) = (MockPermit::new(), self.asked.clone());
        permit.expect_has_read_outside().return_const(false);
        permit.expect_ask().returning(move |proposed| {
            lock(&asked).push(proposed);
            Ok(())
        });
        self.clock.run(ToolPort::call(&*self.schedule, &caller(member, place), &permit, &arguments.to_string()))
    }

    /// What the tool answers, or its error.
    fn call(&self, member: Member, place: Place, arguments: Value) -> String {
        self.output(member, place, arguments).map_or_else(|error| format!("Error: {error}"), |output| output.text)
    }

    /// Mum calls the tool in her DM.
    fn ask(&self, action: &str, mut arguments: Value) -> String {
        arguments["action"] = json!(action);
        self.call(mum(), dm(&mum()), arguments)
    }

    fn add(&self, arguments: Value) -> String {
        self.ask("add", arguments)
    }

    /// Mum calls the tool in the family's channel, and it must work. Gives the receipt.
    #[track_caller]
    fn receipt(&self, action: &str, mut arguments: Value) -> String {
        arguments["action"] = json!(action);
        self.output(mum(), family_channel(), arguments).unwrap().receipt.unwrap().text
    }

    fn press(&self, member: Member, place: Place, post: &Post, label: &str) -> Pressed {
        let button = post.buttons.iter().find(|button| button.label.contains(label)).unwrap();
        let action = button.action.split_once(':').unwrap().1.into();
        let press = Press { action, text: post.text.clone(), buttons: post.buttons.clone() };
        self.clock.run(self.schedule.press(&invoker(member, place), &press)).unwrap()
    }

    fn listing(&self, member: Member, place: Place) -> Post {
        self.clock.run(self.schedule.command(&invoker(member, place), "reminders", &Arguments::new())).unwrap()
    }

    /// Undoes the change with that number, counted from 0.
    fn undo(&self, number: usize) -> UndoOutcome {
        let made = self.store.state().changes[number].clone();
        let change = Change {
            id: ChangeId(number as i64),
            kind: made.kind.into(),
            made_by: made.author.member.id,
            made_in: made.author.place.address,
            made_at: made.author.at,
            audience: made.audience,
            adults_only: made.adults_only,
            summary: made.summary,
            state: made.state,
            undone: false,
        };
        self.clock.run(self.schedule.undo(&change, &Author { at: self.clock.now(), ..made.author })).unwrap()
    }

    fn scheduler(&self) -> Scheduler {
        Scheduler::new(self.schedule.clone(), Arc::new(EmptyCalendar(self.clock.clone())), Box::new(|| ()))
    }

    async fn pass(&self, time: TimeDelta) {
        self.clock.sleep(time.to_std().unwrap()).await;
    }

    /// Starts u1z, and stops it after `steps`.
    fn during(&self, steps: impl Future<Output = ()>) {
        self.clock.run_beside(self.scheduler().run(), steps);
    }

    fn on(&self, time: TimeDelta) {
        self.during(self.pass(time));
    }

    fn off(&self, time: TimeDelta) {
        self.clock.run(self.pass(time));
    }

    /// The posts and edits since the last look.
    fn posts(&self) -> Vec<Outgoing> {
        self.store.state().posts.drain(..).map(|(_, outgoing)| outgoing).collect()
    }

    /// When each new message since the last look was queued, as in `03-05 09:00:00 late`.
    fn fired(&self) -> Vec<String> {
        let line = |(time, outgoing): (DateTime<Utc>, Outgoing)| {
            let late = if is_late(&outgoing) { " late" } else { "" };
            format!("{}{late}", self.schedule.time.local(time).format("%m-%d %T"))
        };
        self.store.state().posts.drain(..).filter(|(_, outgoing)| !outgoing.post.edit).map(line).collect()
    }

    /// Runs for so many days, and gives the times of the new messages, as in `03-05 09:00, 03-06 09:00`.
    fn next_days(&self, days: i64) -> String {
        self.on(TimeDelta::days(days));
        self.fired().iter().map(|time| &time[..11]).collect::<Vec<_>>().join(", ")
    }
}

fn invoker(member: Member, place: Place) -> Invoker {
    Invoker { member, place, at: MessageId(1), conversation: None }
}

fn is_late(outgoing: &Outgoing) -> bool {
    outgoing.post.text.contains("늦게 전해요")
}

fn minutes(count: i64) -> TimeDelta {
    TimeDelta::minutes(count)
}

fn hours(count: i64) -> TimeDelta {
    TimeDelta::hours(count)
}
