//! What xls and xlsx share: the values and merges that calamine reads.

use calamine::{Data, Dimensions, ExcelDateTime};
use chrono::NaiveTime;

use super::table::Area;

/// Whether a number format such as `0.0%` shows hundredths. A sign that is quoted or escaped is only printed.
pub fn is_percent_format(code: &str) -> bool {
    code.split('"').step_by(2).any(|unquoted| unquoted.replace("\\%", "").replace("_%", "").contains('%'))
}

pub fn value_text(cell: &Data, is_percent: bool) -> String {
    match cell {
        Data::DateTime(serial) => time_text(serial).unwrap_or_else(|| cell.to_string()),
        // Rounded, since 0.035 × 100 is 3.5000000000000004.
        Data::Float(share) if is_percent => format!("{}%", (share * 1e12).round() / 1e10),
        Data::Int(share) if is_percent => format!("{}%", share.saturating_mul(100)),
        _ => cell.to_string(),
    }
}

/// A date is stored as a count of days, and a time of day as a fraction of one.
fn time_text(serial: &ExcelDateTime) -> Option<String> {
    Some(match (serial.as_datetime(), serial.as_duration()) {
        (_, Some(span)) if serial.is_duration() || serial.as_f64() < 1.0 => {
            let seconds = Some(span.num_seconds() % 60).filter(|seconds| *seconds != 0);
            let seconds = seconds.map(|seconds| format!(":{seconds:02}")).unwrap_or_default();
            format!("{:02}:{:02}{seconds}", span.num_hours(), span.num_minutes() % 60)
        }
        (Some(time), _) if time.time() == NaiveTime::MIN => time.date().to_string(),
        (Some(time), _) => time.to_string(),
        (None, _) => return None,
    })
}

pub fn merged_area(Dimensions { start, end, .. }: Dimensions) -> Area {
    let span = |first: u32, last: u32| last.saturating_sub(first).checked_add(1);
    Area::cell(start.0, start.1).spanning(span(start.0, end.0), span(start.1, end.1))
}
