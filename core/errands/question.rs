//! What a member reads before a request is sent.

use super::PressTarget;
use super::page_kind::total_line;
use super::request::{BrowserRequest, FormField};
use crate::base::text::{one_line, preview};
use crate::secrets::Redactor;
use crate::words::Words;

const LONGEST_LINE: usize = 120;
const MOST_VALUES: usize = 30;

/// The place, what the requests carry, what else the page shows, and what was pressed.
pub fn describe(
    words: Words,
    redactor: &Redactor,
    title: &str,
    target: &PressTarget,
    requests: &[BrowserRequest],
) -> String {
    let mut fields: Vec<_> = requests.iter().flat_map(BrowserRequest::fields).filter(is_worth_showing).collect();
    fields.sort_by_key(|field| plain_name(words, field).is_none());
    let mut values: Vec<_> = fields.iter().map(|field| field_line(words, field, target)).collect();
    // A request may carry only codes, for what the form shows in words.
    let is_sent = |entry: &&FormField| fields.iter().any(|field| field.value == entry.value);
    values.extend(target.entries.iter().filter(|entry| !is_sent(entry)).map(|it| format!("{}: {}", it.name, it.value)));
    values.dedup();
    if values.len() > MOST_VALUES {
        let more = values.split_off(MOST_VALUES).len();
        values.push(words.sent_more(more));
    }

    let mut lines = Vec::new();
    lines.extend((!title.is_empty()).then(|| format!("{}: {title}", words.sent_place())));
    lines.extend(values);
    lines.extend(total_line(&target.page_text).map(Into::into));
    lines.extend(target.labels.first().map(|label| format!("▶ {label}")));
    for request in requests.iter().take(3) {
        let address = &request.url[url::Position::BeforeHost..url::Position::AfterPath];
        lines.push(format!("{}: {address}", words.sent_to()));
    }
    let shown = lines.iter().map(|line| preview(&one_line(&redactor.redact(line)), LONGEST_LINE).into_owned());
    shown.collect::<Vec<_>>().join("\n")
}

fn is_worth_showing(field: &FormField) -> bool {
    let is_machinery =
        matches!(field.name.as_str(), "query" | "operationName") || field.name.starts_with("extensions.");
    !field.value.is_empty() && !field.is_named("secret fields") && !is_machinery
}

/// Under the form's own label where one field has that value, since `rsvCnt` tells a member nothing.
fn field_line(words: Words, field: &FormField, target: &PressTarget) -> String {
    let mut same = target.entries.iter().filter(|entry| entry.value == field.value && !entry.name.is_empty());
    let label = same.next().filter(|_| same.next().is_none()).map(|entry| entry.name.clone());
    match label.or_else(|| plain_name(words, field)).unwrap_or_else(|| field.own_name().into()) {
        name if name.is_empty() => field.value.clone(),
        name => format!("{name}: {}", field.value),
    }
}

fn plain_name(words: Words, field: &FormField) -> Option<String> {
    // `restaurantId` is no place, and `guestName` no number of people.
    let is_count = field.value.parse::<u8>().is_ok();
    match field {
        _ if field.name.to_lowercase().ends_with("id") => None,
        _ if field.is_named("date fields") => Some(words.sent_date()),
        _ if field.is_named("time fields") => Some(words.sent_time()),
        _ if field.is_named("people fields") && is_count => Some(words.sent_people()),
        _ if field.is_named("amount fields") => Some(words.sent_amount()),
        _ if field.is_named("place fields") && !is_count => Some(words.sent_place()),
        _ => None,
    }
}
