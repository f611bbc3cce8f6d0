//! A tool's argument type as a JSON schema.

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};

use super::Tool;

/// With it, the model says that nothing remains to do once this call has succeeded.
pub const LAST: &str = "last";

/// The schema in the fewest tokens, and in the subset that every provider accepts.
pub fn of_type<A: schemars::JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07()
        .with(|settings| {
            settings.inline_subschemas = true;
            settings.meta_schema = None;
        })
        .with_transform(RecursiveTransform(trim));
    let mut schema = settings.into_generator().into_root_schema_for::<A>();
    schema.remove("description");
    schema.to_value()
}

/// The schema of a tool's arguments, with `last` if it takes that.
pub fn of<T: Tool>() -> Value {
    let mut schema = of_type::<T::Args>();
    if T::TAKES_LAST {
        // The system prompt explains it, once for all tools.
        schema["properties"][LAST] = json!({"type": "boolean"});
    }
    schema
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
