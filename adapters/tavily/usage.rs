//! How the key stands. Asking costs no credit.

use secrecy::ExposeSecret;
use serde_json::Value;

use super::Tavily;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyState {
    Good,
    Spent,
    Refused,
}

impl Tavily {
    /// It waits as long as Tavily does.
    pub async fn key_state(&self) -> reqwest::Result<KeyState> {
        let request = self.http.client()?.get(format!("{}/usage", self.base));
        let response = request.bearer_auth(self.key.expose_secret()).send().await?;
        if response.status() == reqwest::StatusCode::UNAUTHORIZED {
            return Ok(KeyState::Refused);
        }
        let usage: Value = response.error_for_status().map_err(reqwest::Error::without_url)?.json().await?;
        let (key, account) = (&usage["key"], &usage["account"]);
        let reached =
            |used: &Value, limit: &Value| used.as_u64().zip(limit.as_u64()).is_some_and(|(used, limit)| used >= limit);
        let pays_for_more = account["paygo_limit"].as_u64() > account["paygo_usage"].as_u64();
        let spent = reached(&key["usage"], &key["limit"])
            || reached(&account["plan_usage"], &account["plan_limit"]) && !pays_for_more;
        Ok(if spent { KeyState::Spent } else { KeyState::Good })
    }
}
