//! Models on a clock that skips ahead, with scripted providers and a ledger in memory.

mod budget;
mod failover;
mod ledger;
mod model_roles;
mod port;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value, json};

use self::ledger::FakeLedger;
use super::*;
use crate::base::{Clock, ConversationId, lock};
use crate::testing::{FakeClock, FakeOutbox, family, seoul};
use crate::words::Words;

const BOTH_KEYS: &[&str] = &["OPENAI_API_KEY", "GEMINI_API_KEY"];
/// In the owner's DM.
const MUMS: Purpose = Purpose::Conversation(ConversationId(1));
const DADS: Purpose = Purpose::Conversation(ConversationId(2));
/// Each answer takes a second, and costs $1.40 from gpt-5.2 and $0.30 from Gemini, whatever its limit.
const USAGE: Usage = Usage { input: 0, cached: 0, cache_writes: 0, output: 100_000, seconds: 0 };

fn model_roles(settings: Value, keys: &[&str]) -> Result<ModelRoles, String> {
    let settings = serde_json::from_value(settings).map_err(|error| error.to_string())?;
    ModelRoles::new(&settings, &|name| keys.contains(&name).then_some("key"))
}

fn local() -> Value {
    json!({"name": "qwen3", "url": "http://localhost:11434/v1"})
}

/// Fails as scripted, then answers. A scripted timeout is a request that hangs.
struct Providers {
    clock: Arc<FakeClock>,
    failures: Mutex<VecDeque<LlmError>>,
    /// Each model that was asked, and the second at which.
    asked: Mutex<Vec<String>>,
    /// How long each answer was allowed to be.
    limits: Mutex<Vec<u64>>,
}

impl Providers {
    async fn serve(&self, model: &Model) -> Result<(), LlmError> {
        lock(&self.asked).push(format!("{}@{}", model.name, self.clock.uptime().as_secs()));
        lock(&self.limits).push(model.max_output);
        let failure = lock(&self.failures).pop_front();
        match failure {
            Some(LlmError::TimedOut) => std::future::pending().await,
            Some(failure) => return Err(failure),
            None => self.clock.sleep(Duration::from_secs(1)).await,
        }
        Ok(())
    }
}

#[async_trait]
impl LlmPort for Providers {
    async fn complete<'a>(&self, model: &Model, _: &Request<'a>) -> Result<Completion, LlmError> {
        self.serve(model).await.map(|()| Completion { usage: Some(USAGE), ..Completion::default() })
    }

    async fn transcribe(&self, model: &Model, _: &Recording) -> Result<Transcription, LlmError> {
        self.serve(model).await.map(|()| Transcription { text: "우유".into(), usage: None })
    }
}

struct World {
    clock: Arc<FakeClock>,
    providers: Arc<Providers>,
    ledger: Arc<FakeLedger>,
    controls: UsageControls,
    models: Models,
}

impl World {
    fn usual() -> Self {
        Self::new(json!({}), BOTH_KEYS)
    }

    fn new(settings: Value, keys: &[&str]) -> Self {
        let clock = FakeClock::at(seoul("2027-03-05T12:00"));
        let providers = Arc::new(Providers {
            clock: clock.clone(),
            failures: Mutex::default(),
            asked: Mutex::default(),
            limits: Mutex::default(),
        });
        let ledger = Arc::new(FakeLedger::default());
        let (zone, outbox) = (chrono_tz::Asia::Seoul, FakeOutbox::open().0);
        let budget =
            Budget::new(DEFAULT_DAILY_BUDGET, ledger.clone(), clock.clone(), zone, family(), outbox, Words::English);
        let budget = Arc::new(budget);
        let models =
            Models::new(model_roles(settings, keys).unwrap(), providers.clone(), budget.clone(), clock.clone());
        Self { clock, providers, ledger, controls: UsageControls(budget), models }
    }

    fn fail(&self, failures: impl IntoIterator<Item = LlmError>) {
        lock(&self.providers.failures).extend(failures);
    }

    fn ask(&self, purpose: Purpose) -> Result<Answer, ModelError> {
        self.clock.run(self.models.ask(Role::Main, purpose, &Request::default()))
    }

    /// How many calls are answered before one is not.
    fn ask_until_refused(&self, purpose: Purpose) -> usize {
        (0..100).take_while(|_| self.ask(purpose).is_ok()).count()
    }

    /// Who was asked when, since the last look.
    fn asked(&self) -> String {
        std::mem::take(&mut *lock(&self.providers.asked)).join(" ")
    }
}
