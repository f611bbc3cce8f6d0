//! Variables, from the environment or else from `.env`.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use anyhow::{anyhow, bail};
use secrecy::SecretString;
use u1z_adapters::home::read_text;
use u1z_core::gate::PaymentDomains;

const SECRET_ENDINGS: [&str; 4] = ["_KEY", "_TOKEN", "_PASSWORD", "_SECRET"];

/// Values are trimmed, and an empty one counts as unset.
pub struct Env(BTreeMap<String, String>);

impl Env {
    pub fn load(file: &Path) -> anyhow::Result<Self> {
        let text = read_text(file)?.unwrap_or_default();
        let mut pairs = Vec::new();
        for (line, number) in text.lines().map(str::trim).zip(1..) {
            match dotenvy::from_read_iter(line.as_bytes()).next() {
                Some(Ok((name, value))) if reads_as_typed(line, &value) => pairs.push((name, value)),
                // The library's own error quotes the line, which holds a secret.
                Some(_) => bail!(
                    "{}, line {number}: write NAME=value, with the value in 'single quotes' if it has spaces or symbols",
                    file.display()
                ),
                None => {}
            }
        }
        let environment =
            std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        let trimmed = pairs.into_iter().chain(environment).map(|(name, value)| (name, value.trim().to_owned()));
        Ok(Self(trimmed.filter(|(_, value)| !value.is_empty()).collect()))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// Where programs are looked for.
    pub fn path(&self) -> &OsStr {
        self.get("PATH").unwrap_or("/usr/bin").as_ref()
    }

    pub fn payment_domains(&self) -> anyhow::Result<PaymentDomains> {
        Ok(PaymentDomains::with(self.list("U1Z_PAYMENT_DOMAINS")?))
    }

    /// For trying a value out. No file changes.
    pub fn suppose(&mut self, name: &str, value: &str) {
        self.0.insert(name.into(), value.into());
        self.0.retain(|_, value| !value.is_empty());
    }

    pub fn secret(&self, name: &str) -> Option<SecretString> {
        self.get(name).map(SecretString::from)
    }

    /// Every value whose name says that it is a secret.
    pub fn secrets(&self) -> impl Iterator<Item = SecretString> {
        let secret = |name: &str| SECRET_ENDINGS.iter().any(|ending| name.ends_with(ending));
        self.0.iter().filter(move |(name, _)| secret(name)).map(|(_, value)| value.as_str().into())
    }

    pub fn parse<T: FromStr<Err: Display>>(&self, name: &str) -> anyhow::Result<Option<T>> {
        self.get(name).map(|value| parse(name, value)).transpose()
    }

    /// A list with commas between its items.
    pub fn list<T: FromStr<Err: Display>>(&self, name: &str) -> anyhow::Result<Vec<T>> {
        let items = self.get(name).unwrap_or_default().split(',').map(str::trim);
        items.filter(|item| !item.is_empty()).map(|item| parse(name, item)).collect()
    }
}

/// Outside single quotes the library reads as a shell does, and would make `pa` of the password `pa$$word`.
fn reads_as_typed(line: &str, value: &str) -> bool {
    let typed = line.split_once('=').unwrap_or_default().1;
    let only_a_comment = |rest: &str| rest.is_empty() || rest.starts_with([' ', '\t']) && rest.trim().starts_with('#');
    let begins_with = |form: &str| typed.trim_start().strip_prefix(form).is_some_and(only_a_comment);
    typed.trim_start().starts_with('\'')
        || only_a_comment(typed)
        || begins_with(&format!("\"{value}\""))
        || begins_with(value) && !value.starts_with(['‘', '“'])
}

fn parse<T: FromStr<Err: Display>>(name: &str, value: &str) -> anyhow::Result<T> {
    value
        .parse()
        .map_err(|error| anyhow!("{name} cannot be `{value}`: {error}; correct it in .u1z/.env or the environment"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(typed: &str) -> anyhow::Result<Option<String>> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, format!(" \t\n  # it's a note\nA_PASSWORD={typed}\n"))?;
        Ok(Env::load(file.path())?.get("A_PASSWORD").map(String::from))
    }

    #[test]
    fn a_value_reads_as_typed() {
        for (typed, value) in [
            ("a#b=c", Some("a#b=c")),
            (" 비번 # 메모", Some("비번")),
            ("'pa$$ #word' # note", Some("pa$$ #word")),
            ("\"a #b\"", Some("a #b")),
            (" # none yet", None),
            ("", None),
        ] {
            assert_eq!(read(typed).unwrap().as_deref(), value, "{typed}");
        }
    }

    #[test]
    fn a_value_that_a_shell_would_change_is_refused_by_its_line() {
        for typed in ["pa$$word", "word$", "$word", "\"${a}word\"", "#word", "a'word'", r"a\nword", "‘word’"] {
            let said = read(typed).expect_err(typed).to_string();
            assert!(said.contains("line 3") && said.contains("'single quotes'") && !said.contains("word"), "{said}");
        }
    }
}
