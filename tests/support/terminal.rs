//! The real binary at a real terminal, which `script` provides.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use super::home::Home;
use super::server::wait_for;

pub struct Terminal {
    script: Child,
    screen: PathBuf,
    /// How much of the screen has been expected already.
    seen: usize,
}

impl Terminal {
    pub fn open(home: &Home, arguments: &[&str]) -> Self {
        let (u1z, screen) = (home.command(arguments), home.outside(format!("screen-{}", fastrand::u32(..))));
        let words: Vec<_> =
            [u1z.get_program()].into_iter().chain(u1z.get_args()).map(|word| format!("{word:?}")).collect();
        let mut script = Command::new("script");
        script.args(["-qec", &format!("exec {}", words.join(" ")), "/dev/null"]).env_clear().env("TERM", "xterm");
        script.envs(u1z.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let script = script.stdin(Stdio::piped()).stdout(fs::File::create(&screen).unwrap()).spawn().unwrap();
        Self { script, screen, seen: 0 }
    }

    /// Everything that it has written, escape codes included.
    pub fn shown(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.screen).unwrap()).into_owned()
    }

    /// Waits for `text` after whatever was expected before.
    #[track_caller]
    pub fn expect(&mut self, text: &str) -> &mut Self {
        self.seen +=
            wait_for(&format!("`{text}` on the screen"), || self.shown().get(self.seen..)?.find(text)) + text.len();
        self
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.script.stdin.as_mut().unwrap().write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn enter(&mut self, line: &str) -> &mut Self {
        self.press(&format!("{line}\r"))
    }

    /// Waits for its end, which must be a good one, and returns the screen.
    #[track_caller]
    pub fn success(&mut self) -> String {
        let status = wait_for("u1z to end", || self.script.try_wait().unwrap());
        assert!(status.success(), "it ended with {status}");
        self.shown()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.script.kill().and_then(|()| self.script.wait());
        if std::thread::panicking() {
            eprintln!("The screen:\n{}", self.shown());
        }
    }
}
