//! The web, through Tavily.

mod fetch;
mod search;
mod usage;

use std::sync::Arc;
use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use u1z_core::base::Clock;
use u1z_core::base::text::head;
use u1z_core::tool::ToolError;
use url::Url;

pub use fetch::WebFetch;
pub use search::WebSearch;
pub use usage::KeyState;

use crate::http::{Http, cause};

const DEFAULT_URL: &str = "https://api.tavily.com";
/// Three tries fit a tool's two minutes.
const TIMEOUT: Duration = Duration::from_secs(38);
const WAITS: [Duration; 2] = [Duration::from_millis(500), Duration::from_millis(1500)];

pub struct Tavily {
    base: String,
    key: SecretString,
    http: Http,
    clock: Arc<dyn Clock>,
}

#[derive(Clone, Copy, serde::Deserialize, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Depth {
    Basic,
    Advanced,
}

impl Depth {
    /// For a search, and for every five pages that are fetched.
    fn credits(depth: Option<Self>) -> u32 {
        match depth {
            None | Some(Self::Basic) => 1,
            Some(Self::Advanced) => 2,
        }
    }
}

enum Failure {
    Passing(String),
    Lasting(String),
}

impl Tavily {
    pub fn new(url: Option<Url>, key: SecretString, http: Http, clock: Arc<dyn Clock>) -> Self {
        let base = url.as_ref().map_or(DEFAULT_URL, Url::as_str).trim_end_matches('/').into();
        Self { base, key, http, clock }
    }

    /// Fields that are null are left out.
    async fn post<T: DeserializeOwned>(&self, path: &str, mut body: Value) -> Result<T, ToolError> {
        body.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
        let mut waits = WAITS.into_iter();
        loop {
            match (self.try_once(path, &body).await, waits.next()) {
                (Ok(answer), _) => return Ok(answer),
                (Err(Failure::Passing(_)), Some(wait)) => self.clock.sleep(wait).await,
                (Err(Failure::Passing(why) | Failure::Lasting(why)), _) => return Err(ToolError(why)),
            }
        }
    }

    async fn try_once<T: DeserializeOwned>(&self, path: &str, body: &Value) -> Result<T, Failure> {
        let request = self.http.client()?.post(format!("{}{path}", self.base)).timeout(TIMEOUT);
        let response = request.bearer_auth(self.key.expose_secret()).json(body).send().await?;
        let status = response.status();
        let lasting = |why: &str| Err(Failure::Lasting(why.into()));
        match status.as_u16() {
            200..300 => Ok(response.json().await?),
            401 => lasting("Tavily refused the API key. Tell the member that the owner must correct TAVILY_API_KEY."),
            432 | 433 => lasting("The Tavily plan's usage limit is reached. Tell the member; retrying won't help."),
            429 | 500.. => Err(Failure::Passing(format!("Tavily is unavailable for now: {status}."))),
            _ => {
                let error: Value = response.json().await.unwrap_or_default();
                let detail = error.pointer("/detail/error").or(error.get("detail")).unwrap_or(&error).to_string();
                lasting(&format!("Tavily rejected the request ({status}): {}", head(&detail, 400)))
            }
        }
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        // The parser's own words can quote a page.
        match error.is_decode() {
            true => Self::Passing("Tavily's answer could not be read.".into()),
            false => Self::Passing(format!("Tavily could not be reached: {}.", cause(&error))),
        }
    }
}
