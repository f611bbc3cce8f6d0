//! The gate's watch over one running call.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use async_trait::async_trait;
use url::Url;

use super::policy::{PolicyContext, Question, Verdict, judge};
use super::stopwatch::Stopwatch;
use super::{Gate, HostName, links};
use crate::base::{Caller, StoreResult, lock};
use crate::tool::{Effect, Permit, ProposedAction, Refusal};
use crate::transcript::{Call, Entry};

pub struct RunningCall<'a> {
    gate: &'a Gate,
    caller: &'a Caller,
    entries: &'a [Entry],
    stopwatch: Stopwatch<'a>,
    /// What it was let out to. From the first on, it may be acting on what came back.
    reached: Mutex<ReachedHosts>,
    /// A member sees one question of a call at a time.
    asking: tokio::sync::Mutex<()>,
    /// After one refusal the call asks nothing more, so that it cannot wear a member down.
    refused: OnceLock<Refusal>,
}

#[derive(Default)]
struct ReachedHosts {
    anything: bool,
    connected: BTreeSet<HostName>,
}

impl<'a> RunningCall<'a> {
    pub fn start(gate: &'a Gate, caller: &'a Caller, entries: &'a [Entry]) -> Self {
        let stopwatch = Stopwatch::start(&*gate.clock);
        let (reached, asking, refused) = Default::default();
        Self { gate, caller, entries, stopwatch, reached, asking, refused }
    }

    pub fn has_reached_out(&self) -> bool {
        lock(&self.reached).anything
    }

    async fn questions(&self, proposed: &ProposedAction) -> Result<Vec<Question>, Refusal> {
        let outside = self.has_reached_out() || self.entries.iter().any(Entry::is_outside);
        let situation = PolicyContext { place: self.caller.place, outside };
        let mut questions = Vec::new();
        let mut unknown = BTreeSet::new();
        for effect in &proposed.effects {
            match judge(effect, situation, &self.gate.payment)? {
                Verdict::Allow => {}
                Verdict::Ask(question) => questions.push(question),
                Verdict::AllowIfKnown(host, url) => {
                    if !self.knows(&host, url).await.map_err(refusal)? {
                        unknown.insert(host);
                    }
                }
            }
        }
        questions.extend((!unknown.is_empty()).then(|| Question::Reach(unknown.into_iter().collect())));
        Ok(questions)
    }

    async fn knows(&self, host: &HostName, url: Option<&Url>) -> StoreResult<bool> {
        let (Gate { cut_links, known, .. }, caller) = (self.gate, self.caller);
        let recall = |call: &Call| (self.gate.effects(caller, call), cut_links.of(caller.conversation, call));
        let given = match url {
            Some(url) => links::was_given(url, self.entries, recall) || known.is_in_a_skill(url).await,
            None => lock(&self.reached).connected.contains(host),
        };
        Ok(given || known.host(caller.place.scope, self.gate.members.visible_from(&caller.place), host).await?)
    }

    async fn consult(&self, proposed: &ProposedAction) -> Result<(), Refusal> {
        let _turn = self.asking.lock().await;
        // The answer to an earlier question may have settled this one.
        let questions = self.questions(proposed).await?;
        if questions.is_empty() {
            return Ok(());
        }
        self.refused.get().cloned().map_or(Ok(()), Err)?;
        let _pause = self.stopwatch.pause();
        let answer = self.put(&questions, proposed).await;
        answer.map_err(|refusal| self.refused.get_or_init(|| refusal).clone())
    }

    async fn put(&self, questions: &[Question], proposed: &ProposedAction) -> Result<(), Refusal> {
        let Gate { vault, approvals, known, .. } = self.gate;
        let scope = self.caller.place.scope;
        for question in questions {
            if let Question::UseSecrets(names) = question {
                // Nobody is asked about an entry that is missing or locked.
                for name in names {
                    vault.read(scope, name).await.map_err(refusal)?;
                }
            }
        }
        // The action may hold a password that nothing has read yet.
        vault.teach_redactor(scope).await;
        approvals.ask(self.caller, questions, proposed).await?;
        for question in questions {
            if let Question::Reach(hosts) = question {
                known.approved.approve(self.gate.members.audience_of(scope), hosts).await.map_err(refusal)?;
            }
        }
        Ok(())
    }
}

#[async_trait]
impl Permit for RunningCall<'_> {
    async fn ask(&self, proposed: ProposedAction) -> Result<(), Refusal> {
        if !self.questions(&proposed).await?.is_empty() {
            self.consult(&proposed).await?;
        }
        let mut reached = lock(&self.reached);
        for effect in &proposed.effects {
            reached.anything |= matches!(effect, Effect::Open(_) | Effect::Connect(_));
            if let Effect::Connect(host) = effect {
                reached.connected.extend(host.parse::<HostName>());
            }
        }
        Ok(())
    }

    async fn ran_for(&self, limit: Duration) {
        self.stopwatch.reaches(limit).await;
    }
}

fn refusal(cause: impl ToString) -> Refusal {
    Refusal(cause.to_string())
}
