//! What xls and xlsx share: the values and merges that calamine reads.

use calamine::{Data, Dimensions};
use chrono::NaiveTime;

use super::table::Area;

/// A date is stored as a count of days, and a time of day as a fraction of one.
pub fn value_text(cell: &Data) -> String {
    let Data::DateTime(serial) = cell else { return cell.to_string() };
    match (serial.as_datetime(), serial.as_duration()) {
        (_, Some(span)) if serial.is_duration() || serial.as_f64() < 1.0 => {
            let seconds = Some(span.num_seconds() % 60).filter(|seconds| *seconds != 0);
            let seconds = seconds.map(|seconds| format!(":{seconds:02}")).unwrap_or_default();
            format!("{:02}:{:02}{seconds}", span.num_hours(), span.num_minutes() % 60)
        }
        (Some(time), _) if time.time() == NaiveTime::MIN => time.date().to_string(),
        (Some(time), _) => time.to_string(),
        (None, _) => cell.to_string(),
    }
}

pub fn merged_area(Dimensions { start, end, .. }: Dimensions) -> Area {
    let span = |first: u32, last: u32| last.saturating_sub(first).checked_add(1);
    Area::cell(start.0, start.1).spanning(span(start.0, end.0), span(start.1, end.1))
}
