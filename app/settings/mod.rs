//! Where the home is, and what its owner has set.

mod config;
mod env;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use u1z_adapters::pass::Pass;
use u1z_core::files::Folders;

pub use config::Config;
pub use env::Env;

pub const PASS_TIME_LIMIT: Duration = Duration::from_secs(20);

pub struct Settings {
    /// Absolute.
    pub home: PathBuf,
    pub env: Env,
    pub config: Config,
}

impl Settings {
    /// The home need not exist yet.
    pub fn load() -> anyhow::Result<Self> {
        let home = home()?;
        let state = home.join(".u1z");
        Ok(Self { env: Env::load(&state.join(".env"))?, config: Config::load(&state.join("config.toml"))?, home })
    }

    /// A path in `.u1z/`, which no conversation sees, but for its skills.
    pub fn state(&self, name: impl AsRef<Path>) -> PathBuf {
        self.home.join(".u1z").join(name)
    }

    /// A path as written in the settings: absolute, under `~`, or relative to the home.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        self.home.join(expand_tilde(path))
    }

    pub fn password_store(&self, time_limit: Duration) -> Pass {
        Pass::new(|name| self.env.get(name).map(Into::into), time_limit)
    }

    pub fn backups(&self) -> PathBuf {
        self.resolve(&self.config.backup.folder)
    }

    pub fn folders(&self) -> Folders {
        let extra = self.config.folders.iter().map(|folder| self.resolve(folder)).collect();
        Folders { home: self.home.clone(), extra, hidden: vec![self.backups()], members: None }
    }
}

pub fn home() -> anyhow::Result<PathBuf> {
    let named = std::env::var_os("U1Z_HOME").filter(|home| !home.is_empty());
    let home = expand_tilde(Path::new(&named.unwrap_or_else(|| "~/u1z".into())));
    std::path::absolute(&home).with_context(|| format!("cannot use {} as the home; set U1Z_HOME", home.display()))
}

fn expand_tilde(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(user_home)) => user_home.join(rest),
        _ => path.to_owned(),
    }
}
