//! The catalogue: every sentence that u1z itself says to people, in Korean and English.
//!
//! A key is a method of [`Words`], so a missing language or argument fails to compile.

use std::fmt::Display;

use serde::Deserialize;

/// The catalogue in one language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Words {
    #[default]
    #[serde(rename = "ko", alias = "korean", alias = "Korean")]
    Korean,
    #[serde(rename = "en", alias = "english", alias = "English")]
    English,
}

/// Declares keys: `name(argument) { ko: "… {argument}", en: "… {argument}" }`.
/// `name() because cause { … }` takes a last argument that is put into the language too, by [`Words::cause`].
macro_rules! words {
    ($($key:ident($($argument:ident),*) $(because $cause:ident)? { ko: $ko:literal, en: $en:literal $(,)? })*) => {
        #[allow(clippy::useless_format)]
        impl super::Words {
            $(pub fn $key(self $(, $argument: impl super::Display)* $(, $cause: impl super::Display)?) -> String {
                $(let $cause = self.cause($cause);)?
                match self {
                    Self::Korean => format!($ko),
                    Self::English => format!($en),
                }
            })*
        }
    };
}

mod admin;
mod calendar;
mod calendar_setup;
mod causes;
mod conversation;
mod dates;
mod discord;
mod doctor;
mod errands;
mod files;
mod gate;
mod household;
mod live;
mod members;
mod memory;
mod models;
mod rules;
mod setup;
mod spoken;
mod storage;
mod terminal;
mod undo;
mod weather;
