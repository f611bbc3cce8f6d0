//! The gate's watch over one running call.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use async_trait::async_trait;
use url::Url;

use super::asked::Approver;
use super::card::{self, CardItem};
use super::policy::{Question, Situation, Verdict, judge};
use super::stopwatch::Stopwatch;
use super::turn_memory::Settled;
use super::waiting::WaitingChange;
use super::{Gate, HostName, links, stored_hosts};
use crate::base::{Audience, Caller, ChannelId, StoreResult, lock};
use crate::members::Age;
use crate::tool::{Effect, Permit, ProposedAction, Refusal};
use crate::transcript::{Call, Entry};

pub struct RunningCall<'a> {
    gate: &'a Gate,
    caller: &'a Caller,
    call: &'a Call,
    entries: &'a [Entry],
    stopwatch: Stopwatch<'a>,
    /// Once it has reached any host, it may be acting on what came back.
    reached: Mutex<ReachedHosts>,
    /// A member sees one question of a call at a time.
    asking: tokio::sync::Mutex<()>,
    /// After one refusal the call asks nothing more, so that it cannot wear a member down.
    refused: OnceLock<Refusal>,
    waiting: OnceLock<&'static str>,
}

#[derive(Default)]
struct ReachedHosts {
    anything: bool,
    connected: BTreeSet<HostName>,
}

/// What has to be asked before an action, and of whom.
pub struct Needs {
    pub questions: Vec<Question>,
    pub approver: Approver,
}

impl<'a> RunningCall<'a> {
    pub fn start(gate: &'a Gate, caller: &'a Caller, entries: &'a [Entry], call: &'a Call) -> Self {
        let stopwatch = Stopwatch::start(&*gate.clock);
        let (reached, asking, refused, waiting) = Default::default();
        Self { gate, caller, call, entries, stopwatch, reached, asking, refused, waiting }
    }

    pub fn has_reached_out(&self) -> bool {
        lock(&self.reached).anything
    }

    /// What the model is told, if the call has been stored to wait for approval.
    pub fn waiting(&self) -> Option<&'static str> {
        self.waiting.get().copied()
    }

    /// # Errors
    /// No approval would allow it.
    pub async fn needs(&self, proposed: &ProposedAction) -> Result<Needs, Refusal> {
        let mut needs = Needs { questions: Vec::new(), approver: Approver::Present };
        let mut unknown = BTreeSet::new();
        for effect in &proposed.effects {
            match judge(effect, self.situation(effect).await, &self.gate.payment)? {
                Verdict::Allow => {}
                Verdict::AskAdult(Question::Errand) if self.gate.turns.has(self.caller, &Settled::Errand) => {}
                Verdict::Ask(question) => needs.questions.push(question),
                Verdict::AskAdult(question) => {
                    needs.questions.push(question);
                    needs.approver = Approver::Adult;
                }
                Verdict::AllowIfKnown(host, url) => {
                    if !self.knows(&host, url).await.map_err(refusal)? {
                        unknown.insert(host);
                    }
                }
            }
        }
        needs.questions.extend((!unknown.is_empty()).then(|| Question::Reach(unknown.into_iter().collect())));
        Ok(needs)
    }

    async fn situation(&self, effect: &Effect) -> Situation {
        let (gate, Caller { member, place, .. }) = (self.gate, self.caller);
        let mut shared_password = false;
        for name in effect.passwords() {
            shared_password |= !gate.vault.is_own(place.scope, name).await;
        }
        Situation {
            audience: gate.recipients.members.audience_of(place.scope),
            in_task: place.is_job(),
            caller: if gate.recipients.members.is_adult(member.id) { Age::Adult } else { Age::Child },
            outside: self.has_read_outside() || self.goes_where_stored_text_says(effect).await,
            shared_password,
        }
    }

    /// A skill is stored text too, but no stranger can change one unasked.
    async fn goes_where_stored_text_says(&self, effect: &Effect) -> bool {
        let host = match effect {
            Effect::Open(url) => HostName::of(url),
            Effect::Connect(host) => host.parse().ok(),
            _ => None,
        };
        let Some(host) = host.filter(|host| stored_hosts::is_only_in_stored_text(host, self.entries)) else {
            return false;
        };
        !self.gate.known.skills.skill_pages().await.iter().any(|skill| stored_hosts::names(skill, &host))
    }

    async fn knows(&self, host: &HostName, url: Option<&Url>) -> StoreResult<bool> {
        let (Gate { cut_links, known, recipients, .. }, caller) = (self.gate, self.caller);
        let recall = |call: &Call| (self.gate.effects(caller, call), cut_links.of(caller.conversation, call));
        let given = match url {
            Some(url) => links::was_given(url, self.entries, recall) || known.is_in_a_skill(url).await,
            None => lock(&self.reached).connected.contains(host),
        };
        let visible = match self.audience_of_approved_hosts() {
            Audience::Member(member) => recipients.members.visible_to(member),
            _ => recipients.members.visible_from(&caller.place),
        };
        Ok(given || known.host(caller.place.scope, visible, host).await?)
    }

    /// A child's word on a host holds for the child alone, even in a channel.
    fn audience_of_approved_hosts(&self) -> Audience {
        let (members, Caller { member, place, .. }) = (&self.gate.recipients.members, self.caller);
        if members.is_adult(member.id) { members.audience_of(place.scope) } else { Audience::Member(member.id) }
    }

    async fn consult(&self, proposed: &ProposedAction) -> Result<(), Refusal> {
        let _asking = self.asking.lock().await;
        // The answer to an earlier question may have settled this one.
        let needs = self.needs(proposed).await?;
        if needs.questions.is_empty() {
            return Ok(());
        }
        self.refused.get().cloned().map_or(Ok(()), Err)?;
        let _pause = self.stopwatch.pause();
        let answer = self.ask_member(needs, proposed).await;
        answer.map_err(|refusal| self.refused.get_or_init(|| refusal).clone())
    }

    async fn ask_member(&self, Needs { questions, approver }: Needs, proposed: &ProposedAction) -> Result<(), Refusal> {
        let (Gate { vault, approvals, waiting, known, turns, output, recipients, .. }, caller) =
            (self.gate, self.caller);
        // Nobody is asked about an entry that is missing or locked.
        for name in proposed.effects.iter().flat_map(Effect::passwords) {
            vault.read(caller.place.scope, name).await.map_err(refusal)?;
        }
        // The action may hold a password that nothing has read yet.
        vault.teach_redactor(caller.place.scope).await;
        let item = CardItem::of(recipients.words, &questions, proposed, &output.redactor)?;
        let asked = approvals.new_question(caller, approver);
        if proposed.target.is_some() && !self.must_ask_now(&questions) {
            let change = WaitingChange::of(self.call, proposed, item, self.has_read_outside());
            let told = waiting.add(asked, caller.conversation, change).await?;
            self.waiting.get_or_init(|| told);
            return Err(Refusal(told.into()));
        }
        let mut card = card::write(recipients.words, &asked, &[item]);
        card.files.extend(proposed.picture.clone());
        approvals.ask(asked, card, self.entries).await?;
        for question in &questions {
            match question {
                Question::Reach(hosts) => {
                    known.approved.approve(self.audience_of_approved_hosts(), hosts).await.map_err(refusal)?;
                }
                Question::Errand => turns.note(caller, Settled::Errand),
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether the call has to stay for its answer, though its tool would let the question wait.
    fn must_ask_now(&self, questions: &[Question]) -> bool {
        let place = self.caller.place;
        // Whoever sits at a terminal answers at once, and may be gone when the turn is over.
        let at_terminal = matches!(place.channel, ChannelId::Terminal(_));
        at_terminal
            || questions.iter().any(|question| match question {
                Question::Reach(_) => true,
                // A task holds up nobody's message, and has no later turn in which to use the result.
                Question::Operate(_) => place.is_job(),
                _ => false,
            })
    }
}

#[async_trait]
impl Permit for RunningCall<'_> {
    async fn ask(&self, proposed: ProposedAction) -> Result<(), Refusal> {
        if !self.needs(&proposed).await?.questions.is_empty() {
            self.consult(&proposed).await?;
        }
        self.gate.tell_other_adults(self.caller, &proposed).await.map_err(refusal)?;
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

    fn has_read_outside(&self) -> bool {
        self.has_reached_out() || self.entries.iter().any(Entry::is_outside)
    }
}

pub fn refusal(cause: impl ToString) -> Refusal {
    Refusal(cause.to_string())
}
