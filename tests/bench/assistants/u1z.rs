//! u1z with every tool on, through Discord.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Assistant, Parent, Room, SUMMARY, Step, program};
use crate::director::{Director, THINKING, own_times};
use crate::process::Process;
use crate::support::discord::{DAD, GENERAL, MOM};
use crate::support::household::Household;
use crate::support::model::{Asked, Say};
use crate::support::server::wait_for;

pub struct U1z {
    pub house: Household,
    pub director: Director,
}

/// The requests of one turn, between its message and its post.
pub struct Turn {
    pub sent: Instant,
    pub requests: Vec<Asked>,
    pub posted: Instant,
}

impl U1z {
    pub fn new() -> Self {
        let mut house = Household::new();
        house.home.install("yt-dlp", &Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/web/yt-dlp"));
        // The stand-in reports no token as cached.
        house.home.set("U1Z_DAILY_BUDGET_USD", "100000");
        let director = Director::of(&house.home.model, SUMMARY.into());
        Self { house, director }
    }

    /// A turn in a DM, in which the model makes these calls and then answers.
    pub fn turn(&self, calls: impl IntoIterator<Item = Say>) -> Turn {
        self.director.plan(calls.into_iter().chain([Say::text("다 했어요.")]));
        let sent = Instant::now();
        self.house.ask(MOM, "부탁해");
        let posted = Instant::now();
        Turn { sent, requests: self.director.steps(), posted }
    }

    /// Its own time for one call, in a conversation of its own, and the result.
    pub fn step(&self, call: Say) -> (Duration, String) {
        let Turn { requests, .. } = self.turn([call.after(THINKING)]);
        self.begin_anew();
        (own_times(&requests)[0], requests[1].last_result())
    }

    /// `/new` in the DM.
    pub fn begin_anew(&self) {
        let dm = self.house.discord.dm(MOM);
        let answer = self.house.discord.command(MOM, dm, "new", &[]).answer();
        if !answer.ephemeral {
            self.house.discord.wait_post(dm, &answer.text);
        }
    }
}

impl Turn {
    pub fn to_request(&self) -> Duration {
        self.requests[0].at - self.sent
    }

    pub fn to_post(&self) -> Duration {
        self.posted - *self.requests.last().unwrap().answered.get().unwrap()
    }
}

impl Assistant for U1z {
    fn director(&self) -> &Director {
        &self.director
    }

    fn installed(&self) -> PathBuf {
        program("U1Z_TEST_BINARY").unwrap()
    }

    fn folder(&self) -> PathBuf {
        self.house.home.path("doc")
    }

    fn remember(&self, memory: &str) {
        for scope in [format!("user/{MOM}"), format!("user/{DAD}"), format!("channel/{GENERAL}")] {
            self.house.home.write(format!(".u1z/memory/{scope}/250101~251231.md"), memory);
        }
        // A day's silences pass in seconds.
        self.house.home.config("conversation.idle_seconds = 3");
    }

    fn publish(&self, pages: &[(String, String)]) {
        for (number, (title, text)) in pages.iter().enumerate() {
            self.house.home.tavily.page(&format!("https://example.com/{number}"), title, text);
        }
    }

    fn call(&self, step: &Step) -> Say {
        let (tool, arguments) = tool_call(step);
        Say::call(tool, arguments)
    }

    /// The shortcuts that a model can know of: the glance holds the list, and `last` ends a turn whose final step
    /// is a change, since its answer doesn't depend on that step's result.
    fn script(&self, steps: &[Step], answer: &str) -> Vec<Say> {
        let calls = |steps: &[Step]| Vec::from_iter(steps.iter().map(|step| self.call(step)));
        let (mut script, ending) = match steps {
            [Step::ShowList] => (Vec::new(), Say::text(answer)),
            [earlier @ .., last] if last.is_household_change() => {
                let (tool, mut arguments) = tool_call(last);
                arguments["last"] = true.into();
                (calls(earlier), Say::call(tool, arguments).saying(answer))
            }
            _ => (calls(steps), Say::text(answer)),
        };
        script.push(ending);
        script
    }

    fn once(&self, text: &str) -> Command {
        self.house.home.command(&["chat", text])
    }

    fn serve(&mut self) -> Process {
        self.house.start();
        Process(self.house.pid())
    }

    fn tell(&mut self, room: Room, by: Parent, text: &str) {
        match (room, by) {
            (Room::Mom, _) => self.house.ask(MOM, text),
            (Room::Dad, _) => self.house.ask(DAD, text),
            (Room::Family, Parent::Mom) => self.house.ask_in(MOM, GENERAL, text),
            (Room::Family, Parent::Dad) => self.house.ask_in(DAD, GENERAL, text),
        };
    }

    fn fall_silent(&mut self, _: Room, _: Range<u32>) {
        let (database, open) = (self.house.home.database(), "SELECT count(*) FROM conversations WHERE NOT memorized");
        wait_for("the conversation to be memorised", || {
            (database.query_row(open, [], |row| row.get(0)) == Ok(0)).then_some(())
        });
    }
}

fn tool_call(step: &Step) -> (&'static str, Value) {
    match step {
        Step::Shell(command) => ("bash", json!({"command": command})),
        Step::Read(path) => ("text_editor", json!({"command": "view", "path": path})),
        Step::Write { path, text } => ("text_editor", json!({"command": "create", "path": path, "file_text": text})),
        Step::Add(item) => ("list", json!({"action": "add", "items": [item]})),
        Step::Done(item) => ("list", json!({"action": "done", "items": [item]})),
        Step::ShowList => ("list", json!({"action": "show"})),
        Step::Remind { at, text } => ("schedule", json!({"action": "add", "text": text, "at": at.soon()})),
        Step::Find(word) => ("search_doc", json!({"query": word})),
        Step::Search(query) => ("web_search", json!({"query": query})),
    }
}
