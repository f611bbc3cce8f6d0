//! What models cost.

use async_trait::async_trait;
use chrono::NaiveDate;
use rusqlite::{OptionalExtension, Params, Row};
use u1z_core::base::{ConversationId, Scope, StoreResult};
use u1z_core::models::{Charge, LedgerStore, Purpose, Spending, SpendingPeriod, Spent, Totals, Usage, Usd};
use u1z_core::outbox::Outgoing;

use super::columns::{Text, Time};
use super::{Database, outbox};

impl Database {
    /// Runs `sql` with no sync of its own, and gives the id of the last row inserted.
    /// It survives a crash as it is, and the sync that stores the answer takes it to the disk.
    async fn write_lightly(&self, sql: &'static str, values: impl Params + Send + 'static) -> StoreResult<i64> {
        self.with_connection(move |connection| {
            connection.pragma_update(None, "synchronous", "NORMAL")?;
            let written = connection.prepare_cached(sql).and_then(|mut statement| statement.execute(values));
            connection.pragma_update(None, "synchronous", "FULL")?;
            written.map(|_| connection.last_insert_rowid())
        })
        .await
    }
}

#[async_trait]
impl LedgerStore for Database {
    async fn record(&self, Charge { at, day, purpose, model, cost, priced }: Charge) -> StoreResult<i64> {
        let conversation = match purpose {
            Purpose::Conversation(id) => Some(id.0),
            Purpose::Background => None,
        };
        let insert = "INSERT INTO ledger (at, day, conversation_id, model, input, cached, output, cost, priced)
                      VALUES (?, ?, ?, ?, 0, 0, 0, ?, ?)";
        self.write_lightly(insert, (Time(at), Text(day), conversation, model, cost.0, priced)).await
    }

    async fn settle(&self, id: i64, used: Option<(Usage, Usd)>) -> StoreResult<()> {
        let Some((usage, cost)) = used else {
            return self.write_lightly("DELETE FROM ledger WHERE id = ?", [id]).await.map(drop);
        };
        let [input, cached, output] = [usage.input, usage.cached, usage.output].map(u64::cast_signed);
        let update = "UPDATE ledger SET input = ?, cached = ?, output = ?, cost = ? WHERE id = ?";
        self.write_lightly(update, [input, cached, output, cost.0, id]).await.map(drop)
    }

    async fn last_day(&self) -> StoreResult<Option<NaiveDate>> {
        self.read(|tx| {
            let mut query = tx.prepare_cached("SELECT day FROM ledger ORDER BY id DESC LIMIT 1")?;
            query.query_row([], |row| Ok(row.get::<_, Text<_>>(0)?.0)).optional()
        })
        .await
    }

    async fn spent(&self, day: NaiveDate) -> StoreResult<Spent> {
        self.read(move |tx| {
            let mut query = tx.prepare_cached(
                "SELECT ifnull(sum(cost), 0), ifnull(sum(cost * (conversation_id IS NULL)), 0),
                        (SELECT raised_to FROM budget_extensions WHERE day = ?1)
                 FROM ledger WHERE day = ?1",
            )?;
            let (all, background, raised): (_, _, Option<i64>) = query.query_row([Text(day)], |row| row.try_into())?;
            Ok(Spent { all: Usd(all), background: Usd(background), extended_to: raised.map(Usd) })
        })
        .await
    }

    async fn spending(&self, span: SpendingPeriod) -> StoreResult<Vec<Spending>> {
        self.read(move |tx| {
            let query = |rows| {
                tx.prepare(&format!(
                    "SELECT day, model, count(*), sum(input), sum(cached), sum(output), sum(cost * priced), sum(NOT priced)
                     FROM ledger WHERE {rows} GROUP BY day, model ORDER BY day, model"
                ))
            };
            match span {
                SpendingPeriod::Conversation(id) => query("conversation_id = ?")?.query_map([id.0], spending)?.collect(),
                SpendingPeriod::Days(first, last) => {
                    query("day BETWEEN ? AND ?")?.query_map([Text(first), Text(last)], spending)?.collect()
                }
            }
        })
        .await
    }

    async fn extend(&self, day: NaiveDate, limit: Usd) -> StoreResult<()> {
        let raise = "INSERT INTO budget_extensions (day, raised_to) VALUES (?, ?)
                     ON CONFLICT DO UPDATE SET raised_to = max(raised_to, excluded.raised_to)";
        self.write(move |tx| tx.execute(raise, (Text(day), limit.0)).map(drop)).await
    }

    async fn notify_once(&self, day: NaiveDate, name: String, posts: Vec<Outgoing>) -> StoreResult<()> {
        self.write(move |tx| {
            match tx.execute("INSERT OR IGNORE INTO budget_notices (day, name) VALUES (?, ?)", (Text(day), name))? {
                0 => Ok(()),
                _ => outbox::enqueue(tx, &posts),
            }
        })
        .await
    }

    async fn scope_of(&self, conversation: ConversationId) -> StoreResult<Option<Scope>> {
        let query = "SELECT scope FROM conversations WHERE id = ?";
        self.read(move |tx| tx.query_row(query, [conversation.0], |row| Ok(row.get::<_, Text<_>>(0)?.0)).optional())
            .await
    }
}

fn spending(row: &Row) -> rusqlite::Result<Spending> {
    let count = |column: usize| row.get(column).map(i64::cast_unsigned);
    let totals = Totals {
        calls: count(2)?,
        input: count(3)?,
        cached: count(4)?,
        output: count(5)?,
        cost: Usd(row.get(6)?),
        unpriced: count(7)?,
    };
    Ok(Spending { day: row.get::<_, Text<_>>(0)?.0, model: row.get(1)?, totals })
}
