//! Models, their failures and their cost.

mod failures;
mod habits;
mod money;
mod providers;

use serde_json::json;

use crate::support::home::Home;
use crate::support::model::{Provider, Say};

/// A step of two calls, which any home can answer.
fn look_up() -> Say {
    Say::call("web_search", json!({"query": "우유"})).and_call("web_search", json!({"query": "두유"}))
}

/// Leaves the home only a server of its own. `more` goes on in its table.
fn use_local(home: &mut Home, provider: Provider, more: &str) {
    home.unset("OPENAI_API_KEY").unset("GEMINI_API_KEY");
    home.config(&format!("[models.main]\nname = 'local-model'\nurl = '{}/'\n{more}", home.model.url(provider)));
}

fn models_asked(home: &Home) -> Vec<String> {
    home.model.requests().iter().map(|asked| asked.model().to_owned()).collect()
}
