//! Whether a page's request may leave the browser, by what it is for and by what set it off.

use std::collections::BTreeSet;
use std::sync::Mutex;

use super::PressTarget;
use super::label::Label;
use super::press_rules::{CurrentPress, Phase};
use super::purpose::{ParsedRequest, RequestPurpose};
use super::request::{BrowserRequest, RequestKind};
use super::verdict::{MemberAnswer, RequestVerdict};
use crate::base::lock;
use crate::base::text::preview;

/// A page can send without end, so only this many are remembered.
const MOST_SHAPES: usize = 500;
const MOST_REPORTED: usize = 3;
/// No form is this long. Reading one would hold up every other conversation.
const LONGEST_REQUEST: usize = 256 << 10;

/// The browser puts every request to it, and the errand tells it what the model is doing.
#[derive(Default)]
pub struct RequestGuard(Mutex<State>);

#[derive(Default)]
struct State {
    activity: Activity,
    /// The shapes of the writes that pages have sent by themselves.
    background: BTreeSet<String>,
    /// Approved after its page had stopped waiting for it. It may be sent once more.
    approved_too_late: Vec<BrowserRequest>,
    unsent: Unsent,
}

/// What the model must be told was not sent.
#[derive(Debug, Default)]
pub struct Unsent {
    pub refused: BTreeSet<String>,
    pub dropped: BTreeSet<String>,
}

#[derive(Default)]
enum Activity {
    #[default]
    Idle,
    Opening(MemberAnswer),
    Pressing(CurrentPress),
}

impl RequestGuard {
    pub fn judge(&self, request: &BrowserRequest) -> RequestVerdict {
        if !crate::base::is_web(&request.url) || request.method == "OPTIONS" {
            return RequestVerdict::Send;
        }
        if request.body.len() + request.url.as_str().len() > LONGEST_REQUEST {
            return RequestVerdict::Drop;
        }
        lock(&self.0).judge(&ParsedRequest::of(request))
    }

    /// Whether the model is opening an address, as against pressing something on a page.
    pub fn is_opening(&self) -> bool {
        matches!(lock(&self.0).activity, Activity::Opening(_))
    }

    pub(super) fn begin_idling(&self) {
        lock(&self.0).activity = Activity::Idle;
    }

    pub(super) fn begin_opening(&self) {
        lock(&self.0).activity = Activity::Opening(MemberAnswer::Unasked);
    }

    pub(super) fn begin_press(&self, target: &PressTarget, least: Label, signs_in: bool) {
        lock(&self.0).activity = Activity::Pressing(CurrentPress::begin(target, least, signs_in));
    }

    /// The press goes on: through a dialog, or a control that the page's script pressed in turn.
    pub(super) fn continue_press(&self, target: &PressTarget) {
        if let Activity::Pressing(press) = &mut lock(&self.0).activity {
            press.continue_through(target);
        }
    }

    pub(super) fn is_pressing(&self) -> bool {
        matches!(lock(&self.0).activity, Activity::Pressing(_))
    }

    /// The page has finished reacting. A press that has not left it still answers for what it sends late.
    pub(super) fn page_settled(&self) {
        let activity = &mut lock(&self.0).activity;
        match activity {
            Activity::Pressing(press) if press.phase != Phase::Navigated => press.phase = Phase::Resting,
            _ => *activity = Activity::Idle,
        }
    }

    pub(super) fn await_answer(&self) {
        if let Activity::Pressing(press) = &mut lock(&self.0).activity
            && press.phase == Phase::Acting
        {
            press.phase = Phase::Resting;
        }
    }

    pub(super) fn record_answer(&self, asked: &BrowserRequest, approved: bool) {
        let given = if approved { MemberAnswer::Approved(asked.url.clone()) } else { MemberAnswer::Refused };
        match &mut lock(&self.0).activity {
            Activity::Idle => {}
            Activity::Opening(answer) => *answer = given,
            Activity::Pressing(press) => {
                press.answer = given;
                press.phase =
                    if approved && asked.kind == RequestKind::Page { Phase::Navigated } else { Phase::Acting };
            }
        }
    }

    pub(super) fn allow_once_more(&self, request: BrowserRequest) {
        lock(&self.0).approved_too_late.push(request);
    }

    /// An approval does not outlast its turn.
    pub(super) fn end_turn(&self) {
        let mut state = lock(&self.0);
        state.activity = Activity::Idle;
        state.approved_too_late.clear();
    }

    pub(super) fn take_unsent(&self) -> Unsent {
        std::mem::take(&mut lock(&self.0).unsent)
    }
}

impl State {
    fn judge(&mut self, parsed: &ParsedRequest) -> RequestVerdict {
        let (request, purpose) = (parsed.request, parsed.purpose());
        let is_page = request.kind == RequestKind::Page;
        let verdict = match &mut self.activity {
            Activity::Pressing(press) if press.may_have_caused(parsed, purpose, &self.background) => {
                press.judge(request, purpose)
            }
            Activity::Opening(answer) if is_page && request.is_get() => match purpose {
                RequestPurpose::Order => RequestVerdict::Refuse,
                RequestPurpose::Unknown | RequestPurpose::Account => answer.apply(RequestVerdict::Ask, request, true),
                _ => RequestVerdict::Send,
            },
            _ => return self.judge_background(parsed, purpose),
        };
        if verdict == RequestVerdict::Refuse {
            report(&mut self.unsent.refused, request);
        }
        if verdict == RequestVerdict::Ask
            && let Some(at) = self.approved_too_late.iter().position(|approved| approved == request)
        {
            self.approved_too_late.remove(at);
            return RequestVerdict::Send;
        }
        verdict
    }

    fn judge_background(&mut self, parsed: &ParsedRequest, purpose: RequestPurpose) -> RequestVerdict {
        match purpose {
            RequestPurpose::Browse
            | RequestPurpose::Read
            | RequestPurpose::Query
            | RequestPurpose::SignIn
            | RequestPurpose::Cart
            | RequestPurpose::CartChange => RequestVerdict::Send,
            RequestPurpose::Telemetry => RequestVerdict::Drop,
            RequestPurpose::Order | RequestPurpose::Account | RequestPurpose::Unknown => {
                if self.background.len() < MOST_SHAPES && self.background.insert(parsed.shape()) {
                    report(&mut self.unsent.dropped, parsed.request);
                }
                RequestVerdict::Drop
            }
        }
    }
}

fn report(list: &mut BTreeSet<String>, request: &BrowserRequest) {
    if list.len() < MOST_REPORTED {
        list.insert(preview(&request.summary(), 80).into());
    }
}
