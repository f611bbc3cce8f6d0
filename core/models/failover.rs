//! Getting an answer: three tries at a model, then at those that stand in for it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use chrono::{DateTime, Days, NaiveTime, TimeDelta, Utc};
use chrono_tz::Tz;
use futures::FutureExt;
use futures::future::BoxFuture;

use super::{
    Answer, BYTES_PER_TOKEN, Budget, LlmError, LlmPort, Model, ModelError, ModelGateway, ModelRoles, Purpose,
    Recording, Request, Role, Service, Usage, reply_text,
};
use crate::base::text::preview;
use crate::base::{Clock, lock, within};
use crate::transcript::Entry;
use crate::words::Words;

const TRIES: u32 = 3;
/// All the waiting between tries, when another model could answer instead.
const WAITING: Duration = Duration::from_secs(5);
/// The same when none could, and the provider names the wait. It outlasts a quota for the minute.
const LAST_WAITING: Duration = Duration::from_secs(75);
/// How long a model that never answered is passed over, so that each step of a turn doesn't wait for it anew.
const REST_AFTER_SILENCE: TimeDelta = TimeDelta::minutes(5);
/// Gemini's quotas begin anew at midnight there.
const QUOTA_ZONE: Tz = chrono_tz::America::Los_Angeles;
/// Summaries are long, and nobody waits for them.
const BACKGROUND_SLACK: u32 = 3;
const CALL_AS_TEXT: &str = "Your last answer wrote a tool call as text, or malformed, so it was neither run nor shown. \
    Make a real call, or answer in plain words.";

const SPEECH_TOKENS_PER_SECOND: u64 = 32;

pub struct Models {
    model_roles: ModelRoles,
    port: Arc<dyn LlmPort>,
    budget: Arc<Budget>,
    clock: Arc<dyn Clock>,
    words: Words,
    /// The models that are passed over for now, by name.
    resting: Mutex<BTreeMap<String, Rest>>,
    /// The models whose successors have taken over, by name.
    retired: Mutex<BTreeSet<String>>,
}

struct Rest {
    until_uptime: Duration,
    /// For members.
    why: String,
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
    NotAdmitted(ModelError),
    Model(LlmError),
}

impl Models {
    pub fn new(model_roles: ModelRoles, port: Arc<dyn LlmPort>, budget: Arc<Budget>, clock: Arc<dyn Clock>) -> Self {
        let (resting, retired) = Default::default();
        Self { model_roles, port, words: budget.words, budget, clock, resting, retired }
    }

    /// What the first model that can gives, and the line to say if that was a stand-in.
    async fn first_of<T>(
        &self,
        chain: &[&Model],
        job: &ModelJob<'_, T>,
    ) -> Result<(T, Usage, Option<String>), ModelError> {
        let mut troubles: Vec<String> = Vec::new();
        let mut is_over_budget = false;
        let mut closed: Vec<&Service> = Vec::new();
        let mut line: VecDeque<&Model> = chain.iter().map(|model| self.in_service(model)).collect();
        while let Some(model) = line.pop_front() {
            let is_closed = |model: &Model| closed.iter().any(|other| other.is_same_account(&model.service));
            if is_closed(model) {
                continue;
            }
            if let Some(why) = self.why_resting(model) {
                troubles.push(why);
                continue;
            }
            let is_last = line.iter().all(|later| is_closed(later) || self.why_resting(later).is_some());
            let error = match self.tries(model, job, is_last).await {
                Ok((done, usage)) => {
                    return Ok((done, usage, troubles.first().map(|why| self.words.stood_in_for(why, &model.name))));
                }
                Err(Failure::NotAdmitted(why)) => {
                    is_over_budget |= matches!(why, ModelError::OverBudget(_));
                    troubles.push(why.to_string());
                    continue;
                }
                Err(Failure::Model(error)) => error,
            };
            let trouble = self.explain(model, &error);
            match (error, &model.successor) {
                (LlmError::TooLong, _) => return Err(ModelError::TooLong),
                (LlmError::BadMedia, _) => return Err(ModelError::BadMedia),
                (LlmError::Retired(_), Some(successor)) => {
                    self.retire(model, successor).await;
                    line.push_front(successor);
                    continue;
                }
                (LlmError::BadKey | LlmError::NoCredit, _) => {
                    closed.push(&model.service);
                    let told = self.budget.report(job.purpose, &trouble).await;
                    told.unwrap_or_else(|error| tracing::error!("{error}"));
                }
                (LlmError::TimedOut, _) => self.rest(model, REST_AFTER_SILENCE, &trouble),
                (LlmError::DailyQuota, _) => self.rest(model, self.next_quota_day() - self.clock.now(), &trouble),
                _ => {}
            }
            troubles.push(trouble);
        }
        // With no stand-in that works, the next request should try them all.
        lock(&self.resting).clear();
        troubles.dedup();
        let why = troubles.join("\n");
        Err(if is_over_budget { ModelError::OverBudget(why) } else { ModelError::Failed(why) })
    }

    /// The model, or what has taken its place.
    fn in_service<'a>(&self, model: &'a Model) -> &'a Model {
        let is_retired = lock(&self.retired).contains(&model.name);
        model.successor.as_deref().filter(|_| is_retired).unwrap_or(model)
    }

    async fn retire(&self, model: &Model, successor: &Model) {
        lock(&self.retired).insert(model.name.clone());
        let text = self.words.model_replaced(&model.name, &successor.name);
        let told = self.budget.report_once(format!("retired {}", model.name), text).await;
        told.unwrap_or_else(|error| tracing::error!("{error}"));
    }

    fn rest(&self, model: &Model, time: TimeDelta, why: &str) {
        let until_uptime = self.clock.uptime() + time.to_std().unwrap_or_default();
        lock(&self.resting).insert(model.name.clone(), Rest { until_uptime, why: why.into() });
    }

    fn why_resting(&self, model: &Model) -> Option<String> {
        let resting = lock(&self.resting);
        resting.get(&model.name).filter(|rest| self.clock.uptime() < rest.until_uptime).map(|rest| rest.why.clone())
    }

    fn next_quota_day(&self) -> DateTime<Utc> {
        let now = self.clock.now();
        let tomorrow = now.with_timezone(&QUOTA_ZONE).date_naive() + Days::new(1);
        let midnight = tomorrow.and_time(NaiveTime::MIN).and_local_timezone(QUOTA_ZONE).earliest();
        midnight.map_or(now, |midnight| midnight.to_utc())
    }

    async fn tries<T>(&self, model: &Model, job: &ModelJob<'_, T>, is_last: bool) -> Result<(T, Usage), Failure> {
        let mut waiting_left = if is_last { LAST_WAITING } else { WAITING.max(self.model_roles.retry_wait * TRIES) };
        let mut tried = 0;
        loop {
            let error = match self.try_once(model, job).await {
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
            if tried == TRIES || wait > waiting_left {
                return Err(Failure::Model(error));
            }
            waiting_left -= wait;
            self.clock.sleep(wait).await;
        }
    }

    async fn try_once<T>(&self, model: &Model, job: &ModelJob<'_, T>) -> Result<(T, Usage), Failure> {
        let permit = self.budget.admit(model, job.purpose, job.estimate).await.map_err(Failure::NotAdmitted)?;
        let limit = model.timeout * if job.purpose == Purpose::Background { BACKGROUND_SLACK } else { 1 };
        let attempt = (job.attempt)(Model { max_output: permit.max_output, ..model.clone() });
        let ended = within(&*self.clock, limit, attempt).await.ok_or(Failure::Model(LlmError::TimedOut))?;
        self.budget.settle(permit, ended.as_ref().ok().map(|(_, usage)| *usage)).await;
        ended.map_err(Failure::Model)
    }

    /// `None` if the model botched a call, so that nothing of its answer may be run or shown.
    async fn ask_once(
        &self,
        role: Role,
        purpose: Purpose,
        request: &Request<'_>,
    ) -> Result<Option<Answer>, ModelError> {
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
                Ok((completion, usage))
            };
            completed.boxed()
        };
        let (completion, usage, stand_in) =
            self.first_of(&chain, &ModelJob { purpose, estimate, attempt: &attempt }).await?;
        let mut reply = completion.reply;
        reply.text = reply_text::without_thinking(&reply.text);
        if completion.malformed_call || reply_text::holds_a_call(&reply.text, request.tools) {
            if reply.calls.is_empty() {
                tracing::warn!("the model wrote a call as text, or malformed");
                return Ok(None);
            }
            reply.text.clear();
        }
        Ok(Some(Answer { reply, stop: completion.stop, tokens: usage.input + usage.output, stand_in }))
    }

    fn explain(&self, model: &Model, error: &LlmError) -> String {
        let (words, name, service) = (self.words, &model.name, model.service.label());
        let brief = |cause: &str| words.cause(preview(&cause.replace('\n', " "), 200));
        match (error, model.service.key_variable()) {
            (LlmError::BadKey, Some(variable)) => words.model_bad_key(service, variable),
            (LlmError::BadKey, None) => words.service_wants_key(service),
            (LlmError::NoCredit, _) => words.model_no_credit(service),
            (LlmError::Throttled { .. }, _) => words.model_throttled(name),
            (LlmError::DailyQuota, _) => {
                words.model_daily_quota(name, words.time(self.next_quota_day().with_timezone(&self.budget.zone).time()))
            }
            (LlmError::Retired(_), _) => words.model_is_gone(name),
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
        if let Some(answer) = self.ask_once(role, purpose, request).await? {
            return Ok(answer);
        }
        let correction = Entry::note(CALL_AS_TEXT);
        let mut corrected = request.clone();
        corrected.entries.push(&correction);
        for _ in 1..TRIES {
            if let Some(answer) = self.ask_once(role, purpose, &corrected).await? {
                return Ok(answer);
            }
        }
        Err(ModelError::Failed(self.words.model_cannot_call()))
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
                Ok((reply_text::without_thinking(&heard.text), usage))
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
        self.model_roles.chain(role).first().map(|model| self.in_service(model).name.clone())
    }

    fn window(&self, role: Role) -> u64 {
        // With no model, nothing is too long: `ask` says what is missing.
        self.model_roles.chain(role).first().map_or(u32::MAX.into(), |model| model.window)
    }
}
