//! `/health` and `/api/`, for monitors, cron jobs and Home Assistant.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::rejection::{BytesRejection, QueryRejection};
use axum::extract::{DefaultBodyLimit, Query, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get, post};
use axum::{Json, Router};
use chrono::Days;
use serde::Deserialize;
use serde_json::{Value, json};
use u1z_core::base::{Address, ChannelId, StoreError, text};
use u1z_core::chat::Post;
use u1z_core::models::{SpendingPeriod, Totals};

use super::chart::DAYS;
use super::{Admin, VERSION};
use crate::recent_warnings;

const BODY_BYTES: usize = 128 << 10;
const MOST_CHARACTERS: usize = 8000;
const MOST_DAYS: u64 = 366;

pub fn routes(admin: &Arc<Admin>) -> Router<Arc<Admin>> {
    let unknown = any(async || Problem(StatusCode::NOT_FOUND, "use /api/status, /api/usage or /api/notify".into()));
    Router::new()
        .route("/api/status", get(status))
        .route("/api/usage", get(usage))
        .route("/api/notify", post(notify))
        .route("/api/", unknown.clone())
        .route("/api/{*rest}", unknown)
        .route_layer(DefaultBodyLimit::max(BODY_BYTES))
        .route_layer(from_fn_with_state(admin.clone(), with_token))
        .route("/health", get(health))
}

struct Problem(StatusCode, String);

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.0, Json(json!({"error": self.1}))).into_response()
    }
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        Self(StatusCode::SERVICE_UNAVAILABLE, error.0)
    }
}

fn bad(what: impl Into<String>) -> Problem {
    Problem(StatusCode::BAD_REQUEST, what.into())
}

async fn with_token(State(admin): State<Arc<Admin>>, request: Request, next: Next) -> Response {
    let fix = match &admin.token {
        Some(token) if token.is_locked() => {
            let fix = "too many wrong tokens were tried; wait a minute";
            return Problem(StatusCode::TOO_MANY_REQUESTS, fix.into()).into_response();
        }
        Some(token) if token.is_in_headers(request.headers()) => return next.run(request).await,
        Some(_) => "send the header `Authorization: Bearer <U1Z_ADMIN_TOKEN>`",
        None => "the API is closed, as U1Z_ADMIN_TOKEN is not set; run `u1z init`, and start u1z again",
    };
    ([(header::WWW_AUTHENTICATE, "Bearer")], Problem(StatusCode::UNAUTHORIZED, fix.into())).into_response()
}

async fn health(State(admin): State<Arc<Admin>>) -> (StatusCode, &'static str) {
    if admin.store.fault().await.is_some() {
        return (StatusCode::SERVICE_UNAVAILABLE, "nothing can be stored; see `u1z doctor`\n");
    }
    match admin.is_connected() {
        true => (StatusCode::OK, "ok\n"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "not connected to Discord\n"),
    }
}

async fn status(State(admin): State<Arc<Admin>>) -> Json<Value> {
    Json(json!({
        "version": VERSION,
        "connected": admin.is_connected(),
        "uptime_seconds": admin.clock.uptime().as_secs(),
        "errors": recent_warnings::recent(),
    }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Period {
    days: Option<u64>,
}

async fn usage(
    State(admin): State<Arc<Admin>>,
    period: Result<Query<Period>, QueryRejection>,
) -> Result<Json<Value>, Problem> {
    let days = period.ok().map(|period| period.days.unwrap_or(DAYS)).filter(|days| (1..=MOST_DAYS).contains(days));
    let days = days.ok_or_else(|| bad(format!("the only parameter is `days`, from 1 to {MOST_DAYS}")))?;
    let (from, to) = (admin.today() - Days::new(days - 1), admin.today());
    let rows = admin.ledger.spending(SpendingPeriod::Days(from, to)).await?;
    let by_day = rows.iter().map(|row| {
        let mut figures = figures(row.totals);
        (figures["day"], figures["model"]) = (json!(row.day), json!(row.model));
        figures
    });
    Ok(Json(json!({
        "from": from,
        "to": to,
        "today": figures(Totals::of(rows.iter().filter(|row| row.day == to))),
        "total": figures(Totals::of(&rows)),
        "days": by_day.collect::<Value>(),
    })))
}

fn figures(totals: Totals) -> Value {
    json!({
        "usd": totals.cost.in_dollars(),
        "calls": totals.calls,
        "unpriced_calls": totals.unpriced,
        "input_tokens": totals.input,
        "cached_tokens": totals.cached,
        "output_tokens": totals.output,
        "cached_percent": totals.cached_percent(),
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Notice {
    channel: Value,
    text: String,
}

/// The body is JSON whatever its type says, since `curl -d` calls it a form.
async fn notify(
    State(admin): State<Arc<Admin>>,
    body: Result<Bytes, BytesRejection>,
) -> Result<impl IntoResponse, Problem> {
    let body = body.map_err(|refused| Problem(refused.status(), refused.body_text()))?;
    let Notice { channel, text } = serde_json::from_slice(&body)
        .map_err(|error| bad(format!(r#"send JSON like {{"channel": "123", "text": "…"}}: {error}"#)))?;
    let to = match channel.as_str().map_or_else(|| channel.to_string(), Into::into).parse() {
        Ok(to @ Address::Channel(ChannelId::Chat(1..))) => to,
        Ok(to @ Address::Member(id)) if admin.members.get(id).is_some() => to,
        _ => return Err(bad("`channel` must be the id of a Discord channel, or @ and the id of a member")),
    };
    let text = text::clean(&text);
    if text.trim().is_empty() || text.chars().count() > MOST_CHARACTERS {
        return Err(bad(format!("`text` must have 1 to {MOST_CHARACTERS} characters")));
    }
    // It names no `pings`, so a mention in it notifies nobody.
    let fallback = matches!(to, Address::Channel(_)).then(|| admin.members.owner().id);
    admin.outbox.post(to, Post { fallback, ..Post::text(text) }).await?;
    Ok((StatusCode::ACCEPTED, Json(json!({"queued": true}))))
}
