//! How long before its event an alert comes, as the model reads and writes it.

use chrono::TimeDelta;

use crate::calendar::ics::Series;
use crate::tool::ToolError;

const MOST_ALERTS: usize = 10;
/// In minutes, with their names.
const UNITS: [(i64, &[&str]); 4] = [
    (7 * 24 * 60, &["w", "week", "주", "주일"]),
    (24 * 60, &["d", "day", "일"]),
    (60, &["h", "hr", "hour", "시간"]),
    (1, &["m", "min", "minute", "분", ""]),
];

/// Each text may hold several, with commas. The earliest comes first.
pub fn leads(texts: &[String]) -> Result<Vec<TimeDelta>, ToolError> {
    let texts = texts.iter().flat_map(|text| text.split(',')).map(str::trim);
    let bad = |text| ToolError(format!("`{text}` is not an alert like 1w, 2d, 3h, 30m or 0m, of at most 52w."));
    let leads = texts.filter(|text| !text.is_empty()).map(|text| parse_duration(text).ok_or_else(|| bad(text)));
    let mut leads = leads.collect::<Result<Vec<_>, _>>()?;
    leads.sort_by(|a, b| b.cmp(a));
    leads.dedup();
    if leads.len() > MOST_ALERTS {
        return Err(ToolError(format!("An event can have at most {MOST_ALERTS} alerts.")));
    }
    Ok(leads)
}

/// `1d`, `2 hours before`, `1h30m`, `30분 전`, `-P1D` or bare minutes.
pub fn parse_duration(text: &str) -> Option<TimeDelta> {
    // `P1M` is a month, and `1M` may be.
    if text.split('T').next()?.ends_with('M') {
        return None;
    }
    let text = text.to_lowercase();
    let mut rest = text.trim_start_matches(['-', 'p', 't']).trim_end_matches("before").trim_end_matches('전');
    let mut minutes = None;
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let (unit, after) = after.split_at(after.find(|c: char| c.is_ascii_digit()).unwrap_or(after.len()));
        let unit = unit.trim().trim_end_matches('t');
        let singular = unit.strip_suffix('s').filter(|singular| singular.len() > 1).unwrap_or(unit);
        let (size, _) = UNITS.iter().find(|(_, names)| names.contains(&singular))?;
        minutes = Some(minutes.unwrap_or(0) + i64::from(number.parse::<u32>().ok()?) * size);
        rest = after;
    }
    TimeDelta::try_minutes(minutes?).filter(|lead| *lead < Series::FARTHEST_ALARM)
}

pub fn written(lead: TimeDelta) -> String {
    let minutes = lead.num_minutes().abs();
    let (size, names) = UNITS.into_iter().find(|(size, _)| minutes >= *size && minutes % size == 0).unwrap_or(UNITS[3]);
    format!("{}{} {}", minutes / size, names[0], if lead < TimeDelta::zero() { "after" } else { "before" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alerts_are_read_as_models_write_them() {
        let read = |texts: &[&str]| leads(&texts.iter().map(|text| text.to_string()).collect::<Vec<_>>());
        let cases: [(&[&str], &[i64]); 5] = [
            (&["1w", "2 days", "1h30m", "0m"], &[10080, 2880, 90, 0]),
            (&["PT30M", "-P1DT2H", "45"], &[1560, 45, 30]),
            (&["1주일 전", "2hrs", "30 mins", "30분"], &[10080, 120, 30]),
            (&[&written(TimeDelta::days(1))], &[1440]),
            (&["1w, 1d"], &[10080, 1440]),
        ];
        for (alerts, minutes) in cases {
            assert_eq!(read(alerts).unwrap().iter().map(TimeDelta::num_minutes).collect::<Vec<_>>(), minutes);
        }
        for text in ["soon", "1 month", "P1M", "1M", "30s", "1.5h", "53w", "99999999999d"] {
            assert!(read(&[text]).is_err(), "{text}");
        }
    }
}
