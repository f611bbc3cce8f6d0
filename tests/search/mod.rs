//! `search_doc` and `u1z search`.

mod changes;
mod days;
mod formats;
mod scopes;
mod shared_data;

use serde_json::{Value, json};

use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::Say;

/// The hits of `u1z search QUERY --json`.
fn hits(home: &Home, query: &str, options: &[&str]) -> Vec<Value> {
    serde_json::from_str(&home.run(&[&["search", query, "--json"], options].concat()).success()).unwrap()
}

/// Their paths, from the home.
fn paths(home: &Home, query: &str, options: &[&str]) -> Vec<String> {
    let root = format!("{}/", home.root().display());
    hits(home, query, options).iter().map(|hit| hit["path"].as_str().unwrap().replace(&root, "")).collect()
}

/// What `search_doc` tells the model when `member` asks in `channel`.
fn told(house: &Household, member: u64, channel: u64, query: &str) -> String {
    house.home.model.script([Say::call("search_doc", json!({"query": query})), Say::text("끝")]);
    house.discord.mention(member, channel, "찾아 줘");
    house.discord.wait_post(channel, "끝");
    house.home.model.last().last_result()
}
