//! The last month's spending, summed for the page.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use chrono::{Datelike, Days, NaiveDate};
use u1z_core::base::StoreResult;
use u1z_core::models::{LedgerStore, Spending, SpendingPeriod, Totals};

use super::chart::{Chart, DAYS};

pub struct Report {
    /// Of all models.
    pub total: ByPeriod,
    /// The dearest first.
    pub models: Vec<(String, ByPeriod)>,
    /// The chart's days, oldest first.
    pub rows: Vec<Spending>,
    pub chart: Chart,
}

pub struct ByPeriod {
    pub today: Totals,
    pub month: Totals,
    /// The chart's days.
    pub recent: Totals,
}

impl Report {
    pub async fn load(ledger: &dyn LedgerStore, today: NaiveDate) -> StoreResult<Self> {
        let (first, first_of_month) = (today - Days::new(DAYS - 1), today - Days::new(today.day0().into()));
        let mut rows = ledger.spending(SpendingPeriod::Days(first.min(first_of_month), today)).await?;
        let by_period = |model: Option<&String>| {
            let of_model = rows.iter().filter(|row| model.is_none_or(|model| row.model == *model));
            let since = |day| Totals::of(of_model.clone().filter(|row| row.day >= day));
            ByPeriod { today: since(today), month: since(first_of_month), recent: since(first) }
        };
        let total = by_period(None);
        let names: BTreeSet<_> = rows.iter().map(|row| &row.model).collect();
        let mut models: Vec<_> = names.into_iter().map(|name| (name.clone(), by_period(Some(name)))).collect();
        models.sort_by_key(|(_, totals)| Reverse(totals.recent.cost));

        rows.retain(|row| row.day >= first);
        let names: Vec<_> = models.iter().map(|(name, _)| name.as_str()).collect();
        let chart = Chart::draw(first, &rows, &names);
        Ok(Self { total, models, rows, chart })
    }
}
