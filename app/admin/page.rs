//! What a browser asks for: the page, signing in and out, and saving.

use std::sync::Arc;

use askama::Template;
use axum::extract::{DefaultBodyLimit, Query, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Form, Router};
use serde::Deserialize;
use u1z_core::words::Words;

use super::editor::{self, Draft, Saved};
use super::events::Events;
use super::overview::Overview;
use super::{Admin, access};

/// Far more than may be saved, so that too long a text is handed back and not lost.
const BODY_BYTES: usize = 1 << 20;

pub fn routes(admin: &Arc<Admin>) -> Router<Arc<Admin>> {
    Router::new()
        .route("/", post(submit))
        .route("/sign-out", post(async || ([(header::SET_COOKIE, access::sign_out())], Redirect::to("/"))))
        .route_layer(DefaultBodyLimit::max(BODY_BYTES))
        .route_layer(from_fn_with_state(admin.clone(), from_this_site))
        .route("/", get(show))
        .route("/events", get(events))
        .route("/page.js", get(async || ([(header::CONTENT_TYPE, "text/javascript")], include_str!("page.js"))))
        .route("/style.css", get(async || ([(header::CONTENT_TYPE, "text/css")], include_str!("style.css"))))
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignIn {
    words: Words,
    is_open: bool,
    is_locked: bool,
    was_wrong: bool,
    /// What was typed while the browser was signed out.
    draft: Option<Draft>,
}

/// Signing in, saving, or both at once.
#[derive(Deserialize)]
struct Submitted {
    token: Option<String>,
    text: Option<String>,
    #[serde(default)]
    version: String,
    #[serde(default)]
    may_empty: bool,
}

async fn from_this_site(State(admin): State<Arc<Admin>>, request: Request, next: Next) -> Response {
    match access::is_from_another_site(request.headers()) {
        true => (StatusCode::FORBIDDEN, admin.words.admin_other_site()).into_response(),
        false => next.run(request).await,
    }
}

async fn show(State(admin): State<Arc<Admin>>, headers: HeaderMap, Query(saved): Query<Saved>) -> Response {
    match is_signed_in(&admin, &headers) {
        true => html(StatusCode::OK, Overview::gather(&admin, saved).await),
        false => html(StatusCode::OK, sign_in(&admin)),
    }
}

async fn events(State(admin): State<Arc<Admin>>, headers: HeaderMap) -> Response {
    match is_signed_in(&admin, &headers) {
        true => html(StatusCode::OK, Events::gather(&admin).await),
        false => StatusCode::FORBIDDEN.into_response(),
    }
}

async fn submit(State(admin): State<Arc<Admin>>, headers: HeaderMap, Form(form): Form<Submitted>) -> Response {
    let draft = form.text.map(|text| Draft { text, version: form.version, may_empty: form.may_empty });
    let proven = admin.token.as_ref().filter(|token| form.token.as_ref().is_some_and(|given| token.is(given)));
    if proven.is_none() && !is_signed_in(&admin, &headers) {
        return html(StatusCode::FORBIDDEN, SignIn { was_wrong: form.token.is_some(), draft, ..sign_in(&admin) });
    }
    let cookie = proven.map(|token| [(header::SET_COOKIE, token.sign_in(&headers, admin.clock.now()))]);
    let Some(draft) = draft else { return (cookie, Redirect::to("/")).into_response() };
    match editor::save(&*admin.memory, admin.words, draft).await {
        Ok(Saved { saved, hid_secret }) => {
            let next = format!("/?saved={}&hid_secret={hid_secret}#memory", saved.unwrap_or_default());
            (cookie, Redirect::to(&next)).into_response()
        }
        Err(unsaved) => (cookie, html(unsaved.status, *unsaved)).into_response(),
    }
}

fn is_signed_in(admin: &Admin, headers: &HeaderMap) -> bool {
    admin.token.as_ref().is_some_and(|token| token.has_signed_in(headers, admin.clock.now()))
}

fn sign_in(admin: &Admin) -> SignIn {
    let is_locked = admin.token.as_ref().is_some_and(access::Token::is_locked);
    SignIn { words: admin.words, is_open: admin.token.is_some(), is_locked, was_wrong: false, draft: None }
}

fn html(status: StatusCode, page: impl Template) -> Response {
    page.render().map(|page| (status, Html(page))).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR).into_response()
}
