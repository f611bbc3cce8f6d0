//! Reading the arguments that a model wrote.

use serde_json::{Map, Value, json};

use super::schema::{self, LAST};
use super::{Tool, ToolError};

pub struct DecodedArguments<T> {
    pub args: T,
    pub last: bool,
}

/// # Errors
/// An argument is missing, unknown, of no use to this call, or has a value that cannot be understood.
pub fn decode<T: Tool>(tool: &T, json: &str) -> Result<DecodedArguments<T::Args>, ToolError> {
    let schema = schema::of::<T>();
    let known = schema["properties"].as_object().cloned().unwrap_or_default();
    let mut given = Map::new();
    for (name, value) in written(json, T::MAY_BE_EMPTY)? {
        let name = T::SYNONYMS.iter().find(|(synonym, _)| *synonym == name).map_or(name, |(_, meant)| (*meant).into());
        match known.get(&name) {
            Some(property) => given.extend(as_meant(value, property).map(|value| (name, value))),
            None => {
                let names: Vec<_> = known.keys().map(String::as_str).collect();
                return Err(bad(format!("{} has no `{name}`. It takes: {}", T::NAME, names.join(", "))));
            }
        }
    }
    let last = match given.remove(LAST) {
        Some(value) => value.as_bool().ok_or_else(|| bad("`last` is true or false"))?,
        None => false,
    };
    let filled_in: Vec<_> = given.iter().filter(|(_, value)| !is_filler(value)).map(|(name, _)| name.clone()).collect();
    let args = serde_path_to_error::deserialize(Value::Object(given)).map_err(bad)?;
    if let Some(used) = tool.uses(&args)
        && let Some(unused) = filled_in.iter().find(|name| !used.contains(&name.as_str()))
    {
        return Err(bad(format!("this call would ignore `{unused}`. It takes: {}", used.join(", "))));
    }
    Ok(DecodedArguments { args, last })
}

/// Reads the arguments of a call in a transcript, passing over any that `A` doesn't have.
pub fn decode_stored<A: serde::de::DeserializeOwned + schemars::JsonSchema>(json: &str) -> Option<A> {
    let properties = &schema::of_type::<A>()["properties"];
    let read = |(name, value): (String, Value)| as_meant(value, &properties[&name]).map(|value| (name, value));
    serde_json::from_value(written(json, &[]).ok()?.into_iter().filter_map(read).collect()).ok()
}

/// Whether a call that is not decoded yet has `last: true`.
pub fn says_last(json: &str) -> bool {
    let last = written(json, &[]).ok().and_then(|mut fields| fields.remove(LAST));
    last.and_then(|last| as_meant(last, &json!({"type": "boolean"}))) == Some(Value::Bool(true))
}

/// Models write `null` or `""` for an argument that they leave out, and nothing at all for no arguments.
fn written(json: &str, may_be_empty: &[&str]) -> Result<Map<String, Value>, ToolError> {
    let mut fields: Map<String, Value> = match json.trim() {
        "" => Map::new(),
        json => serde_json::from_str(json).map_err(bad)?,
    };
    fields.retain(|name, value| !value.is_null() && (value != "" || may_be_empty.contains(&name.as_str())));
    Ok(fields)
}

/// What a model that fills in every argument gives to those that it has no use for.
fn is_filler(value: &Value) -> bool {
    value == false || value == 0 || value == "" || value.as_array().is_some_and(Vec::is_empty)
}

/// A value that is plain in meaning but has the wrong form, in the form of `property`. `None` if it is left blank.
fn as_meant(value: Value, property: &Value) -> Option<Value> {
    let is_choice = property.get("enum").is_some();
    Some(match (property["type"].as_str(), value) {
        (Some("string"), Value::String(text)) if !is_choice => text.into(),
        (_, Value::String(text)) if text.trim().is_empty() => return None,
        (_, Value::String(text)) if is_choice => text.trim().to_lowercase().into(),
        (Some("array"), Value::Array(items)) => {
            items.into_iter().filter_map(|item| as_meant(item, &property["items"])).collect()
        }
        (Some("array"), one) => {
            let quoted_list = one.as_str().and_then(|text| serde_json::from_str::<Vec<Value>>(text).ok());
            return as_meant(quoted_list.unwrap_or_else(|| vec![one]).into(), property);
        }
        (Some("integer" | "number" | "boolean"), Value::String(text)) => {
            serde_json::from_str(&text).unwrap_or(text.into())
        }
        (Some("integer"), Value::Number(number)) => match number.as_f64() {
            Some(float) if number.is_f64() && float.fract() == 0.0 => (float as i64).into(),
            _ => number.into(),
        },
        (Some("string"), Value::Number(number)) => number.to_string().into(),
        (_, value) => value,
    })
}

fn bad(cause: impl std::fmt::Display) -> ToolError {
    ToolError(format!("Bad arguments, so nothing was done: {cause}"))
}

#[cfg(test)]
mod tests {
    use async_trait::async_trait;
    use schemars::JsonSchema;
    use serde::Deserialize;

    use super::*;
    use crate::base::Caller;
    use crate::tool::{Permit, Plan, ToolResult};

    #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
    #[serde(rename_all = "snake_case")]
    enum Action {
        Add,
        Show,
    }

    #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
    struct Args {
        /// What to keep.
        text: Option<String>,
        action: Option<Action>,
        count: Option<u32>,
        shared: Option<bool>,
        to: Option<Vec<String>>,
    }

    struct Notebook;

    #[async_trait]
    impl Tool for Notebook {
        const NAME: &'static str = "notebook";
        const DESCRIPTION: &'static str = "";
        const TAKES_LAST: bool = true;
        const SYNONYMS: &'static [(&'static str, &'static str)] = &[("note", "text")];
        type Args = Args;

        fn uses(&self, args: &Args) -> Option<&'static [&'static str]> {
            (args.action == Some(Action::Show)).then_some(&["action", "count"])
        }

        fn plan(&self, _: &Caller, _: &Args) -> Plan {
            Plan::write()
        }

        async fn call(&self, _: &Caller, _: &dyn Permit, _: Args) -> ToolResult {
            Ok("".into())
        }
    }

    fn read(written: &Value) -> Result<Args, String> {
        decode(&Notebook, &written.to_string()).map(|decoded| decoded.args).map_err(|error| error.0)
    }

    #[test]
    fn schema_holds_only_what_a_model_needs() {
        let expected = json!({"type": "object", "properties": {
            "text": {"type": "string", "description": "What to keep."},
            "action": {"type": "string", "enum": ["add", "show"]},
            "count": {"type": "integer"},
            "shared": {"type": "boolean"},
            "to": {"type": "array", "items": {"type": "string"}},
            "last": {"type": "boolean"},
        }});
        assert_eq!(schema::of::<Notebook>(), expected);
    }

    #[test]
    fn a_plain_meaning_in_the_wrong_form_is_understood() {
        for (written, meant) in [
            (json!({"text": "", "action": "", "count": " ", "to": "", "shared": null, "until": ""}), json!({})),
            (json!({"text": " A ", "action": "Add"}), json!({"text": " A ", "action": "add"})),
            (json!({"count": "30", "shared": "false"}), json!({"count": 30, "shared": false})),
            (json!({"count": 30.0, "note": 7}), json!({"count": 30, "text": "7"})),
            (json!({"to": "me"}), json!({"to": ["me"]})),
            (json!({"to": 7}), json!({"to": ["7"]})),
            (json!({"to": r#"["family", 7]"#}), json!({"to": ["family", "7"]})),
            (
                json!({"action": "show", "shared": false, "to": []}),
                json!({"action": "show", "shared": false, "to": []}),
            ),
        ] {
            assert_eq!(read(&written), Ok(Args::deserialize(meant).unwrap()), "{written}");
        }
        assert!(decode(&Notebook, "").is_ok());
    }

    #[test]
    fn what_is_unknown_unused_or_unclear_is_refused_by_name() {
        for (written, cause) in [
            (json!({"until": "2027-03-05"}), "notebook has no `until`. It takes: "),
            (json!({"action": "show", "text": "우유"}), "this call would ignore `text`. It takes: action, count"),
            (json!({"count": 1.5}), "count: invalid type"),
            (json!({"count": "몇"}), "count: invalid type"),
            (json!({"shared": "no"}), "shared: invalid type"),
            (json!({"action": "drop"}), "action: unknown variant `drop`"),
            (json!({"last": "soon"}), "`last` is true or false"),
        ] {
            let refusal = read(&written).unwrap_err();
            assert!(refusal.contains(cause), "{written}: {refusal}");
        }
    }

    #[test]
    fn last_is_read_for_the_tool() {
        let last = |json| decode(&Notebook, json).unwrap().last;
        assert_eq!([last("{}"), last(r#"{"last": true}"#), last(r#"{"last": "true"}"#)], [false, true, true]);
    }
}
