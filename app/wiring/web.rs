//! Tavily and YouTube.

use std::sync::Arc;

use u1z_adapters::clock::SystemClock;
use u1z_adapters::http::Http;
use u1z_adapters::tavily::{Tavily, WebFetch, WebSearch};
use u1z_adapters::youtube::{AnalyzeYoutube, YtDlp};
use u1z_core::models::{ModelGateway, WebCredits};

use super::{Base, Features};
use crate::settings::Settings;

pub fn wire(base: &Base, models: &Arc<dyn ModelGateway>, features: &mut Features) -> anyhow::Result<()> {
    if let Some(tavily) = tavily(&base.settings, &base.http)?.map(Arc::new) {
        let payment = base.settings.env.payment_domains()?;
        let credits = Arc::new(WebCredits::new(super::models::budget(base)?));
        features.listeners.push(credits.clone());
        features.tools.push(Arc::new(WebSearch {
            tavily: tavily.clone(),
            credits: credits.clone(),
            payment: payment.clone(),
        }));
        features.tools.push(Arc::new(WebFetch { tavily, credits, payment }));
    }
    match yt_dlp(&base.settings) {
        Some(yt_dlp) => {
            features.tools.push(Arc::new(AnalyzeYoutube { yt_dlp, models: models.clone(), words: base.words }))
        }
        None => tracing::info!(
            "analyze_youtube is off: {} is not installed",
            base.settings.config.youtube.program.display()
        ),
    }
    Ok(())
}

pub fn tavily(Settings { env, .. }: &Settings, http: &Http) -> anyhow::Result<Option<Tavily>> {
    let Some(key) = env.secret("TAVILY_API_KEY") else { return Ok(None) };
    Ok(Some(Tavily::new(env.parse("TAVILY_BASE_URL")?, key, http.clone(), Arc::new(SystemClock::default()))))
}

pub fn yt_dlp(settings: &Settings) -> Option<YtDlp> {
    let named = &settings.config.youtube.program;
    let program = if named.components().count() > 1 { settings.resolve(named) } else { named.clone() };
    YtDlp::find(&program, |name| settings.env.get(name).map(Into::into))
}
