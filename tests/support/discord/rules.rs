//! Discord's documented limits on what a bot sends, where its spec is laxer or silent.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Button, File, GUILD, Message};

pub const PLAIN_LINKS: u64 = 1 << 2;
pub const EPHEMERAL: u64 = 1 << 6;
pub const SILENT: u64 = 1 << 12;
pub const VOICE: u64 = 1 << 13;

const FILE_BYTES: usize = 20 << 20;
const REQUEST_BYTES: usize = 25 << 20;

pub enum Refusal {
    /// No correct client sends this, so it fails the scenario.
    Malformed(String),
    /// A status, with Discord's own code and message.
    Denied(u16, u32, &'static str),
}

pub type Checked<T> = Result<T, Refusal>;

pub fn require(holds: bool, rule: &str) -> Checked<()> {
    if holds { Ok(()) } else { Err(Refusal::Malformed(rule.into())) }
}

/// Writes a create or an edit into `message`. What the body leaves out stays.
pub fn apply(message: &mut Message, body: &Value, files: Vec<File>) -> Checked<()> {
    require(body["allowed_mentions"].is_object(), "every create and edit needs allowed_mentions")?;
    if let Some(text) = body["content"].as_str() {
        require(text.chars().count() <= 2000, "content is at most 2,000 characters")?;
        message.text = text.trim().into();
    }
    if body["components"].is_array() {
        message.buttons = buttons(&body["components"])?;
    }
    require(files.len() <= 10, "a message has at most ten files")?;
    let sizes = files.iter().map(|file| file.bytes.len());
    if sizes.clone().any(|size| size > FILE_BYTES) || sizes.sum::<usize>() > REQUEST_BYTES {
        return Err(Refusal::Denied(413, 40005, "Request entity too large"));
    }
    // An edit that lists attachments keeps no others.
    if body["attachments"].is_array() {
        message.files.clear();
    }
    message.files.extend(files);
    let flags = body["flags"].as_u64().unwrap_or_default();
    message.silent |= flags & SILENT != 0;
    message.plain_links |= flags & PLAIN_LINKS != 0;
    message.pings = pings(&message.text, &body["allowed_mentions"]);
    require(!(message.text.is_empty() && message.files.is_empty() && message.buttons.is_empty()), "an empty message")
}

/// The ids of the users and roles that a text mentions.
pub fn mentions(text: &str) -> Vec<u64> {
    let ids =
        text.split("<@").skip(1).filter_map(|rest| rest.split_once('>')?.0.trim_start_matches(['!', '&']).parse().ok());
    ids.chain((text.contains("@everyone") || text.contains("@here")).then_some(GUILD)).collect()
}

fn pings(text: &str, allowed: &Value) -> Vec<u64> {
    let lists = |list: &str, item: &str| items(&allowed[list]).iter().any(|listed| listed == item);
    let notified = |id: &u64| {
        let kind = if text.contains(&format!("<@&{id}>")) { "roles" } else { "users" };
        lists("parse", if *id == GUILD { "everyone" } else { kind }) || lists(kind, &id.to_string())
    };
    mentions(text).into_iter().filter(notified).collect()
}

fn buttons(rows: &Value) -> Checked<Vec<Button>> {
    require(items(rows).len() <= 5, "at most five rows")?;
    let mut buttons = Vec::new();
    for row in items(rows) {
        require((1..=5).contains(&items(&row["components"]).len()), "one to five buttons in a row")?;
        for button in items(&row["components"]) {
            let (label, id) = (text(&button["label"], 80)?, text(&button["custom_id"], 100)?);
            buttons.push(Button { label, id, style: button["style"].as_u64().unwrap_or_default() });
        }
    }
    unique(buttons.iter().map(|button| button.id.as_str()))?;
    Ok(buttons)
}

pub fn commands(commands: &Value) -> Checked<()> {
    for command in items(commands) {
        let options = items(&command["options"]);
        for named in options.iter().chain([command]) {
            let name = text(&named["name"], 32)?;
            let fits = |it: char| (it.is_alphanumeric() && !it.is_uppercase()) || "-_".contains(it);
            require(name.chars().all(fits), "a name is one word in lower case")?;
            text(&named["description"], 100)?;
        }
        require(options.is_sorted_by_key(|option| option["required"] != true), "required options come first")?;
        unique(options.iter().filter_map(|option| option["name"].as_str()))?;
    }
    unique(items(commands).iter().filter_map(|command| command["name"].as_str()))
}

/// The ids of a modal's inputs.
pub fn form(modal: &Value) -> Checked<Vec<String>> {
    text(&modal["title"], 45)?;
    let rows = items(&modal["components"]);
    require((1..=5).contains(&rows.len()), "a modal has one to five components")?;
    let input = |input: &Value| text(&input["label"], 45).and(text(&input["custom_id"], 100));
    rows.iter().map(|row| input(&row["components"][0])).collect()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value, most: usize) -> Checked<String> {
    let text = value.as_str().unwrap_or_default();
    require((1..=most).contains(&text.chars().count()), &format!("{value} must have 1 to {most} characters"))?;
    Ok(text.into())
}

fn unique<'a>(mut names: impl Iterator<Item = &'a str>) -> Checked<()> {
    let mut seen = BTreeSet::new();
    require(names.all(|name| seen.insert(name)), "a name or id is used twice")
}
