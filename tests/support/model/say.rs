//! What a test has the model do.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::sync::watch;

#[derive(Clone, Default)]
pub struct Say {
    pub(super) text: String,
    /// Names and arguments.
    pub(super) calls: Vec<(String, String)>,
    pub(super) end: End,
    /// Sent as `reasoning_content`.
    pub(super) reasoning: Option<String>,
    /// Input, cached and output tokens.
    pub(super) usage: Option<[usize; 3]>,
    pub(super) delay: Duration,
    pub(super) latch: Option<Latch>,
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum End {
    #[default]
    Done,
    CutOff,
    Refused,
    /// As Gemini ends when it cannot read its own call.
    MalformedCall,
    Fault(Fault),
}

/// Each is put as the provider that was asked would put it.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    BadKey,
    NoCredit,
    /// Gemini's, of one model.
    DailyQuota,
    Retired,
    /// A 429 that passes, with these seconds in `Retry-After`.
    Throttled(u32),
    /// A 503.
    Overloaded,
    TooLong,
    BadImage,
    /// This status and body, as they are.
    Exactly(u16, String),
}

impl Say {
    pub fn text(text: impl Into<String>) -> Self {
        Self::default().saying(text)
    }

    pub fn call(name: &str, arguments: Value) -> Self {
        Self::default().and_call(name, arguments)
    }

    /// A call whose arguments need not be JSON.
    pub fn raw_call(name: &str, arguments: &str) -> Self {
        Self { calls: vec![(name.into(), arguments.into())], ..Self::default() }
    }

    pub fn refusal(text: impl Into<String>) -> Self {
        Self { end: End::Refused, ..Self::text(text) }
    }

    pub fn malformed_call() -> Self {
        Self { end: End::MalformedCall, ..Self::default() }
    }

    pub fn reasoning(self, reasoning: &str) -> Self {
        Self { reasoning: Some(reasoning.into()), ..self }
    }

    pub fn fault(fault: Fault) -> Self {
        Self { end: End::Fault(fault), ..Self::default() }
    }

    /// Accepts the request and never answers.
    pub fn hang() -> Self {
        Self::default().when(&Latch::default())
    }

    /// Another call in the same step.
    pub fn and_call(mut self, name: &str, arguments: Value) -> Self {
        self.calls.push((name.into(), arguments.to_string()));
        self
    }

    /// Text that comes with the calls.
    pub fn saying(self, text: impl Into<String>) -> Self {
        Self { text: text.into(), ..self }
    }

    /// Stops at the token limit.
    pub fn cut_off(self) -> Self {
        Self { end: End::CutOff, ..self }
    }

    /// The tokens to report, `cached` being part of `input`. Otherwise four bytes are a token, and none is cached.
    pub fn usage(self, input: usize, cached: usize, output: usize) -> Self {
        Self { usage: Some([input, cached, output]), ..self }
    }

    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    /// Holds the answer until the test opens `latch`.
    pub fn when(self, latch: &Latch) -> Self {
        Self { latch: Some(latch.clone()), ..self }
    }

    /// All that the model would have written.
    #[allow(dead_code, reason = "the benchmark uses it")]
    pub fn written(&self) -> String {
        self.calls.iter().fold(self.text.clone(), |text, (name, arguments)| text + name + arguments)
    }

    pub(super) async fn ready(&self) {
        if let Some(latch) = &self.latch {
            latch.0.subscribe().wait_for(|open| *open).await.unwrap();
        }
        if !self.delay.is_zero() {
            tokio::time::sleep(self.delay).await;
        }
    }
}

#[derive(Clone, Default)]
pub struct Latch(Arc<watch::Sender<bool>>);

impl Latch {
    pub fn open(&self) {
        self.0.send_replace(true);
    }
}
