//! Choosing a model: a provider's key, or a local server.

use std::time::Duration;

use anyhow::Context;
use serde::Deserialize;
use u1z_adapters::http::{self, Http};
use u1z_core::words::Words;
use url::Url;

use super::{config_file, offer_key, questions};
use crate::settings::Settings;

const GEMINI_KEY: &str = "GEMINI_API_KEY";
const OPENAI_KEY: &str = "OPENAI_API_KEY";
const OLLAMA: &str = "http://localhost:11434/v1";
const LISTING_TIMEOUT: Duration = Duration::from_secs(5);

enum Source {
    Gemini,
    OpenAi,
    Local,
}

pub fn is_set(settings: &Settings) -> bool {
    [GEMINI_KEY, OPENAI_KEY].iter().any(|key| settings.env.get(key).is_some()) || !settings.config.models.is_empty()
}

pub async fn choose(settings: &Settings, words: Words) -> anyhow::Result<()> {
    if is_set(settings) {
        return Ok(());
    }
    println!("\n{}", words.which_model());
    let sources = vec![
        (words.gemini_choice(), Source::Gemini),
        (words.local_choice(), Source::Local),
        (words.openai_choice(), Source::OpenAi),
    ];
    match questions::choose(sources, words)? {
        Some(Source::Gemini) => {
            offer_key(settings, GEMINI_KEY, &words.get_key_at("https://aistudio.google.com/apikey"))
        }
        Some(Source::OpenAi) => {
            offer_key(settings, OPENAI_KEY, &words.get_key_at("https://platform.openai.com/api-keys"))
        }
        Some(Source::Local) => choose_local(settings, words).await,
        None => Ok(()),
    }
}

async fn choose_local(settings: &Settings, words: Words) -> anyhow::Result<()> {
    let url = loop {
        let typed = questions::ask(&words.server_address(OLLAMA))?;
        if let Some(url) = base_url(typed.as_deref().unwrap_or(OLLAMA)) {
            break url;
        }
    };
    let name = match models_at(&url).await {
        Ok(mut names) if names.len() == 1 => names.pop(),
        Ok(names) => questions::choose(names.into_iter().map(|name| (name.clone(), name)).collect(), words)?,
        Err(error) => questions::ask(&words.model_name(&url, http::cause(&*error)))?,
    };
    let Some(name) = name else { return Ok(()) };
    config_file::set(settings, &["models", "main"], [("name", name.as_str().into()), ("url", url.into())])?;
    println!("{}", words.model_chosen(name));
    Ok(())
}

/// People type `pi:8080` for `http://pi:8080/v1`.
fn base_url(typed: &str) -> Option<String> {
    let mut url = Url::parse(&if typed.contains("://") { typed.into() } else { format!("http://{typed}") }).ok()?;
    if url.path() == "/" {
        url.set_path("v1");
    }
    matches!(url.scheme(), "http" | "https").then(|| url.as_str().trim_end_matches('/').into())
}

/// At least one name.
async fn models_at(url: &str) -> anyhow::Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Listing {
        data: Option<Vec<Listed>>,
    }
    #[derive(Deserialize)]
    struct Listed {
        id: String,
    }
    let request = Http::default().client()?.get(format!("{url}/models")).timeout(LISTING_TIMEOUT);
    let listing: Listing = request.send().await?.error_for_status()?.json().await?;
    let models = listing.data.filter(|models| !models.is_empty()).context("it has no model yet")?;
    Ok(models.into_iter().map(|model| model.id).collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_address_may_be_typed_in_part() {
        for typed in ["pi:8080", "http://pi:8080/", "http://pi:8080/v1/"] {
            assert_eq!(super::base_url(typed).unwrap(), "http://pi:8080/v1");
        }
        assert_eq!(super::base_url("ftp://pi"), None);
    }
}
