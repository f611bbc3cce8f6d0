//! The `weather` tool, which also keeps where the home is.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use chrono::{Days, NaiveDate, NaiveDateTime, Timelike};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::day::Day;
use super::dust::{Dust, Level};
use super::outlook::{Outlook, Weather};
use super::port::{Coordinates, Hour};
use crate::base::{Audience, Caller, StoreResult};
use crate::tool::{Output, Permit, Plan, Receipt, Tool, ToolError, ToolResult};
use crate::undo::{Author, Change, NewChange, UndoOutcome, Undoer};
use crate::words::Words;

const KIND: &str = "home_location";
const TIMEOUT: Duration = Duration::from_secs(10);
const DAYS: usize = 10;

pub struct WeatherTool(pub Arc<Weather>);

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    latitude: Option<f64>,
    longitude: Option<f64>,
    /// Keep them as home's
    #[serde(default)]
    home: bool,
}

#[derive(Serialize, Deserialize)]
struct HomeMoved {
    before: Option<Coordinates>,
    after: Coordinates,
}

#[async_trait]
impl Tool for WeatherTool {
    const NAME: &'static str = "weather";
    const DESCRIPTION: &'static str = "Forecast and fine dust, at home or at coordinates you supply.";
    type Args = Args;

    fn plan(&self, _caller: &Caller, args: &Args) -> Plan {
        if args.home { Plan::write() } else { Plan::read() }
    }

    async fn call(&self, caller: &Caller, _permit: &dyn Permit, args: Args) -> ToolResult {
        let weather = &self.0;
        match (args.coordinates()?, args.home) {
            (Some(place), true) => {
                let receipt = self.set_home(caller, place).await?;
                Ok(Output::changed(format!("Kept as the home.\n{}", self.at_home(place).await), receipt))
            }
            (Some(place), false) => {
                let outlook = weather.ask(place, None, TIMEOUT).await;
                let offset = outlook.forecast.as_ref().ok().map(|forecast| forecast.offset);
                let now = offset.map_or_else(|| weather.local_now(), |offset| weather.clock.now().naive_utc() + offset);
                Ok(report(place, &outlook, now, weather.words).into())
            }
            (None, true) => {
                Err(ToolError::new("`home` keeps coordinates: give both, or leave it out for the home's weather."))
            }
            (None, false) => match weather.homes.home().await? {
                Some(home) => Ok(self.at_home(home).await.into()),
                None => Err(ToolError::new(
                    "The home's place is not known yet. Unless you know the neighbourhood, ask for it; \
                     then call with its latitude, longitude and home: true.",
                )),
            },
        }
    }
}

impl Args {
    fn coordinates(&self) -> Result<Option<Coordinates>, ToolError> {
        match (self.latitude, self.longitude) {
            // Models fill in zeros for what they leave out, and nobody lives there.
            (None | Some(0.0), None | Some(0.0)) => Ok(None),
            (Some(latitude), Some(longitude)) => Coordinates::new(latitude, longitude).map(Some).ok_or_else(|| {
                ToolError::new("`latitude` is from -90 to 90 and `longitude` from -180 to 180. Seoul is 37.57, 126.98.")
            }),
            _ => Err(ToolError::new("Give both `latitude` and `longitude`, or neither for the home.")),
        }
    }
}

impl WeatherTool {
    async fn at_home(&self, home: Coordinates) -> String {
        let outlook = self.0.at_home(home, TIMEOUT).await;
        report(home, &outlook, self.0.local_now(), self.0.words)
    }

    async fn set_home(&self, caller: &Caller, after: Coordinates) -> StoreResult<Receipt> {
        let Weather { homes, clock, words, .. } = &*self.0;
        let moved = HomeMoved { before: homes.home().await?, after };
        let change = NewChange::new(KIND, Author::of_call(caller, clock.now()), Audience::Household, words.home_kept());
        let id = homes.set_home(after, change.with_state(&moved)).await?;
        Ok(Receipt::new(words.home_kept(), id))
    }
}

#[async_trait]
impl Undoer for WeatherTool {
    fn kind(&self) -> &'static str {
        KIND
    }

    async fn undo(&self, change: &Change, _by: &Author) -> StoreResult<UndoOutcome> {
        let HomeMoved { before, after } = change.state()?;
        self.0.homes.restore_home(change.id, before, after).await
    }
}

/// Grades are in the household's language, since Korea's have set names.
fn report(place: Coordinates, outlook: &Outlook, now: NaiveDateTime, words: Words) -> String {
    let mut lines = vec![format!("At {place}, local time, °C. Name the source: Open-Meteo.com.")];
    lines.extend(outlook.forecast.as_ref().err().map(|cause| format!("No weather from Open-Meteo ({cause}). Say so.")));
    lines.push(match &outlook.dust {
        Ok(_) => "Dust is a model's daily mean in µg/m³ with Korea's grade, not a station's reading.".into(),
        Err(cause) => format!("No fine dust from Open-Meteo ({cause}). Say so."),
    });
    let hours = outlook.forecast.as_ref().map_or(&[][..], |forecast| &forecast.hours);
    for date in now.date().iter_days().take(DAYS) {
        let mut facts = Day::of(date, hours, now).map(|day| day_facts(&day)).unwrap_or_default();
        let dust = Dust::on(date, outlook.dust.as_deref().unwrap_or_default());
        let level = |name: &str, level: Level| format!("{name} {} {}", level.mean, level.in_words(words));
        facts.extend(dust.pm10.map(|pm10| level("PM10", pm10)));
        facts.extend(dust.pm2_5.map(|pm2_5| level("PM2.5", pm2_5)));
        if !facts.is_empty() {
            lines.push(format!("{}: {}", date.format("%a %F"), facts.join("; ")));
        }
        if date <= now.date() + Days::new(1) {
            lines.extend(by_the_hour(date, hours, now));
        }
    }
    lines.join("\n")
}

fn day_facts(day: &Day) -> Vec<String> {
    let mut facts: Vec<_> = day.sky.iter().map(|sky| sky.in_words(Words::English)).collect();
    facts.push(format!("{} to {}°", day.low, day.high));
    facts.extend(day.chance.map(|chance| format!("precipitation {chance}%")));
    let spells: Vec<_> = day.wet.iter().map(|spell| format!("{}-{}h", spell.start.hour(), spell.end.hour())).collect();
    facts.extend((!spells.is_empty()).then(|| format!("wet {}, {:.1} mm", spells.join(" "), day.millimetres)));
    facts
}

/// `7h -3°, 8h -2° 40%, …`
fn by_the_hour(date: NaiveDate, hours: &[Hour], now: NaiveDateTime) -> Option<String> {
    let said = |hour: &Hour| {
        let chance = hour.chance.filter(|chance| *chance > 0.0).map(|chance| format!(" {chance:.0}%"));
        format!("{}h {}°{}", hour.start.hour(), hour.celsius.round() as i64, chance.unwrap_or_default())
    };
    let coming: Vec<_> = hours.iter().filter(|hour| hour.start.date() == date && hour.end() > now).map(said).collect();
    (!coming.is_empty()).then(|| format!("  {}", coming.join(", ")))
}
