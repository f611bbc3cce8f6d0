//! The weather.

use std::sync::Arc;

use u1z_adapters::http::Http;
use u1z_adapters::open_meteo::OpenMeteo;
use u1z_core::weather::{Weather, WeatherTool};

use super::{Base, Features};
use crate::settings::Settings;

pub fn wire(base: &Base, features: &mut Features) -> anyhow::Result<Arc<Weather>> {
    let service = Arc::new(service(&base.settings, &base.http)?);
    let weather = Arc::new(Weather::new(service, base.database.clone(), base.clock.clone(), base.zone, base.words));
    let tool = Arc::new(WeatherTool(weather.clone()));
    features.tools.push(tool.clone());
    features.undoers.push(tool);
    Ok(weather)
}

pub fn service(settings: &Settings, http: &Http) -> anyhow::Result<OpenMeteo> {
    Ok(OpenMeteo::new(settings.env.parse("OPEN_METEO_BASE_URL")?, http.clone()))
}
