//! Whether a page's request may leave the browser, by what it is for and by what set it off.

use std::collections::BTreeSet;
use std::sync::Mutex;

use url::Url;

use super::PressTarget;
use super::purpose::{ParsedRequest, RequestPurpose};
use super::request::{BrowserRequest, RequestKind};
use super::signs::{Label, PageKind, names_a_cart};
use crate::base::lock;
use crate::base::text::preview;

/// A page can send without end, so only this many are remembered.
const MOST_SHAPES: usize = 500;
const MOST_REPORTED: usize = 3;
/// No form is this long. Reading one would hold up every other conversation.
const LONGEST_REQUEST: usize = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestVerdict {
    Send,
    /// It waits for a member.
    Ask,
    /// It would pay or order.
    Refuse,
    /// Nobody asked for it, and it is not known to be harmless.
    Drop,
}

/// The browser puts every request to it, and the errand tells it what the model is doing.
#[derive(Default)]
pub struct RequestGuard(Mutex<State>);

#[derive(Default)]
struct State {
    activity: Activity,
    /// The shapes of the writes that pages have sent by themselves.
    background: BTreeSet<String>,
    /// Approved after its page had stopped waiting for it. It may be sent once more.
    overdue: Vec<BrowserRequest>,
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

struct CurrentPress {
    pages: Vec<Url>,
    label: Label,
    page: PageKind,
    is_link: bool,
    names_a_cart: bool,
    /// It sends a sign-in form that u1z filled.
    signs_in: bool,
    phase: Phase,
    answer: MemberAnswer,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Acting,
    /// The page has come to rest, or a member is deciding.
    Resting,
    /// Another page is loading, whose requests are its own.
    Navigated,
}

#[derive(Clone, Default)]
enum MemberAnswer {
    #[default]
    Unasked,
    /// It covers what the same action goes on to send to this site.
    Approved(Url),
    Refused,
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

    /// Whether a page that is stopped now leaves none behind it to stay on.
    pub fn is_opening(&self) -> bool {
        matches!(lock(&self.0).activity, Activity::Opening(_))
    }

    pub(super) fn begin_idling(&self) {
        lock(&self.0).activity = Activity::Idle;
    }

    pub(super) fn begin_opening(&self) {
        lock(&self.0).activity = Activity::Opening(MemberAnswer::Unasked);
    }

    /// `least` is what an earlier press has shown this one to be.
    pub(super) fn begin_press(&self, target: &PressTarget, least: Label, signs_in: bool) {
        let (pages, label, page) = (target.pages.clone(), Label::of(target).max(least), PageKind::of(target));
        let press = CurrentPress {
            pages,
            label,
            page,
            is_link: target.is_link,
            names_a_cart: names_a_cart(target),
            signs_in,
            phase: Phase::Acting,
            answer: MemberAnswer::Unasked,
        };
        lock(&self.0).activity = Activity::Pressing(press);
    }

    /// The press goes on: through a dialog, or a control that the page's script pressed in turn.
    pub(super) fn continue_press(&self, target: &PressTarget) {
        let mut state = lock(&self.0);
        let Activity::Pressing(press) = &mut state.activity else { return };
        (press.label, press.phase) = (press.label.max(Label::of(target)), Phase::Acting);
        press.page = press.page.max(PageKind::of(target));
        press.names_a_cart &= names_a_cart(target);
    }

    pub(super) fn is_pressing(&self) -> bool {
        matches!(lock(&self.0).activity, Activity::Pressing(_))
    }

    pub(super) fn rest(&self) {
        let activity = &mut lock(&self.0).activity;
        match activity {
            Activity::Pressing(press) if press.phase != Phase::Navigated => press.phase = Phase::Resting,
            _ => *activity = Activity::Idle,
        }
    }

    pub(super) fn await_answer(&self) {
        if let Activity::Pressing(press @ CurrentPress { phase: Phase::Acting, .. }) = &mut lock(&self.0).activity {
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
        lock(&self.0).overdue.push(request);
    }

    /// An approval does not outlast its turn.
    pub(super) fn end_turn(&self) {
        let mut state = lock(&self.0);
        state.activity = Activity::Idle;
        state.overdue.clear();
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
                let verdict = press.answer.apply(press.judge(request, purpose), request, press.covers(purpose));
                if is_page && verdict == RequestVerdict::Send {
                    press.phase = Phase::Navigated;
                }
                verdict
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
        if let Some(at) = self.overdue.iter().position(|approved| verdict == RequestVerdict::Ask && approved == request)
        {
            self.overdue.remove(at);
            return RequestVerdict::Send;
        }
        verdict
    }

    fn judge_background(&mut self, parsed: &ParsedRequest, purpose: RequestPurpose) -> RequestVerdict {
        match purpose {
            RequestPurpose::Browse | RequestPurpose::Read | RequestPurpose::Query | RequestPurpose::SignIn => {
                RequestVerdict::Send
            }
            RequestPurpose::Cart | RequestPurpose::CartChange => RequestVerdict::Send,
            RequestPurpose::Telemetry => RequestVerdict::Drop,
            RequestPurpose::Order | RequestPurpose::Account | RequestPurpose::Unknown => {
                if self.background.len() < MOST_SHAPES && self.background.insert(preview(&parsed.shape(), 500).into()) {
                    report(&mut self.unsent.dropped, parsed.request);
                }
                RequestVerdict::Drop
            }
        }
    }
}

impl CurrentPress {
    /// Doubt is safe here: what is not the press's doing is dropped, unless it is known to be harmless.
    fn may_have_caused(&self, parsed: &ParsedRequest, purpose: RequestPurpose, background: &BTreeSet<String>) -> bool {
        let request = parsed.request;
        let is_own_site = self.pages.iter().any(|page| is_same_site(page, &request.url));
        let is_routine = || background.contains(&*preview(&parsed.shape(), 500));
        let sends_a_form = || !request.is_get() && parsed.looks_like_a_form();
        // In the background these would be sent, though they may be a late order, or one on another host.
        let has_harmless_name = matches!(
            purpose,
            RequestPurpose::Read | RequestPurpose::SignIn | RequestPurpose::Cart | RequestPurpose::CartChange
        );
        match (request.kind, self.phase) {
            _ if purpose == RequestPurpose::Telemetry => false,
            (RequestKind::Page, _) => true,
            (RequestKind::Asset, _) | (_, Phase::Navigated) => false,
            _ if has_harmless_name && !request.is_get() && self.is_near_money() => true,
            (_, Phase::Resting) => sends_a_form(),
            (_, Phase::Acting) => is_own_site && !is_routine() || sends_a_form(),
        }
    }

    fn judge(&self, request: &BrowserRequest, purpose: RequestPurpose) -> RequestVerdict {
        let is_page = request.kind == RequestKind::Page;
        let is_near_money = self.is_near_money();
        let is_plain = self.label == Label::Other && !is_near_money;
        let leaves_by_button = is_page && !self.is_link && self.phase != Phase::Navigated && request.url.path() != "/";
        match purpose {
            RequestPurpose::Query => RequestVerdict::Send,
            // Beside a cart, pages fetch ways to pay just to show them.
            RequestPurpose::Order if request.is_get() && !is_page && self.label != Label::Pays => RequestVerdict::Drop,
            RequestPurpose::Order => RequestVerdict::Refuse,
            _ if self.label == Label::Pays && self.page >= PageKind::Deposit => RequestVerdict::Refuse,
            RequestPurpose::Read if !is_page && (request.is_get() || self.page != PageKind::Account) => {
                RequestVerdict::Send
            }
            _ if self.label == Label::Pays => RequestVerdict::Refuse,
            _ if self.signs_in => RequestVerdict::Send,
            // Some shops order by GET.
            RequestPurpose::Browse if self.page == PageKind::Checkout && leaves_by_button => RequestVerdict::Ask,
            RequestPurpose::Browse if self.label != Label::Commits => RequestVerdict::Send,
            RequestPurpose::Read | RequestPurpose::Cart | RequestPurpose::SignIn if request.is_get() => {
                RequestVerdict::Send
            }
            RequestPurpose::Cart | RequestPurpose::CartChange if self.names_a_cart && self.label != Label::Commits => {
                RequestVerdict::Send
            }
            RequestPurpose::CartChange if self.label == Label::Other => RequestVerdict::Send,
            // An option or a product's card may show a price.
            RequestPurpose::CartChange if self.label == Label::MentionsPayment && self.page != PageKind::Checkout => {
                RequestVerdict::Send
            }
            RequestPurpose::SignIn if is_plain => RequestVerdict::Send,
            RequestPurpose::Read | RequestPurpose::Cart if is_plain && self.page == PageKind::Other => {
                RequestVerdict::Send
            }
            _ if is_near_money => RequestVerdict::Refuse,
            _ => RequestVerdict::Ask,
        }
    }

    fn is_near_money(&self) -> bool {
        self.label >= Label::MentionsPayment || self.page >= PageKind::Deposit
    }

    /// Whether an approval of an earlier request can stand for this one.
    fn covers(&self, purpose: RequestPurpose) -> bool {
        purpose == RequestPurpose::Browse || purpose != RequestPurpose::Account && self.page != PageKind::Account
    }
}

impl MemberAnswer {
    fn apply(&self, verdict: RequestVerdict, request: &BrowserRequest, may_cover: bool) -> RequestVerdict {
        match (verdict, self) {
            (RequestVerdict::Ask, Self::Approved(site)) if may_cover && is_same_site(site, &request.url) => {
                RequestVerdict::Send
            }
            (RequestVerdict::Ask, Self::Refused) => RequestVerdict::Drop,
            _ => verdict,
        }
    }
}

/// Whether opening this address would pay or order.
pub fn is_order_address(url: &Url) -> bool {
    // An app that routes by script has its path in the fragment.
    let routed = url.fragment().filter(|route| route.starts_with('/')).and_then(|route| url.join(route).ok());
    routed.into_iter().chain([url.clone()]).any(|url| {
        let request = BrowserRequest { method: "GET".into(), url, kind: RequestKind::Page, body: String::new() };
        ParsedRequest::of(&request).purpose() == RequestPurpose::Order
    })
}

fn report(list: &mut BTreeSet<String>, request: &BrowserRequest) {
    if list.len() < MOST_REPORTED {
        list.insert(preview(&request.summary(), 80).into());
    }
}

/// `api.shop.co.kr` and `www.shop.co.kr` are.
fn is_same_site(one: &Url, other: &Url) -> bool {
    fn site(url: &Url) -> Vec<&str> {
        let labels: Vec<_> = url.host_str().unwrap_or_default().rsplit('.').collect();
        let has_long_suffix = matches!(labels[..], [country, kind, _, ..] if country.len() == 2 && kind.len() <= 3);
        labels.into_iter().take(if has_long_suffix { 3 } else { 2 }).collect()
    }
    site(one) == site(other)
}
