//! The real `u1z server` in a temporary home, on the stand-in Discord.
//!
//! ```ignore
//! let mut house = Household::new(); // or `Household::running()`, with nothing to set first
//! house.home.config("language = 'en'");
//! house.start();
//! assert_eq!(house.ask(MOM, "안녕").text, "답: 안녕");
//! house.discord.mention(DAD, GENERAL, "장보기");
//! let post = house.discord.next_post(GENERAL);
//! let changed = house.discord.press(DAD, &post, "확인").answer();
//! ```
//!
//! A request that Discord would call malformed fails the test, and a test that fails prints the server's log.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};

use rustix::process::{Pid, Signal, kill_process};

use super::discord::{DAD, Discord, MOM, Message, TOKEN};
use super::home::Home;
use super::server::wait_for;

/// Its members are [`MOM`], the owner, and [`DAD`].
pub struct Household {
    pub discord: Discord,
    pub home: Home,
    server: Option<Child>,
    log: Arc<Mutex<String>>,
}

impl Household {
    /// The server is not started yet.
    pub fn new() -> Self {
        let (discord, mut home) = (Discord::start(), Home::new());
        home.set("DISCORD_API_BASE", discord.url()).set("DISCORD_TOKEN", TOKEN);
        home.set("U1Z_MEMBERS", format!("{MOM},{DAD}")).set("U1Z_HTTP_ADDR", "127.0.0.1:0");
        Self { discord, home, server: None, log: Arc::default() }
    }

    pub fn running() -> Self {
        let mut house = Self::new();
        house.start();
        house
    }

    /// Starts the server, and waits until it is connected and has registered its commands.
    #[track_caller]
    pub fn start(&mut self) {
        let before = self.discord.registrations();
        self.launch();
        wait_for("the server to connect", || {
            assert!(self.is_running(), "the server ended as it started");
            (self.discord.registrations() > before).then_some(())
        });
    }

    /// Starts the server without waiting for anything.
    pub fn launch(&mut self) {
        self.launch_by(self.home.command(&["server"]));
    }

    /// Like [`Self::launch`], for a command that wraps the server.
    pub fn launch_by(&mut self, mut command: Command) {
        assert!(self.server.is_none(), "the server is running already");
        let (output, writer) = std::io::pipe().unwrap();
        command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer);
        self.server = Some(command.spawn().expect("the binary starts"));
        let log = self.log.clone();
        std::thread::spawn(move || {
            for line in BufReader::new(output).lines().map_while(Result::ok) {
                log.lock().unwrap().extend([&line, "\n"]);
            }
        });
    }

    /// Sends SIGTERM, at which the server must end well.
    #[track_caller]
    pub fn stop(&mut self) {
        kill_process(Pid::from_raw(self.pid() as i32).unwrap(), Signal::TERM).unwrap();
        let status = self.wait_exit();
        assert!(status.success(), "the server ended with {status}");
    }

    /// `kill -9`
    pub fn kill(&mut self) {
        if let Some(mut server) = self.server.take() {
            server.kill().and_then(|()| server.wait()).unwrap();
        }
    }

    #[track_caller]
    pub fn restart(&mut self) {
        self.stop();
        self.start();
    }

    #[track_caller]
    pub fn wait_exit(&mut self) -> ExitStatus {
        let server = self.server.as_mut().expect("the server was started");
        let status = wait_for("the server to end", || server.try_wait().unwrap());
        self.server = None;
        status
    }

    pub fn is_running(&mut self) -> bool {
        self.server.as_mut().is_some_and(|server| server.try_wait().unwrap().is_none())
    }

    pub fn pid(&self) -> u32 {
        self.server.as_ref().expect("the server was started").id()
    }

    /// What every run so far has written.
    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    #[track_caller]
    pub fn wait_log(&self, text: &str) {
        wait_for(&format!("`{text}` in the log"), || self.log().contains(text).then_some(()));
    }

    /// Says `text` in the member's DM, and waits for the next post there.
    pub fn ask(&self, member: u64, text: &str) -> Message {
        let dm = self.discord.dm(member);
        self.discord.say(member, dm, text);
        self.discord.next_post(dm)
    }

    /// Mentions u1z in a channel, and waits for the next post there.
    pub fn ask_in(&self, member: u64, channel: u64, text: &str) -> Message {
        self.discord.mention(member, channel, text);
        self.discord.next_post(channel)
    }
}

impl Drop for Household {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("The server's log:\n{}", self.log());
        } else {
            let malformed = self.discord.malformed();
            assert!(malformed.is_empty(), "u1z sent what Discord refuses: {malformed:#?}");
        }
    }
}
