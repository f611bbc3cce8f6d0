//! Drawing a month. Lengths are pixels, of which a phone shows about three in a point.

use chrono::{Datelike, NaiveDate, Weekday};
use u1z_core::calendar::{Colour, Month};

use super::layout::{Block, Week};
use super::text::{text_width, wrap};

const COLUMN: usize = 160;
const WIDTH: usize = 7 * COLUMN;
const HEADER: usize = 150;
/// Above a day's events, for its number.
const DAY_HEAD: usize = 50;
const LINE: usize = 36;
const FEWEST_LINES: usize = 3;
const FONT_SIZE: usize = 28;
const FONTS: &str = "NanumBarunGothic, 'Noto Sans CJK KR', NanumGothic, sans-serif";

const INK: &str = "#1f2328";
const MUTED: &str = "#59636e";
const RED: &str = "#cf222e";
const BLUE: &str = "#0b5fcc";
/// A strong colour under white letters, and its pale one under dark letters.
const PERSON_COLOURS: [(&str, &str); Colour::PEOPLE] = [
    ("#c2327a", "#fcd5e8"),
    ("#1667c9", "#cfe4ff"),
    ("#b85a00", "#ffe0b5"),
    ("#7443c9", "#e4d7ff"),
    ("#08798a", "#c2eff5"),
    ("#806d00", "#f7f0a3"),
    ("#8a4b38", "#ecd6cd"),
    ("#33418f", "#c5caea"),
];
const FAMILY_COLOURS: (&str, &str) = ("#1f7f45", "#d0f0d8");
const SUBSCRIPTION_COLOURS: (&str, &str) = ("#636c76", "#e4e7eb");
const DASHED: &str = r##"fill="none" stroke="#1f2328" stroke-width="2.5" stroke-dasharray="7 5""##;

pub fn draw(month: &Month) -> String {
    let mut svg = text(24, 72, 54, INK, r#"font-weight="bold""#, &month.title);
    for ((column, day), name) in month.days.start.iter_days().enumerate().zip(&month.weekdays) {
        let centre = column * COLUMN + COLUMN / 2;
        svg += &text(centre, HEADER - 16, 30, weekday_colour(day), r#"text-anchor="middle""#, name);
    }
    let mut top = HEADER;
    for sunday in month.days.start.iter_weeks().take_while(|sunday| *sunday < month.days.end) {
        let week = Week::lay_out(sunday, &month.events);
        let height = DAY_HEAD + LINE * week.lines().max(FEWEST_LINES) + 6;
        for (column, day) in sunday.iter_days().take(7).enumerate() {
            svg += &cell(month, day, column * COLUMN, top, height);
            if week.left_out[column] > 0 {
                let baseline = top + DAY_HEAD + LINE * week.used[column] + 27;
                let count = format!("+{}", week.left_out[column]);
                svg += &text(column * COLUMN + 8, baseline, FONT_SIZE, INK, r#"font-weight="bold""#, &count);
            }
        }
        svg.extend(week.blocks.iter().map(|it| block(it, top + DAY_HEAD)));
        top += height;
    }
    let (legend, height) = legend(month, top);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="{FONTS}" xml:lang="ko">
           <rect width="100%" height="100%" fill="white"/>{svg}{legend}</svg>"#
    )
}

fn cell(month: &Month, day: NaiveDate, left: usize, top: usize, height: usize) -> String {
    let (holiday, in_month) = (month.holidays.get(&day), day.month() == month.first.month());
    let background = match (day == month.today, in_month) {
        (true, _) => "#fff8d6",
        (false, true) => "white",
        (false, false) => "#f3f4f6",
    };
    let mut svg =
        rectangle(left, top, COLUMN, height, &format!(r##"fill="{background}" stroke="#d1d9e0" stroke-width="1.5""##));
    let mut colour = if holiday.is_some() { RED } else { weekday_colour(day) };
    if day == month.today {
        svg += &rectangle(left + 3, top + 4, 44, 42, &format!(r#"rx="21" fill="{colour}""#));
        colour = "white";
    }
    let weight = if in_month { r#"font-weight="bold""# } else { r#"opacity="0.55""# };
    svg += &text(left + 25, top + 36, 30, colour, &format!(r#"text-anchor="middle" {weight}"#), &day.day().to_string());
    let name = holiday.map(|name| wrap(name, 5.2, 2)).unwrap_or_default();
    for (line, words) in name.iter().enumerate() {
        let baseline = top + if name.len() == 1 { 33 } else { 23 + 22 * line };
        svg += &text(left + 49, baseline, 21, RED, "", words);
    }
    svg
}

/// An `svg` of its own, which clips what is in it. All-day and longer events are solid, and the others pale.
fn block(block: &Block, top: usize) -> String {
    let event = block.event;
    let is_solid = event.time.is_none() || event.days.start() != event.days.end();
    let (x, y) = (block.columns.start * COLUMN + 2, top + block.first_line * LINE);
    let (width, height) = (block.columns.len() * COLUMN - 4, block.lines() * LINE - 3);
    let mut svg = String::new();
    for (index, colour) in event.colours.iter().enumerate() {
        let (strong, pale) = shades(*colour);
        let left = width * index / event.colours.len();
        svg +=
            &rectangle(left, 0, width - left, height, &format!(r#"fill="{}""#, if is_solid { strong } else { pale }));
        if !is_solid {
            svg += &rectangle(left, height - 3, width - left, 3, &format!(r#"fill="{strong}""#));
        }
    }
    if event.restricted {
        svg += &rectangle(1, 1, width - 2, height - 2, DASHED);
    }
    svg.extend(block.time.iter().map(|time| text(5, 28, 25, MUTED, r#"font-weight="bold""#, time)));
    for (line, words) in (block.lines() - block.title.len()..).zip(&block.title) {
        svg += &text(4, line * LINE + 26, FONT_SIZE, if is_solid { "white" } else { INK }, "", words);
    }
    format!(r#"<svg x="{x}" y="{y}" width="{width}" height="{height}">{svg}</svg>"#)
}

/// It, and where it ends.
fn legend(month: &Month, top: usize) -> (String, usize) {
    let colours = month.legend.iter().map(|(colour, name)| (format!(r#"fill="{}""#, shades(*colour).0), name));
    let (mut svg, mut left, mut top) = (String::new(), 24, top + 22);
    for (style, name) in colours.chain(month.restricted_label.iter().map(|label| (DASHED.to_owned(), label))) {
        let name = wrap(name, 10.0, 1).concat();
        let width = 40 + (text_width(&name) * 30.0) as usize + 30;
        if left + width > WIDTH {
            (left, top) = (24, top + 46);
        }
        svg += &rectangle(left, top, 30, 30, &style);
        svg += &text(left + 40, top + 26, 30, INK, "", &name);
        left += width;
    }
    (svg, top + 52)
}

fn shades(colour: Colour) -> (&'static str, &'static str) {
    match colour {
        Colour::Person(index) => PERSON_COLOURS[index % Colour::PEOPLE],
        Colour::Family => FAMILY_COLOURS,
        Colour::Subscription => SUBSCRIPTION_COLOURS,
    }
}

fn weekday_colour(day: NaiveDate) -> &'static str {
    match day.weekday() {
        Weekday::Sun => RED,
        Weekday::Sat => BLUE,
        _ => INK,
    }
}

fn rectangle(x: usize, y: usize, width: usize, height: usize, style: &str) -> String {
    format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" {style}/>"#)
}

fn text(x: usize, baseline: usize, size: usize, colour: &str, style: &str, words: &str) -> String {
    let escaped = words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!(r#"<text x="{x}" y="{baseline}" font-size="{size}" fill="{colour}" {style}>{escaped}</text>"#)
}
