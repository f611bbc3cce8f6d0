//! A tool's argument type as JSON: its schema, and its decoding.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::ToolError;

/// The schema in the fewest tokens, and in the subset that every provider accepts.
pub fn of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07()
        .with(|settings| {
            settings.inline_subschemas = true;
            settings.meta_schema = None;
        })
        .with_transform(RecursiveTransform(trim));
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("description");
    schema.to_value()
}

fn trim(schema: &mut Schema) {
    for noise in ["title", "format", "minimum", "maximum", "default", "additionalProperties"] {
        schema.remove(noise);
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(kind) = schema.get_mut("type")
        && let Some([only, null]) = kind.as_array().map(Vec::as_slice)
        && null == "null"
    {
        *kind = only.clone();
    }
}

/// Models write `null` for an argument that they leave out, and nothing at all for no arguments.
pub fn decode<T: DeserializeOwned + JsonSchema>(arguments: &str) -> Result<T, ToolError> {
    let bad = |error| ToolError(format!("Bad arguments: {error}"));
    let mut fields: Map<String, Value> = match arguments.trim() {
        "" => Map::new(),
        json => serde_json::from_str(json).map_err(bad)?,
    };
    fields.retain(|_, value| !value.is_null());
    T::deserialize(&fields).or_else(|_| {
        let properties = &of::<T>()["properties"];
        let mended = |(name, value): (String, Value)| as_meant(value, &properties[&name]).map(|value| (name, value));
        serde_json::from_value(fields.into_iter().filter_map(mended).collect()).map_err(bad)
    })
}

/// A value that is plain in meaning but has the wrong form, in the form of `property`. `None` if it is left blank.
fn as_meant(value: Value, property: &Value) -> Option<Value> {
    let is_choice = property.get("enum").is_some();
    Some(match (property["type"].as_str(), value) {
        (Some("string"), Value::String(text)) if !is_choice => text.into(),
        (_, Value::String(text)) if text.trim().is_empty() => return None,
        (_, Value::String(text)) if is_choice => text.trim().to_lowercase().into(),
        (Some("array"), Value::String(text)) => {
            serde_json::from_str::<Vec<Value>>(&text).unwrap_or_else(|_| vec![text.into()]).into()
        }
        (Some("integer" | "boolean"), Value::String(text)) => serde_json::from_str(&text).unwrap_or(text.into()),
        (Some("integer"), Value::Number(number)) => match number.as_f64() {
            Some(float) if number.is_f64() && float.fract() == 0.0 => (float as i64).into(),
            _ => number.into(),
        },
        (Some("string"), Value::Number(number)) => number.to_string().into(),
        (_, value) => value,
    })
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;
    use serde_json::json;

    use super::*;

    #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
    #[serde(rename_all = "snake_case")]
    enum Depth {
        Basic,
        Advanced,
    }

    #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
    struct Args {
        /// What to find.
        query: String,
        depth: Option<Depth>,
        #[serde(default)]
        limit: u32,
    }

    #[test]
    fn schema_holds_only_what_a_model_needs() {
        let expected = json!({"type": "object", "required": ["query"], "properties": {
            "query": {"type": "string", "description": "What to find."},
            "depth": {"type": "string", "enum": ["basic", "advanced"]},
            "limit": {"type": "integer"},
        }});
        assert_eq!(of::<Args>(), expected);
    }

    #[test]
    fn a_plain_meaning_in_the_wrong_form_is_understood() {
        #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
        struct Loose {
            text: Option<String>,
            depth: Option<Depth>,
            count: Option<u32>,
            shared: Option<bool>,
            urls: Option<Vec<String>>,
        }
        for (written, meant) in [
            (json!({"text": "", "depth": "", "count": "", "urls": ""}), json!({"text": ""})),
            (json!({"text": " A ", "depth": "Basic"}), json!({"text": " A ", "depth": "basic"})),
            (json!({"count": "30", "shared": "false"}), json!({"count": 30, "shared": false})),
            (json!({"count": 30.0, "text": 7}), json!({"count": 30, "text": "7"})),
            (json!({"urls": "a.kr"}), json!({"urls": ["a.kr"]})),
            (json!({"urls": r#"["a.kr", "b.kr"]"#}), json!({"urls": ["a.kr", "b.kr"]})),
        ] {
            assert_eq!(decode(&written.to_string()), Ok(Loose::deserialize(meant).unwrap()), "{written}");
        }
        for unclear in
            [json!({"count": 1.5}), json!({"count": "몇"}), json!({"shared": "no"}), json!({"depth": "deep"})]
        {
            assert!(decode::<Loose>(&unclear.to_string()).is_err(), "{unclear}");
        }
    }

    #[test]
    fn null_is_an_argument_left_out() {
        let expected = Args { query: "우유".into(), depth: None, limit: 0 };
        assert_eq!(decode(r#"{"query": "우유", "limit": null}"#), Ok(expected));
        assert_eq!(decode::<Args>(""), Err(ToolError::new("Bad arguments: missing field `query`")));
    }
}
