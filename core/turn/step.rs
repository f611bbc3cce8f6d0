//! Getting a usable step out of the model, whatever it or its provider does.

use chrono::{DateTime, Utc};

use super::moves::is_meant_as_last;
use super::view::Cuts;
use super::{Conclusion, Journal, Network, STALE_TIME, TimeNotes, cutting, fail};
use crate::base::TurnOutcome;
use crate::base::text::{head, tail};
use crate::models::{Answer, BYTES_PER_TOKEN, FinishReason, ModelError, ModelGateway, Purpose, Request, Role};
use crate::transcript::{Cut, Entry, Reply, dialogue};
use crate::words::Words;

/// How often one step is tried again with less. Each try halves the conversation.
const SQUEEZES: usize = 3;
/// How often one step is tried again because the network was down.
const OUTAGES: usize = 3;
const SHORTEST_SUMMARY: usize = 1500;
/// What a scheduled task answers to stay silent.
pub const NOTHING_TO_SAY: &str = "NOTHING";

const WAS_EMPTY: &str = "Your last answer was empty. Answer the member now, briefly.";
const WAS_CUT_OFF: &str =
    "Your last answer reached the token limit before it said anything. Think less, and work in smaller pieces.";
const OUT_OF_STEPS: &str =
    "This turn is out of steps. Call no tool now: tell the member what is done and what is left.";

/// What one turn has met with so far.
pub struct StepRequester<'a> {
    models: &'a dyn ModelGateway,
    network: &'a Network,
    time: &'a TimeNotes,
    words: Words,
    /// The line that says which model stood in, if one did.
    stand_in: Option<String>,
    /// The last answer was empty, and the model has been asked again.
    nudged: bool,
    /// `None` in a turn that was taken up again, until the model has been told.
    told_the_time_at: Option<DateTime<Utc>>,
}

impl<'a> StepRequester<'a> {
    pub fn new(models: &'a dyn ModelGateway, network: &'a Network, time: &'a TimeNotes, words: Words) -> Self {
        Self { models, network, time, words, stand_in: None, nudged: false, told_the_time_at: None }
    }

    pub fn was_told_the_time(&mut self) {
        self.told_the_time_at = Some(self.time.now());
    }

    /// Adds the model's next step to the journal, and concludes if that was its last.
    pub async fn next_step(&mut self, journal: &mut dyn Journal) -> Option<Conclusion> {
        let Answer { reply, stop, tokens, .. } = match self.answer(journal).await {
            Ok(answer) => answer,
            Err(Conclusion { text, outcome }) => return Some(Conclusion { outcome, ..fail(journal, text) }),
        };
        let (text, goes_on) = (reply.text.trim().to_owned(), !reply.calls.is_empty());
        if text.is_empty() && !goes_on {
            return self.after_silence(journal, stop);
        }
        self.nudged = false;
        if goes_on && !is_meant_as_last(&reply) {
            journal.add_progress(&text);
        }
        journal.add(Entry::Reply(Reply { tokens, ..reply }));
        if goes_on {
            return None;
        }
        Some(match stop {
            _ if is_silent_task(journal, &text) => silence(),
            FinishReason::CutOff => self.conclude(format!("{text}\n\n{}", self.words.answer_cut_off())),
            FinishReason::Done | FinishReason::Refused => self.conclude(text),
        })
    }

    /// Concludes with the text that the model wrote beside its last calls.
    pub fn conclude_beside_receipts(&self, journal: &dyn Journal, text: String) -> Conclusion {
        if is_silent_task(journal, &text) { silence() } else { self.conclude(text) }
    }

    /// Has the model say where it is. A member is offered to go on, but a task has failed.
    pub async fn report(&mut self, journal: &mut dyn Journal, steps: usize) -> Conclusion {
        journal.add(Entry::note(OUT_OF_STEPS));
        let mut progress = self.answer(journal).await.map(|answer| answer.reply.text).unwrap_or_default();
        if is_silent_task(journal, &progress) {
            progress.clear();
        }
        let (ending, outcome) = match journal.caller().place.is_job() {
            true => (self.words.task_out_of_steps(steps), TurnOutcome::Failed),
            false => (self.words.out_of_steps(steps), TurnOutcome::Answered),
        };
        let text = format!("{progress}\n\n{ending}").trim().to_owned();
        // Without its calls, should it have made any after all.
        journal.add(Entry::Reply(Reply { text: text.clone(), ..Reply::default() }));
        Conclusion { outcome, ..self.conclude(text) }
    }

    fn after_silence(&mut self, journal: &mut dyn Journal, stop: FinishReason) -> Option<Conclusion> {
        let nudge = match stop {
            FinishReason::Refused => return Some(fail(journal, self.words.model_refused())),
            FinishReason::Done if journal.caller().place.is_job() => return Some(silence()),
            FinishReason::Done if self.nudged => return Some(fail(journal, self.words.model_said_nothing())),
            FinishReason::CutOff if self.nudged => return Some(fail(journal, self.words.model_ran_out_of_tokens())),
            FinishReason::Done => WAS_EMPTY,
            FinishReason::CutOff => WAS_CUT_OFF,
        };
        self.nudged = true;
        journal.add(Entry::note(nudge));
        None
    }

    /// A turn can wait long: for a restart, the network, the disk or an approval.
    fn tell_the_time_if_stale(&mut self, journal: &mut dyn Journal) {
        if self.told_the_time_at.is_none_or(|told| (self.time.now() - told).abs() > STALE_TIME) {
            journal.add(Entry::note(self.time.now_in_words()));
            self.was_told_the_time();
        }
    }

    fn conclude(&self, mut text: String) -> Conclusion {
        if let Some(notice) = &self.stand_in {
            text = format!("{text}\n{notice}").trim_start().to_owned();
        }
        Conclusion { text, outcome: TurnOutcome::Answered }
    }

    /// The model's answer, or the end of the turn, with a sentence that says why there is none.
    async fn answer(&mut self, journal: &mut dyn Journal) -> Result<Answer, Conclusion> {
        if let Some(cut) = cutting::fade(&journal.input().entries) {
            journal.add(Entry::Cut(cut));
        }
        if let Some(bytes) = cutting::wanted_size(journal.input(), self.models.window(Role::Main)) {
            self.cut_down(journal, bytes).await;
        }
        let (mut squeezes, mut outages, mut dropped_media) = (0, 0, false);
        loop {
            self.tell_the_time_if_stale(journal);
            journal.save().await;
            match self.request(journal).await {
                Ok(answer) => {
                    self.stand_in = answer.stand_in.clone().or(self.stand_in.take());
                    return Ok(answer);
                }
                Err(ModelError::TooLong) if squeezes < SQUEEZES => {
                    squeezes += 1;
                    let half = cutting::visible_size(&journal.input().entries) / 2;
                    self.cut_down(journal, half).await;
                }
                Err(ModelError::BadMedia) if !dropped_media => {
                    dropped_media = true;
                    let before = journal.input().entries.len();
                    journal.add(Entry::Cut(Cut::DropMedia { before }));
                }
                Err(ModelError::TooLong) => return Err(Conclusion::failed(self.words.too_long_for_model())),
                Err(ModelError::BadMedia) => return Err(Conclusion::failed(self.words.model_refused())),
                // Word of the failure would only arrive when the model is within reach again.
                Err(ModelError::Failed(_)) if outages < OUTAGES && self.network.wait_if_down().await => outages += 1,
                Err(ModelError::Failed(sentence)) => return Err(Conclusion::failed(sentence)),
                Err(ModelError::OverBudget(text)) => return Err(Conclusion { text, outcome: TurnOutcome::OverBudget }),
            }
        }
    }

    async fn request(&self, journal: &dyn Journal) -> Result<Answer, ModelError> {
        let (input, caller) = (journal.input(), journal.caller());
        let view = Cuts::of(&input.entries).view(&input.entries);
        let request = Request {
            system: &input.system_prompt,
            tools: &input.tools,
            entries: view.iter().map(AsRef::as_ref).collect(),
        };
        self.models.ask(Role::Main, Purpose::of(caller), &request).await
    }

    async fn cut_down(&self, journal: &mut dyn Journal, bytes: usize) {
        let plan = cutting::plan_cuts(&journal.input().entries, bytes);
        journal.add(Entry::Cut(Cut::Shorten { before: plan.shorten_before }));
        if let Some(before) = plan.summarise_before {
            let summary = self.summary(journal, before, (bytes / 2).max(SHORTEST_SUMMARY)).await;
            journal.add(Entry::Cut(Cut::Summarise { before, summary }));
        }
    }

    /// At most `bytes` that stand for the entries before `before`.
    async fn summary(&self, journal: &dyn Journal, before: usize, bytes: usize) -> String {
        let entries = &journal.input().entries;
        let cuts = Cuts::of(entries);
        let fits = self.models.window(Role::Light) as usize * BYTES_PER_TOKEN / 2;
        let said = dialogue(&entries[cuts.summarised..before]);
        let text = format!("{}\n{}", cuts.summary.unwrap_or_default(), tail(&said, fits));
        let input = Entry::Context { text: text.clone() };
        let request = Request { system: include_str!("summarise.md"), entries: vec![&input], ..Request::default() };
        match self.models.ask(Role::Light, Purpose::of(journal.caller()), &request).await {
            Ok(answer) if !answer.reply.text.trim().is_empty() => head(&answer.reply.text, bytes).to_owned(),
            // The conversation must go on without a summariser too.
            _ => tail(&text, bytes).to_owned(),
        }
    }
}

/// Models dress the word up, as in `**NOTHING**` or `Nothing.`
fn is_silent_task(journal: &dyn Journal, text: &str) -> bool {
    let word = text.trim_matches(|character: char| !character.is_alphanumeric());
    journal.caller().place.is_job() && word.eq_ignore_ascii_case(NOTHING_TO_SAY)
}

fn silence() -> Conclusion {
    Conclusion { text: String::new(), outcome: TurnOutcome::Answered }
}
