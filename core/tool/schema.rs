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
pub fn decode<T: DeserializeOwned>(arguments: &str) -> Result<T, ToolError> {
    let bad = |error| ToolError(format!("Bad arguments: {error}"));
    let mut fields: Map<String, Value> = match arguments.trim() {
        "" => Map::new(),
        json => serde_json::from_str(json).map_err(bad)?,
    };
    fields.retain(|_, value| !value.is_null());
    serde_json::from_value(fields.into()).map_err(bad)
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
    fn null_is_an_argument_left_out() {
        let expected = Args { query: "우유".into(), depth: None, limit: 0 };
        assert_eq!(decode(r#"{"query": "우유", "limit": null}"#), Ok(expected));
        assert_eq!(decode::<Args>(""), Err(ToolError::new("Bad arguments: missing field `query`")));
    }
}
