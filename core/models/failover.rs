//! Getting an answer: three tries at a model, then at those that stand in for it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use chrono::{DateTime, Days, TimeDelta, Utc};
use chrono_tz::Tz;
use futures::future::BoxFuture;

use super::{Budget, LlmError, Model, ModelError, Purpose, Service, Usage};
use crate::base::text::preview;
use crate::base::{Clock, instant, lock, within};

const TRIES: u32 = 3;
/// All the waiting between tries, when another model could answer instead.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// The same when none could, and the provider names the wait. It outlasts a quota for the minute.
const LONGEST_WAIT_FOR_LAST: Duration = Duration::from_secs(75);
/// How long a model that never answered is passed over, so that each step of a turn doesn't wait for it anew.
const SKIP_AFTER_TIMEOUT: TimeDelta = TimeDelta::minutes(5);
/// Gemini's quotas begin anew at midnight there.
const QUOTA_ZONE: Tz = chrono_tz::America::Los_Angeles;
/// Summaries are long, and nobody waits for them.
const BACKGROUND_TIMEOUT_FACTOR: u32 = 3;

pub struct Failover {
    budget: Arc<Budget>,
    clock: Arc<dyn Clock>,
    retry_wait: Duration,
    /// The models that are passed over for now, by name.
    skipped: Mutex<BTreeMap<String, Skip>>,
    /// The models whose successors have taken over, by name.
    retired: Mutex<BTreeSet<String>>,
}

struct Skip {
    until_uptime: Duration,
    /// For members.
    why: String,
}

pub type Attempt<'a, T> = BoxFuture<'a, Result<(T, Usage), LlmError>>;

/// One thing to get from whichever model will give it.
pub struct ModelJob<'a, T> {
    pub purpose: Purpose,
    /// Its size, less the answer's.
    pub estimate: Usage,
    pub attempt: &'a (dyn Fn(Model) -> Attempt<'a, T> + Sync),
}

pub struct Served<T> {
    pub value: T,
    pub usage: Usage,
    /// If it was not the first model's: a line that tells members which stood in, and why.
    pub stand_in: Option<String>,
}

enum Failure {
    NotAdmitted(ModelError),
    Model(LlmError),
}

impl Failover {
    pub fn new(budget: Arc<Budget>, clock: Arc<dyn Clock>, retry_wait: Duration) -> Self {
        Self { budget, clock, retry_wait, skipped: Mutex::default(), retired: Mutex::default() }
    }

    /// Puts the job to each model of `chain` in turn, until one does it.
    pub async fn first_of<T>(&self, chain: &[&Model], job: &ModelJob<'_, T>) -> Result<Served<T>, ModelError> {
        let mut troubles: Vec<String> = Vec::new();
        let mut is_over_budget = false;
        // The accounts whose key or credit has failed.
        let mut closed: Vec<&Service> = Vec::new();
        let mut queue: VecDeque<&Model> = chain.iter().map(|model| self.in_service(model)).collect();
        while let Some(model) = queue.pop_front() {
            let is_closed = |model: &Model| closed.iter().any(|other| other.is_same_account(&model.service));
            if is_closed(model) {
                continue;
            }
            if let Some(why) = self.why_skipped(model) {
                troubles.push(why);
                continue;
            }
            let is_last = queue.iter().all(|later| is_closed(later) || self.why_skipped(later).is_some());
            let error = match self.try_with_retries(model, job, is_last).await {
                Ok((value, usage)) => {
                    let stand_in = troubles.first().map(|why| self.budget.words.stood_in_for(why, &model.name));
                    return Ok(Served { value, usage, stand_in });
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
                    queue.push_front(successor);
                    continue;
                }
                (LlmError::BadKey | LlmError::NoCredit, _) => {
                    closed.push(&model.service);
                    let told = self.budget.report(job.purpose, &trouble).await;
                    told.unwrap_or_else(|error| tracing::error!("{error}"));
                }
                (LlmError::TimedOut, _) => self.skip_for(model, SKIP_AFTER_TIMEOUT, &trouble),
                (LlmError::DailyQuota, _) => self.skip_for(model, self.next_quota_day() - self.clock.now(), &trouble),
                _ => {}
            }
            troubles.push(trouble);
        }
        // With no stand-in that works, the next request should try them all.
        lock(&self.skipped).clear();
        troubles.dedup();
        let why = troubles.join("\n");
        Err(if is_over_budget { ModelError::OverBudget(why) } else { ModelError::Failed(why) })
    }

    /// The model, or what has taken its place.
    pub fn in_service<'a>(&self, model: &'a Model) -> &'a Model {
        let is_retired = lock(&self.retired).contains(&model.name);
        model.successor.as_deref().filter(|_| is_retired).unwrap_or(model)
    }

    async fn retire(&self, model: &Model, successor: &Model) {
        lock(&self.retired).insert(model.name.clone());
        let text = self.budget.words.model_replaced(&model.name, &successor.name);
        let told = self.budget.report_once(format!("retired {}", model.name), text).await;
        told.unwrap_or_else(|error| tracing::error!("{error}"));
    }

    fn skip_for(&self, model: &Model, time: TimeDelta, why: &str) {
        let until_uptime = self.clock.uptime() + time.to_std().unwrap_or_default();
        lock(&self.skipped).insert(model.name.clone(), Skip { until_uptime, why: why.into() });
    }

    fn why_skipped(&self, model: &Model) -> Option<String> {
        let skipped = lock(&self.skipped);
        skipped.get(&model.name).filter(|skip| self.clock.uptime() < skip.until_uptime).map(|skip| skip.why.clone())
    }

    fn next_quota_day(&self) -> DateTime<Utc> {
        let tomorrow = self.clock.now().with_timezone(&QUOTA_ZONE).date_naive() + Days::new(1);
        instant(QUOTA_ZONE, tomorrow.into())
    }

    async fn try_with_retries<T>(
        &self,
        model: &Model,
        job: &ModelJob<'_, T>,
        is_last: bool,
    ) -> Result<(T, Usage), Failure> {
        let mut waiting_left = if is_last { LONGEST_WAIT_FOR_LAST } else { LONGEST_WAIT.max(self.retry_wait * TRIES) };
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
                LlmError::Unavailable(_) | LlmError::ConnectionLost(_) | LlmError::TimedOut => Duration::ZERO,
                _ => return Err(Failure::Model(error)),
            };
            let wait = wait.max(self.retry_wait * tried);
            if tried == TRIES || wait > waiting_left {
                return Err(Failure::Model(error));
            }
            waiting_left -= wait;
            self.clock.sleep(wait).await;
        }
    }

    async fn try_once<T>(&self, model: &Model, job: &ModelJob<'_, T>) -> Result<(T, Usage), Failure> {
        let permit = self.budget.admit(model, job.purpose, job.estimate).await.map_err(Failure::NotAdmitted)?;
        let limit = model.timeout * if job.purpose == Purpose::Background { BACKGROUND_TIMEOUT_FACTOR } else { 1 };
        let attempt = (job.attempt)(Model { max_output: permit.max_output, ..model.clone() });
        let ended = within(&*self.clock, limit, attempt).await.ok_or(Failure::Model(LlmError::TimedOut))?;
        match &ended {
            Ok((_, usage)) => self.budget.settle(permit, Some(*usage)).await,
            // As after a timeout, the provider may have done the work, so the ledger keeps its estimate.
            Err(LlmError::ConnectionLost(_)) => {}
            Err(_) => self.budget.settle(permit, None).await,
        }
        ended.map_err(Failure::Model)
    }

    fn explain(&self, model: &Model, error: &LlmError) -> String {
        let (words, name, service) = (self.budget.words, &model.name, model.service.label());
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
            (LlmError::Unavailable(cause) | LlmError::ConnectionLost(cause), _) => {
                words.model_unavailable(name, service, brief(cause))
            }
            (LlmError::Rejected(_) | LlmError::TooLong | LlmError::BadMedia, _) => {
                words.model_rejected(name, brief(&error.to_string()))
            }
        }
    }
}
