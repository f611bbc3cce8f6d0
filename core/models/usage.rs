//! `/usage`, and the owner's button that extends today's budget.

use std::sync::Arc;

use async_trait::async_trait;
use chrono::{Datelike, NaiveDate};

use super::budget::CONTROLS;
use super::{Budget, SpendingPeriod, Totals, Usd, WEB_SERVICE};
use crate::base::StoreResult;
use crate::chat::{Arguments, CommandSpec, Controls, Input, Invoker, Post, Press, Pressed};
use crate::words::Words;

pub struct UsageControls(pub Arc<Budget>);

#[async_trait]
impl Controls for UsageControls {
    fn name(&self) -> &'static str {
        CONTROLS
    }

    fn commands(&self) -> Vec<CommandSpec> {
        vec![CommandSpec { name: "usage", description: self.0.words.usage_help(), private: true, input: Input::None }]
    }

    async fn command(&self, invoker: &Invoker, _name: &str, _arguments: &Arguments) -> StoreResult<Post> {
        let Self(budget) = self;
        let words = budget.words;
        let today = budget.today().await?;
        let first = today.day.with_day(1).unwrap_or(today.day);
        let month = budget.store.spending(SpendingPeriod::Days(first, today.day)).await?;
        let day = Totals::of(month.iter().filter(|row| row.day == today.day));
        let mut lines = vec![
            words.usage_today(cost(words, &day, Usd::to_cents), today.limit.short()),
            words.usage_month(cost(words, &Totals::of(&month), Usd::to_cents)),
        ];
        if invoker.member.id != budget.owner() {
            return Ok(Post::text(lines.join("\n")));
        }
        let web = Totals::of(month.iter().filter(|row| row.model == WEB_SERVICE));
        lines.extend((web.calls > 0).then(|| words.usage_web(web.calls, web.cost.to_cents())));
        let conversation = match invoker.conversation {
            Some(id) => Totals::of(&budget.store.spending(SpendingPeriod::Conversation(id)).await?),
            None => Totals::default(),
        };
        lines.push(describe(words, &conversation));
        lines.extend((day.unpriced > 0).then(|| words.usage_assumed(today.spent.all.to_cents())));
        let button = budget.extension(&today);
        Ok(Post { buttons: button.into_iter().collect(), ..Post::text(lines.join("\n")) })
    }

    async fn press(&self, invoker: &Invoker, press: &Press) -> StoreResult<Pressed> {
        let Self(budget) = self;
        if invoker.member.id != budget.owner() {
            return Ok(Pressed::Private(budget.words.only_owner_extends()));
        }
        let today = budget.today().await?;
        let Some((day, limit)) = extension(&press.action).filter(|(day, _)| *day == today.day) else {
            return Ok(Pressed::Stale);
        };
        budget.store.extend(day, limit).await?;
        Ok(Pressed::Replace(Post::text(budget.words.budget_extended(limit.max(today.limit).short()))))
    }
}

fn extension(action: &str) -> Option<(NaiveDate, Usd)> {
    let (day, limit) = action.split_once(' ')?;
    Some((day.parse().ok()?, Usd(limit.parse().ok()?)))
}

fn describe(words: Words, conversation: &Totals) -> String {
    if conversation.calls == 0 {
        return words.usage_none();
    }
    let [input, cached, output] = [conversation.input, conversation.cached, conversation.output].map(with_commas);
    words.usage_conversation(
        cost(words, conversation, |amount| amount.to_string()),
        input,
        cached,
        conversation.cached_percent(),
        output,
    )
}

fn cost(words: Words, totals: &Totals, written: fn(Usd) -> String) -> String {
    match totals.unpriced {
        0 => written(totals.cost),
        calls if totals.cost == Usd(0) => words.unpriced(calls),
        calls => format!("{} + {}", written(totals.cost), words.unpriced(calls)),
    }
}

fn with_commas(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}
