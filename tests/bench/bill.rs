//! What a provider would charge, by OpenAI's tokens and its rules for cached prefixes.

use std::collections::HashMap;
use std::ops::Add;
use std::rc::Rc;

use serde_json::Value;
use tiktoken_rs::o200k_base_singleton;

use crate::director::Exchange;
use crate::support::model::Asked;

const SHORTEST_CACHED: usize = 1024;
const CACHE_BLOCK: usize = 128;
/// What marks a message's start and end.
const FRAME: [u32; 3] = [u32::MAX; 3];
/// The fields that a model reads. Ids and types are not among them.
const READ: [&str; 8] = ["role", "name", "content", "text", "output", "tool_calls", "function", "arguments"];

/// Dollars for a million tokens of input, cached input and output.
fn prices(model: &str) -> [f64; 3] {
    match model {
        "gpt-5.2" => [1.75, 0.175, 14.0],
        "gemini-3-flash-preview" => [0.5, 0.05, 3.0],
        _ => panic!("`{model}` has no price"),
    }
}

/// What u1z's input is made of: a request's parts in their order, and then the calls that nobody asked for.
pub const SHARES: [&str; 5] = ["Tool schemas", "Instructions", "Memory", "Messages, calls and results", "Memorising"];

#[derive(Default)]
pub struct Bill {
    pub calls: usize,
    pub unasked: usize,
    /// By [`SHARES`].
    pub shares: [Input; 5],
    pub output: usize,
    pub output_dollars: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Input {
    pub tokens: usize,
    pub cached: usize,
    pub dollars: f64,
}

impl Bill {
    /// The cache starts empty and forgets nothing. Each model and `prompt_cache_key` has its own.
    pub fn of(exchanges: &[Exchange]) -> Self {
        let (mut bill, mut tokenizer) = (Self::default(), Tokenizer::default());
        let mut caches = HashMap::<_, Vec<Prompt>>::new();
        for Exchange { asked, written, planned } in exchanges {
            let prompt = tokenizer.prompt(asked);
            let cache = caches.entry((asked.model(), &asked.body["prompt_cache_key"])).or_default();
            let shared = cache.iter().map(|earlier| prompt.shared_with(earlier)).max().unwrap_or(0);
            let cached = if shared < SHORTEST_CACHED { 0 } else { shared / CACHE_BLOCK * CACHE_BLOCK };
            let [fresh_price, cached_price, output_price] = prices(asked.model()).map(|price| price / 1e6);

            let ends = if *planned { tokenizer.ends_of_shares(asked, &prompt) } else { [0, 0, 0, 0, prompt.tokens()] };
            let mut start = 0;
            for (share, end) in bill.shares.iter_mut().zip(ends) {
                let (tokens, cached) = (end - start, cached.clamp(start, end) - start);
                let dollars = (tokens - cached) as f64 * fresh_price + cached as f64 * cached_price;
                (*share, start) = (*share + Input { tokens, cached, dollars }, end);
            }
            cache.push(prompt);

            let output = tokenizer.part(written.clone()).len();
            bill.calls += 1;
            bill.unasked += usize::from(!planned);
            bill.output += output;
            bill.output_dollars += output as f64 * output_price;
        }
        bill
    }

    pub fn input(&self) -> Input {
        self.shares.into_iter().fold(Input::default(), Add::add)
    }
}

impl Add for Input {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            tokens: self.tokens + other.tokens,
            cached: self.cached + other.cached,
            dollars: self.dollars + other.dollars,
        }
    }
}

/// A request as the model reads it: the tools, the instructions, and each message.
pub fn parts(asked: &Asked) -> Vec<String> {
    let tools = asked.body.get("tools").map(Value::to_string);
    let messages = [&asked.body["instructions"]].into_iter().chain(asked.items()).map(words);
    tools.into_iter().chain(messages).filter(|part| !part.is_empty()).collect()
}

fn words(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n"),
        Value::Array(items) => items.iter().map(words).collect(),
        Value::Object(fields) => READ.iter().filter_map(|name| fields.get(*name)).map(words).collect(),
        _ => String::new(),
    }
}

struct Prompt(Vec<Rc<[u32]>>);

impl Prompt {
    fn tokens(&self) -> usize {
        self.0.iter().map(|part| part.len()).sum()
    }

    fn shared_with(&self, other: &Self) -> usize {
        let mut shared = 0;
        for (ours, theirs) in self.0.iter().zip(&other.0) {
            if ours != theirs {
                return shared + ours.iter().zip(theirs.iter()).take_while(|(ours, theirs)| ours == theirs).count();
            }
            shared += ours.len();
        }
        shared
    }
}

/// Remembers each part, since most are sent again and again.
#[derive(Default)]
struct Tokenizer(HashMap<String, Rc<[u32]>>);

impl Tokenizer {
    fn prompt(&mut self, asked: &Asked) -> Prompt {
        Prompt(parts(asked).into_iter().map(|part| self.part(part)).collect())
    }

    /// Memory is the end of u1z's system prompt, and begins with a tag.
    fn ends_of_shares(&mut self, asked: &Asked, prompt: &Prompt) -> [usize; 5] {
        let (tools, system) = (prompt.0[0].len(), prompt.0[1].len());
        let before_memory = asked.system().split_once("<memory of=").map(|(before, _)| self.part(before.into()).len());
        [tools, tools + before_memory.unwrap_or(system), tools + system, prompt.tokens(), prompt.tokens()]
    }

    fn part(&mut self, text: String) -> Rc<[u32]> {
        let encode = |text: &String| o200k_base_singleton().encode_ordinary(text).into_iter().chain(FRAME).collect();
        self.0.entry(text).or_insert_with_key(encode).clone()
    }
}
