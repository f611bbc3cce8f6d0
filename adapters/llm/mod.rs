//! OpenAI, Gemini and every server that speaks as they do.

mod client;
mod completions;
mod dialogue;
mod errors;
mod listing;
mod responses;
mod speech;
#[cfg(test)]
mod tests;
mod token_counts;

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
    /// Of the household, as a hint for transcription: `ko`.
    language: String,
    /// Models that refuse an earlier reply without its `reasoning_content`, as another model's is.
    wanting_reasoning: Mutex<BTreeSet<String>>,
    /// Models whose chat template has refused two user messages in a row.
    alternating: Mutex<BTreeSet<String>>,
}

impl CompatibleApi {
    pub fn new(http: Http, media: Arc<dyn MediaStore>, language: String) -> Self {
        Self { http, media, language, wanting_reasoning: Mutex::default(), alternating: Mutex::default() }
    }

    /// Some refusals are of the form and not the content. Says whether there is another form to try.
    fn adapt_to(&self, failure: &Failure, model: &Model, dialogue: &mut Dialogue) -> bool {
        if failure.wants_alternation() && lock(&self.alternating).insert(model.name.clone()) {
            dialogue.alternate();
            return true;
        }
        if failure.wants_reasoning() {
            return lock(&self.wanting_reasoning).insert(model.name.clone());
        }
        failure.rejects_replay() && dialogue.drop_replays()
    }

    async fn send(&self, model: &Model, request: &Request<'_>, dialogue: &Dialogue<'_>) -> Result<Completion, Failure> {
        let client = client::to(&model.service, &self.http)?;
        match model.api {
            Api::Responses => {
                let body = responses::body(model, request, dialogue);
                responses::read(model, client.responses().create_byot(body).await?)
            }
            Api::ChatCompletions => {
                let body =
                    completions::body(model, request, dialogue, lock(&self.wanting_reasoning).contains(&model.name));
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
        if sent.as_ref().is_err_and(|failure| self.adapt_to(failure, model, &mut dialogue)) {
            sent = self.send(model, request, &dialogue).await;
        }
        sent.map_err(|failure| failure.classify(dialogue.has_media()))
    }

    async fn transcribe(&self, model: &Model, recording: &Recording) -> Result<Transcription, LlmError> {
        let heard = async {
            speech::transcribe(&client::to(&model.service, &self.http)?, model, recording, &self.language).await
        };
        heard.await.map_err(|failure| failure.classify(true))
    }
}
