//! Where the bars of the chart go, in the units of its SVG.

use chrono::NaiveDate;
use u1z_core::models::{Spending, Totals, Usd};

pub const DAYS: u64 = 30;
/// As many as style.css has.
const COLOURS: usize = 6;
const LEFT: usize = 40;
const DAY_WIDTH: usize = 10;
const BASELINE: f64 = 130.0;
const HEIGHT: f64 = 120.0;
const DAYS_A_LABEL: usize = 7;

#[derive(Default)]
pub struct Chart {
    pub bars: Vec<Bar>,
    /// A height, and the amount there.
    pub levels: Vec<(f64, String)>,
    /// A day's middle, and its date.
    pub dates: Vec<(usize, String)>,
}

pub struct Bar {
    pub x: usize,
    pub y: f64,
    pub height: f64,
    pub colour: usize,
    pub label: String,
}

impl Chart {
    /// Each day's `models` are stacked in their order.
    pub fn draw(first: NaiveDate, rows: &[Spending], models: &[&str]) -> Self {
        let days = || first.iter_days().take(DAYS as usize);
        let on = |day| rows.iter().filter(move |row| row.day == day);
        let top = axis_top(days().map(|day| Totals::of(on(day)).cost).max().unwrap_or_default());
        let height = |cost: Usd| HEIGHT * cost.0 as f64 / top.0 as f64;
        let levels =
            [0, 50, 100].map(|percent| top.percent(percent)).map(|at| (BASELINE - height(at), axis_label(at, top)));
        let mut chart = Self { levels: levels.into(), ..Self::default() };
        for (index, day) in days().enumerate() {
            let (x, mut y, date) = (LEFT + index * DAY_WIDTH, BASELINE, day.format("%-m/%-d").to_string());
            for (rank, model) in models.iter().enumerate() {
                let Some(Spending { totals, .. }) = on(day).find(|row| row.model == *model) else { continue };
                let (height, label) = (height(totals.cost), format!("{date} {model} {}", totals.cost.to_cents()));
                y -= height;
                chart.bars.push(Bar { x, y, height, colour: colour(rank), label });
            }
            let days_ago = DAYS as usize - 1 - index;
            chart.dates.extend(days_ago.is_multiple_of(DAYS_A_LABEL).then_some((x + DAY_WIDTH / 2, date)));
        }
        chart
    }
}

/// All of an axis in whole dollars, or all with cents.
fn axis_label(amount: Usd, top: Usd) -> String {
    if top >= Usd::dollars(2.0) { amount.short() } else { amount.to_cents() }
}

/// The cheapest models share the last.
pub fn colour(rank: usize) -> usize {
    rank.min(COLOURS - 1)
}

/// The first round amount that `most` stays within, and whose half is whole cents too.
fn axis_top(most: Usd) -> Usd {
    let powers = std::iter::successors(Some(Usd::dollars(0.01).0), |power| power.checked_mul(10));
    let mut round = powers.flat_map(|power| [2, 4, 6, 8, 10].map(|times| Usd(power.saturating_mul(times))));
    round.find(|amount| *amount >= most).unwrap_or(most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_days_models_are_stacked_below_a_round_axis_top() {
        let row = |day: &str, model: &str, dollars| {
            let totals = Totals { cost: Usd::dollars(dollars), ..Totals::default() };
            Spending { day: day.parse().unwrap(), model: model.into(), totals }
        };
        let rows = [row("2027-03-01", "b", 0.5), row("2027-03-01", "a", 1.0), row("2027-03-30", "a", 0.25)];
        let chart = Chart::draw(rows[0].day, &rows, &["a", "b"]);
        let bars: Vec<_> = chart.bars.iter().map(|bar| (bar.x, bar.y, bar.height, bar.colour)).collect();
        assert_eq!(bars, [(40, 70.0, 60.0, 0), (40, 40.0, 30.0, 1), (330, 115.0, 15.0, 0)]);
        assert_eq!(chart.levels, [(130.0, "$0".into()), (70.0, "$1".into()), (10.0, "$2".into())]);
        assert_eq!(chart.dates.last(), Some(&(335, "3/30".into())));
    }
}
