//! Getting an answer: three tries at a model, then at those that stand in for it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use futures::FutureExt;
use futures::future::BoxFuture;

use super::{
    Answer, BYTES_PER_TOKEN, Budget, LlmError, LlmPort, Model, ModelError, ModelGateway, ModelRoles, Purpose,
    Recording, Request, Role, Service, Usage,
};
use crate::base::text::preview;
use crate::base::{Clock, lock, within};
use crate::words::Words;

const TRIES: u32 = 3;
/// All the waiting between tries, when another model could answer instead.
const TIMEOUT: Duration = Duration::from_secs(5);
/// The same when none could, and the provider names the wait.
const LAST_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a model that never answered is passed over, so that each step of a turn doesn't wait for it anew.
const REST: Duration = Duration::from_secs(300);
/// Summaries are long, and nobody waits for them.
const BACKGROUND_SLACK: u32 = 3;

const SPEECH_TOKENS_PER_SECOND: u64 = 32;

pub struct Models {
    model_roles: ModelRoles,
    port: Arc<dyn LlmPort>,
    budget: Arc<Budget>,
    clock: Arc<dyn Clock>,
    words: Words,
    /// Until which uptime, by name.
    resting: Mutex<BTreeMap<String, Duration>>,
}

type Attempt<'a, T> = BoxFuture<'a, Result<(T, Usage), LlmError>>;

/// One thing to get from whichever model will give it.
struct ModelJob<'a, T> {
    purpose: Purpose,
    /// Its size, less the answer's.
    estimate: Usage,
    attempt: &'a (dyn Fn(Model) -> Attempt<'a, T> + Sync),
}

enum Failure {
    /// With the words for it.
    NotAdmitted(String),
    Model(LlmError),
}

impl Models {
    pub fn new(model_roles: ModelRoles, port: Arc<dyn LlmPort>, budget: Arc<Budget>, clock: Arc<dyn Clock>) -> Self {
        Self { model_roles, port, words: budget.words, budget, clock, resting: Mutex::default() }
    }

    /// What the first model that can gives, and the line to say if that was a stand-in.
    async fn first_of<T>(
        &self,
        chain: &[&Model],
        errand: &ModelJob<'_, T>,
    ) -> Result<(T, Usage, Option<String>), ModelError> {
        let mut troubles: Vec<String> = Vec::new();
        let mut closed: Vec<&Service> = Vec::new();
        for (index, model) in chain.iter().enumerate() {
            let service = &model.service;
            if closed.iter().any(|other| other.is_same_account(service)) {
                continue;
            }
            let trouble = match self.tries(model, errand, index + 1 == chain.len()).await {
                Ok((done, usage)) => {
                    return Ok((done, usage, troubles.first().map(|why| self.words.stood_in_for(why, &model.name))));
                }
                Err(Failure::NotAdmitted(why)) => why,
                Err(Failure::Model(LlmError::TooLong)) => return Err(ModelError::TooLong),
                Err(Failure::Model(LlmError::BadMedia)) => return Err(ModelError::BadMedia),
                Err(Failure::Model(error)) => {
                    let trouble = self.explain(model, &error);
                    if matches!(error, LlmError::BadKey | LlmError::NoCredit) {
                        closed.push(service);
                        let told = self.budget.report(errand.purpose, &trouble).await;
                        told.unwrap_or_else(|error| tracing::error!("{error}"));
                    }
                    trouble
                }
            };
            if !troubles.contains(&trouble) {
                troubles.push(trouble);
            }
        }
        // With no stand-in that works, the next request should try them all.
        lock(&self.resting).clear();
        Err(ModelError::Failed(troubles.join("\n")))
    }

    async fn tries<T>(&self, model: &Model, errand: &ModelJob<'_, T>, last: bool) -> Result<(T, Usage), Failure> {
        if !last && lock(&self.resting).get(&model.name).is_some_and(|until| self.clock.uptime() < *until) {
            return Err(Failure::Model(LlmError::TimedOut));
        }
        let mut timeout = if last { LAST_TIMEOUT } else { TIMEOUT.max(self.model_roles.retry_wait * TRIES) };
        let mut tried = 0;
        loop {
            let error = match self.try_once(model, errand).await {
                Err(Failure::Model(error)) => error,
                ended => return ended,
            };
            tried += 1;
            tracing::warn!("{}, try {tried}: {error}", model.name);
            let wait = match &error {
                LlmError::Throttled { retry_after } => retry_after.unwrap_or_default(),
                LlmError::Unavailable(_) | LlmError::TimedOut => Duration::ZERO,
                _ => return Err(Failure::Model(error)),
            };
            let wait = wait.max(self.model_roles.retry_wait * tried);
            if tried == TRIES || wait > timeout {
                if error == LlmError::TimedOut {
                    lock(&self.resting).insert(model.name.clone(), self.clock.uptime() + REST);
                }
                return Err(Failure::Model(error));
            }
            timeout -= wait;
            self.clock.sleep(wait).await;
        }
    }

    async fn try_once<T>(&self, model: &Model, errand: &ModelJob<'_, T>) -> Result<(T, Usage), Failure> {
        let admission =
            self.budget.admit(model, errand.purpose, errand.estimate).await.map_err(Failure::NotAdmitted)?;
        let limit = model.timeout * if errand.purpose == Purpose::Background { BACKGROUND_SLACK } else { 1 };
        let attempt = (errand.attempt)(Model { max_output: admission.max_output, ..model.clone() });
        let ended = within(&*self.clock, limit, attempt).await.ok_or(Failure::Model(LlmError::TimedOut))?;
        self.budget.settle(admission, ended.as_ref().ok().map(|(_, usage)| *usage)).await;
        ended.map_err(Failure::Model)
    }

    fn explain(&self, model: &Model, error: &LlmError) -> String {
        let (words, name, service) = (self.words, &model.name, model.service.label());
        let brief = |cause: &str| preview(&cause.replace('\n', " "), 200).into_owned();
        match (error, model.service.key_variable()) {
            (LlmError::BadKey, Some(variable)) => words.model_bad_key(service, variable),
            (LlmError::BadKey, None) => words.service_wants_key(service),
            (LlmError::NoCredit, _) => words.model_no_credit(service),
            (LlmError::Throttled { .. }, _) => words.model_throttled(name),
            (LlmError::TimedOut, _) => words.model_timed_out(name),
            (LlmError::Unavailable(cause), _) => words.model_unavailable(name, service, brief(cause)),
            (LlmError::Rejected(_) | LlmError::TooLong | LlmError::BadMedia, _) => {
                words.model_rejected(name, brief(&error.to_string()))
            }
        }
    }
}

#[async_trait]
impl ModelGateway for Models {
    async fn ask<'a>(&self, role: Role, purpose: Purpose, request: &Request<'a>) -> Result<Answer, ModelError> {
        let chain = self.model_roles.chain(role);
        if chain.is_empty() {
            return Err(ModelError::Failed(self.words.no_model()));
        }
        let estimate = Usage { input: request.tokens() as u64, ..Usage::default() };
        let attempt = |model| {
            let completed = async move {
                let completion = self.port.complete(&model, request).await?;
                let guessed = || Usage { output: (completion.reply.size() / BYTES_PER_TOKEN) as u64, ..estimate };
                let usage = completion.usage.unwrap_or_else(guessed);
                Ok(((completion.reply, completion.stop), usage))
            };
            completed.boxed()
        };
        let ((reply, stop), usage, stand_in) =
            self.first_of(&chain, &ModelJob { purpose, estimate, attempt: &attempt }).await?;
        Ok(Answer { reply, stop, tokens: usage.input + usage.output, stand_in })
    }

    async fn transcribe(&self, purpose: Purpose, recording: &Recording) -> Result<String, ModelError> {
        let chain: Vec<_> = self.model_roles.listeners.iter().collect();
        if chain.is_empty() {
            return Err(ModelError::Failed(self.words.no_voice_model()));
        }
        let seconds = recording.seconds();
        let estimate = Usage { seconds, input: seconds * SPEECH_TOKENS_PER_SECOND, ..Usage::default() };
        let attempt = |model| {
            let heard = async move {
                let heard = self.port.transcribe(&model, recording).await?;
                // The price may be by the minute where the count is in tokens.
                let mut usage = heard.usage.unwrap_or(estimate);
                if usage.seconds == 0 {
                    usage.seconds = seconds;
                }
                Ok((heard.text, usage))
            };
            heard.boxed()
        };
        match self.first_of(&chain, &ModelJob { purpose, estimate, attempt: &attempt }).await {
            Ok((text, ..)) => Ok(text),
            Err(ModelError::TooLong | ModelError::BadMedia) => Err(ModelError::Failed(self.words.recording_rejected())),
            Err(failed) => Err(failed),
        }
    }

    fn model(&self, role: Role) -> Option<String> {
        self.model_roles.chain(role).first().map(|model| model.name.clone())
    }

    fn window(&self, role: Role) -> u64 {
        // With no model, nothing is too long: `ask` says what is missing.
        self.model_roles.chain(role).first().map_or(u32::MAX.into(), |model| model.window)
    }
}
