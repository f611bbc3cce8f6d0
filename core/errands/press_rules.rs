//! Which requests a press may send, by its label and by the page that it is on.

use std::collections::BTreeSet;

use url::Url;

use super::PressTarget;
use super::label::{Label, names_a_cart};
use super::page_kind::PageKind;
use super::purpose::{ParsedRequest, RequestPurpose};
use super::request::{BrowserRequest, RequestKind, share_a_domain};
use super::verdict::{MemberAnswer, RequestVerdict};

pub struct CurrentPress {
    pages: Vec<Url>,
    label: Label,
    page: PageKind,
    is_link: bool,
    names_a_cart: bool,
    /// It sends a sign-in form that u1z filled.
    signs_in: bool,
    pub phase: Phase,
    pub answer: MemberAnswer,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Acting,
    /// The page has come to rest, or a member is deciding.
    Resting,
    /// Another page is loading, whose requests are its own.
    Navigated,
}

impl CurrentPress {
    /// `least` is what an earlier press has shown this one to be.
    pub fn begin(target: &PressTarget, least: Label, signs_in: bool) -> Self {
        Self {
            pages: target.pages.clone(),
            label: Label::of(target).max(least),
            page: PageKind::of(target),
            is_link: target.is_link,
            names_a_cart: names_a_cart(target),
            signs_in,
            phase: Phase::Acting,
            answer: MemberAnswer::Unasked,
        }
    }

    /// From here on it is judged by the stricter of `target` and what it had reached before.
    pub fn continue_through(&mut self, target: &PressTarget) {
        self.label = self.label.max(Label::of(target));
        self.page = self.page.max(PageKind::of(target));
        self.names_a_cart &= names_a_cart(target);
        self.phase = Phase::Acting;
    }

    /// A wrong "no" is safe: the request then counts as background, and is dropped unless it is known to be harmless.
    pub fn may_have_caused(
        &self,
        parsed: &ParsedRequest,
        purpose: RequestPurpose,
        background: &BTreeSet<String>,
    ) -> bool {
        let request = parsed.request;
        let is_own_site = self.pages.iter().any(|page| share_a_domain(page, &request.url));
        let is_routine = || background.contains(&parsed.shape());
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
            (_, Phase::Acting) => (is_own_site && !is_routine()) || sends_a_form(),
        }
    }

    /// The verdict on a request that it may have caused. Letting a new page load ends its say over what follows.
    pub fn judge(&mut self, request: &BrowserRequest, purpose: RequestPurpose) -> RequestVerdict {
        let verdict = self.answer.apply(self.by_the_rules(request, purpose), request, self.approval_covers(purpose));
        if request.kind == RequestKind::Page && verdict == RequestVerdict::Send {
            self.phase = Phase::Navigated;
        }
        verdict
    }

    /// The first rule that fits decides.
    fn by_the_rules(&self, request: &BrowserRequest, purpose: RequestPurpose) -> RequestVerdict {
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
    fn approval_covers(&self, purpose: RequestPurpose) -> bool {
        let touches_an_account = purpose == RequestPurpose::Account || self.page == PageKind::Account;
        purpose == RequestPurpose::Browse || !touches_an_account
    }
}
