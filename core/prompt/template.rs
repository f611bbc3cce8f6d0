//! Rendering BASE.md.

use std::collections::BTreeMap;

use chrono::NaiveDateTime;

use crate::words::Words;

/// Nothing comes out HTML-escaped, because the one value holds no character that mustache escapes.
pub fn render(template: &str, now: NaiveDateTime) -> Result<String, String> {
    if let Some(tag) = tags(template).find(|tag| is_unsafe(tag)) {
        return Err(format!("{{{{{tag}}}}} is not supported"));
    }
    let values = BTreeMap::from([("current_time_kokr", Words::Korean.date_time(now))]);
    let rendered = mustache::compile_str(template).and_then(|template| template.render_to_string(&values));
    rendered.map_err(|error| error.to_string())
}

fn tags(template: &str) -> impl Iterator<Item = &str> {
    template.split("{{").skip(1).filter_map(|rest| rest.split("}}").next())
}

/// A partial reads any file, new delimiters would hide one, and the library panics on a lone dot.
fn is_unsafe(tag: &str) -> bool {
    let name = tag.trim_matches(|letter: char| letter.is_whitespace() || "{&".contains(letter));
    name.starts_with(['>', '=']) || name == "."
}
