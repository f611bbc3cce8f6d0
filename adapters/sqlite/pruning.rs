//! Dropping old rows without trusting the clock, since a Pi may boot into any year.

use chrono::{DateTime, TimeDelta, Utc};
use rusqlite::Transaction;

use super::columns::Time;

const MILLIS_A_DAY: i64 = TimeDelta::days(1).num_milliseconds();

/// Deletes the rows whose `time` is over `lifetime` ago, once that many later days have rows of their own.
/// A clock that is far ahead so counts as one more day.
pub(super) fn delete_old(
    tx: &Transaction,
    table: &'static str,
    time: &'static str,
    lifetime: TimeDelta,
    now: DateTime<Utc>,
) -> rusqlite::Result<()> {
    let mut delete = tx.prepare_cached(&format!(
        "DELETE FROM {table} WHERE {time} < ?1 AND {time} / ?2 <=
         (SELECT DISTINCT {time} / ?2 AS day FROM {table} ORDER BY day DESC LIMIT 1 OFFSET ?3)"
    ))?;
    delete.execute((Time(now - lifetime), MILLIS_A_DAY, lifetime.num_days())).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_rows_go_day_by_day_and_a_year_ahead_counts_as_the_next_day() {
        let mut database = rusqlite::Connection::open_in_memory().unwrap();
        let tx = database.transaction().unwrap();
        tx.execute("CREATE TABLE kept (at INTEGER)", []).unwrap();
        let oldest_after_adding = |day: i64| -> i64 {
            let now = DateTime::UNIX_EPOCH + TimeDelta::days(day);
            delete_old(&tx, "kept", "at", TimeDelta::days(3), now).unwrap();
            tx.execute("INSERT INTO kept VALUES (?)", [Time(now)]).unwrap();
            tx.query_row("SELECT min(at) / ? FROM kept", [MILLIS_A_DAY], |row| row.get(0)).unwrap()
        };
        assert_eq!([1, 2, 3, 4, 5, 6].map(oldest_after_adding), [1, 1, 1, 1, 2, 3]);
        assert_eq!([371, 371, 371, 7].map(oldest_after_adding), [4, 5, 5, 5]);
    }
}
