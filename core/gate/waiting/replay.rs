//! Making an approved call again: first to see that its target is unchanged, then for real.

use std::sync::OnceLock;
use std::time::Duration;

use async_trait::async_trait;

use super::request::{ChangeProgress, WaitingChange};
use crate::base::{Caller, Member};
use crate::gate::Gate;
use crate::gate::asked::Approver;
use crate::gate::running::{RunningCall, refusal};
use crate::tool::{Permit, ProposedAction, Refusal};
use crate::transcript::Call;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    /// The call is stopped where it asks, which is before it changes anything.
    Check,
    Make,
}

struct Replay<'a> {
    gate: &'a Gate,
    caller: &'a Caller,
    running: RunningCall<'a>,
    change: &'a WaitingChange,
    approved_by: &'a Member,
    pass: Pass,
    checked: OnceLock<ChangeProgress>,
}

/// How far `change` has come after this pass.
pub async fn replay(
    gate: &Gate,
    caller: &Caller,
    change: &WaitingChange,
    approved_by: &Member,
    pass: Pass,
) -> ChangeProgress {
    let call = Call { id: String::new(), name: change.tool.clone(), arguments: change.arguments.clone() };
    let running = RunningCall::start(gate, caller, &[], &call);
    let permit = Replay { gate, caller, running, change, approved_by, pass, checked: OnceLock::new() };
    let done = gate.attempt(caller, &permit, &call).await;
    match (permit.checked.into_inner(), done) {
        (Some(checked), _) => checked,
        // Also in a check, if the call no longer had anything to ask.
        (None, Ok(output)) => {
            let result = gate.output.apply(caller, output.text).await;
            ChangeProgress::Made { result, media: output.media, outside: output.outside, receipt: output.receipt }
        }
        (None, Err(error)) => ChangeProgress::Failed { error: gate.output.redactor.redact(&error.0) },
    }
}

#[async_trait]
impl Permit for Replay<'_> {
    async fn ask(&self, proposed: ProposedAction) -> Result<(), Refusal> {
        let needs = self.running.needs(&proposed).await?;
        let lacks_adult =
            needs.approver == Approver::Adult && !self.gate.recipients.members.is_adult(self.approved_by.id);
        if lacks_adult || proposed.target.is_none() && !needs.questions.is_empty() {
            return Err(refusal("It now needs an approval that it was not given."));
        }
        if let (Some(target), Pass::Check) = (&proposed.target, self.pass) {
            let is_same = *target == self.change.target;
            self.checked.get_or_init(|| if is_same { ChangeProgress::Checked } else { ChangeProgress::TargetChanged });
            return Err(refusal("It was only checked."));
        }
        self.gate.tell_other_adults(self.caller, &proposed).await.map_err(refusal)
    }

    async fn ran_for(&self, limit: Duration) {
        self.running.ran_for(limit).await;
    }

    fn has_read_outside(&self) -> bool {
        self.change.outside
    }
}
