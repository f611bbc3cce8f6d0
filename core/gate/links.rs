//! Whether an address was given to the model, or is its own work and so may carry something out.

use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::{Position, Url};

use crate::base::text::head;
use crate::base::web_address;
use crate::tool::Effect;
use crate::transcript::{Call, Entry};

const LONGEST_LINK: usize = 2048;

/// Whether a member or the web gave exactly this address.
/// `recall` tells what an earlier call set out to do, and the links of the web that its result leaves out.
///
/// Order matters. If a search returns `https://a.test/x`, that is given. If the model first searches *for*
/// `https://a.test/secret` and the page repeats the query, that is the model's own work, and is not.
pub fn was_given(url: &Url, entries: &[Entry], recall: impl Fn(&Call) -> (Vec<Effect>, String)) -> bool {
    let mut model_wrote_it = false;
    let mut last_calls: &[Call] = &[];
    for entry in entries {
        let mention = match entry {
            Entry::Message(message) if is_typed(&message.text, url) => Mention::Decisive,
            Entry::Context { text } if is_typed(text, url) => Mention::MayBeAnEcho,
            // A note may hold a call's result, which the model can make say anything.
            Entry::OutsideContent { text, is_note: false, .. } if is_linked(text, url) => Mention::MayBeAnEcho,
            Entry::Reply(reply) => {
                last_calls = &reply.calls;
                model_wrote_it |= is_written(&reply.text, url);
                model_wrote_it |= reply.calls.iter().any(|call| is_among_arguments(call, url));
                Mention::None
            }
            Entry::Result(result) if result.outside => {
                let call = last_calls.iter().find(|call| call.id == result.call);
                let (effects, cut_links) = call.map(&recall).unwrap_or_default();
                mention_in_result(url, &result.text, &effects, &cut_links)
            }
            _ => Mention::None,
        };
        match mention {
            Mention::Decisive => return true,
            Mention::MayBeAnEcho if !model_wrote_it => return true,
            Mention::MayBeAnEcho | Mention::None => {}
        }
    }
    false
}

/// How an entry holds an address.
enum Mention {
    None,
    /// In a page or a quote, which can repeat what the model wrote earlier.
    MayBeAnEcho,
    /// A member typed it, or it has been opened before.
    Decisive,
}

fn mention_in_result(url: &Url, text: &str, effects: &[Effect], cut_links: &str) -> Mention {
    let pages: Vec<_> = effects.iter().filter_map(opened).collect();
    let links_to_it = |text| is_linked(text, url) || pages.iter().any(|page| is_linked_within_site(text, page, url));
    let is_from_the_web = effects.iter().any(gives_links);
    if pages.iter().any(|page| is_same(page, url)) {
        Mention::Decisive
    } else if (is_from_the_web && links_to_it(text)) || links_to_it(cut_links) {
        Mention::MayBeAnEcho
    } else {
        Mention::None
    }
}

/// Only results from the web can give an address: the model can make a command or a file say anything.
pub fn gives_links(effect: &Effect) -> bool {
    matches!(effect, Effect::Browse | Effect::Open(_))
}

fn opened(effect: &Effect) -> Option<&Url> {
    if let Effect::Open(page) = effect { Some(page) } else { None }
}

pub fn is_linked(text: &str, url: &Url) -> bool {
    let lower = text.to_ascii_lowercase();
    let starts = lower.match_indices("http://").chain(lower.match_indices("https://"));
    starts.flat_map(|(at, _)| readings(&text[at..])).filter_map(web_address).any(|link| is_same(&link, url))
}

fn is_typed(text: &str, url: &Url) -> bool {
    let mut words =
        text.split_whitespace().filter(|word| word.contains('.')).flat_map(readings).filter_map(web_address);
    is_linked(text, url) || words.any(|link| is_same(&link, url))
}

/// A Markdown link such as `[next](/page/2)`.
fn is_linked_within_site(text: &str, page: &Url, url: &Url) -> bool {
    let paths = text.match_indices("](/").flat_map(|(at, _)| readings(&text[at + 2..]));
    paths.filter_map(|path| page.join(path).ok()).any(|link| is_same(&link, url))
}

fn is_among_arguments(call: &Call, url: &Url) -> bool {
    fn holds(value: &Value, url: &Url) -> bool {
        match value {
            Value::String(text) => is_written(text, url),
            Value::Array(items) => items.iter().any(|item| holds(item, url)),
            Value::Object(fields) => fields.values().any(|field| holds(field, url)),
            Value::Null | Value::Bool(_) | Value::Number(_) => false,
        }
    }
    serde_json::from_str(&call.arguments).is_ok_and(|arguments| holds(&arguments, url))
}

/// Also in the forms that a site undoes before it echoes a query.
fn is_written(text: &str, url: &Url) -> bool {
    let decoded = percent_decode_str(&text.replace(['\t', '\r', '\n'], "")).decode_utf8_lossy().into_owned();
    is_linked(text, url) || is_linked(&decoded, url) || decoded.split('&').any(|value| is_linked(value, url))
}

/// Where a link at the start of `text` may end: prose puts brackets, punctuation and particles right after one.
fn readings(text: &str) -> [&str; 5] {
    fn until(text: &str, end: impl Fn(char) -> bool) -> &str {
        text.split(end).next().unwrap_or(text)
    }
    let unpunctuated = |link| str::trim_end_matches(link, ['.', ',', ';', ':', '!', '?', '*', '\'', '(', ')']);
    let whole = until(head(text, LONGEST_LINK), |c| c.is_whitespace() || "\"<>`[]\\|".contains(c));
    let in_brackets = whole.rsplit_once(')').map_or(whole, |(link, _)| link);
    [whole, in_brackets, until(whole, |c| c == ')'), unpunctuated(whole), unpunctuated(until(whole, |c| !c.is_ascii()))]
}

/// The scheme, and leaving a fragment out, can carry next to nothing.
fn is_same(given: &Url, opened: &Url) -> bool {
    let sent = Position::BeforeUsername..Position::AfterQuery;
    given[sent.clone()] == opened[sent] && opened.fragment().is_none_or(|fragment| given.fragment() == Some(fragment))
}

#[cfg(test)]
mod tests;
