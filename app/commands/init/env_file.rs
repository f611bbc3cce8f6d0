//! Editing `.env`, line by line.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use anyhow::Context;
use u1z_adapters::home::{read_text, write_atomically};

use crate::settings::Settings;

const NEW_FILE: &str = "\
# Keys and other secrets, as NAME='value'. The environment wins over this file, and no backup holds it.
# One model key is enough.
GEMINI_API_KEY=
OPENAI_API_KEY=
# For web search.
TAVILY_API_KEY=
DISCORD_TOKEN=
# Discord user ids with commas between, the owner first. Empty means the owner of the bot's application.
U1Z_MEMBERS=
";

/// Makes the file if it is missing, and keeps it to its owner.
pub fn prepare(settings: &Settings) -> anyhow::Result<()> {
    let path = settings.state(".env");
    if !path.exists() {
        write_atomically(&path, NEW_FILE.as_bytes())?;
    }
    fs::set_permissions(&path, Permissions::from_mode(0o600))
        .with_context(|| format!("cannot make {} private", path.display()))
}

pub fn set(settings: &Settings, name: &str, value: &str) -> anyhow::Result<()> {
    let path = settings.state(".env").canonicalize()?;
    let text = with(&read_text(&path)?.unwrap_or_default(), name, value);
    Ok(write_atomically(&path, text.as_bytes())?)
}

fn with(text: &str, name: &str, value: &str) -> String {
    // Only in single quotes is `$` just a character. A quote or backslash steps outside them.
    let quote = |letter: char| if "'\\".contains(letter) { format!(r"'\{letter}'") } else { letter.to_string() };
    let quoted: String = value.chars().map(quote).collect();
    let setting = format!("{name}='{quoted}'");
    let sets_it =
        |line: &&str| line.split_once('=').is_some_and(|(left, _)| left.trim_start_matches("export ").trim() == name);
    let mut lines: Vec<_> = text.lines().collect();
    match lines.iter().rposition(sets_it) {
        Some(at) => lines[at] = &setting,
        None => lines.push(&setting),
    }
    lines.join("\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_takes_its_own_line_and_leaves_the_others() {
        assert_eq!(with("# KEY=old\nKEY=\nOTHER=1", "KEY", "k"), "# KEY=old\nKEY='k'\nOTHER=1\n");
        assert_eq!(with("MY_KEY=1", "KEY", "k"), "MY_KEY=1\nKEY='k'\n");
    }

    #[test]
    fn any_value_reads_back_as_typed() {
        for value in ["a$HOME b#c", "it's", "\"q\"", r"back\slash\", r"\'"] {
            let text = with("", "KEY", value);
            assert_eq!(dotenvy::from_read_iter(text.as_bytes()).next().unwrap().unwrap().1, value);
        }
    }
}
