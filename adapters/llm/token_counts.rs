//! What a provider says that a call used. Every server leaves out something else, so all of it is optional.

use serde::Deserialize;
use u1z_core::models::Usage;

/// Under the names of all three APIs.
#[derive(Deserialize)]
pub struct TokenCounts {
    input_tokens: Option<f64>,
    prompt_tokens: Option<f64>,
    output_tokens: Option<f64>,
    completion_tokens: Option<f64>,
    total_tokens: Option<f64>,
    input_tokens_details: Option<CacheCounts>,
    prompt_tokens_details: Option<CacheCounts>,
    /// Of speech.
    seconds: Option<f64>,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct CacheCounts {
    cached_tokens: Option<f64>,
    cache_write_tokens: Option<f64>,
}

impl TokenCounts {
    pub fn output(&self) -> u64 {
        whole(self.output_tokens.or(self.completion_tokens))
    }

    /// `None` if it does not count the input, and so has to be estimated.
    pub fn usage(&self) -> Option<Usage> {
        let input = self.input_tokens.or(self.prompt_tokens);
        input.or(self.seconds)?;
        let cache = self.input_tokens_details.or(self.prompt_tokens_details).unwrap_or_default();
        Some(Usage {
            input: whole(input),
            cached: whole(cache.cached_tokens),
            cache_writes: whole(cache.cache_write_tokens),
            // Gemini leaves thinking out of `completion_tokens`, and bills it.
            output: whole(self.total_tokens).saturating_sub(whole(input)).max(self.output()),
            seconds: whole(self.seconds),
        })
    }
}

/// Bounded, so that no sum of them overflows.
fn whole(count: Option<f64>) -> u64 {
    (count.unwrap_or_default().ceil() as u32).into()
}
