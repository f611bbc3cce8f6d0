//! Finding agent-browser and Chromium, without running either.

use std::ffi::OsStr;
use std::io;
use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct Programs {
    pub(super) agent_browser: PathBuf,
    pub(super) chromium: PathBuf,
}

impl Programs {
    /// Each is where it is said to be, or else on `path`.
    ///
    /// # Errors
    /// Which is missing, and the fix.
    pub fn find(path: &OsStr, agent_browser: Option<PathBuf>, chromium: Option<PathBuf>) -> io::Result<Self> {
        let mut agent_browser = locate(path, agent_browser, &["agent-browser"])?;
        // npm links a wrapper that needs Node, and keeps the program itself beside it.
        if agent_browser.extension().is_some_and(|extension| extension == "js") {
            let machine = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
            agent_browser.set_file_name(format!("agent-browser-linux-{machine}"));
        }
        Ok(Self { agent_browser, chromium: locate(path, chromium, &["chromium", "chromium-browser"])? })
    }
}

fn locate(path: &OsStr, set: Option<PathBuf>, names: &[&str]) -> io::Result<PathBuf> {
    let mut on_path = names.iter().flat_map(|name| std::env::split_paths(path).map(move |folder| folder.join(name)));
    match set {
        Some(file) if !file.is_file() => {
            Err(io::Error::other(format!("there is no {}; correct [browser] in config.toml", file.display())))
        }
        Some(file) => file.canonicalize(),
        None => match on_path.find(|file| file.is_file()) {
            Some(file) => file.canonicalize(),
            None => Err(io::Error::other(format!("{} is not on the PATH", names[0]))),
        },
    }
}
