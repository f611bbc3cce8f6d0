//! Checks request bodies against the services' OpenAPI specs in `../shared/specs`, where those are present.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::{Arc, LazyLock, Mutex};

use flate2::read::GzDecoder;
use jsonschema::{Draft, Validator};
use serde_json::{Map, Value, json};

pub static DISCORD: LazyLock<Spec> = LazyLock::new(|| Spec::load("discord-openapi.json.gz"));
pub static OPENAI: LazyLock<Spec> = LazyLock::new(|| Spec::load("openai-openapi.json.gz"));

const COMPONENTS: &str = "#/components/schemas/";

pub struct Spec {
    document: Option<Value>,
    validators: Mutex<BTreeMap<String, Arc<Validator>>>,
}

impl Spec {
    fn load(name: &str) -> Self {
        let document = super::shared().map(|shared| {
            let file = std::fs::File::open(shared.join("specs").join(name)).expect("the spec is in ../shared/specs");
            let mut text = String::new();
            GzDecoder::new(file).read_to_string(&mut text).expect("the spec is gzipped");
            serde_json::from_str(&text).expect("the spec is JSON")
        });
        Self { document, validators: Mutex::default() }
    }

    /// Checks a JSON body. `path` is as the spec writes it, such as `/channels/{channel_id}/messages`.
    pub fn check(&self, method: &str, path: &str, body: &Value) -> Result<(), String> {
        let Some(document) = &self.document else { return Ok(()) };
        let route = format!("{method} {path}");
        let validator = {
            let mut validators = self.validators.lock().unwrap();
            validators.entry(route.clone()).or_insert_with(|| compile(document, method, path)).clone()
        };
        if validator.is_valid(body) {
            return Ok(());
        }
        let faults = validator.iter_errors(body).map(|fault| format!("at `{}`: {fault:.600}", fault.instance_path()));
        Err(format!("{route} breaks the spec {}", faults.collect::<Vec<_>>().join("; ")))
    }
}

/// A validator of one route, made of only the components that it reaches: the whole spec takes seconds.
fn compile(document: &Value, method: &str, path: &str) -> Arc<Validator> {
    let mut root =
        document["paths"][path][method.to_lowercase()]["requestBody"]["content"]["application/json"]["schema"].clone();
    assert!(root.is_object(), "the spec has no JSON body for {method} {path}");
    let mut wanted = Vec::new();
    modernise(&mut root, &mut wanted);
    let mut schemas = Map::new();
    while let Some(name) = wanted.pop() {
        if !schemas.contains_key(&name) {
            let mut schema = document["components"]["schemas"][&name].clone();
            modernise(&mut schema, &mut wanted);
            schemas.insert(name, schema);
        }
    }
    root["components"] = json!({ "schemas": schemas });
    Arc::new(jsonschema::options().with_draft(Draft::Draft202012).build(&root).expect("the spec's schema compiles"))
}

/// Rewrites what the specs keep from older drafts, and notes the components that `schema` refers to.
fn modernise(schema: &mut Value, wanted: &mut Vec<String>) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(|item| modernise(item, wanted)),
        Value::Object(keywords) => {
            keywords.retain(|key, value| {
                let outdated = key.starts_with("$recursive") || (key.starts_with("exclusiveM") && value.is_boolean());
                !outdated && !key.starts_with("x-")
            });
            keywords.values_mut().for_each(|value| modernise(value, wanted));
            let reference = keywords.get("$ref").and_then(Value::as_str);
            wanted.extend(reference.and_then(|to| to.strip_prefix(COMPONENTS)).map(str::to_owned));
            // The choices overlap, and the services take the first that fits.
            if !keywords.contains_key("anyOf")
                && let Some(choices) = keywords.remove("oneOf")
            {
                keywords.insert("anyOf".into(), choices);
            }
            if keywords.remove("nullable") == Some(Value::Bool(true)) {
                *schema = json!({ "anyOf": [{ "type": "null" }, schema.take()] });
            }
        }
        _ => {}
    }
}

mod shared_data {
    use super::*;

    #[test]
    fn the_specs_tell_good_requests_from_bad_ones() {
        let (messages, chat) = ("/channels/{channel_id}/messages", "/chat/completions");
        let hello = json!([{ "role": "user", "content": "안녕" }]);
        let cases = [
            (&DISCORD, messages, json!({ "content": "안녕", "nonce": "1" }), true),
            (&DISCORD, messages, json!({ "content": "안녕", "nonce": "1".repeat(26) }), false),
            (&OPENAI, "/responses", json!({ "model": "any", "input": hello, "store": false }), true),
            (&OPENAI, "/responses", json!({ "model": "any", "input": [{ "type": "function_call" }] }), false),
            (&OPENAI, chat, json!({ "model": "any", "messages": hello }), true),
            (&OPENAI, chat, json!({ "model": "any", "messages": [{ "role": "tool", "content": "" }] }), false),
        ];
        for (spec, path, body, good) in cases {
            let checked = spec.check("POST", path, &body);
            assert_eq!(checked.is_ok(), good, "{body}: {checked:?}");
        }
    }
}
