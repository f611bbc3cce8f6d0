//! A stand-in for Google's OAuth, and for its CalDAV in front of a real Radicale.
//!
//! As documented, it takes only bearer tokens and has no MKCALENDAR or `If-None-Match`. It also does what Google is
//! reported or feared to do: it names an event by its UID, drops unknown lines and the alarms that its own apps cannot
//! hold, adds an organizer, refuses a deleted event's old SEQUENCE, and cuts every `calendar-query` short.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::extract::{Form, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde_json::json;
use sha2::{Digest, Sha256};
use u1z_adapters::caldav::{CalDav, GoogleApp, GoogleLogin, Login};
use url::Url;

use super::radicale::{PASSWORD, Radicale};
use crate::support::home::Home;
use crate::support::server::Server;

pub const CLIENT_ID: &str = "1234-stand-in.apps.googleusercontent.com";
pub const CLIENT_SECRET: &str = "GOCSPX-stand-in-client-secret";
pub const REFRESH_TOKEN: &str = "1//0e-stand-in-refresh-token";
const CODE: &str = "4/0A-stand-in-code";
const ROOT: &str = "/caldav/v2";

type Fields = BTreeMap<String, String>;
type Shared = Arc<Mutex<Account>>;

pub struct Google {
    server: Server,
    account: Shared,
}

#[derive(Default)]
struct Account {
    radicale: String,
    revoked: bool,
    /// Only the latest works.
    access_tokens: usize,
    /// The request that was allowed, until its code is used.
    consent: Option<Fields>,
    /// The last SEQUENCE of each event that was deleted, by its path.
    deleted: BTreeMap<String, u32>,
}

impl Google {
    pub fn before(radicale: &Radicale) -> Self {
        let account = Arc::new(Mutex::new(Account { radicale: radicale.phone.url.clone(), ..Account::default() }));
        let router = Router::new().route("/token", post(token)).fallback(caldav).with_state(account.clone());
        Self { server: Server::start(router), account }
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    pub fn configure(&self, home: &mut Home) {
        home.set("GOOGLE_CALENDAR_BASE_URL", self.url()).set("GOOGLE_CALENDAR_REFRESH_TOKEN", REFRESH_TOKEN);
        home.set("GOOGLE_CALENDAR_CLIENT_ID", CLIENT_ID).set("GOOGLE_CALENDAR_CLIENT_SECRET", CLIENT_SECRET);
    }

    /// u1z's own client for it.
    pub fn client(&self) -> CalDav {
        let app =
            GoogleApp::new(CLIENT_ID, &CLIENT_SECRET.into(), Some(&self.url().parse().unwrap()), Default::default());
        let url = app.caldav_url.clone();
        CalDav::new(url, Some(Login::Google(Box::new(GoogleLogin::new(app, &REFRESH_TOKEN.into())))))
    }

    /// Opens a sign-in address and allows it. Returns the address at which the browser ends.
    pub fn allow(&self, address: &str) -> String {
        let address = Url::parse(address).unwrap();
        let asked: Fields = address.query_pairs().into_owned().collect();
        let names = ["client_id", "response_type", "scope", "code_challenge_method", "access_type"];
        let expected = [CLIENT_ID, "code", "https://www.googleapis.com/auth/calendar", "S256", "offline"];
        assert_eq!((address.path(), names.map(|name| &*asked[name])), ("/o/oauth2/v2/auth", expected));
        assert!(asked["redirect_uri"].starts_with("http://127.0.0.1:"), "a Desktop client goes back to loopback");
        let ended = Url::parse_with_params(&asked["redirect_uri"], [("state", &*asked["state"]), ("code", CODE)]);
        self.account().consent = Some(asked);
        ended.unwrap().into()
    }

    pub fn end_access_token(&self) {
        self.account().access_tokens += 1;
    }

    /// As after seven days in Testing.
    pub fn set_revoked(&self, revoked: bool) {
        self.account().revoked = revoked;
        self.end_access_token();
    }

    fn account(&self) -> MutexGuard<'_, Account> {
        self.account.lock().unwrap()
    }
}

async fn token(State(account): State<Shared>, Form(form): Form<Fields>) -> Response {
    let mut account = account.lock().unwrap();
    let field = |name: &str| form.get(name).map_or("", String::as_str);
    let refuse =
        |status, error| (status, Json(json!({"error": error, "error_description": "Bad Request"}))).into_response();
    if [field("client_id"), field("client_secret")] != [CLIENT_ID, CLIENT_SECRET] {
        return refuse(StatusCode::UNAUTHORIZED, "invalid_client");
    }
    let challenge = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(field("code_verifier")));
    let fits = |asked: Fields| asked["code_challenge"] == challenge && asked["redirect_uri"] == field("redirect_uri");
    let mut answer =
        json!({"expires_in": 3599, "token_type": "Bearer", "scope": "https://www.googleapis.com/auth/calendar"});
    match field("grant_type") {
        "refresh_token" if field("refresh_token") == REFRESH_TOKEN && !account.revoked => {}
        "authorization_code" if field("code") == CODE && account.consent.take().is_some_and(fits) => {
            (account.revoked, answer["refresh_token"]) = (false, REFRESH_TOKEN.into());
        }
        _ => return refuse(StatusCode::BAD_REQUEST, "invalid_grant"),
    }
    answer["access_token"] = format!("ya29.{}", account.access_tokens).into();
    Json(answer).into_response()
}

async fn caldav(
    State(account): State<Shared>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    mut body: String,
) -> Response {
    let (radicale, bearer) = {
        let account = account.lock().unwrap();
        (account.radicale.clone(), format!("Bearer ya29.{}", account.access_tokens))
    };
    let Some(mut path) = uri.path().strip_prefix(ROOT).map(|path| path.replace("%40", "@")) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    if headers.get("authorization").is_none_or(|given| *given != bearer) {
        return StatusCode::UNAUTHORIZED.into_response();
    }
    let client = u1z_adapters::http::builder().tls_certs_only([]).build().unwrap();
    let request =
        |method, path: &str| client.request(method, format!("{radicale}{path}")).basic_auth("family", Some(PASSWORD));
    match method.as_str() {
        "MKCALENDAR" => return StatusCode::METHOD_NOT_ALLOWED.into_response(),
        "REPORT" if body.contains("calendar-query") => {
            return (StatusCode::MULTI_STATUS, r#"<multistatus xmlns="DAV:"/>"#).into_response();
        }
        "PUT" => {
            body = as_google_keeps(&body);
            if !headers.contains_key("if-match") {
                path = format!("{}/{}.ics", path.rsplit_once('/').unwrap().0, line(&body, "UID:").unwrap());
            }
            if account.lock().unwrap().deleted.get(&path).is_some_and(|last| sequence(&body) <= *last) {
                return StatusCode::CONFLICT.into_response();
            }
        }
        _ => body = body.replace(ROOT, ""),
    }
    let mut deleted = None;
    if method == Method::DELETE
        && let Ok(old) = request(Method::GET, &path).send().await
    {
        deleted = Some(sequence(&old.text().await.unwrap()) + 1);
    }
    let passed_on = ["depth", "if-match"].into_iter().filter_map(|name| Some((name, headers.get(name)?)));
    let request = passed_on.fold(request(method, &path), |request, (name, value)| request.header(name, value));
    let Ok(answer) = request.body(body).send().await else { return StatusCode::BAD_GATEWAY.into_response() };
    account.lock().unwrap().deleted.extend(deleted.filter(|_| answer.status().is_success()).map(|last| (path, last)));
    (answer.status(), answer.text().await.unwrap().replace("href>/", &format!("href>{ROOT}/"))).into_response()
}

fn as_google_keeps(ics: &str) -> String {
    let unfolded = ics.replace("\r\n", "\n").replace("\n ", "");
    let (mut kept, mut alarm_from) = (Vec::new(), 0);
    for text in unfolded.lines().filter(|line| !line.starts_with("X-U1Z") && !line.starts_with("ORGANIZER")) {
        kept.push(text);
        match text {
            "BEGIN:VEVENT" => kept.push("ORGANIZER;CN=가족:mailto:family1@group.calendar.google.com"),
            "BEGIN:VALARM" => alarm_from = kept.len() - 1,
            "END:VALARM"
                if kept[alarm_from..].iter().any(|line| line.starts_with("TRIGGER:PT") && !line.ends_with("T0S")) =>
            {
                kept.truncate(alarm_from);
            }
            _ => {}
        }
    }
    kept.join("\r\n") + "\r\n"
}

fn line<'a>(ics: &'a str, start: &str) -> Option<&'a str> {
    ics.lines().find_map(|line| line.strip_prefix(start))
}

fn sequence(ics: &str) -> u32 {
    line(ics, "SEQUENCE:").map_or(0, |number| number.parse().unwrap())
}
