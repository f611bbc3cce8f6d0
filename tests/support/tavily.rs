//! A stand-in for Tavily, as strict as it is.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};

use super::server::Server;

pub const TAVILY_KEY: &str = "tvly-stand-in-0123456789";

pub struct Tavily {
    server: Server,
    web: Arc<Mutex<Web>>,
}

#[derive(Default)]
struct Web {
    /// Titles and texts, by URL.
    pages: BTreeMap<String, (String, String)>,
    faults: VecDeque<u16>,
    requests: Vec<Value>,
}

type Answered = Result<Value, String>;

impl Tavily {
    pub fn start() -> Self {
        let web = Arc::<Mutex<Web>>::default();
        let route = |answer: fn(&Web, &Value) -> Answered| {
            post(move |web: State<Arc<Mutex<Web>>>, headers: HeaderMap, body: Json<Value>| async move {
                let (status, body) = match web.lock().unwrap().serve(&headers, &body, answer) {
                    Ok(body) => (200, body),
                    Err((status, why)) => (status, json!({"detail": {"error": why}})),
                };
                (StatusCode::from_u16(status).unwrap(), Json(body))
            })
        };
        let router = Router::new().route("/search", route(Web::search)).route("/extract", route(Web::extract));
        Self { server: Server::start(router.with_state(web.clone())), web }
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    /// Puts a page on the web. Every search finds every page.
    pub fn page(&self, url: &str, title: &str, text: &str) {
        self.web().pages.insert(url.into(), (title.into(), text.into()));
    }

    /// Fails the next requests with these statuses.
    pub fn fail(&self, statuses: impl IntoIterator<Item = u16>) {
        self.web().faults.extend(statuses);
    }

    /// The body of every request, oldest first.
    pub fn requests(&self) -> Vec<Value> {
        self.web().requests.clone()
    }

    fn web(&self) -> MutexGuard<'_, Web> {
        self.web.lock().unwrap()
    }
}

impl Web {
    fn serve(
        &mut self,
        headers: &HeaderMap,
        body: &Value,
        answer: fn(&Self, &Value) -> Answered,
    ) -> Result<Value, (u16, String)> {
        self.requests.push(body.clone());
        if headers.get("authorization").is_none_or(|key| *key != format!("Bearer {TAVILY_KEY}")) {
            return Err((401, "Unauthorized: missing or invalid API key.".into()));
        }
        match self.faults.pop_front() {
            Some(status) => Err((status, "The request was not served.".into())),
            None => answer(self, body).map_err(|why| (400, why)),
        }
    }

    fn search(&self, body: &Value) -> Answered {
        if !body["query"].as_str().is_some_and(|query| (1..=400).contains(&query.trim().chars().count())) {
            return Err("Query is missing or too long. Max query length is 400 characters.".into());
        }
        one_of(body, "search_depth", &["basic", "advanced"])?;
        one_of(body, "topic", &["general", "news", "finance"])?;
        one_of(body, "time_range", &["day", "week", "month", "year"])?;
        one_of(body, "country", &["south korea", "japan", "united states"])?;
        if body.get("country").is_some() && body.get("topic").is_some_and(|topic| topic != "general") {
            return Err("country is available only if topic is general.".into());
        }
        let hit = |(url, (title, text))| json!({"url": url, "title": title, "content": text, "score": 0.9});
        Ok(json!({"query": body["query"], "results": self.pages.clone().into_iter().map(hit).collect::<Value>()}))
    }

    fn extract(&self, body: &Value) -> Answered {
        one_of(body, "format", &["markdown", "text"])?;
        one_of(body, "extract_depth", &["basic", "advanced"])?;
        let urls = body["urls"].as_array().filter(|urls| (1..=20).contains(&urls.len())).ok_or("Give 1 to 20 URLs.")?;
        let (mut results, mut failed) = (Vec::new(), Vec::new());
        for url in urls {
            match url.as_str().and_then(|url| self.pages.get(url)) {
                Some((title, text)) => results.push(json!({"url": url, "title": title, "raw_content": text})),
                None => failed.push(json!({"url": url, "error": "Failed to fetch url"})),
            }
        }
        Ok(json!({"results": results, "failed_results": failed}))
    }
}

fn one_of(body: &Value, field: &str, allowed: &[&str]) -> Result<(), String> {
    match body.get(field) {
        Some(value) if !allowed.iter().any(|name| value == name) => Err(format!("Invalid {field}: {value}.")),
        _ => Ok(()),
    }
}
