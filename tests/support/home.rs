//! A temporary home, and the real binary run in it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use tempfile::TempDir;

use super::model::{GEMINI_KEY, Model, OPENAI_KEY, Provider};
use super::server::wait_for;
use super::tavily::{TAVILY_KEY, Tavily};

/// It starts with keys for OpenAI, Gemini and Tavily, and with every service's address at a stand-in.
pub struct Home {
    pub model: Model,
    pub tavily: Tavily,
    folder: TempDir,
    program: Vec<OsString>,
    env: BTreeMap<String, OsString>,
}

#[derive(Debug)]
pub struct Ran {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Home {
    /// `U1Z_TEST_BINARY` names another build to run, and `U1Z_TEST_RUNNER` an emulator for it, with its arguments.
    pub fn new() -> Self {
        let runner = std::env::var("U1Z_TEST_RUNNER").unwrap_or_default();
        let built = option_env!("CARGO_BIN_EXE_u1z").map(OsString::from);
        let binary = std::env::var_os("U1Z_TEST_BINARY").or(built).expect("U1Z_TEST_BINARY names the binary");
        let mut home = Self {
            model: Model::start(),
            tavily: Tavily::start(),
            folder: tempfile::Builder::new().prefix("u1z-test-").tempdir().unwrap(),
            program: runner.split_whitespace().map(OsString::from).chain([binary]).collect(),
            env: BTreeMap::new(),
        };
        home.set("PATH", std::env::var_os("PATH").unwrap_or_default()).set("LANG", "C.UTF-8").set("TZ", "UTC");
        let (user, root) = (home.outside(""), home.root());
        home.set("HOME", user).set("U1Z_HOME", root);
        let (openai, gemini) = (home.model.url(Provider::OpenAi), home.model.url(Provider::Gemini));
        let tavily = home.tavily.url();
        home.set("OPENAI_BASE_URL", openai).set("OPENAI_API_KEY", OPENAI_KEY);
        home.set("GEMINI_BASE_URL", gemini).set("GEMINI_API_KEY", GEMINI_KEY);
        // Until a test brings their stand-ins, these must still lead nowhere else.
        home.set("DISCORD_API_BASE", &tavily);
        home.set("OPEN_METEO_BASE_URL", &tavily).set("GOOGLE_CALENDAR_BASE_URL", &tavily);
        home.set("TAVILY_BASE_URL", tavily).set("TAVILY_API_KEY", TAVILY_KEY);
        home
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) -> &mut Self {
        self.env.insert(name.into(), value.as_ref().into());
        self
    }

    pub fn unset(&mut self, name: &str) -> &mut Self {
        self.env.remove(name);
        self
    }

    /// Puts a script first on the `PATH`, to stand in for a program.
    pub fn install(&mut self, program: &str, script: &Path) -> &mut Self {
        let bin = self.outside("bin");
        fs::create_dir_all(&bin).unwrap();
        std::os::unix::fs::symlink(script, bin.join(program)).unwrap();
        let path = std::env::join_paths([bin].into_iter().chain(std::env::split_paths(&self.env["PATH"])));
        self.set("PATH", path.unwrap())
    }

    /// `U1Z_HOME`.
    pub fn root(&self) -> PathBuf {
        self.outside("u1z")
    }

    /// A path in `U1Z_HOME`.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root().join(path)
    }

    /// A path in the user's `HOME`, beside `U1Z_HOME`.
    pub fn outside(&self, path: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(path)
    }

    /// Writes a file in `U1Z_HOME`, with the folders above it.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        let path = self.path(path);
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    /// Replaces `config.toml`.
    pub fn config(&self, toml: &str) {
        self.write(".u1z/config.toml", toml);
    }

    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path(".u1z/u1z.db")).unwrap()
    }

    /// `u1z` with these arguments, and no variable but those set here.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.program[0]);
        command.args(&self.program[1..]).args(arguments).env_clear().envs(&self.env).current_dir(self.folder.path());
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.pipe(arguments, "")
    }

    /// Runs it to its end, with `input` on its standard input.
    #[track_caller]
    pub fn pipe(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
        // Files rather than pipes, which a child that outlives it would hold open.
        let [mut stdin, stdout, stderr] = [(); 3].map(|()| tempfile::tempfile().unwrap());
        stdin.write_all(input.as_ref()).and_then(|()| stdin.rewind()).unwrap();
        let mut command = self.command(arguments);
        command.stdin(stdin).stdout(stdout.try_clone().unwrap()).stderr(stderr.try_clone().unwrap());
        let mut running = Running(command.spawn().expect("the binary starts"));
        let status = wait_for(&format!("`u1z {}` to end", arguments.join(" ")), || running.0.try_wait().unwrap());
        let [stdout, stderr] = [stdout, stderr].map(|mut file| {
            let mut text = String::new();
            file.rewind().and_then(|()| file.read_to_string(&mut text)).unwrap();
            text
        });
        Ran { code: status.code(), stdout, stderr }
    }

    /// What `u1z chat TEXT` answers, trimmed. It must succeed.
    #[track_caller]
    pub fn chat(&self, text: &str) -> String {
        self.run(&["chat", text]).success()
    }
}

impl Ran {
    /// Its output, trimmed. It must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self.stdout.trim().into()
    }

    /// Its output and errors together. It must have failed.
    #[track_caller]
    pub fn failure(self) -> String {
        assert!(self.code.is_some_and(|code| code != 0 && code != 101), "{self:#?}");
        self.said()
    }

    /// Its output and errors together, trimmed.
    pub fn said(self) -> String {
        (self.stdout + &self.stderr).trim().into()
    }
}

/// Ends the process if the test ends first.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
