//! The models that u1z knows: their prices, their context, and what replaces a default one.

use super::{Price, Usd};

pub const GPT: &str = "gpt-5.2";
pub const LUNA: &str = "gpt-6-luna";
pub const FLASH: &str = "gemini-3-flash-preview";
pub const FLASH_LITE: &str = "gemini-3.5-flash-lite";
pub const TRANSCRIBE: &str = "gpt-transcribe";

/// Some of OpenAI's models take more, at twice the price.
const OPENAI_CONTEXT: u64 = 272_000;
const GEMINI_CONTEXT: u64 = 1_048_576;

#[derive(Clone, Copy)]
pub struct KnownModel {
    pub price: Price,
    pub context: u64,
}

pub fn find(name: &str) -> Option<KnownModel> {
    let openai = |input: f64, cached, output, cache_write| {
        let price = Price { cache_write: Some(Usd::dollars(cache_write)), ..Price::tokens(input, cached, output) };
        Some(KnownModel { price, context: OPENAI_CONTEXT })
    };
    let gemini = |input, cached, output| {
        Some(KnownModel { price: Price::tokens(input, cached, output), context: GEMINI_CONTEXT })
    };
    match name {
        GPT => openai(1.75, 0.175, 14.0, 1.75),
        LUNA => openai(0.10, 0.01, 0.50, 0.125),
        "gpt-6.1-terra" => openai(1.0, 0.05, 5.0, 1.25),
        "gpt-6.1-sol" | "gpt-6.2-sol" => openai(2.0, 0.10, 10.0, 2.5),
        FLASH => gemini(0.50, 0.05, 3.0),
        FLASH_LITE => gemini(0.30, 0.03, 2.5),
        "gemini-3.5-flash" => gemini(1.5, 0.15, 9.0),
        "gemini-3.6-flash" | "gemini-3.7-flash" | "gemini-3.8-flash" => gemini(0.75, 0.075, 3.75),
        _ => None,
    }
}

/// What takes a default model's place once its provider retires it, or closes it to the household's account.
pub fn successor(name: &str) -> Option<&'static str> {
    match name {
        GPT => Some("gpt-6.2-sol"),
        FLASH => Some("gemini-3.8-flash"),
        _ => None,
    }
}
