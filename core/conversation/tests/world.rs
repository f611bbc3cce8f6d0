//! What outlasts a run of u1z, and the run itself.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use chrono::TimeDelta;
use chrono_tz::Asia::Seoul;

use super::fakes::{FakeChat, FakeModel, FakeTools, Luck, NoFiles};
use super::store::FakeStore;
use crate::base::{Clock, Lifecycle, Member, Place, QueueShare, Wakeup, lock};
use crate::chat::{Arguments, Inbound, Incoming, Speaker};
use crate::conversation::{
    ChannelHistory, Composer, ConversationCommands, Conversations, Expiry, Inbox, Intake, News, Recorder, Worker,
    Workers,
};
use crate::gate::{Approvals, Recipients};
use crate::glance::{Glance, GlanceSource};
use crate::members::{ListeningChannels, StrangerReply};
use crate::models::{Answer, ModelError, Role};
use crate::outbox::Outbox;
use crate::outbox_sender::OutboxSender;
use crate::prompt::MockSystemPrompt;
use crate::router::Router;
use crate::testing::{FakeClock, dm, family, mum, seoul};
use crate::transcript::{Call, Entry, Reply};
use crate::turn::{Network, TimeNotes, Turns};
use crate::words::Words;

pub const WORDS: Words = Words::Korean;

pub struct World {
    pub clock: Arc<FakeClock>,
    pub luck: Arc<Luck>,
    pub store: Arc<FakeStore>,
    pub chat: Arc<FakeChat>,
    pub model: Arc<FakeModel>,
    pub tools: Arc<FakeTools>,
    pub glance: Vec<Arc<dyn GlanceSource>>,
}

/// One run of u1z. Dropping it is a crash.
pub struct Process<'a> {
    pub world: &'a World,
    pub router: Router,
    pub workers: Arc<Workers>,
    pub outbox: Outbox,
    outbox_sender: OutboxSender,
    expiry: Expiry,
}

impl World {
    pub fn new(mind: impl Fn(Role, &[Entry]) -> Result<Answer, ModelError> + Send + Sync + 'static) -> Self {
        let clock = FakeClock::at(seoul("2027-03-05T07:30"));
        let luck = Arc::new(Luck { dice: Mutex::default(), clock: clock.clone() });
        Self {
            store: Arc::new(FakeStore::new(luck.clone())),
            chat: Arc::new(FakeChat { luck: luck.clone(), state: Mutex::default() }),
            model: Arc::new(FakeModel {
                clock: clock.clone(),
                mind: Box::new(mind),
                window: 100_000.into(),
                requests: Mutex::default(),
            }),
            tools: Arc::new(FakeTools { clock: clock.clone(), runs: Mutex::default() }),
            glance: Vec::new(),
            luck,
            clock,
        }
    }

    /// A model that gives these answers in turn, and then "끝".
    pub fn scripted(answers: impl IntoIterator<Item = Result<Answer, ModelError>>) -> Self {
        let answers = Mutex::new(Vec::from_iter(answers).into_iter());
        Self::new(move |_, _| lock(&answers).next().unwrap_or_else(|| say("끝")))
    }

    /// Starts u1z, lets `input` act on it, and cuts the power.
    pub fn run<T>(&self, input: impl AsyncFnOnce(&Process) -> T) -> T {
        self.run_with(Vec::new(), std::future::pending(), input)
    }

    pub fn run_with<T>(
        &self,
        listeners: Vec<Arc<dyn Lifecycle>>,
        beside: impl Future<Output = ()>,
        input: impl AsyncFnOnce(&Process) -> T,
    ) -> T {
        let process = self.process(Arc::new(listeners));
        while self.clock.run(process.workers.resume()).is_err() {}
        let services =
            async { futures::join!(process.workers.run(), process.outbox_sender.run(), process.expiry.run(), beside) };
        self.clock.run_beside(services, input(&process))
    }

    /// Mum says `text` in her DM, and u1z has all the time that it needs.
    pub fn ask(&self, text: &str) {
        self.run(async |u1z| {
            u1z.say(text).await;
            u1z.wait(1800).await;
        });
    }

    pub fn message(&self, author: Member, place: Place, text: &str) -> Incoming {
        let id = lock(&self.chat.state).hear(place.channel, Speaker::Person(author.clone()), text).id;
        Incoming::new(id, place, author, self.clock.now(), text.into())
    }

    pub fn posted(&self) -> Vec<String> {
        lock(&self.chat.state).posts.iter().map(|(_, post)| post.text.clone()).collect()
    }

    pub fn requests(&self) -> Vec<Vec<Entry>> {
        lock(&self.model.requests).iter().map(|(_, entries)| entries.clone()).collect()
    }

    /// The text of each entry of the last request.
    pub fn last_request(&self) -> Vec<String> {
        self.requests().last().unwrap().iter().map(|entry| text_of(entry).to_owned()).collect()
    }

    fn process(&self, listeners: Arc<dyn Lifecycle>) -> Process<'_> {
        let (store, clock, members, words, idle) = (&self.store, &self.clock, family(), WORDS, TimeDelta::hours(1));
        let inbox = Inbox::new(store.clone(), Wakeup::default());
        let outbox = Outbox::new(store.clone(), Arc::default(), Wakeup::default());
        let mut prompt = MockSystemPrompt::new();
        let time = clock.clone();
        prompt.expect_build().returning(move |_| Ok(format!("built at {:?}", time.uptime())));
        let time = TimeNotes { clock: clock.clone(), zone: Seoul, words };
        let intake = Intake {
            inbox: store.clone(),
            store: store.clone(),
            news: News { glance: Glance(self.glance.clone()), members: members.clone(), time: time.clone() },
            channel_history: ChannelHistory {
                store: store.clone(),
                chat: self.chat.clone(),
                members: members.clone(),
                listening: ListeningChannels::default(),
                clock: clock.clone(),
                history_limit: 3,
            },
            attachments: Arc::new(NoFiles),
            time: time.clone(),
        };
        let turns = Turns {
            models: self.model.clone(),
            tools: self.tools.clone(),
            arrivals: Arc::new(intake),
            network: Network { chat: self.chat.clone(), clock: clock.clone() },
            time,
            words,
            step_limit: 60,
        };
        let conversations = Arc::new(Conversations {
            store: store.clone(),
            prompt: Arc::new(prompt),
            redactor: Arc::default(),
            listeners: listeners.clone(),
            clock: clock.clone(),
            idle,
        });
        let recorder = Recorder {
            store: store.clone(),
            outbox: outbox.clone(),
            chat: self.chat.clone(),
            listeners: listeners.clone(),
            clock: clock.clone(),
            words,
        };
        let composer = Composer { members: members.clone(), outbox: outbox.clone(), words };
        let worker = Worker::new(conversations.clone(), turns, recorder, composer, Arc::default(), words);
        let workers =
            Arc::new(Workers::new(worker, inbox.clone(), self.chat.clone(), clock.clone(), QueueShare::Server));
        Process {
            world: self,
            outbox_sender: OutboxSender::new(
                outbox.clone(),
                store.clone(),
                self.chat.clone(),
                QueueShare::Server,
                members.clone(),
                clock.clone(),
                words,
            ),
            expiry: Expiry { store: store.clone(), listeners, clock: clock.clone(), idle, wakeup: Wakeup::default() },
            router: Router {
                approvals: Arc::new(Approvals::new(
                    Recipients { members: members.clone(), outbox: outbox.clone(), words },
                    clock.clone(),
                    Duration::ZERO,
                    0,
                )),
                strangers: StrangerReply {
                    members: members.clone(),
                    chat: self.chat.clone(),
                    outbox: outbox.clone(),
                    words,
                },
                members,
                notes: Arc::new(crate::notes::MockNoteStore::new()),
                listening: ListeningChannels::default(),
                inbox,
                conversations: store.clone(),
                controls: vec![Arc::new(ConversationCommands { workers: workers.clone(), conversations, words })],
                redactor: Arc::default(),
                words,
            },
            workers,
            outbox,
        }
    }
}

impl Process<'_> {
    /// Mum, in her DM.
    pub async fn say(&self, text: &str) {
        self.send(self.world.message(mum(), dm(&mum()), text)).await;
    }

    pub async fn send(&self, message: Incoming) {
        self.router.message(message).await.unwrap();
    }

    pub async fn command(&self, name: &str) -> String {
        self.command_in(dm(&mum()), name).await
    }

    pub async fn command_in(&self, place: Place, name: &str) -> String {
        let at = lock(&self.world.chat.state).next_id();
        self.router.command(mum(), place, at, name, Arguments::new()).await.text
    }

    pub async fn wait(&self, seconds: u64) {
        self.world.clock.sleep(Duration::from_secs(seconds)).await;
    }
}

pub fn say(text: &str) -> Result<Answer, ModelError> {
    step(text, [])
}

/// A reply with calls, each given as id, tool and arguments.
pub fn step<'a>(
    text: &str,
    calls: impl IntoIterator<Item = (&'a str, &'a str, &'a str)>,
) -> Result<Answer, ModelError> {
    let call = |(id, name, arguments): (&str, &str, &str)| Call {
        id: id.into(),
        name: name.into(),
        arguments: arguments.into(),
    };
    let reply = Reply { text: text.into(), calls: calls.into_iter().map(call).collect(), ..Reply::default() };
    Ok(Answer { reply, ..Answer::default() })
}

pub fn text_of(entry: &Entry) -> &str {
    match entry {
        Entry::Note { text } | Entry::Context { text } | Entry::Edit { text } | Entry::OutsideContent { text, .. } => {
            text
        }
        Entry::Message(message) => &message.text,
        Entry::Reply(reply) => &reply.text,
        Entry::Result(result) => &result.text,
        Entry::Started { .. } | Entry::Cut(_) => "",
    }
}
