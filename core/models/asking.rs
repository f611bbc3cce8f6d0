//! The one [`ModelGateway`]: it makes a request or a recording into attempts, and checks what comes back.

use std::sync::Arc;

use async_trait::async_trait;
use futures::FutureExt;

use super::failover::{Failover, ModelJob, Served};
use super::{
    Answer, BYTES_PER_TOKEN, Budget, LlmPort, ModelError, ModelGateway, ModelRoles, Purpose, Recording, Request, Role,
    Usage, reply_text,
};
use crate::base::Clock;
use crate::transcript::Entry;
use crate::words::Words;

/// How often a model that botched a call is asked again.
const CORRECTIONS: u32 = 2;
const CALL_AS_TEXT: &str = "Your last answer wrote a tool call as text, or malformed, so it was neither run nor shown. \
    Make a real call, or answer in plain words.";

const SPEECH_TOKENS_PER_SECOND: u64 = 32;

pub struct Models {
    roles: ModelRoles,
    port: Arc<dyn LlmPort>,
    failover: Failover,
    words: Words,
}

impl Models {
    pub fn new(roles: ModelRoles, port: Arc<dyn LlmPort>, budget: Arc<Budget>, clock: Arc<dyn Clock>) -> Self {
        Self { words: budget.words, failover: Failover::new(budget, clock, roles.retry_wait), roles, port }
    }

    /// `None` if the model botched a call, so that nothing of its answer may be run or shown.
    async fn ask_once(
        &self,
        role: Role,
        purpose: Purpose,
        request: &Request<'_>,
    ) -> Result<Option<Answer>, ModelError> {
        let chain = self.roles.chain(role);
        if chain.is_empty() {
            return Err(ModelError::Failed(self.words.no_model()));
        }
        let estimate = Usage { input: request.tokens() as u64, ..Usage::default() };
        let attempt = |model| {
            let completed = async move {
                let completion = self.port.complete(&model, request).await?;
                let guessed = || Usage { output: (completion.reply.size() / BYTES_PER_TOKEN) as u64, ..estimate };
                let usage = completion.usage.unwrap_or_else(guessed);
                Ok((completion, usage))
            };
            completed.boxed()
        };
        let Served { value: completion, usage, stand_in } =
            self.failover.first_of(&chain, &ModelJob { purpose, estimate, attempt: &attempt }).await?;
        let mut reply = completion.reply;
        reply.text = reply_text::without_thinking(&reply.text);
        if completion.malformed_call || reply_text::holds_a_call(&reply.text, request.tools) {
            if reply.calls.is_empty() {
                tracing::warn!("the model wrote a call as text, or malformed");
                return Ok(None);
            }
            reply.text.clear();
        }
        Ok(Some(Answer { reply, stop: completion.stop, tokens: usage.input + usage.output, stand_in }))
    }
}

#[async_trait]
impl ModelGateway for Models {
    async fn ask<'a>(&self, role: Role, purpose: Purpose, request: &Request<'a>) -> Result<Answer, ModelError> {
        if let Some(answer) = self.ask_once(role, purpose, request).await? {
            return Ok(answer);
        }
        let correction = Entry::note(CALL_AS_TEXT);
        let mut corrected = request.clone();
        corrected.entries.push(&correction);
        for _ in 0..CORRECTIONS {
            if let Some(answer) = self.ask_once(role, purpose, &corrected).await? {
                return Ok(answer);
            }
        }
        Err(ModelError::Failed(self.words.model_cannot_call()))
    }

    async fn transcribe(&self, purpose: Purpose, recording: &Recording) -> Result<String, ModelError> {
        let chain: Vec<_> = self.roles.transcribers().iter().collect();
        if chain.is_empty() {
            return Err(ModelError::Failed(self.words.no_voice_model()));
        }
        let seconds = recording.seconds();
        let estimate = Usage { seconds, input: seconds * SPEECH_TOKENS_PER_SECOND, ..Usage::default() };
        let attempt = |model| {
            let heard = async move {
                let heard = self.port.transcribe(&model, recording).await?;
                // The price may be by the minute where the count is in tokens.
                let mut usage = heard.usage.unwrap_or(estimate);
                if usage.seconds == 0 {
                    usage.seconds = seconds;
                }
                Ok((reply_text::without_thinking(&heard.text), usage))
            };
            heard.boxed()
        };
        match self.failover.first_of(&chain, &ModelJob { purpose, estimate, attempt: &attempt }).await {
            Ok(served) => Ok(served.value),
            Err(ModelError::TooLong | ModelError::BadMedia) => Err(ModelError::Failed(self.words.recording_rejected())),
            Err(failed) => Err(failed),
        }
    }

    fn model(&self, role: Role) -> Option<String> {
        self.roles.chain(role).first().map(|model| self.failover.in_service(model).name.clone())
    }

    fn window(&self, role: Role) -> u64 {
        // With no model, nothing is too long: `ask` says what is missing.
        self.roles.chain(role).first().map_or(u32::MAX.into(), |model| self.failover.in_service(model).window)
    }
}
