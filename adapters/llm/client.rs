//! An async-openai client that tries once, and keeps a failure whole.

use async_openai::config::Config;
use async_openai::error::OpenAIError;
use async_openai::middleware::HttpRequestFactory;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use secrecy::{ExposeSecret, SecretString};
use u1z_core::models::Service;

use super::errors::Failure;
use crate::http::Http;

pub type Client = async_openai::Client<Endpoint>;

/// The library's own configuration reads `OPENAI_*` variables, and would send them to any server.
pub struct Endpoint {
    base: String,
    key: SecretString,
}

pub fn to(service: &Service, http: &Http) -> Result<Client, Failure> {
    let http = http.client().map_err(OpenAIError::Reqwest)?.clone();
    let endpoint = Endpoint {
        base: service.url.as_str().trim_end_matches('/').into(),
        key: service.key.as_ref().map(|(_, key)| key.clone()).unwrap_or_default(),
    };
    let client = Client::build(http.clone(), endpoint);
    // The library would retry on its own, and lose the status and `Retry-After` of errors not shaped like OpenAI's.
    Ok(client.with_http_service(tower::service_fn(move |request| send(http.clone(), request))))
}

async fn send(http: reqwest::Client, request: HttpRequestFactory) -> Result<reqwest::Response, OpenAIError> {
    let response = http.execute(request.build().await?).await?;
    if response.status().is_success() {
        return Ok(response);
    }
    Err(OpenAIError::Boxed(Box::new(Failure::read(response).await)))
}

impl Config for Endpoint {
    fn headers(&self) -> HeaderMap {
        let key = Some(self.key.expose_secret()).filter(|key| !key.is_empty());
        let bearer = key.and_then(|key| HeaderValue::try_from(format!("Bearer {key}")).ok());
        HeaderMap::from_iter(bearer.map(|mut bearer| {
            bearer.set_sensitive(true);
            (AUTHORIZATION, bearer)
        }))
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.base)
    }

    fn query(&self) -> Vec<(&str, &str)> {
        Vec::new()
    }

    fn api_base(&self) -> &str {
        &self.base
    }

    fn api_key(&self) -> &SecretString {
        &self.key
    }
}
