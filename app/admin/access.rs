//! Who is let in. No address or host name is trusted, so a name rebound to this machine gains nothing.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use axum::http::{HeaderMap, header};
use chrono::{DateTime, Utc};
use secrecy::{ExposeSecret, SecretString};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use u1z_core::base::lock;

const COOKIE: &str = "u1z_admin";
const SESSION_SECONDS: i64 = 30 * 24 * 3600;
/// As long as the one that `u1z init` makes. Guesses at it are not limited, so nobody can lock its users out.
const HARD_TO_GUESS: usize = 32;
const MOST_GUESSES: usize = 10;
const GUESSES_COUNT_FOR: Duration = Duration::from_secs(60);

pub struct Token {
    secret: SecretString,
    /// When it was last guessed at wrongly. Kept only for a short one.
    guesses: Option<Mutex<Vec<Instant>>>,
}

impl Token {
    pub fn new(secret: SecretString) -> Self {
        let is_short = secret.expose_secret().len() < HARD_TO_GUESS;
        if is_short {
            tracing::warn!("U1Z_ADMIN_TOKEN is short enough to guess; remove it from .u1z/.env and run `u1z init`");
        }
        Self { secret, guesses: is_short.then(Mutex::default) }
    }

    /// Meanwhile it refuses the right token too, or guessing could go on.
    pub(super) fn is_locked(&self) -> bool {
        self.guesses.as_ref().is_some_and(|guesses| {
            let mut guesses = lock(guesses);
            guesses.retain(|guessed| guessed.elapsed() < GUESSES_COUNT_FOR);
            guesses.len() >= MOST_GUESSES
        })
    }

    pub(super) fn is(&self, given: &str) -> bool {
        self.accepts(given.trim(), self.secret.expose_secret())
    }

    pub(super) fn is_in_headers(&self, headers: &HeaderMap) -> bool {
        let given = text(headers, header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        given.is_some_and(|(scheme, token)| scheme.eq_ignore_ascii_case("bearer") && self.is(token))
    }

    /// The `Set-Cookie` that signs a browser in. It outlasts a restart, and a new token ends it.
    pub(super) fn sign_in(&self, headers: &HeaderMap, now: DateTime<Utc>) -> String {
        let end = now.timestamp() + SESSION_SECONDS;
        let by_https = text(headers, header::ORIGIN).is_some_and(|origin| origin.starts_with("https:"));
        let secure = if by_https { "; Secure" } else { "" };
        set_cookie(&format!("{end}.{}", self.seal(end, headers)), SESSION_SECONDS) + secure
    }

    pub(super) fn has_signed_in(&self, headers: &HeaderMap, now: DateTime<Utc>) -> bool {
        // Another program on this host may have set a cookie that is not ASCII.
        let cookies = headers.get(header::COOKIE).map(|all| String::from_utf8_lossy(all.as_bytes()));
        let is_good = |cookie: &str| {
            let (end, seal) = cookie.trim().strip_prefix(COOKIE)?.strip_prefix('=')?.split_once('.')?;
            let end = end.parse().ok()?;
            Some(now.timestamp() < end && self.accepts(seal, &self.seal(end, headers)))
        };
        cookies.unwrap_or_default().split(';').any(|cookie| is_good(cookie) == Some(true))
    }

    /// A cookie's seal is worked out from the token, so a wrong one is a guess too.
    fn accepts(&self, given: &str, wanted: &str) -> bool {
        if self.is_locked() {
            return false;
        }
        let is_right = same(given, wanted);
        if !is_right && let Some(guesses) = &self.guesses {
            lock(guesses).push(Instant::now());
        }
        is_right
    }

    /// The secret comes last, so a seal cannot be extended into another.
    fn seal(&self, end: i64, headers: &HeaderMap) -> String {
        let host = text(headers, header::HOST).unwrap_or_default();
        fingerprint(&format!("{end}\n{host}\n{}", self.secret.expose_secret()))
    }
}

pub fn sign_out() -> String {
    set_cookie("", 0)
}

/// SameSite alone would let in another port of this host. What names no origin is not a browser's form.
pub fn is_from_another_site(headers: &HeaderMap) -> bool {
    match (text(headers, "sec-fetch-site"), headers.get(header::ORIGIN)) {
        (Some(site), _) => !matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => {
            let host = origin.to_str().ok().and_then(|origin| Some(origin.split_once("://")?.1));
            host.is_none() || host != text(headers, header::HOST)
        }
        (None, None) => false,
    }
}

pub fn fingerprint(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}

/// In a time that tells nothing of either, not even a length.
fn same(given: &str, wanted: &str) -> bool {
    Sha256::digest(given).ct_eq(&Sha256::digest(wanted)).into()
}

fn set_cookie(value: &str, seconds: i64) -> String {
    format!("{COOKIE}={value}; Max-Age={seconds}; Path=/; HttpOnly; SameSite=Strict")
}

fn text(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

#[cfg(test)]
mod tests {
    use chrono::TimeDelta;

    use super::*;

    #[test]
    fn a_lock_ends_once_its_guesses_are_old() {
        let token = Token::new("short".into());
        assert!((0..MOST_GUESSES).all(|_| token.is("short") && !token.is("wrong")));
        assert!(!token.is("short"));
        lock(token.guesses.as_ref().unwrap())[0] -= GUESSES_COUNT_FOR;
        assert!(token.is("short"));
    }

    #[test]
    fn a_cookie_holds_for_its_host_token_and_month() {
        let at = |host: &str| HeaderMap::from_iter([(header::HOST, host.parse().unwrap())]);
        let cookie = Token::new("old".into()).sign_in(&at("pi:8321"), DateTime::UNIX_EPOCH);
        let holds = |token: &str, host, days, cookie: &str| {
            let mut headers = at(host);
            headers.insert(header::COOKIE, format!("other=우유; {cookie}").into_bytes().try_into().unwrap());
            Token::new(token.into()).has_signed_in(&headers, DateTime::UNIX_EPOCH + TimeDelta::days(days))
        };
        assert!(holds("old", "pi:8321", 29, &cookie));
        assert!(!holds("old", "pi:8321", 30, &cookie));
        assert!(!holds("old", "pi:8321", 30, &cookie.replacen('=', "=9", 1)));
        assert!(!holds("new", "pi:8321", 0, &cookie));
        assert!(!holds("old", "rebound.test:8321", 0, &cookie));
    }
}
