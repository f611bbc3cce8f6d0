//! What becomes of a request, and how a member's answer changes that.

use url::Url;

use super::request::{BrowserRequest, share_a_domain};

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

/// What a member has said about the current press or opening.
#[derive(Clone, Default)]
pub enum MemberAnswer {
    #[default]
    Unasked,
    /// It covers what the same action goes on to send to this site.
    Approved(Url),
    Refused,
}

impl MemberAnswer {
    pub fn apply(&self, verdict: RequestVerdict, request: &BrowserRequest, may_cover: bool) -> RequestVerdict {
        match (verdict, self) {
            (RequestVerdict::Ask, Self::Approved(site)) if may_cover && share_a_domain(site, &request.url) => {
                RequestVerdict::Send
            }
            (RequestVerdict::Ask, Self::Refused) => RequestVerdict::Drop,
            _ => verdict,
        }
    }
}
