//! u1z's extension in `shield/`, which reads what a press would land on and lets nothing else be pressed.

use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use u1z_core::errands::{BrowserError, BrowserResult, PressTarget};
use url::Url;

use crate::sandbox::SandboxMounts;

/// Chromium writes its index of the rules there.
pub const FOLDER: &str = "/tmp/shield";
const FILES: [(&str, &str); 7] = [
    ("manifest.json", include_str!("shield/manifest.json")),
    ("frame.js", include_str!("shield/frame.js")),
    ("open.html", include_str!("shield/open.html")),
    ("open.js", include_str!("shield/open.js")),
    // What a page says over a socket cannot be held, so it may open none.
    ("sockets.json", include_str!("shield/sockets.json")),
    ("target.js", include_str!("shield/target.js")),
    ("worker.js", include_str!("shield/worker.js")),
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ShieldAnswer {
    pub target: Option<PressTarget>,
    pub refusal: Option<String>,
    /// The network is not at rest.
    pub busy: bool,
}

pub fn install(sandbox_mounts: &mut SandboxMounts) {
    for (name, content) in FILES {
        sandbox_mounts.file(&format!("{FOLDER}/{name}"), content);
    }
}

/// The command that puts a request to the shield.
pub fn ask(request: &Value) -> Value {
    json!(["eval", script(request)])
}

/// The same, for a page of one origin alone. No page can fake its origin, so no other sees the request.
pub fn ask_origin_only(page: &Url, request: &Value) -> Value {
    let origin = json!(page.origin().ascii_serialization());
    json!(["eval", format!("location.origin !== {origin} ? null : {}", script(request))])
}

/// What the shield said to [`ask`]. `None` where there is no shield, as on an error page.
pub fn answer_in(mut said: Value) -> BrowserResult<Option<ShieldAnswer>> {
    match serde_json::from_value(said["result"].take()) {
        Ok(Some(ShieldAnswer { refusal: Some(why), .. })) => Err(BrowserError::Failed(why)),
        read => read.map_err(|_| BrowserError::Failed("The page could not be inspected.".into())),
    }
}

/// The address of the page that opens `url` and stops its redirects to other sites.
pub fn opener(url: &Url) -> String {
    // Chromium names an unpacked extension by its folder's hash, with a to p for digits.
    let digits = Sha256::digest(FOLDER).into_iter().take(16).flat_map(|byte| [byte >> 4, byte & 15]);
    let id: String = digits.map(|digit| char::from(b'a' + digit)).collect();
    format!("chrome-extension://{id}/open.html#{url}")
}

fn script(request: &Value) -> String {
    format!("({})({request})", include_str!("ask.js"))
}
