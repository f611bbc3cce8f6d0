//! The models that a service offers. Asking costs nothing, and proves the key.

use chrono::{DateTime, NaiveDate, Utc};
use secrecy::ExposeSecret;
use serde::Deserialize;
use u1z_core::models::{LlmError, Service};

use super::errors::Failure;
use crate::http::{Http, answered_at, cause};

pub struct Listing {
    pub models: Vec<Listed>,
    /// By the service's clock.
    pub read_at: Option<DateTime<Utc>>,
}

#[derive(Deserialize)]
pub struct Listed {
    pub id: String,
    pub shutdown_date: Option<NaiveDate>,
}

#[derive(Deserialize)]
struct Page {
    /// Null from an Ollama without models.
    data: Option<Vec<Listed>>,
}

impl Listing {
    /// It waits as long as the service does.
    pub async fn of(service: &Service, http: &Http) -> Result<Self, LlmError> {
        let unreachable = |error: reqwest::Error| LlmError::Unavailable(cause(&error));
        let url = format!("{}/models", service.url.as_str().trim_end_matches('/'));
        let mut request = http.client().map_err(unreachable)?.get(url);
        if let Some((_, key)) = &service.key {
            request = request.bearer_auth(key.expose_secret());
        }
        let response = request.send().await.map_err(unreachable)?;
        if !response.status().is_success() {
            return Err(Failure::read(response).await.classify(false));
        }
        let read_at = answered_at(response.headers());
        let page: Page = response.json().await.map_err(|_| LlmError::Rejected("it is no list of models".into()))?;
        Ok(Self { models: page.data.unwrap_or_default(), read_at })
    }

    /// Gemini and Ollama list longer names than they take.
    pub fn find(&self, name: &str) -> Option<&Listed> {
        self.models.iter().find(|model| {
            [Some(&*model.id), model.id.strip_prefix("models/"), model.id.strip_suffix(":latest")].contains(&Some(name))
        })
    }
}
