//! One turn: asking the model and running its calls, until there is something to tell the member.

mod asking;
mod journal;
mod moves;
mod room;
mod view;

use std::sync::Arc;

use futures::StreamExt;

use self::asking::StepRequester;
use self::moves::{NextMove, next_move};
use crate::base::{StoreResult, TurnOutcome};
use crate::gate::Toolbox;
use crate::models::ModelGateway;
use crate::tool::{Next, Output};
use crate::transcript::{Call, CallEnd, CallResult, Entry};
use crate::words::Words;

pub use asking::NOTHING_TO_SAY;
pub use journal::{Journal, ModelInput};
pub use moves::{abandoned_calls, has_interrupted_call, waiting_calls};

const READS_AT_ONCE: usize = 4;

/// How a turn ends. It is stored together with the journal's last entries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conclusion {
    /// Empty if there is nothing to say.
    pub text: String,
    pub outcome: TurnOutcome,
}

pub struct Turns {
    pub models: Arc<dyn ModelGateway>,
    pub tools: Arc<dyn Toolbox>,
    pub words: Words,
    pub step_limit: usize,
}

impl Turns {
    /// Takes the turn from wherever its entries stand, so recovery is this same loop.
    pub async fn run(&self, journal: &mut dyn Journal) -> StoreResult<Conclusion> {
        let mut asking = StepRequester::new(&*self.models, self.words);
        loop {
            let conclusion = match next_move(&journal.input().entries, self.step_limit) {
                NextMove::Account(result) => {
                    journal.add(Entry::Result(result));
                    None
                }
                NextMove::Run(calls) => {
                    self.run_next(journal, &calls).await?;
                    None
                }
                _ if journal.listen().await? => None,
                NextMove::Ask => asking.next_step(journal).await,
                NextMove::Report => Some(asking.report(journal, self.step_limit).await),
                NextMove::GiveUp { tool } => Some(fail(journal, self.words.going_in_circles(tool))),
            };
            if let Some(conclusion) = conclusion {
                return Ok(conclusion);
            }
        }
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
    Conclusion { text, outcome: TurnOutcome::Failed }
}
