//! `web_fetch`

use std::sync::Arc;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use u1z_core::base::text::head;
use u1z_core::base::{Caller, is_web};
use u1z_core::gate::PaymentDomains;
use u1z_core::models::WebCredits;
use u1z_core::tool::{Effect, Output, Permit, Plan, ProposedAction, Tool, ToolError, ToolResult};
use url::{ParseError, Url};

use super::{Depth, Tavily};

/// Tavily's limit.
const MOST_URLS: usize = 20;
/// That many of these fit what is kept of a long output.
const PAGE_BYTES: usize = 500_000;

pub struct WebFetch {
    pub tavily: Arc<Tavily>,
    pub credits: Arc<WebCredits>,
    pub payment: PaymentDomains,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    urls: Vec<String>,
    format: Option<Format>,
    extract_depth: Option<Depth>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    Markdown,
    Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Extracted {
    results: Vec<Page>,
    failed_results: Vec<Page>,
}

#[derive(Deserialize)]
struct Page {
    url: String,
    raw_content: Option<String>,
    error: Option<String>,
}

impl WebFetch {
    /// The addresses to fetch, each once, and a line for each of the others.
    fn sort(&self, given: &[String]) -> (Vec<Url>, Vec<String>) {
        let (mut urls, mut failures) = (Vec::new(), Vec::new());
        for text in given {
            match self.address(text) {
                Ok(url) if urls.contains(&url) => {}
                Ok(_) if urls.len() == MOST_URLS => {
                    failures.push(failed(text, &format!("{MOST_URLS} at most per call.")))
                }
                Ok(url) => urls.push(url),
                Err(why) => failures.push(failed(text, &why)),
            }
        }
        (urls, failures)
    }

    fn address(&self, text: &str) -> Result<Url, String> {
        let parsed = match Url::parse(text) {
            Err(ParseError::RelativeUrlWithoutBase) => Url::parse(&format!("https://{}", text.trim())),
            parsed => parsed,
        };
        let url = parsed.ok().filter(is_web).ok_or("It is not a web address.")?;
        self.payment.check_url(&url).map_err(|refusal| refusal.0)?;
        Ok(url)
    }

    /// A redirect can end at a payment site.
    fn read(&self, Page { url, raw_content, error }: Page) -> Result<String, String> {
        self.address(&url).map_err(|why| failed(&url, &why))?;
        let text = raw_content.as_deref().map(str::trim).filter(|text| !text.is_empty());
        let text = text.ok_or_else(|| failed(&url, error.as_deref().unwrap_or("The page has no text.")))?;
        let cut = if text.len() > PAGE_BYTES { "\n(The rest of the page is left out.)" } else { "" };
        Ok(format!("# {url}\n{}{cut}", head(text, PAGE_BYTES)))
    }
}

#[async_trait]
impl Tool for WebFetch {
    const NAME: &'static str = "web_fetch";
    const DESCRIPTION: &'static str = "Read web pages.";
    type Args = Args;

    fn plan(&self, _caller: &Caller, args: &Args) -> Plan {
        let (urls, _) = self.sort(&args.urls);
        let action = urls.iter().map(Url::as_str).collect::<Vec<_>>().join("\n");
        Plan::of(ProposedAction::new([Effect::Read].into_iter().chain(urls.into_iter().map(Effect::Open)), action))
    }

    async fn call(&self, caller: &Caller, _permit: &dyn Permit, args: Args) -> ToolResult {
        let (urls, mut failures) = self.sort(&args.urls);
        if urls.is_empty() {
            return Err(ToolError(if failures.is_empty() {
                "Give at least one URL.".into()
            } else {
                failures.join("\n")
            }));
        }
        let request = json!({"urls": urls, "format": args.format, "extract_depth": args.extract_depth});
        let credits = Depth::credits(args.extract_depth) * urls.len().div_ceil(5) as u32;
        let Extracted { results: mut pages, failed_results } =
            self.credits.spend(caller, credits, self.tavily.post("/extract", request)).await?;
        pages.extend(failed_results);
        // With as many as were asked for, another address is a redirect's.
        if pages.len() < urls.len() {
            let answered: Vec<_> = pages.iter().filter_map(|page| Url::parse(&page.url).ok()).collect();
            let missing = urls.iter().filter(|url| !answered.contains(url));
            failures.extend(missing.map(|url| failed(url.as_str(), "Nothing came back.")));
        }
        let mut texts = Vec::new();
        for page in pages {
            self.read(page).map_or_else(|failure| failures.push(failure), |text| texts.push(text));
        }
        // Failures first, where no cut of a long output hides them.
        Ok(Output::outside([failures.join("\n"), texts.join("\n\n")].join("\n\n").trim()))
    }
}

fn failed(url: &str, why: &str) -> String {
    format!("Failed: {url} - {why}")
}
