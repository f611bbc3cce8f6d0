//! ZeroClaw.

use std::ops::Range;
use std::path::PathBuf;
use std::process::Command;

use serde_json::json;

use super::peer::{EMPTY_LIST, LIST, Peer, adding, finding, ticking};
use super::{Assistant, Parent, Room, SUMMARY, Step, write};
use crate::director::Director;
use crate::process::Process;
use crate::support::model::{Provider, Say};
use crate::support::server::wait_for;

pub struct ZeroClaw(Peer);

impl ZeroClaw {
    /// Its settings are the defaults, but for the approvals and limits that would stop the script.
    pub fn new(program: PathBuf) -> Self {
        let peer = Peer::new(program, json!({"history_entry": SUMMARY, "memory_update": null}).to_string());
        let (model, port) = (peer.model.url(Provider::OpenAi), peer.port);
        let config = format!(
            "schema_version = 3
            providers.models.custom.main = {{ uri = '{model}', model = 'gpt-5.2', api_key = 'none', native_tools = true }}
            agents.main = {{ model_provider = 'custom.main', risk_profile = 'main', runtime_profile = 'main' }}
            risk_profiles.main = {{ level = 'full' }}
            runtime_profiles.main = {{ max_tool_iterations = 60, max_actions_per_hour = 100000 }}
            http_request = {{ allowed_private_hosts = ['127.0.0.1'] }}
            gateway = {{ port = {port}, require_pairing = false }}"
        );
        write(&peer.home.path().join(".zeroclaw/config.toml"), &config);
        let zeroclaw = Self(peer);
        write(&zeroclaw.folder().join(LIST), EMPTY_LIST);
        zeroclaw
    }
}

impl Assistant for ZeroClaw {
    fn director(&self) -> &Director {
        &self.0.director
    }

    fn installed(&self) -> PathBuf {
        self.0.program.clone()
    }

    fn folder(&self) -> PathBuf {
        self.0.home.path().join(".zeroclaw/agents/main/workspace")
    }

    fn remember(&self, memory: &str) {
        write(&self.folder().join("MEMORY.md"), memory);
    }

    fn publish(&self, pages: &[(String, String)]) {
        self.0.publish(pages);
    }

    fn call(&self, step: &Step) -> Say {
        let edit = |[old, new]: [String; 2]| {
            Say::call("file_edit", json!({"path": LIST, "old_string": old, "new_string": new}))
        };
        match step {
            Step::Shell(command) => Say::call("shell", json!({"command": command})),
            Step::Read(path) => Say::call("file_read", json!({"path": path})),
            Step::Write { path, text } => Say::call("file_write", json!({"path": path, "content": text})),
            Step::Add(item) => edit(adding(item)),
            Step::Done(item) => edit(ticking(item)),
            Step::ShowList => self.call(&Step::Read(LIST.into())),
            Step::Remind { at, text } => {
                let schedule = json!({"kind": "at", "at": format!("{}+09:00", at.soon())});
                Say::call("cron_add", json!({"schedule": schedule, "job_type": "agent", "prompt": text}))
            }
            Step::Find(word) => self.call(&Step::Shell(finding(word))),
            // A build with these features has no tool for searching the web.
            Step::Search(query) => Say::call(
                "http_request",
                json!({"url": format!("{}/?q={}", self.0.search.url(), query.replace(' ', "+"))}),
            ),
        }
    }

    fn once(&self, text: &str) -> Command {
        self.0.command(&["agent", "-a", "main", "-m", text])
    }

    fn serve(&mut self) -> Process {
        self.0.serve(&["daemon"])
    }

    fn tell(&mut self, room: Room, _: Parent, text: &str) {
        let before = self.director().unplanned();
        self.0.send(room, "/ws/chat?agent=main", json!({"type": "message", "content": text}), |event| {
            event["type"] == "done"
        });
        wait_for("the turn to be consolidated", || (self.director().unplanned() > before).then_some(()));
    }

    /// In a chat it would carry each room's history through the day. A new session costs it less.
    fn fall_silent(&mut self, room: Room, _: Range<u32>) {
        self.0.end_session(room);
    }
}
