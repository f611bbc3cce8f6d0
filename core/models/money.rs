//! Tokens, prices and dollars.

use std::fmt;
use std::ops::{Add, Sub};
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

const NANOS: f64 = 1e9;

/// Billionths of a US dollar, so that sums are exact. It prints with four decimals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Usd(pub i64);

impl Usd {
    pub const fn dollars(dollars: f64) -> Self {
        Self((dollars * NANOS).round() as i64)
    }

    pub fn in_dollars(self) -> f64 {
        self.0 as f64 / NANOS
    }

    pub fn percent(self, percent: i64) -> Self {
        Self(self.0 / 100 * percent)
    }

    /// For people: `$0.66`, `$0` or `<$0.01`.
    pub fn to_cents(self) -> String {
        match self.0 {
            0 => "$0".into(),
            ..5_000_000 => "<$0.01".into(),
            _ => format!("${:.2}", self.in_dollars()),
        }
    }

    /// With no more decimals than it needs, as in `$5` or `$0.25`.
    pub fn short(self) -> String {
        format!("${}", self.in_dollars())
    }
}

impl Add for Usd {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Usd {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl fmt::Display for Usd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "${:.4}", self.in_dollars())
    }
}

impl FromStr for Usd {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().ok().filter(is_amount).map(Self::dollars).ok_or(NOT_AN_AMOUNT)
    }
}

const NOT_AN_AMOUNT: &str = "write US dollars as a number from 0 to 1000000, such as 5 or 0.5";

fn is_amount(dollars: &f64) -> bool {
    (0.0..=1e6).contains(dollars)
}

impl<'de> Deserialize<'de> for Usd {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let dollars = Some(f64::deserialize(deserializer)?).filter(is_amount);
        dollars.map(Self::dollars).ok_or_else(|| D::Error::custom(NOT_AN_AMOUNT))
    }
}

/// What one call used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub input: u64,
    /// The part of `input` that was read from the provider's cache.
    pub cached: u64,
    /// The part of `input` that was written to it.
    pub cache_writes: u64,
    /// Thinking included.
    pub output: u64,
    /// Of speech.
    pub seconds: u64,
}

/// For a million tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: Usd,
    /// Like `input` unless given.
    pub cached: Option<Usd>,
    /// Like `input` unless given.
    pub cache_write: Option<Usd>,
    pub output: Usd,
    /// For a minute of speech.
    #[serde(skip)]
    pub minute: Usd,
}

impl Price {
    pub const FREE: Self = Self::tokens(0.0, 0.0, 0.0);
    /// What the budget counts for a model whose price nobody gave: more than nearly any costs.
    pub const ASSUMED: Self = Self { minute: Usd::dollars(0.02), ..Self::tokens(5.0, 0.5, 30.0) };

    pub const fn tokens(input: f64, cached: f64, output: f64) -> Self {
        Self {
            input: Usd::dollars(input),
            cached: Some(Usd::dollars(cached)),
            cache_write: None,
            output: Usd::dollars(output),
            minute: Usd(0),
        }
    }

    pub const fn per_minute(minute: Usd) -> Self {
        Self { minute, ..Self::FREE }
    }

    /// How many tokens of output `money` pays for.
    pub fn output_for(&self, money: Usd) -> u64 {
        if self.output == Usd(0) { u64::MAX } else { (money.0 as f64 * 1e6 / self.output.0 as f64) as u64 }
    }

    pub fn of(&self, usage: Usage) -> Usd {
        let fresh = usage.input.saturating_sub(usage.cached).saturating_sub(usage.cache_writes);
        let times = |count: u64, price: Usd| count as f64 * price.0 as f64;
        let tokens = times(fresh, self.input)
            + times(usage.cached, self.cached.unwrap_or(self.input))
            + times(usage.cache_writes, self.cache_write.unwrap_or(self.input))
            + times(usage.output, self.output);
        Usd((tokens / 1e6 + times(usage.seconds, self.minute) / 60.0).round() as i64)
    }
}
