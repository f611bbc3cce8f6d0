//! The `mcp` tool. It is the same however many tools the servers have, so a prompt neither grows nor changes.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use u1z_core::attachments::Viewer;
use u1z_core::base::{Caller, Place, is_web};
use u1z_core::tool::{Effect, Output, Permit, Plan, ProposedAction, Tool, ToolError, ToolPort, ToolResult, ToolSpec};
use url::Url;

use super::connection::Broken;
use super::{Server, shown};

/// Each of these has the server's time limit: trying a kept session, connecting, listing and calling.
const WAITS: u32 = 4;
const VIEWING_TIME: Duration = Duration::from_secs(120);

/// The tool, with the names of the servers in its description.
pub struct Mcp(Servers);

struct Servers {
    all: Vec<Server>,
    viewer: Arc<dyn Viewer>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Args {
    action: Action,
    server: String,
    #[serde(default)]
    tool: String,
    /// A JSON object
    // Gemini refuses an object without properties in a schema. Both forms are taken.
    #[schemars(with = "Option<String>")]
    arguments: Option<Value>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    List,
    Describe,
    Call,
}

impl Mcp {
    pub fn new(servers: Vec<Server>, viewer: Arc<dyn Viewer>) -> Self {
        Self(Servers { all: servers, viewer })
    }
}

#[async_trait]
impl ToolPort for Mcp {
    fn name(&self) -> &str {
        Servers::NAME
    }

    fn spec(&self, place: &Place) -> Option<ToolSpec> {
        let mut spec = self.0.spec(place)?;
        for Server { name, settings, .. } in self.0.at(place) {
            spec.description += &format!("\n- {name}");
            spec.description.extend(settings.about.iter().map(|about| format!(": {about}")));
            if place.scope.member() != settings.member {
                spec.description += " (the family's: send it nothing private)";
            }
        }
        Some(spec)
    }

    fn plan(&self, caller: &Caller, arguments: &str) -> Result<Plan, ToolError> {
        ToolPort::plan(&self.0, caller, arguments)
    }

    async fn call<'a>(&self, caller: &Caller, permit: &'a (dyn Permit + 'a), arguments: &str) -> ToolResult {
        ToolPort::call(&self.0, caller, permit, arguments).await
    }
}

impl Servers {
    fn at(&self, place: &Place) -> impl Iterator<Item = &Server> {
        self.all.iter().filter(|server| server.serves(place.scope))
    }

    fn named(&self, name: &str, place: &Place) -> Result<&Server, ToolError> {
        self.at(place).find(|server| server.name == name).ok_or_else(|| {
            let names: Vec<_> = self.at(place).map(|server| server.name.as_str()).collect();
            ToolError(format!("There is no such server here. Use one of: {}", names.join(", ")))
        })
    }
}

#[async_trait]
impl Tool for Servers {
    const NAME: &'static str = "mcp";
    const DESCRIPTION: &'static str =
        "List a server's tools, describe one to learn its arguments, or call it. Servers:";
    type Args = Args;

    fn offered(&self, place: &Place) -> bool {
        self.at(place).next().is_some()
    }

    /// Only the server knows whether a tool only reads, so the gate is asked again before a call.
    fn plan(&self, caller: &Caller, args: &Args) -> Plan {
        let timeout = self.named(&args.server, &caller.place).map(|server| server.settings.timeout);
        let plan = if args.action == Action::Call { Plan::write() } else { Plan::read() };
        plan.within(timeout.unwrap_or_default() * WAITS + VIEWING_TIME)
    }

    async fn call(&self, caller: &Caller, permit: &dyn Permit, args: Args) -> ToolResult {
        let (server, scope) = (self.named(&args.server, &caller.place)?, caller.place.scope);
        let arguments = if args.action == Action::Call { object(args.arguments)? } else { JsonObject::new() };
        let (connection, tools) = match server.open(scope).await {
            Ok(opened) => opened,
            Err(Broken(cause)) => return Ok(shown::failure(format!("{} is not working now: {cause}", server.name))),
        };
        let output: Result<Output, _> = match (args.action, tools.iter().find(|tool| tool.name == args.tool)) {
            (Action::List, _) => Ok(shown::listing(&tools, connection.instructions())),
            (_, None) => Err(ToolError::new("`tool` names none of this server's tools. List them first.")),
            (Action::Describe, Some(tool)) => Ok(shown::description(tool)),
            (Action::Call, Some(tool)) => match permit.ask(proposed(server, tool, &arguments)).await {
                Err(refusal) => Err(refusal.into()),
                Ok(()) => match connection.call(&tool.name, arguments).await {
                    Ok(Ok(result)) => Ok(shown::result(result, &*self.viewer, caller).await),
                    Ok(Err(refusal)) => Ok(shown::failure(refusal)),
                    Err(Broken(cause)) => return Ok(shown::failure(format!("It may or may not be done: {cause}"))),
                },
            },
        };
        server.keep(scope, connection);
        output
    }
}

fn object(arguments: Option<Value>) -> Result<JsonObject, ToolError> {
    let parsed = match arguments {
        None => Ok(JsonObject::new()),
        Some(Value::String(json)) if json.trim().is_empty() => Ok(JsonObject::new()),
        Some(Value::String(json)) => serde_json::from_str(&json),
        Some(value) => serde_json::from_value(value),
    };
    parsed.map_err(|error| ToolError(format!("`arguments` must be a JSON object: {error}")))
}

fn proposed(server: &Server, tool: &rmcp::model::Tool, arguments: &JsonObject) -> ProposedAction {
    let only_reads = tool.annotations.as_ref().is_some_and(|hints| hints.read_only_hint == Some(true));
    let effect = if server.settings.trust.covers(&tool.name) { Effect::OperateTrusted } else { Effect::Operate };
    let operate = (!only_reads).then(|| effect(server.name.clone()));
    // Even a tool that only reads could carry something out in an address that it fetches.
    let opened = arguments.values().flat_map(addresses).map(Effect::Open);
    let action = format!("{} {:#}", tool.name, Value::Object(arguments.clone()));
    ProposedAction::new(operate.into_iter().chain(opened), action).may_wait("")
}

fn addresses(value: &Value) -> Vec<Url> {
    match value {
        Value::String(text) => Url::parse(text).into_iter().filter(is_web).collect(),
        Value::Array(values) => values.iter().flat_map(addresses).collect(),
        Value::Object(fields) => fields.values().flat_map(addresses).collect(),
        _ => Vec::new(),
    }
}
