//! Weather and fine dust, for the `weather` tool, `/today` and briefings.

mod day;
mod dust;
mod home;
mod outlook;
mod port;
mod summary;
#[cfg(test)]
mod tests;
mod tool;

pub use home::HomeStore;
pub use outlook::Weather;
pub use port::{Coordinates, DustHour, Forecast, Forecaster, Hour, Sky};
pub use tool::WeatherTool;
