//! Finding agent-browser and Chromium, without running either.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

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
        if !runs_alone(&agent_browser) {
            let file = agent_browser.display();
            return Err(io::Error::other(format!(
                "{file} is not agent-browser's own executable program; chmod +x it, or name that under [browser] in config.toml"
            )));
        }
        Ok(Self { agent_browser, chromium: locate(path, chromium, &["chromium", "chromium-browser"])? })
    }
}

/// The sandbox gets this one file, so a script that starts another is of no use there.
fn runs_alone(program: &Path) -> bool {
    let mut start = [0; 2];
    File::open(program)
        .and_then(|mut file| file.read_exact(&mut start).and(file.metadata()))
        .is_ok_and(|metadata| metadata.permissions().mode() & 0o111 != 0 && start != *b"#!")
}

fn locate(path: &OsStr, set: Option<PathBuf>, names: &[&str]) -> io::Result<PathBuf> {
    match set {
        Some(file) if !file.is_file() => {
            Err(io::Error::other(format!("there is no {}; correct [browser] in config.toml", file.display())))
        }
        Some(file) => file.canonicalize(),
        None => match names.iter().find_map(|name| crate::program::find(name, path)) {
            Some(file) => file.canonicalize(),
            None => Err(io::Error::other(format!("{} is not on the PATH", names[0]))),
        },
    }
}

#[cfg(test)]
mod tests {
    use std::fs::{self, Permissions};

    use super::*;

    #[test]
    fn npms_link_leads_to_the_program_and_what_cannot_run_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().canonicalize().unwrap();
        let install = |name: &str, content: &str, mode| {
            fs::write(path.join(name), content).unwrap();
            fs::set_permissions(path.join(name), Permissions::from_mode(mode)).unwrap();
        };
        let programs = ["agent-browser-linux-x64", "agent-browser-linux-arm64"];
        install("chromium", "#!/bin/sh", 0o755);
        install("agent-browser.js", "#!/usr/bin/env node", 0o755);
        std::os::unix::fs::symlink("agent-browser.js", path.join("agent-browser")).unwrap();
        for (content, mode, runs) in [("\x7fELF", 0o755, true), ("\x7fELF", 0o644, false), ("#!/bin/sh", 0o755, false)]
        {
            for name in programs {
                install(name, content, mode);
            }
            match Programs::find(path.as_os_str(), None, None) {
                Ok(found) => assert!(runs && programs.iter().any(|name| found.agent_browser == path.join(name))),
                Err(error) => assert!(!runs && error.to_string().contains("agent-browser-linux-"), "{error}"),
            }
        }
    }
}
