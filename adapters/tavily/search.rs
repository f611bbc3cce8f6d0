//! `web_search`

use std::sync::Arc;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use u1z_core::base::Caller;
use u1z_core::base::text::head;
use u1z_core::gate::PaymentDomains;
use u1z_core::models::WebCredits;
use u1z_core::tool::{Effect, Output, Permit, Plan, ProposedAction, Tool, ToolError, ToolResult};
use url::Url;

use super::{Depth, Tavily};

/// Tavily's limit, in characters.
const LONGEST_QUERY: usize = 400;
/// Five of these fit one tool result.
const EXCERPT_BYTES: usize = 2800;

pub struct WebSearch {
    pub tavily: Arc<Tavily>,
    pub credits: Arc<WebCredits>,
    pub payment: PaymentDomains,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    query: String,
    search_depth: Option<Depth>,
    topic: Option<Topic>,
    time_range: Option<TimeRange>,
    /// e.g. south korea
    country: Option<String>,
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Topic {
    General,
    News,
    Finance,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum TimeRange {
    Day,
    Week,
    Month,
    Year,
}

#[derive(Deserialize)]
struct Found {
    results: Vec<Hit>,
}

#[derive(Deserialize)]
struct Hit {
    url: String,
    title: Option<String>,
    content: Option<String>,
    published_date: Option<String>,
}

#[async_trait]
impl Tool for WebSearch {
    const NAME: &'static str = "web_search";
    const DESCRIPTION: &'static str = "Search the web.";
    type Args = Args;

    fn plan(&self, _caller: &Caller, _args: &Args) -> Plan {
        Plan::of(ProposedAction::new([Effect::Read, Effect::Browse], ""))
    }

    async fn call(&self, caller: &Caller, _permit: &dyn Permit, args: Args) -> ToolResult {
        let query = args.query.trim();
        if !(1..LONGEST_QUERY).contains(&query.chars().count()) {
            return Err(ToolError(format!("Give a query of fewer than {LONGEST_QUERY} characters.")));
        }
        // Tavily refuses a country with any other topic.
        let general = matches!(args.topic, None | Some(Topic::General));
        let country = args.country.map(|name| name.trim().to_lowercase()).filter(|name| general && !name.is_empty());
        let request = json!({
            "query": query, "search_depth": args.search_depth, "topic": args.topic, "time_range": args.time_range,
            "country": country,
        });
        let search = self.tavily.post("/search", request);
        let Found { results } = self.credits.spend(caller, Depth::credits(args.search_depth), search).await?;
        let open = |hit: &Hit| Url::parse(&hit.url).is_ok_and(|url| self.payment.check_url(&url).is_ok());
        let hits: Vec<_> = results.into_iter().filter(open).map(describe).collect();
        Ok(if hits.is_empty() { "Nothing was found.".into() } else { Output::outside(hits.join("\n\n")) })
    }
}

impl Tavily {
    /// One plain search, to prove that searching works.
    pub async fn count_results(&self, query: &str) -> Result<usize, ToolError> {
        let Found { results } = self.post("/search", json!({ "query": query })).await?;
        Ok(results.len())
    }
}

fn describe(hit: Hit) -> String {
    let excerpt = hit.content.map(|content| head(content.trim(), EXCERPT_BYTES).to_owned());
    [hit.title, Some(hit.url), hit.published_date, excerpt].into_iter().flatten().collect::<Vec<_>>().join("\n")
}
