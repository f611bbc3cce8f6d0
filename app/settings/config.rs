//! `config.toml`. Each section's struct belongs to its feature.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use chrono_tz::{TZ_VARIANTS, Tz};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use u1z_adapters::backup::BackupSettings;
use u1z_adapters::browser::BrowserSettings;
use u1z_adapters::discord::DiscordSettings;
use u1z_adapters::home::read_text;
use u1z_adapters::mcp::McpSettings;
use u1z_adapters::media::FileSettings;
use u1z_adapters::sandbox::ShellSettings;
use u1z_adapters::youtube::YoutubeSettings;
use u1z_core::base::UserId;
use u1z_core::calendar::CalendarSettings;
use u1z_core::conversation::ConversationSettings;
use u1z_core::gate::GateSettings;
use u1z_core::memory::MemorySettings;
use u1z_core::models::ModelSettings;
use u1z_core::schedule::ScheduleSettings;
use u1z_core::words::Words;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    #[serde(deserialize_with = "time_zone")]
    time_zone: Option<Tz>,
    pub language: Words,
    /// More folders of the household's, beside `doc/`.
    pub folders: Vec<PathBuf>,
    /// Server channels where u1z answers without a mention. The first is the family's channel.
    pub family_channels: Vec<u64>,
    /// The members who are children, beside those whom the owner marks in Discord.
    pub children: Vec<UserId>,
    pub backup: BackupSettings,
    pub browser: BrowserSettings,
    pub calendar: CalendarSettings,
    pub conversation: ConversationSettings,
    pub discord: DiscordSettings,
    pub files: FileSettings,
    pub gate: GateSettings,
    pub mcp: McpSettings,
    pub memory: MemorySettings,
    pub models: ModelSettings,
    pub schedule: ScheduleSettings,
    pub shell: ShellSettings,
    pub youtube: YoutubeSettings,
}

impl Config {
    pub fn load(file: &Path) -> anyhow::Result<Self> {
        let text = read_text(file)?.unwrap_or_default();
        toml::from_str(&text).map_err(|error| anyhow!("{}, {}", file.display(), explain(&text, &error)))
    }

    pub fn zone(&self) -> Tz {
        self.time_zone.unwrap_or(chrono_tz::Asia::Seoul)
    }
}

fn time_zone<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Tz>, D::Error> {
    let name = String::deserialize(deserializer)?;
    name.parse().map(Some).map_err(|_| {
        let hint = did_you_mean(&name, TZ_VARIANTS.iter().map(|zone| zone.name()));
        D::Error::custom(format!("there is no time zone `{name}`{hint}"))
    })
}

fn explain(text: &str, error: &toml::de::Error) -> String {
    let before = &text[..error.span().map_or(0, |span| span.start)];
    let line = before.matches('\n').count() + 1;
    let message = error.message();
    // serde writes "unknown field `a`, expected one of `b`, `c`".
    let mut quoted = message.split('`').skip(1).step_by(2);
    let mistyped = quoted.next().filter(|_| message.starts_with("unknown "));
    let hint = mistyped.map(|name| did_you_mean(name, quoted)).unwrap_or_default();
    format!("line {line}: {message}{hint}")
}

fn did_you_mean<'a>(mistyped: &str, valid: impl Iterator<Item = &'a str>) -> String {
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&mistyped.to_lowercase(), &name.to_lowercase());
    let nearest = valid.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str, start: &str, end: &str) {
        let error = toml::from_str::<Config>(text).err().expect("it should be refused");
        let said = explain(text, &error);
        assert!(said.starts_with(start) && said.ends_with(end), "{said}");
    }

    #[test]
    fn a_mistake_names_its_line_and_the_nearest_valid_name() {
        check("# 설정\ntimezone = 'UTC'", "line 2: unknown field `timezone`", "did you mean `time_zone`?");
        check("time_zone = 'Asia/Seuol'", "line 1: there is no time zone", "did you mean `Asia/Seoul`?");
        check("\n\nlanguage = 'kr'", "line 3: unknown variant `kr`", "did you mean `ko`?");
        check("[shel]", "line 1: unknown field `shel`", "did you mean `shell`?");
    }
}
