//! What the family reads of a forecast.

use chrono::{Days, NaiveDate, NaiveDateTime, TimeDelta};

use super::dust::{Dust, Grade};
use super::summary::summary;
use super::*;
use crate::words::Words;

const FRIDAY: NaiveDate = NaiveDate::from_ymd_opt(2027, 3, 5).unwrap();

fn at(hour: i64) -> NaiveDateTime {
    NaiveDateTime::from(FRIDAY) + TimeDelta::hours(hour)
}

/// Two clear days from -0.4°, with rain in those hours.
fn forecast(rainy: &[i64]) -> Result<Forecast, String> {
    let hour = |hour| {
        let (sky, chance, amount) = if rainy.contains(&hour) { (Sky::Rain, 80.0, 1.5) } else { (Sky::Clear, 0.0, 0.0) };
        let celsius = (hour % 24) as f64 / 2.0 - 0.4;
        Hour { start: at(hour), celsius, sky: Some(sky), chance: Some(chance), millimetres: Some(amount) }
    };
    Ok(Forecast { offset: TimeDelta::hours(9), hours: (0..48).map(hour).collect() })
}

fn dust(pm10: f64, pm2_5: f64) -> Vec<DustHour> {
    (0..30).map(|hour| DustHour { start: at(hour), pm10: Some(pm10), pm2_5: Some(pm2_5) }).collect()
}

fn lines(forecast: Result<Forecast, String>, dust: Result<Vec<DustHour>, String>, days: u64) -> Vec<String> {
    let text = summary(&forecast, &dust, FRIDAY..FRIDAY + Days::new(days), at(7), Words::Korean);
    text.lines().map(str::to_owned).collect()
}

#[test]
fn dust_has_koreas_grades() {
    use Grade::*;
    let pm10 = [(30.4, Good), (31.0, Moderate), (80.0, Moderate), (81.0, Bad), (150.0, Bad), (151.0, VeryBad)];
    let pm2_5 = [(15.0, Good), (15.5, Moderate), (35.0, Moderate), (36.0, Bad), (75.0, Bad), (76.0, VeryBad)];
    let cases = pm10.map(|(value, grade)| (dust(value, 0.0), grade)).into_iter();
    for (hours, grade) in cases.chain(pm2_5.map(|(value, grade)| (dust(0.0, value), grade))) {
        assert_eq!(Dust::on(FRIDAY, &hours).grade(), Some(grade), "{:?}", hours[0]);
    }
}

#[test]
fn a_day_names_the_rain_that_is_still_to_come_and_a_dusty_spell() {
    let mut hours = dust(40.0, 20.0);
    hours[9].pm2_5 = Some(50.0);
    let expected = [
        "🌧️ 비 · 최저 0° 최고 11° · 강수 확률 80%",
        "☔ 오후 2시–4시, 밤 11시부터 · 약 5mm",
        "🍃 미세먼지 보통 · 초미세먼지 보통(한때 나쁨)",
        &Words::Korean.weather_credit(),
    ];
    assert_eq!(lines(forecast(&[2, 14, 15, 23]), Ok(hours), 1), expected);
    assert_eq!(lines(forecast(&[2]), Ok(dust(1.0, 1.0)), 1)[0], "☀️ 맑음 · 최저 0° 최고 11° · 강수 확률 0%");
}

#[test]
fn a_week_has_a_line_for_each_day_that_is_known() {
    let expected = ["금 ☀️ 0°/11° · 미세먼지 나쁨", "토 🌧️ 0°/11° · 강수 확률 80%", &Words::Korean.weather_credit()];
    assert_eq!(lines(forecast(&[30]), Ok(dust(20.0, 40.0)), 7), expected);
}

#[test]
fn a_part_that_failed_is_named_beside_the_other() {
    let down = || "응답이 없어요".to_owned();
    assert_eq!(lines(forecast(&[]), Err(down()), 1)[1], Words::Korean.dust_failed(down()));
    let only_dust = lines(Err(down()), Ok(dust(200.0, 10.0)), 1);
    assert_eq!(only_dust[..2], ["😷 미세먼지 매우 나쁨 · 초미세먼지 좋음", &Words::Korean.weather_failed(down())]);
    assert_eq!(lines(Err(down()), Err(down()), 7), [Words::Korean.weather_failed(down())]);
}

#[test]
fn coordinates_keep_two_decimals() {
    assert_eq!(Coordinates::new(37.556_04, -0.004_9).unwrap().to_string(), "37.56, 0.00");
    assert_eq!([Coordinates::new(126.9, 37.5), Coordinates::new(f64::NAN, 0.0)], [None, None]);
}
