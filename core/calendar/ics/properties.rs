//! The values of a component that calcard has parsed.

use calcard::icalendar::{ICalendarComponent, ICalendarEntry, ICalendarProperty as Property, ICalendarValue as Value};

/// The lunar date of a series' first occurrence.
pub const LUNAR_DATE: &str = "X-U1Z-LUNAR";
/// How a series repeats in lunar years.
pub const LUNAR_RULE: &str = "X-U1Z-LUNAR-RULE";
/// In u1z's copy of a lunar series, if the server has it as phones need it.
pub const LUNAR_SENT: &str = "X-U1Z-LUNAR-SENT";

/// Those that aren't empty, of every line with that name.
pub fn values<'a>(
    component: &'a ICalendarComponent,
    name: &Property,
) -> impl Iterator<Item = (&'a ICalendarEntry, &'a Value)> {
    let entries = component.entries.iter().filter(move |entry| entry.name == *name);
    let values = entries.flat_map(|entry| entry.values.iter().map(move |value| (entry, value)));
    values.filter(|(_, value)| !matches!(value, Value::Text(text) if text.trim().is_empty()))
}

pub fn value<'a>(component: &'a ICalendarComponent, name: &Property) -> Option<&'a Value> {
    values(component, name).next().map(|(_, value)| value)
}

pub fn text<'a>(component: &'a ICalendarComponent, name: &Property) -> Option<&'a str> {
    value(component, name)?.as_text()
}

/// The texts of one of u1z's own properties.
pub fn own_texts(component: &ICalendarComponent, name: &str) -> Vec<String> {
    let name = Property::Other(name.into());
    values(component, &name).filter_map(|(_, value)| value.as_text()).map(str::to_owned).collect()
}
