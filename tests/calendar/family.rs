//! A calendar on a real database, with a clock that the test sets.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};
use chrono_tz::Tz;
use serde_json::Value;
use tempfile::TempDir;
use tokio::runtime::Runtime;
use u1z_adapters::sqlite::Database;
use u1z_core::base::{
    Address, Audience, Caller, ChannelId, Clock, ConversationId, Member, Place, StoreResult, UserId, Visible, instant,
};
use u1z_core::calendar::{
    Agenda, Agendas, Calendar, CalendarServer, CalendarSettings, CalendarStore, CalendarTool, Sources, Subscription,
    When,
};
use u1z_core::chat::Post;
use u1z_core::members::{Members, Viewers};
use u1z_core::outbox::{Outbox, OutboxStore};
use u1z_core::schedule::{BriefingPeriod, Briefings, LocalTime, Schedule, Scheduler};
use u1z_core::tool::{Effect, Permit, ProposedAction, Refusal, ToolPort, ToolResult};
use u1z_core::words::Words;

/// Who asks, and where.
#[derive(Clone, Copy)]
pub enum In {
    MumsDm,
    DadsDm,
    /// Mum, in the channel 200.
    Channel,
}

pub const MUM: UserId = UserId(1);

pub struct Family {
    pub calendar: Arc<Calendar>,
    pub database: Arc<Database>,
    pub members: Vec<UserId>,
    clock: Arc<SetClock>,
    zone: Tz,
    runtime: Runtime,
    _folder: TempDir,
}

impl Family {
    /// In Seoul, at noon on Monday 1 February 2027.
    pub fn new() -> Self {
        Self::living_in(chrono_tz::Asia::Seoul)
    }

    pub fn living_in(zone: Tz) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let database = Arc::new(Database::open(&folder.path().join("u1z.db")).unwrap());
        let clock = Arc::<SetClock>::default();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let calendar = open(&database, &clock, zone, None, Vec::new());
        let members = vec![MUM, UserId(2)];
        let family = Self { calendar, database, members, clock, zone, runtime, _folder: folder };
        family.set_clock("2027-02-01T12:00");
        family
    }

    /// Starts again with that server in the settings.
    pub fn connect(&mut self, server: impl CalendarServer + 'static) {
        self.calendar = open(&self.database, &self.clock, self.zone, Some(Arc::new(server)), Vec::new());
    }

    /// Starts again with that subscription in the settings.
    pub fn subscribe(&mut self, subscription: Subscription) {
        self.calendar = open(&self.database, &self.clock, self.zone, None, vec![subscription]);
    }

    pub fn run<T>(&self, work: impl Future<Output = T>) -> T {
        self.runtime.block_on(work)
    }

    pub fn call(&self, place: In, arguments: Value) -> ToolResult {
        let (id, place) = match place {
            In::MumsDm => (MUM, Place::direct(ChannelId::Chat(101), MUM)),
            In::DadsDm => (UserId(2), Place::direct(ChannelId::Chat(102), UserId(2))),
            In::Channel => (MUM, Place::shared(ChannelId::Chat(200), None)),
        };
        let caller = Caller { member: Member { id, name: id.to_string() }, place, conversation: ConversationId(1) };
        let (calendar, members, changes) = (self.calendar.clone(), self.load_members(), self.database.clone());
        let tool = CalendarTool { calendar, members, changes, new_uid: || fastrand::u64(..).to_string() };
        self.run(tool.call(&caller, &AllowsDeleting, &arguments.to_string()))
    }

    #[track_caller]
    pub fn ask(&self, place: In, arguments: Value) -> String {
        self.call(place, arguments).unwrap().text
    }

    #[track_caller]
    pub fn refusal(&self, place: In, arguments: Value) -> String {
        self.call(place, arguments).unwrap_err().0
    }

    pub fn agenda(&self, viewer: Option<UserId>, day: &str) -> Agenda {
        let day = day.parse().unwrap();
        self.run(
            self.calendar.agenda(&Visible::household_and(viewer.map(Audience::Member)), day..day + TimeDelta::days(1)),
        )
    }

    pub fn time(&self, local: &str) -> DateTime<Utc> {
        instant(self.zone, local.parse::<When>().unwrap().local())
    }

    /// As if u1z had been off until then.
    pub fn set_clock(&self, local: &str) {
        *self.clock.0.lock().unwrap() = self.time(local);
    }

    /// Sets it back, and waits until the alerts have planned anew.
    pub fn correct_clock(&self, local: &str) {
        let scheduler = self.scheduler();
        self.set_clock(local);
        let planned = self.run(self.database.next_alert()).unwrap();
        let noticed = async { while self.database.next_alert().await.unwrap() == planned {} };
        self.run(async {
            tokio::select! {
                () = scheduler.run() => unreachable!(),
                noticed = tokio::time::timeout(Duration::from_secs(60), noticed) => noticed.unwrap(),
            }
        });
    }

    /// Lives until then, starting the alerts afresh at each one. Returns `time address text` of what was posted.
    pub fn live_until(&self, local: &str) -> Vec<String> {
        let (end, mut posted) = (self.time(local), Vec::new());
        let scheduler = self.scheduler();
        self.run(async {
            while let Some(due) = self.database.next_alert().await.unwrap().filter(|due| *due <= end) {
                let now = due.max(self.clock.now());
                *self.clock.0.lock().unwrap() = now;
                tokio::select! {
                    () = scheduler.run() => unreachable!(),
                    () = async { while self.database.next_alert().await.unwrap().is_some_and(|due| due <= now) {} } => {}
                }
                for to in self.database.addresses().await.unwrap() {
                    while let Some(queued) = self.database.next(to).await.unwrap() {
                        let time = now.with_timezone(&self.zone).format("%F %R");
                        posted.push(format!("{time} {to} {}", queued.outgoing.post.text));
                        self.database.replace(queued.id, Vec::new()).await.unwrap();
                    }
                }
            }
        });
        self.set_clock(local);
        posted
    }

    /// As if the home had been restored from a backup then.
    pub fn note_restore(&self, local: &str) {
        let at = self.time(local).timestamp_millis();
        self.run(
            self.database.with_connection(move |database| database.execute("INSERT INTO restores VALUES (?)", [at])),
        )
        .unwrap();
    }

    fn load_members(&self) -> Arc<Members> {
        let members = Arc::new(self.run(Members::load(self.members.clone(), self.database.clone())).unwrap());
        let viewers = Viewers::Open(self.members.iter().copied().collect());
        self.run(members.learn_viewers(vec![(ChannelId::Chat(200), viewers)])).unwrap();
        members
    }

    fn scheduler(&self) -> Scheduler {
        let schedule = Arc::new(Schedule {
            store: self.database.clone(),
            alerts: self.calendar.clone(),
            members: self.load_members(),
            outbox: Outbox::new(self.database.clone(), Arc::default(), Default::default()),
            clock: self.clock.clone(),
            time: LocalTime { zone: self.zone, holidays: Box::new(|_| Default::default()) },
            words: Words::Korean,
            family_channel: None,
            settings: Default::default(),
            wakeup: Default::default(),
        });
        Scheduler::new(schedule, Arc::new(NoBriefings), Box::new(|| ()))
    }

    /// How many rows have been written so far.
    pub fn writes(&self) -> u64 {
        self.run(self.database.with_connection(|connection| Ok(connection.total_changes()))).unwrap()
    }
}

fn open(
    database: &Arc<Database>,
    clock: &Arc<SetClock>,
    zone: Tz,
    server: Option<Arc<dyn CalendarServer>>,
    subscriptions: Vec<Subscription>,
) -> Arc<Calendar> {
    let sources = Sources { server, subscriptions, holiday_file: Box::new(|| Ok(None)) };
    let settings = CalendarSettings::default();
    Arc::new(Calendar::new(database.clone(), database.wakeup(), sources, clock.clone(), zone, Words::Korean, settings))
}

/// It stands still, so no wait ends and nothing times out on a slow machine.
#[derive(Default)]
struct SetClock(Mutex<DateTime<Utc>>);

#[async_trait]
impl Clock for SetClock {
    fn now(&self) -> DateTime<Utc> {
        *self.0.lock().unwrap()
    }

    fn uptime(&self) -> Duration {
        Duration::ZERO
    }

    async fn sleep(&self, _duration: Duration) {
        std::future::pending().await
    }

    async fn sleep_until(&self, time: DateTime<Utc>) {
        if time > self.now() {
            std::future::pending().await
        }
    }
}

struct NoBriefings;

#[async_trait]
impl Briefings for NoBriefings {
    async fn briefing(&self, _period: BriefingPeriod, _address: Address) -> StoreResult<Post> {
        panic!("no briefing was set")
    }
}

struct AllowsDeleting;

#[async_trait]
impl Permit for AllowsDeleting {
    async fn ask(&self, proposed: ProposedAction) -> Result<(), Refusal> {
        assert_eq!(proposed.effects, [Effect::DeleteShared]);
        Ok(())
    }

    async fn ran_for(&self, _limit: Duration) {
        std::future::pending().await
    }
}
