//! A stand-in for Open-Meteo that follows its OpenAPI files, and refuses what they don't list.
//!
//! Every day is the same: from 0° at midnight up by half a degree an hour, with 2 mm of rain in each hour from 14:00 to
//! 17:00, PM10 at 45 and PM2.5 at 40.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use axum::extract::Query;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use chrono::{NaiveDateTime, Offset, TimeDelta, Timelike, Utc};
use chrono_tz::Tz;
use serde_json::{Value, json};

use super::home::Home;
use super::server::Server;

pub const FORECAST: &str = "/v1/forecast";
pub const AIR_QUALITY: &str = "/v1/air-quality";
const PARAMETERS: [&str; 5] = ["latitude", "longitude", "timezone", "hourly", "forecast_days"];

type Parameters = BTreeMap<String, String>;

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Silent,
    /// Times, and null for every value.
    Empty,
    Status(u16),
    NotJson,
}

pub struct OpenMeteo {
    server: Server,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    faults: BTreeMap<&'static str, Fault>,
    requests: Vec<Parameters>,
}

impl OpenMeteo {
    pub fn serving(home: &mut Home) -> Self {
        let state = Arc::<Mutex<State>>::default();
        let route = |path: &'static str| {
            let state = state.clone();
            get(async move |Query(parameters): Query<Parameters>| {
                state.lock().unwrap().requests.push(parameters.clone());
                let fault = state.lock().unwrap().faults.get(path).copied();
                answer(path, &parameters, fault).await
            })
        };
        let server =
            Server::start(Router::new().route(FORECAST, route(FORECAST)).route(AIR_QUALITY, route(AIR_QUALITY)));
        let service = Self { server, state };
        home.set("OPEN_METEO_BASE_URL", service.server.url());
        service
    }

    /// From now on.
    pub fn fail(&self, path: &'static str, fault: Fault) {
        self.state.lock().unwrap().faults.insert(path, fault);
    }

    pub fn recover(&self) {
        self.state.lock().unwrap().faults.clear();
    }

    pub fn requests(&self) -> Vec<Parameters> {
        self.state.lock().unwrap().requests.clone()
    }
}

async fn answer(path: &str, parameters: &Parameters, fault: Option<Fault>) -> Response {
    match (fault, forecast(path, parameters, fault.is_some())) {
        (Some(Fault::Silent), _) => std::future::pending().await,
        (Some(Fault::Status(status)), _) => StatusCode::from_u16(status).unwrap().into_response(),
        (Some(Fault::NotJson), _) => "<html>Sign in to this network</html>".into_response(),
        (_, Ok(forecast)) => Json(forecast).into_response(),
        (_, Err(reason)) => (StatusCode::BAD_REQUEST, Json(json!({"error": true, "reason": reason}))).into_response(),
    }
}

fn forecast(path: &str, parameters: &Parameters, empty: bool) -> Result<Value, String> {
    if let Some(unknown) = parameters.keys().find(|name| !PARAMETERS.contains(&name.as_str())) {
        return Err(format!("the stand-in has no parameter {unknown}"));
    }
    let number = |name: &str, most: f64| {
        let value = parameters.get(name).and_then(|value| value.parse::<f64>().ok());
        value.filter(|value| value.abs() <= most).ok_or(format!("{name} must be a number of at most {most}"))
    };
    let (latitude, longitude) = (number("latitude", 90.0)?, number("longitude", 180.0)?);
    let days = number("forecast_days", if path == FORECAST { 16.0 } else { 7.0 })? as i64;
    let zone: Tz = match parameters.get("timezone").map_or("GMT", String::as_str) {
        "auto" if longitude < 30.0 => Tz::Europe__Paris,
        "auto" => Tz::Asia__Seoul,
        name => name.parse().map_err(|_| "Invalid timezone")?,
    };
    let now = Utc::now().with_timezone(&zone);
    let times: Vec<_> =
        (0..24 * days).map(|hour| NaiveDateTime::from(now.date_naive()) + TimeDelta::hours(hour)).collect();
    let mut hourly =
        json!({"time": times.iter().map(|time| time.format("%Y-%m-%dT%H:%M").to_string()).collect::<Value>()});
    for name in parameters.get("hourly").into_iter().flat_map(|names| names.split(',')) {
        let column = times
            .iter()
            .map(|time| value(path, name, time.hour()).map(|value| if empty { Value::Null } else { value }));
        hourly[name] = column.collect::<Option<Value>>().ok_or(format!("Cannot initialize a variable from {name}"))?;
    }
    Ok(json!({
        "latitude": latitude, "longitude": longitude, "elevation": 12.0, "generationtime_ms": 0.1,
        "timezone": zone.name(), "utc_offset_seconds": now.offset().fix().local_minus_utc(), "hourly": hourly,
    }))
}

/// Precipitation is that of the hour before.
fn value(path: &str, name: &str, hour: u32) -> Option<Value> {
    let rained = (15..=17).contains(&hour);
    Some(match (path, name) {
        (FORECAST, "temperature_2m") => json!(f64::from(hour) / 2.0),
        (FORECAST, "weather_code") => json!(if rained { 61 } else { 3 }),
        (FORECAST, "precipitation_probability") => json!(if rained { 80 } else { 5 }),
        (FORECAST, "precipitation") => json!(if rained { 2.0 } else { 0.0 }),
        (AIR_QUALITY, "pm10") => json!(45.0),
        (AIR_QUALITY, "pm2_5") => json!(40.0),
        _ => return None,
    })
}
