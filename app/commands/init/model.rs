//! Choosing a model: a provider's key, or a local server.

use toml_edit::{Item, value};
use u1z_core::base::is_web;
use u1z_core::models::{Model, Provider, Role, Service};
use url::Url;

use super::{checks, config_file, keys, questions, show};
use crate::commands::doctor::Checks;
use crate::settings::Settings;
use crate::wiring;

const OLLAMA: &str = "http://localhost:11434/v1";
/// What `[models.main]` may say that holds only for the server that it named before.
const OF_THE_OLD_SERVER: [&str; 6] = ["key", "api", "price", "context", "max_output", "reasoning"];

enum Source {
    OpenAi,
    Local,
    Gemini,
}

pub fn is_set(settings: &Settings) -> bool {
    main_model(settings).is_some()
}

pub async fn choose(settings: &Settings) -> anyhow::Result<()> {
    let words = settings.config.language;
    println!("{}", words.which_model());
    let sources = vec![
        (words.openai_choice(), Source::OpenAi),
        (words.local_choice(), Source::Local),
        (words.gemini_choice(), Source::Gemini),
    ];
    match questions::choose(sources, &words.which_number())? {
        Some(Source::OpenAi) => enter_key(settings, "OPENAI_API_KEY", "https://platform.openai.com/api-keys").await?,
        Some(Source::Local) => choose_local(settings).await?,
        Some(Source::Gemini) if agrees_to_gemini(settings)? => {
            enter_key(settings, "GEMINI_API_KEY", "https://aistudio.google.com/apikey").await?;
        }
        Some(Source::Gemini) | None => {}
    }
    if let Some(model) = main_model(&Settings::load()?) {
        println!("{}", words.model_chosen(model.name));
    }
    Ok(())
}

/// Google may read what a free key sends, and nothing in a key tells whether it is one.
fn agrees_to_gemini(settings: &Settings) -> anyhow::Result<bool> {
    let words = settings.config.language;
    if is_set(settings) {
        println!("{}", words.gemini_gets_conversations());
    }
    Ok(questions::confirm(&words.is_gemini_billing_on(), false)?
        || questions::confirm(&words.accept_free_gemini(), false)?)
}

async fn enter_key(settings: &Settings, variable: &str, made_at: &str) -> anyhow::Result<()> {
    println!("{}", settings.config.language.get_key_at(made_at));
    if keys::enter(settings, variable, async |checks: &Checks| checks.model_key(variable).await).await? {
        offer_to_leave_own_server(settings)?;
    }
    Ok(())
}

fn main_model(settings: &Settings) -> Option<Model> {
    wiring::models::model_roles(settings).ok()?.chain(Role::Main).first().copied().cloned()
}

/// While `[models.main]` names a server, a provider's key changes nothing in conversations.
fn offer_to_leave_own_server(settings: &Settings) -> anyhow::Result<()> {
    let Some(own) = main_model(settings).filter(|model| model.service.provider == Provider::Other) else {
        return Ok(());
    };
    if questions::confirm(&settings.config.language.replace_model(own.name), true)? {
        config_file::set(settings, &["models"], [("main", Item::None)])?;
    }
    Ok(())
}

async fn choose_local(settings: &Settings) -> anyhow::Result<()> {
    let words = settings.config.language;
    let url = loop {
        let typed = questions::ask(&words.server_address(OLLAMA))?;
        if let Some(url) = base_url(typed.as_deref().unwrap_or(OLLAMA)) {
            break url;
        }
    };
    let service = Service { provider: Provider::Other, url: url.parse()?, key: None };
    let (finding, listing) = checks()?.listing(&service).await;
    show(&finding);
    let mut names: Vec<_> = listing.into_iter().flat_map(|listing| listing.models).map(|model| model.id).collect();
    let name = match names.len() {
        0 => questions::ask(&words.model_name())?,
        1 => names.pop(),
        _ => questions::choose(names.into_iter().map(|name| (name.clone(), name)).collect(), &words.which_number())?,
    };
    let Some(name) = name else { return Ok(()) };
    let moved = main_model(settings).is_none_or(|old| old.service.url != service.url);
    let dropped = OF_THE_OLD_SERVER.into_iter().filter(|_| moved).map(|key| (key, Item::None));
    config_file::set(
        settings,
        &["models", "main"],
        [("name", value(name)), ("url", value(url))].into_iter().chain(dropped),
    )
}

/// People type `pi:8080` for `http://pi:8080/v1`.
fn base_url(typed: &str) -> Option<String> {
    let mut url = Url::parse(&if typed.contains("://") { typed.into() } else { format!("http://{typed}") }).ok()?;
    if url.path() == "/" {
        url.set_path("v1");
    }
    is_web(&url).then(|| url.as_str().trim_end_matches('/').into())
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
