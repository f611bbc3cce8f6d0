//! The HTTP client for services named in the settings.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use chrono::{DateTime, Utc};
use reqwest::header::{DATE, HeaderMap};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// A client that is built at its first use, because loading the system's certificates takes time and memory.
/// It has no overall timeout: give each request one.
#[derive(Clone, Default)]
pub struct Http(Arc<OnceLock<reqwest::Client>>);

impl Http {
    /// # Errors
    /// The system has no certificates.
    pub fn client(&self) -> Result<&reqwest::Client, reqwest::Error> {
        if let Some(client) = self.0.get() {
            return Ok(client);
        }
        let client = builder().build()?;
        Ok(self.0.get_or_init(|| client))
    }
}

/// For an adapter that needs a client of its own, as with another redirect policy.
pub fn builder() -> reqwest::ClientBuilder {
    choose_tls_provider();
    reqwest::Client::builder().connect_timeout(CONNECT_TIMEOUT).user_agent(concat!("u1z/", env!("CARGO_PKG_VERSION")))
}

/// Before anything makes a TLS client.
pub fn choose_tls_provider() {
    // It fails only when the provider is installed already.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but cross-compiles to ARM with no fuss")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// # Errors
/// It broke off, or is larger than `limit`.
pub async fn body(mut response: reqwest::Response, limit: usize) -> Result<Vec<u8>, String> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|error| cause(&error.without_url()))? {
        if body.len() + chunk.len() > limit {
            return Err(format!("its answer is larger than {} MiB", limit >> 20));
        }
        body.extend(chunk);
    }
    Ok(body)
}

/// When an answer was sent, by the service's own clock.
pub fn answered_at(headers: &HeaderMap) -> Option<DateTime<Utc>> {
    Some(DateTime::parse_from_rfc2822(headers.get(DATE)?.to_str().ok()?).ok()?.to_utc())
}

/// The innermost cause, which says what happened and, unlike the outer ones, holds no URL.
pub fn cause(error: &(dyn std::error::Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    chain.last().unwrap_or(error).to_string()
}
