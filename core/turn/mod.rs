//! One turn: asking the model and running its calls, until there is something to tell the member.

mod cutting;
mod journal;
mod moves;
mod network;
mod step;
mod time;
mod view;

use std::sync::Arc;

use futures::StreamExt;

use self::moves::{NextMove, next_move};
use self::step::StepRequester;
use crate::base::{Place, StoreResult, TurnOutcome};
use crate::gate::Toolbox;
use crate::models::{ModelGateway, Role};
use crate::tool::{Next, Output, ToolSpec};
use crate::transcript::{Call, CallEnd, CallResult, Cut, Entry, Reply};
use crate::undo::receipt_post;
use crate::words::Words;

pub use journal::{Arrival, Arrivals, Journal, ModelInput};
pub use moves::{abandoned_calls, entries_of_turn, has_interrupted_call, receipts, waiting_calls};
pub use network::Network;
pub use step::NOTHING_TO_SAY;
pub use time::{STALE_TIME, TimeNotes};

const READS_AT_ONCE: usize = 4;
const CIRCLES_LEFT_OUT: &str = "Your last steps repeated one call and are left out here. \
    They may have had an effect, so check before you do that again, and try another way.";

/// How a turn ends. It is stored together with the journal's last entries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conclusion {
    /// Empty if there is nothing to say.
    pub text: String,
    pub outcome: TurnOutcome,
}

impl Conclusion {
    pub fn failed(text: String) -> Self {
        Self { text, outcome: TurnOutcome::Failed }
    }
}

pub struct Turns {
    pub models: Arc<dyn ModelGateway>,
    pub tools: Arc<dyn Toolbox>,
    pub arrivals: Arc<dyn Arrivals>,
    pub network: Network,
    pub time: TimeNotes,
    pub words: Words,
    pub step_limit: usize,
}

impl Turns {
    /// Takes the turn from wherever its entries stand, so recovery is this same loop.
    pub async fn run(&self, journal: &mut dyn Journal) -> StoreResult<Conclusion> {
        let mut model = StepRequester::new(&*self.models, &self.network, &self.time, self.words);
        loop {
            let conclusion = match next_move(&journal.input().entries, self.step_limit) {
                NextMove::Add(entry) => {
                    journal.add(entry);
                    None
                }
                NextMove::Run(calls) => {
                    self.run_next(journal, &calls).await?;
                    None
                }
                NextMove::Finish { text, receipts } => {
                    // The model's text is in the transcript already, beside its calls.
                    let shown = receipt_post(&receipts, self.words).text;
                    journal.add(Entry::Reply(Reply { text: shown, ..Reply::default() }));
                    Some(model.conclude_beside_receipts(journal, text))
                }
                _ if self.take_arrivals(journal, &mut model).await? => None,
                NextMove::Ask => model.next_step(journal).await,
                NextMove::Report { steps } => Some(model.report(journal, steps).await),
                NextMove::GiveUp { tool, from } => Some(self.give_up(journal, tool, from)),
            };
            if let Some(conclusion) = conclusion {
                return Ok(conclusion);
            }
        }
    }

    /// The model that a conversation begun now is held with.
    pub fn model_name(&self) -> String {
        self.models.model(Role::Main).unwrap_or_default()
    }

    pub fn tool_specs(&self, place: &Place) -> Vec<ToolSpec> {
        self.tools.specs(place)
    }

    fn give_up(&self, journal: &mut dyn Journal, tool: String, from: usize) -> Conclusion {
        let before = journal.input().entries.len();
        journal.add(Entry::Cut(Cut::DropSteps { from, before }));
        journal.add(Entry::note(CIRCLES_LEFT_OUT));
        fail(journal, self.words.going_in_circles(tool))
    }

    /// Adds what has come meanwhile, and says whether a message was among it.
    async fn take_arrivals(&self, journal: &mut dyn Journal, model: &mut StepRequester<'_>) -> StoreResult<bool> {
        let arrival = self.arrivals.waiting(journal.caller(), &journal.input().entries).await?;
        let has_message = !arrival.messages.is_empty();
        if has_message {
            model.was_told_the_time();
        }
        journal.add_arrival(arrival);
        // Until it is stored as taken, the next look would find it again.
        journal.save().await;
        Ok(has_message)
    }

    /// Runs the first call, and with it those that follow it as long as all only read.
    async fn run_next(&self, journal: &mut dyn Journal, calls: &[Call]) -> StoreResult<()> {
        let reads = calls.iter().take_while(|call| self.tools.only_reads(journal.caller(), call)).count();
        let calls = &calls[..reads.max(1)];
        for call in calls {
            journal.add(Entry::Started { call: call.id.clone() });
        }
        journal.save().await;
        let runs: Vec<_> =
            calls.iter().map(|call| self.tools.run(journal.caller(), &journal.input().entries, call)).collect();
        let numbered = runs.into_iter().enumerate().map(|(index, run)| async move { (index, run.await) });
        let mut outputs: Vec<_> =
            futures::stream::iter(Vec::from_iter(numbered)).buffer_unordered(READS_AT_ONCE).collect().await;
        outputs.sort_by_key(|(index, _)| *index);
        for (call, (_, output)) in calls.iter().zip(outputs) {
            if output.rewrote_history {
                journal.reload().await?;
            }
            journal.add(Entry::Result(result_of(call, output)));
        }
        Ok(())
    }
}

fn result_of(call: &Call, output: Output) -> CallResult {
    let Output { mut text, media, receipt, next, outside, fleeting, .. } = output;
    if let Some(change) = receipt.as_ref().and_then(|receipt| receipt.change) {
        text += &format!("\n(undo id {change})");
    }
    let end = if next == Next::EndTurn { CallEnd::Last } else { CallEnd::Ordinary };
    CallResult { call: call.id.clone(), text, media, outside, fleeting, receipt, end }
}

/// Ends the turn with u1z's own sentence, of which the model learns at the next.
fn fail(journal: &mut dyn Journal, text: String) -> Conclusion {
    journal.add(Entry::note(format!("That turn failed, and the member was told: {text}")));
    Conclusion::failed(text)
}
