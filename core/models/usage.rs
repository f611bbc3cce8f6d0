//! `/usage`, and the owner's button that extends today's budget.

use std::sync::Arc;

use async_trait::async_trait;
use chrono::{Datelike, NaiveDate};

use super::budget::CONTROLS;
use super::{Budget, SpendingPeriod, Totals, Usd};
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

    async fn command(&self, asker: &Invoker, _name: &str, _arguments: &Arguments) -> StoreResult<Post> {
        let Self(budget) = self;
        let words = budget.words;
        let conversation = match asker.conversation {
            Some(id) => Totals::of(&budget.store.spending(SpendingPeriod::Conversation(id)).await?),
            None => Totals::default(),
        };
        let today = budget.today().await?;
        let month =
            budget.store.spending(SpendingPeriod::Days(today.day.with_day(1).unwrap_or(today.day), today.day)).await?;
        let day = Totals::of(month.iter().filter(|row| row.day == today.day));
        let mut lines = vec![
            describe(words, &conversation),
            words.usage_today(cost(words, &day), today.limit.short()),
            words.usage_month(cost(words, &Totals::of(&month))),
        ];
        lines.extend((day.unpriced > 0).then(|| words.usage_assumed(today.spent.all)));
        let button = budget.extension(&today).filter(|_| asker.member.id == budget.owner());
        Ok(Post { buttons: button.into_iter().collect(), ..Post::text(lines.join("\n")) })
    }

    async fn press(&self, asker: &Invoker, press: &Press) -> StoreResult<Pressed> {
        let Self(budget) = self;
        if asker.member.id != budget.owner() {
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
    words.usage_conversation(cost(words, conversation), input, cached, conversation.cached_percent(), output)
}

fn cost(words: Words, totals: &Totals) -> String {
    match totals.unpriced {
        0 => totals.cost.to_string(),
        calls if totals.cost == Usd(0) => words.unpriced(calls),
        calls => format!("{} + {}", totals.cost, words.unpriced(calls)),
    }
}

fn with_commas(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}
