//! OpenAI, Gemini and every server that speaks as they do.

mod client;
mod completions;
mod dialogue;
mod errors;
mod json;
mod listing;
mod responses;
mod speech;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use u1z_core::base::lock;
use u1z_core::models::{Api, Completion, LlmError, LlmPort, Model, Recording, Request, Transcription};
use u1z_core::transcript::MediaStore;

use self::dialogue::Dialogue;
use self::errors::Failure;
pub use self::listing::Listing;
use crate::http::Http;

pub struct CompatibleApi {
    http: Http,
    media: Arc<dyn MediaStore>,
    /// Models whose chat template has refused two user messages in a row.
    alternating: Mutex<BTreeSet<String>>,
}

impl CompatibleApi {
    pub fn new(http: Http, media: Arc<dyn MediaStore>) -> Self {
        Self { http, media, alternating: Mutex::default() }
    }

    async fn send(&self, model: &Model, request: &Request<'_>, dialogue: &Dialogue<'_>) -> Result<Completion, Failure> {
        let client = client::to(&model.service, &self.http)?;
        match model.api {
            Api::Responses => {
                let body = responses::body(model, request, dialogue);
                responses::read(model, client.responses().create_byot(body).await?)
            }
            Api::ChatCompletions => {
                let body = completions::body(model, request, dialogue);
                completions::read(model, client.chat().create_byot(body).await?)
            }
        }
    }
}

#[async_trait]
impl LlmPort for CompatibleApi {
    async fn complete<'a>(&self, model: &Model, request: &Request<'a>) -> Result<Completion, LlmError> {
        let mut dialogue = Dialogue::of(model, request, &*self.media).await;
        if lock(&self.alternating).contains(&model.name) {
            dialogue.alternate();
        }
        let mut sent = self.send(model, request, &dialogue).await;
        // Two refusals are of the form and not the content, which another form mends.
        if let Err(failure) = &sent {
            if failure.wants_alternation() && lock(&self.alternating).insert(model.name.clone()) {
                dialogue.alternate();
                sent = self.send(model, request, &dialogue).await;
            } else if failure.rejects_replay() && dialogue.drop_replays() {
                sent = self.send(model, request, &dialogue).await;
            }
        }
        sent.map_err(|failure| failure.classify(dialogue.has_media()))
    }

    async fn transcribe(&self, model: &Model, recording: &Recording) -> Result<Transcription, LlmError> {
        let heard = async { speech::transcribe(&client::to(&model.service, &self.http)?, model, recording).await };
        heard.await.map_err(|failure| failure.classify(true))
    }
}
