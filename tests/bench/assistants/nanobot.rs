//! nanobot.

use std::ops::Range;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use super::peer::{EMPTY_LIST, LIST, Peer, adding, finding, free_port, ticking};
use super::{Assistant, Parent, Room, SUMMARY, Step, write};
use crate::director::Director;
use crate::process::Process;
use crate::support::model::{Provider, Say};

const HOURS_BETWEEN_DREAMS: u32 = 2;

pub struct Nanobot(Peer);

impl Nanobot {
    pub fn new(program: PathBuf) -> Self {
        let peer = Peer::new(program, SUMMARY.into());
        let config = json!({
            "agents": {"defaults": {"provider": "custom", "model": "gpt-5.2"}},
            "providers": {"custom": {"apiBase": peer.model.url(Provider::OpenAi), "apiKey": "none"}},
            "tools": {"web": {"search": {"provider": "searxng", "baseUrl": peer.search.url()}}},
            "channels": {"websocket": {"port": peer.port, "websocketRequiresToken": false, "pingTimeoutS": 300}},
            "gateway": {"port": free_port()},
        });
        write(&peer.home.path().join(".nanobot/config.json"), &config.to_string());
        let nanobot = Self(peer);
        write(&nanobot.folder().join(LIST), EMPTY_LIST);
        nanobot
    }

    fn send(&mut self, room: Room, text: &str, ends: impl Fn(&Value) -> bool) {
        self.0.send(room, "/", json!({"content": text}), ends);
    }
}

impl Assistant for Nanobot {
    fn director(&self) -> &Director {
        &self.0.director
    }

    /// Its virtual environment, without Python itself.
    fn installed(&self) -> PathBuf {
        let environment = self.0.program.ancestors().find(|folder| folder.join("pyvenv.cfg").exists());
        environment.expect("nanobot is in a virtual environment of its own").into()
    }

    fn folder(&self) -> PathBuf {
        self.0.home.path().join(".nanobot/workspace")
    }

    fn remember(&self, memory: &str) {
        write(&self.folder().join("memory/MEMORY.md"), memory);
    }

    fn publish(&self, pages: &[(String, String)]) {
        self.0.publish(pages);
    }

    fn call(&self, step: &Step) -> Say {
        let edit = |[old, new]: [String; 2]| {
            let edit = json!({"path": LIST, "action": "replace", "old_text": old, "new_text": new});
            Say::call("apply_patch", json!({"edits": [edit]}))
        };
        match step {
            Step::Shell(command) => Say::call("exec", json!({"command": command})),
            Step::Read(path) => Say::call("read_file", json!({"path": path})),
            Step::Write { path, text } => Say::call("write_file", json!({"path": path, "content": text})),
            Step::Add(item) => edit(adding(item)),
            Step::Done(item) => edit(ticking(item)),
            Step::ShowList => self.call(&Step::Read(LIST.into())),
            Step::Remind { at, text } => Say::call("cron", json!({"action": "add", "message": text, "at": at.soon()})),
            Step::Find(word) => self.call(&Step::Shell(finding(word))),
            Step::Search(query) => Say::call("web_search", json!({"query": query})),
        }
    }

    fn once(&self, text: &str) -> Command {
        self.0.command(&["agent", "-m", text])
    }

    fn serve(&mut self) -> Process {
        self.0.serve(&["gateway"])
    }

    fn tell(&mut self, room: Room, _: Parent, text: &str) {
        self.send(room, text, |event| event["event"] == "turn_end");
    }

    /// These commands run what its timers would: after 15 idle minutes, and every two hours.
    fn fall_silent(&mut self, room: Room, hours: Range<u32>) {
        self.send(room, "/compact", |event| event["event"] == "turn_end");
        if hours.start / HOURS_BETWEEN_DREAMS != hours.end / HOURS_BETWEEN_DREAMS {
            self.send(room, "/dream", |event| {
                event["text"].as_str().is_some_and(|text| text.contains("Dream completed"))
            });
        }
    }
}
