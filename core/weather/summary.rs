//! The weather as the family reads it.

use std::ops::Range;

use chrono::{Datelike, NaiveDate, NaiveDateTime};

use super::day::Day;
use super::dust::{Dust, Grade};
use super::port::{DustHour, Forecast};
use crate::base::text::join_present;
use crate::words::Words;

/// A lower chance of rain is not worth a word, in percent.
const NOTABLE_CHANCE: i64 = 30;
const MOST_SPELLS: usize = 3;

pub fn summary(
    forecast: &Result<Forecast, String>,
    dust: &Result<Vec<DustHour>, String>,
    days: Range<NaiveDate>,
    now: NaiveDateTime,
    words: Words,
) -> String {
    let hours = forecast.as_ref().map_or(&[][..], |forecast| &forecast.hours);
    let dust_on = |day| Dust::on(day, dust.as_deref().unwrap_or_default());
    let mut lines = Vec::new();
    let mut covered = false;
    for date in days.start.iter_days().take_while(|date| *date < days.end) {
        let day = Day::of(date, hours, now);
        covered |= day.is_some();
        if days.start.succ_opt() == Some(days.end) {
            lines.extend(day.iter().flat_map(|day| [Some(headline(day, words)), wet_line(day, words)]).flatten());
            lines.extend(dust_line(dust_on(date), words));
        } else {
            lines.extend(day.map(|day| brief_line(date, &day, dust_on(date), words)));
        }
    }
    let credit = (!lines.is_empty()).then(|| words.weather_credit());
    match (forecast, dust) {
        (Err(cause), _) => lines.push(words.weather_failed(words.cause(cause))),
        (Ok(_), _) if !covered => lines.push(words.weather_failed(words.weather_empty())),
        (Ok(_), Err(cause)) => lines.push(words.dust_failed(words.cause(cause))),
        (Ok(_), Ok(_)) => {}
    }
    lines.extend(credit);
    lines.join("\n")
}

/// `🌧️ 비 · 최저 3° 최고 11° · 강수 확률 80%`
fn headline(day: &Day, words: Words) -> String {
    let sky = day.sky.map(|sky| format!("{} {}", sky.symbol(), sky.in_words(words)));
    let chance = day.chance.map(|chance| words.chance_of_rain(chance));
    join_present([sky, Some(words.low_and_high(day.low, day.high)), chance], " · ")
}

/// `☔ 오후 2시–6시 · 약 6mm`
fn wet_line(day: &Day, words: Words) -> Option<String> {
    let whole = day.wet.first()?.start..day.wet.last()?.end;
    let spells = if day.wet.len() > MOST_SPELLS { std::slice::from_ref(&whole) } else { &day.wet };
    let said = |spell: &Range<NaiveDateTime>| {
        let start = words.spoken_time(spell.start.time());
        if spell.end.date() > spell.start.date() {
            words.from_time(start)
        } else {
            words.time_range(&start, &words.spoken_time(spell.end.time()))
        }
    };
    let times = format!("☔ {}", spells.iter().map(said).collect::<Vec<_>>().join(", "));
    let amount = (day.millimetres >= 1.0).then(|| words.about_millimetres(day.millimetres.round()));
    Some(join_present([Some(times), amount], " · "))
}

/// `😷 미세먼지 보통 · 초미세먼지 나쁨`
fn dust_line(dust: Dust, words: Words) -> Option<String> {
    let symbol = if dust.grade()? >= Grade::Bad { "😷" } else { "🍃" };
    let pm10 = dust.pm10.map(|level| words.fine_dust(level.in_words(words)));
    let pm2_5 = dust.pm2_5.map(|level| words.ultrafine_dust(level.in_words(words)));
    Some(format!("{symbol} {}", join_present([pm10, pm2_5], " · ")))
}

/// `금 🌧️ 3°/11° · 강수 확률 80% · 미세먼지 나쁨`
fn brief_line(date: NaiveDate, day: &Day, dust: Dust, words: Words) -> String {
    let symbol = day.sky.map(|sky| format!(" {}", sky.symbol())).unwrap_or_default();
    let start = format!("{}{symbol} {}°/{}°", words.weekday_letters(date.weekday()), day.low, day.high);
    let chance = day.chance.filter(|chance| *chance >= NOTABLE_CHANCE).map(|chance| words.chance_of_rain(chance));
    join_present([Some(start), chance, dust.grade().map(|grade| words.fine_dust(grade.in_words(words)))], " · ")
}
