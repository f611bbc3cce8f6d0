//! The last month's spending, summed for the page.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use chrono::{Datelike, Days, NaiveDate};
use u1z_core::base::StoreResult;
use u1z_core::models::{LedgerStore, Spending, SpendingPeriod, Totals, Usd};

use super::chart::Chart;

pub const DAYS: u64 = 30;

pub struct Report {
    pub today: Totals,
    pub month: Totals,
    pub all: Totals,
    /// The dearest first.
    pub models: Vec<(String, Totals)>,
    /// Oldest first.
    pub rows: Vec<Spending>,
    pub chart: Chart,
}

impl Report {
    pub async fn load(ledger: &dyn LedgerStore, today: NaiveDate) -> StoreResult<Self> {
        let (first, first_of_month) = (today - Days::new(DAYS - 1), today - Days::new(today.day0().into()));
        let mut rows = ledger.spending(SpendingPeriod::Days(first.min(first_of_month), today)).await?;
        let since = |day| Totals::of(rows.iter().filter(|row| row.day >= day));
        let (on_today, month, all) = (since(today), since(first_of_month), since(first));
        rows.retain(|row| row.day >= first);

        let names: BTreeSet<_> = rows.iter().map(|row| &row.model).collect();
        let of_model = |name: &String| (name.clone(), Totals::of(rows.iter().filter(|row| row.model == *name)));
        let mut models: Vec<_> = names.into_iter().map(of_model).collect();
        models.sort_by_key(|(_, totals)| Reverse(totals.cost));
        let chart = Chart::draw(first, &rows, &models);
        Ok(Self { today: on_today, month, all, models, rows, chart })
    }
}

pub fn dollars(amount: Usd) -> f64 {
    amount.0 as f64 / Usd::dollars(1.0).0 as f64
}

/// To the cent, but for what is less than one.
pub fn rounded(totals: &Totals) -> String {
    match dollars(totals.cost) {
        dollars if dollars > 0.0 && dollars < 0.01 => totals.cost.to_string(),
        dollars => format!("${dollars:.2}"),
    }
}
