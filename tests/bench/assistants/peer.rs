//! What the peers have in common: a throwaway home, a server with a WebSocket, and files in place of a list.

use std::collections::HashMap;
use std::fs::{self, File};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tempfile::TempDir;
use tungstenite::{Message, WebSocket};

use super::Room;
use crate::director::Director;
use crate::process::Process;
use crate::support::model::Model;
use crate::support::server::{DEADLINE, Server, wait_for};

/// They have no tool for lists, so theirs is this file.
pub const LIST: &str = "장보기.md";
pub const EMPTY_LIST: &str = "# 장보기\n";

pub struct Peer {
    pub program: PathBuf,
    pub model: Model,
    pub director: Director,
    /// A stand-in for SearXNG, since neither lets Tavily's address be set.
    pub search: Server,
    pub port: u16,
    pub home: TempDir,
    results: Arc<Mutex<Value>>,
    server: Option<Child>,
    sockets: HashMap<Room, WebSocket<TcpStream>>,
}

impl Peer {
    pub fn new(program: PathBuf, aside: String) -> Self {
        let (model, results) = (Model::start(), Arc::<Mutex<Value>>::default());
        let found = results.clone();
        let search = move || async move { axum::Json(json!({"results": *found.lock().unwrap()})) };
        Self {
            program,
            director: Director::of(&model, aside),
            model,
            search: Server::start(axum::Router::new().fallback(search)),
            port: free_port(),
            home: tempfile::Builder::new().prefix("peer-").tempdir().unwrap(),
            results,
            server: None,
            sockets: HashMap::new(),
        }
    }

    pub fn publish(&self, pages: &[(String, String)]) {
        let hit = |(number, (title, text)): (usize, &(String, String))| json!({"url": format!("https://example.com/{number}"), "title": title, "content": text});
        *self.results.lock().unwrap() = pages.iter().enumerate().map(hit).collect();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command.args(arguments).current_dir(&self.home).stdin(Stdio::null()).env_clear();
        command.env("HOME", self.home.path()).env("PATH", "/usr/bin:/bin").env("LANG", "C.UTF-8");
        command.env("TIKTOKEN_CACHE_DIR", std::env::var_os("TIKTOKEN_CACHE_DIR").unwrap_or_default());
        command
    }

    pub fn serve(&mut self, arguments: &[&str]) -> Process {
        let log = File::create(self.home.path().join("log")).unwrap();
        let server = self.command(arguments).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        let server = self.server.insert(server);
        wait_for("the peer to listen", || {
            assert!(server.try_wait().unwrap().is_none(), "the peer ended as it started");
            TcpStream::connect(("127.0.0.1", self.port)).ok()
        });
        Process(server.id())
    }

    /// Sends `message` in the room's session, which is opened at `path`, and reads events up to the one that `ends`.
    pub fn send(&mut self, room: Room, path: &str, message: Value, ends: impl Fn(&Value) -> bool) {
        let socket = self.sockets.entry(room).or_insert_with(|| {
            let stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
            stream.set_read_timeout(Some(DEADLINE)).unwrap();
            tungstenite::client(format!("ws://127.0.0.1:{}{path}", self.port), stream).unwrap().0
        });
        socket.send(Message::text(message.to_string())).unwrap();
        loop {
            let event: Value = serde_json::from_slice(&socket.read().unwrap().into_data()).unwrap_or_default();
            assert!(event["type"] != "error" && event["event"] != "error", "the peer failed: {event}");
            if ends(&event) {
                return;
            }
        }
    }

    pub fn end_session(&mut self, room: Room) {
        self.sockets.remove(&room);
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        if let Some(server) = &mut self.server {
            let _ = server.kill().and_then(|()| server.wait());
            if std::thread::panicking() {
                eprintln!("The peer's log:\n{}", fs::read_to_string(self.home.path().join("log")).unwrap_or_default());
            }
        }
    }
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// The old and the new text of the edit that puts an item on the list.
pub fn adding(item: &str) -> [String; 2] {
    [EMPTY_LIST.into(), format!("{EMPTY_LIST}- [ ] {item}\n")]
}

pub fn ticking(item: &str) -> [String; 2] {
    [format!("[ ] {item}"), format!("[x] {item}")]
}

/// The command that looks through the family's documents.
pub fn finding(word: &str) -> String {
    format!("grep -r {word} 집")
}
