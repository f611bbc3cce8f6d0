//! The throwaway home of a trial. It has the household's models, and nothing of the household's.

use std::process::Stdio;

use anyhow::{Context, ensure};
use chrono::{Days, NaiveDate};
use tempfile::TempDir;
use toml_edit::{DocumentMut, Item, Table, value};
use u1z_adapters::home::read_text;
use u1z_core::base::Audience;
use u1z_core::calendar::{CalendarStore, EventOwner};
use u1z_core::members::Members;
use u1z_core::models::{LedgerStore, Role, SpendingPeriod, Totals, Usd};
use u1z_core::words::Words;

use crate::settings::{Config, Settings};
use crate::wiring::{self, Base};

/// What `u1z chat` needs of the environment, beside the models' keys.
const PASSED_ON: [&str; 8] = [
    "PATH",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "HTTPS_PROXY",
    "https_proxy",
    "NO_PROXY",
    "OPENAI_BASE_URL",
    "GEMINI_BASE_URL",
];

pub struct TrialHome {
    /// On the throwaway folder, with the household's variables.
    pub base: Base,
    /// The household's own, for its services.
    pub real: Settings,
    /// Of the report. The home itself speaks Korean.
    pub words: Words,
    /// All that its `u1z` commands get, so that they reach no calendar, chat or password of the household's.
    variables: Vec<(String, String)>,
    folder: TempDir,
}

impl TrialHome {
    pub async fn make(other_model: Option<&str>, budget: Usd) -> anyhow::Result<Self> {
        let (real, mut settings) = (Settings::load()?, Settings::load()?);
        let folder =
            tempfile::Builder::new().prefix("u1z-trial-").tempdir().context("cannot make a temporary folder")?;
        settings.home = folder.path().into();
        std::fs::create_dir(settings.state(""))?;
        std::fs::write(settings.state("config.toml"), config(&real, other_model)?)?;
        settings.config = Config::load(&settings.state("config.toml"))?;
        settings.env.suppose("U1Z_DAILY_BUDGET_USD", &budget.in_dollars().to_string());

        let roles = wiring::models::model_roles(&settings)?;
        let keys = roles.chain(Role::Main).into_iter().filter_map(|model| model.service.key_variable());
        let names = PASSED_ON.into_iter().chain(keys).chain(["U1Z_DAILY_BUDGET_USD"]);
        let variables = names.filter_map(|name| Some((name.into(), settings.env.get(name)?.into()))).collect();
        Ok(Self { base: Base::of(settings).await?, words: real.config.language, real, variables, folder })
    }

    /// What `u1z` prints with these arguments.
    pub async fn run(&self, arguments: &[&str]) -> anyhow::Result<String> {
        let mut command = tokio::process::Command::new(std::env::current_exe()?);
        command.args(arguments).env_clear().envs(self.variables.clone()).stdin(Stdio::null()).kill_on_drop(true);
        let output = command.env("U1Z_HOME", self.folder.path()).env("HOME", self.folder.path()).output().await?;
        let [printed, complained] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        ensure!(output.status.success(), "{}", if printed.trim().is_empty() { complained } else { printed });
        Ok(printed)
    }

    /// The coming year's events as they are stored, the private ones too.
    pub async fn events(&self) -> anyhow::Result<String> {
        // Its commands are told of no members.
        let speaker = Members::load(Vec::new(), self.base.database.clone()).await?.owner().id;
        let owners = [Audience::Household, Audience::Member(speaker)].map(EventOwner::Audience);
        let now = self.base.clock.now();
        let records = self.base.database.during(owners.into(), now - Days::new(1)..now + Days::new(400)).await?;
        Ok(records.into_iter().map(|record| record.event.ics).collect())
    }

    /// On all models, or on those with these names.
    pub async fn spent(&self, models: Option<&[&str]>) -> anyhow::Result<Totals> {
        let today = self.today();
        let rows = self.base.database.spending(SpendingPeriod::Days(today - Days::new(1), today)).await?;
        Ok(Totals::of(rows.iter().filter(|row| models.is_none_or(|models| models.contains(&row.model.as_str())))))
    }

    pub fn today(&self) -> NaiveDate {
        self.base.clock.now().with_timezone(&self.base.zone).date_naive()
    }

    /// Without secrets, which a service may quote, or the real home's path, which holds a user's name.
    pub fn for_report(&self, cause: &anyhow::Error) -> String {
        self.base.redactor.redact(&format!("{cause:#}")).replace(&*self.real.home.to_string_lossy(), "<home>")
    }
}

/// The household's `[models]`, with another main model if one is named.
fn config(real: &Settings, other_model: Option<&str>) -> anyhow::Result<String> {
    let written: DocumentMut = read_text(&real.state("config.toml"))?.unwrap_or_default().parse()?;
    let mut config = DocumentMut::new();
    config["models"] = written.get("models").cloned().unwrap_or(Item::Table(Table::new()));
    if let Some(name) = other_model {
        let configured = config["models"].get("main").cloned().unwrap_or_default();
        let mut main = toml_edit::InlineTable::new();
        main.insert("name", name.into());
        // Any other name is looked for on the main model's own server.
        if !(name.starts_with("gpt-") || name.starts_with("gemini-")) {
            for key in ["url", "key", "api", "context"] {
                main.extend(configured.get(key).and_then(Item::as_value).map(|setting| (key, setting.clone())));
            }
        }
        config["models"]["main"] = value(main);
    }
    Ok(config.to_string())
}
