//! A request that a page is about to send, and the fields that it carries.

use serde::Deserialize;
use serde_json::Value;
use url::{Position, Url, form_urlencoded};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BrowserRequest {
    pub method: String,
    pub url: Url,
    pub kind: RequestKind,
    pub body: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestKind {
    /// It would replace the tab's page.
    Page,
    Frame,
    /// `fetch` or `XMLHttpRequest`.
    Script,
    /// Nobody waits for its answer.
    Beacon,
    /// An image, a style sheet or the like.
    Asset,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct FormField {
    pub name: String,
    pub value: String,
}

impl BrowserRequest {
    pub fn is_get(&self) -> bool {
        matches!(self.method.as_str(), "GET" | "HEAD")
    }

    /// Whether it is no navigation, of the tab or of a frame.
    pub fn is_scripted(&self) -> bool {
        !matches!(self.kind, RequestKind::Page | RequestKind::Frame)
    }

    /// As in `POST shop.test/cart`.
    pub fn summary(&self) -> String {
        format!("{} {}", self.method, &self.url[Position::BeforeHost..Position::AfterPath])
    }

    /// Those of the query, and then those of the body: JSON, a multipart form or a plain one.
    pub fn fields(&self) -> Vec<FormField> {
        let mut fields = Vec::new();
        add_form(self.url.query().unwrap_or_default(), &mut fields);
        if self.body.starts_with("--") {
            add_multipart(&self.body, &mut fields);
        } else if self.body.trim_start().starts_with(['{', '[']) || !self.body.contains('=') {
            add_text("", &self.body, &mut fields);
        } else {
            add_form(&self.body, &mut fields);
        }
        fields
    }
}

/// `api.shop.co.kr` and `www.shop.co.kr` do. An IP address shares one only with itself.
pub fn share_a_domain(one: &Url, other: &Url) -> bool {
    match (one.domain(), other.domain()) {
        (Some(one), Some(other)) => registered_labels(one) == registered_labels(other),
        _ => one.host() == other.host(),
    }
}

/// `www.shop.co.kr` gives `kr`, `co` and `shop`.
fn registered_labels(domain: &str) -> Vec<&str> {
    let labels: Vec<_> = domain.rsplit('.').collect();
    let has_long_suffix = matches!(labels[..], [country, kind, _, ..] if country.len() == 2 && kind.len() <= 3);
    labels.into_iter().take(if has_long_suffix { 3 } else { 2 }).collect()
}

fn add_form(form: &str, fields: &mut Vec<FormField>) {
    for (name, value) in form_urlencoded::parse(form.as_bytes()) {
        add_text(&name, &value, fields);
    }
}

fn add_multipart(body: &str, fields: &mut Vec<FormField>) {
    let boundary = body.lines().next().unwrap_or_default();
    for (headers, value) in body.split(boundary).filter_map(|part| part.split_once("\r\n\r\n")) {
        let name = headers.split_once(" name=\"").and_then(|(_, rest)| rest.split('"').next());
        add_text(name.unwrap_or_default(), value.trim_end(), fields);
    }
}

/// A value may itself be JSON, as GraphQL's `variables` are in a query string.
fn add_text(name: &str, text: &str, fields: &mut Vec<FormField>) {
    match serde_json::from_str(text) {
        Ok(json @ (Value::Object(_) | Value::Array(_))) => add_json(name, &json, fields),
        _ if name.is_empty() && text.is_empty() => {}
        _ => fields.push(FormField { name: name.into(), value: text.into() }),
    }
}

/// `{"guest": {"name": "김"}}` gives `guest.name`.
fn add_json(name: &str, json: &Value, fields: &mut Vec<FormField>) {
    /// Each field repeats the names above it, so a long one would multiply.
    const LONGEST_PREFIX: usize = 100;
    match json {
        Value::Object(members) => {
            let prefix = crate::base::text::tail(name, LONGEST_PREFIX);
            for (key, member) in members {
                add_json(format!("{prefix}.{key}").trim_start_matches('.'), member, fields);
            }
        }
        Value::Array(items) => items.iter().for_each(|item| add_json(name, item, fields)),
        Value::Null => {}
        Value::String(text) => fields.push(FormField { name: name.into(), value: text.clone() }),
        other => fields.push(FormField { name: name.into(), value: other.to_string() }),
    }
}

impl FormField {
    /// `name` of `guest.name` or `guest[name]`.
    pub fn own_name(&self) -> &str {
        self.name.rsplit(['.', '[', ']']).find(|part| !part.is_empty()).unwrap_or_default()
    }
}
