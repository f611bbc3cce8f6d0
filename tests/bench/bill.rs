//! What a provider would charge, by OpenAI's tokens and its rules for cached prefixes.

use std::collections::HashMap;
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

#[derive(Default)]
pub struct Bill {
    pub calls: usize,
    pub unasked: usize,
    pub input: usize,
    pub cached: usize,
    pub output: usize,
    pub input_dollars: f64,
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
            let (input, output) = (prompt.tokens(), tokenizer.part(written.clone()).len());
            cache.push(prompt);

            let [fresh_price, cached_price, output_price] = prices(asked.model()).map(|price| price / 1e6);
            let input_dollars = (input - cached) as f64 * fresh_price + cached as f64 * cached_price;
            bill.calls += 1;
            bill.unasked += usize::from(!planned);
            bill.input += input;
            bill.cached += cached;
            bill.output += output;
            bill.input_dollars += input_dollars;
            bill.dollars += input_dollars + output as f64 * output_price;
        }
        bill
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

    fn part(&mut self, text: String) -> Rc<[u32]> {
        let encode = |text: &String| o200k_base_singleton().encode_ordinary(text).into_iter().chain(FRAME).collect();
        self.0.entry(text).or_insert_with_key(encode).clone()
    }
}
