//! The stand-in's HTTP routes.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Multipart};
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::say::End;
use super::{Asked, Fault, GEMINI_KEY, OPENAI_KEY, Provider, State, rules, wire};

#[derive(Clone)]
struct Service {
    provider: Provider,
    state: Arc<Mutex<State>>,
}

type At = axum::extract::State<Service>;

pub fn router(state: Arc<Mutex<State>>) -> Router {
    let mut router = Router::new();
    for provider in Provider::ALL {
        let json = |path| post(move |at: At, headers, bytes| at.0.json(path, headers, bytes));
        let mut routes = Router::new()
            .route("/models", get(|at: At, headers| at.0.models(headers)))
            .route("/chat/completions", json("/chat/completions"));
        if provider != Provider::Gemini {
            routes = routes
                .route("/responses", json("/responses"))
                .route("/audio/transcriptions", post(|at: At, headers, form| at.0.form(headers, form)));
        }
        let service = Service { provider, state: state.clone() };
        router = router.nest(&format!("/{}/v1", provider.folder()), routes.with_state(service));
    }
    router.layer(DefaultBodyLimit::max(50 << 20))
}

impl Service {
    async fn models(self, headers: HeaderMap) -> Response {
        if !self.knows(&headers) {
            return wire::fault(self.provider, &Fault::BadKey);
        }
        let names: &[&str] = match self.provider {
            Provider::OpenAi => &["gpt-5.2", "gpt-6-luna", "gpt-transcribe"],
            Provider::Gemini => &["models/gemini-3-flash-preview", "models/gemini-3.5-flash-lite"],
            Provider::Local | Provider::Alternating => &["local-model"],
        };
        let models: Vec<_> = names.iter().map(|id| json!({"id": id, "object": "model"})).collect();
        Json(json!({"object": "list", "data": models})).into_response()
    }

    async fn json(self, path: &'static str, headers: HeaderMap, bytes: Bytes) -> Response {
        let at = Instant::now();
        let body = Arc::new(serde_json::from_slice(&bytes).unwrap_or_default());
        self.answer(&headers, Asked { provider: self.provider, path, bytes, body, at, answered: Arc::default() }).await
    }

    async fn form(self, headers: HeaderMap, mut form: Multipart) -> Response {
        let (at, mut body, mut bytes) = (Instant::now(), Value::Null, Bytes::new());
        while let Ok(Some(field)) = form.next_field().await {
            let (name, file) = (field.name().unwrap().to_owned(), field.file_name().map(str::to_owned));
            let value = field.bytes().await.unwrap();
            body[&name] = file.unwrap_or_else(|| String::from_utf8_lossy(&value).into()).into();
            if name == "file" {
                bytes = value;
            }
        }
        let (path, body) = ("/audio/transcriptions", body.into());
        self.answer(&headers, Asked { provider: self.provider, path, bytes, body, at, answered: Arc::default() }).await
    }

    async fn answer(&self, headers: &HeaderMap, asked: Asked) -> Response {
        let (say, serial) = {
            let mut state = self.state.lock().unwrap();
            state.requests.push(asked.clone());
            state.served += 1;
            if !state.lenient {
                if !self.knows(headers) {
                    return wire::fault(self.provider, &Fault::BadKey);
                }
                if let Err(why) = rules::check(&asked) {
                    state.malformed.push(format!("{:?} {}: {why}", self.provider, asked.path));
                    return wire::malformed(self.provider, &why);
                }
                if self.provider == Provider::Alternating && !rules::alternates(&asked) {
                    return wire::malformed(self.provider, "Conversation roles must alternate user/assistant/...");
                }
            }
            (state.next(&asked), state.served)
        };
        say.ready().await;
        let response = match &say.end {
            End::Fault(fault) => wire::fault(self.provider, fault),
            _ if asked.body["stream"] == true => wire::in_one_chunk(wire::answer(&asked, &say, serial)),
            End::Done | End::CutOff | End::Refused | End::MalformedCall => {
                Json(wire::answer(&asked, &say, serial)).into_response()
            }
        };
        asked.answered.get_or_init(Instant::now);
        response
    }

    fn knows(&self, headers: &HeaderMap) -> bool {
        let key = headers.get("authorization").and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
        match self.provider {
            Provider::OpenAi => key == Some(OPENAI_KEY),
            Provider::Gemini => key == Some(GEMINI_KEY),
            // Another provider's key must never come here.
            Provider::Local | Provider::Alternating => !matches!(key, Some(OPENAI_KEY | GEMINI_KEY)),
        }
    }
}
