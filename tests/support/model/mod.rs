//! A stand-in for OpenAI, Gemini and a local server, as strict as they are.
//!
//! ```ignore
//! home.model.script([Say::call("bash", json!({"command": "ls"})), Say::text("없어요")]);
//! assert_eq!(home.chat("뭐 있어?"), "없어요");
//! assert!(home.model.last().last_result().contains("exit code"));
//! ```
//!
//! A request that the real service would call malformed is refused, and fails the test when the stand-in is dropped.

mod asked;
mod routes;
mod rules;
mod say;
mod wire;

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};

pub use asked::{Asked, Kind, Provider};
pub use say::{Fault, Latch, Say};

use super::server::{Server, wait_for};

pub const OPENAI_KEY: &str = "sk-stand-in-openai-0123456789";
pub const GEMINI_KEY: &str = "stand-in-gemini-0123456789";

type Responder = Box<dyn FnMut(&Asked) -> Option<Say> + Send>;

pub struct Model {
    server: Server,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    scripts: HashMap<Kind, VecDeque<Say>>,
    responder: Option<Responder>,
    requests: Vec<Asked>,
    served: usize,
    malformed: Vec<String>,
    lenient: bool,
}

impl Model {
    pub fn start() -> Self {
        let state = Arc::<Mutex<State>>::default();
        Self { server: Server::start(routes::router(state.clone())), state }
    }

    /// What comes before `/responses` or `/chat/completions`.
    pub fn url(&self, provider: Provider) -> String {
        format!("{}/{}/v1", self.server.url(), provider.folder())
    }

    /// Queues the next steps of conversations. With none left, it answers `답: <the last user text>`.
    pub fn script(&self, steps: impl IntoIterator<Item = Say>) {
        self.queue(Kind::Conversation, steps);
    }

    /// Queues answers to requests without tools: memory, summaries, YouTube. With none left, it answers `- 요약`.
    pub fn script_light(&self, answers: impl IntoIterator<Item = Say>) {
        self.queue(Kind::Light, answers);
    }

    /// Queues transcripts of recordings. With none left, it answers `음성`.
    pub fn script_voice(&self, transcripts: impl IntoIterator<Item = Say>) {
        self.queue(Kind::Voice, transcripts);
    }

    /// Lets `responder` see every request first. Where it gives `None`, the scripts answer.
    pub fn respond(&self, responder: impl FnMut(&Asked) -> Option<Say> + Send + 'static) {
        self.state().responder = Some(Box::new(responder));
    }

    /// Checks nothing from now on, for measuring time or serving another program.
    #[allow(dead_code, reason = "the benchmark uses it")]
    pub fn be_lenient(&self) {
        self.state().lenient = true;
    }

    /// Gives up the requests so far, which would otherwise fill the memory.
    #[allow(dead_code, reason = "the benchmark uses it")]
    pub fn take(&self) -> Vec<Asked> {
        std::mem::take(&mut self.state().requests)
    }

    /// Every request so far, of any kind, oldest first.
    pub fn all(&self) -> Vec<Asked> {
        self.state().requests.clone()
    }

    /// The requests of conversations.
    pub fn requests(&self) -> Vec<Asked> {
        self.of_kind(Kind::Conversation)
    }

    pub fn of_kind(&self, kind: Kind) -> Vec<Asked> {
        self.state().requests.iter().filter(|asked| asked.kind() == kind).cloned().collect()
    }

    /// The newest request of a conversation.
    #[track_caller]
    pub fn last(&self) -> Asked {
        self.requests().pop().expect("the model was asked")
    }

    /// Waits for the `nth` request of that kind, counting from 1.
    #[track_caller]
    pub fn wait_for(&self, kind: Kind, nth: usize) -> Asked {
        wait_for(&format!("{kind:?} request {nth}"), || self.of_kind(kind).into_iter().nth(nth - 1))
    }

    fn queue(&self, kind: Kind, says: impl IntoIterator<Item = Say>) {
        self.state().scripts.entry(kind).or_default().extend(says);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no responder panicked")
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            let malformed = std::mem::take(&mut self.state().malformed);
            assert!(malformed.is_empty(), "u1z sent what the real service refuses: {malformed:#?}");
        }
    }
}

impl State {
    fn next(&mut self, asked: &Asked) -> Say {
        let responded = self.responder.as_mut().and_then(|responder| responder(asked));
        let scripted = responded.or_else(|| self.scripts.get_mut(&asked.kind())?.pop_front());
        scripted.unwrap_or_else(|| match asked.kind() {
            Kind::Conversation => Say::text(format!("답: {}", asked.last_user_text())),
            Kind::Light => Say::text("- 요약"),
            Kind::Voice => Say::text("음성"),
        })
    }
}
