//! The messages of Chromium's DevTools protocol that pausing requests needs.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::{Value, json};
use u1z_core::errands::{BrowserRequest, RequestGuard, RequestKind};

#[derive(Deserialize)]
pub struct Message {
    pub id: Option<u64>,
    pub result: Option<Value>,
    #[serde(default)]
    pub method: String,
    #[serde(default)]
    pub params: Event,
}

/// Titles and bodies as text are left unread: a page can put into them what is not JSON to serde.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Event {
    pub request_id: String,
    pub request: Option<PausedRequest>,
    pub frame_id: String,
    pub resource_type: String,
    pub target_id: String,
    pub target_info: Option<Tab>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PausedRequest {
    method: String,
    url: String,
    #[serde(default)]
    post_data_entries: Vec<BodyPart>,
}

#[derive(Deserialize)]
struct BodyPart {
    #[serde(default)]
    bytes: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tab {
    pub target_id: String,
    pub url: String,
}

impl PausedRequest {
    pub fn into_request(self, kind: RequestKind) -> Option<BrowserRequest> {
        let parts = self.post_data_entries.iter().map(|part| STANDARD.decode(&part.bytes).ok());
        let body = String::from_utf8_lossy(&parts.collect::<Option<Vec<_>>>()?.concat()).into_owned();
        Some(BrowserRequest { method: self.method.to_uppercase(), url: self.url.parse().ok()?, kind, body })
    }
}

pub fn continue_request(id: &str) -> Value {
    json!({"method": "Fetch.continueRequest", "params": {"requestId": id}})
}

/// An aborted navigation leaves the tab on its page, with its form still filled. `open` has no page to stay on.
pub fn fail_request(id: &str, guard: &RequestGuard, kind: Option<RequestKind>) -> Value {
    let stays = matches!(kind, Some(RequestKind::Page | RequestKind::Frame)) && !guard.is_opening();
    let reason = if stays { "Aborted" } else { "BlockedByClient" };
    json!({"method": "Fetch.failRequest", "params": {"requestId": id, "errorReason": reason}})
}
