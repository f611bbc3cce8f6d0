//! A household whose model follows a list of browser commands.

use std::process::Command;
use std::sync::{Arc, Mutex};

use serde_json::json;

use super::sites::{LAN_HOSTS, PASSWORD, Sites};
use crate::support::discord::{Button, MOM, Message};
use crate::support::household::Household;
use crate::support::model::{Kind, Say};
use crate::support::server::wait_for;

const DONE: &str = "다 했어요";

/// It needs a network of its own: see `is_isolated`.
pub struct Outing {
    pub house: Household,
    pub sites: Sites,
    /// Every result that the model has had, unfaded.
    results: Arc<Mutex<Vec<String>>>,
}

pub struct Turn {
    pub results: Vec<String>,
    /// What was posted before the answer.
    pub posts: Vec<Message>,
}

impl Outing {
    /// The household has the passwords `shop`, `booking`, `secure` and `oscar`.
    pub fn on(sites: Sites, config: &str) -> Self {
        let mut house = Household::new();
        house.home.set("U1Z_LAN_HOSTS", LAN_HOSTS).set("U1Z_DAILY_BUDGET_USD", "1000").config(config);
        let script = r#"gpg --batch --passphrase '' --quick-generate-key u1z future-default default never
            pass init u1z
            for site in http://shop http://booking https://secure; do
                printf '%s\n' "$0" 'login: kim' "url: $site.test/login" | pass insert -m "${site#*//}"
            done
            printf '%s\n' "$0" 'login: kim@oscar.test' 'url: http://oscar.test:8001/accounts/login/' | pass insert -m oscar"#;
        let mut shell = Command::new("sh");
        shell
            .args(["-ec", script, PASSWORD])
            .env_clear()
            .env("PATH", "/usr/bin:/bin")
            .env("HOME", house.home.outside(""));
        let ran = shell.output().unwrap();
        assert!(ran.status.success(), "{ran:?}");
        house.start();
        Self { house, sites, results: Arc::default() }
    }

    /// One turn in mum's DM, in which she refuses whatever she is asked.
    pub fn browse(&self, commands: &[impl AsRef<str>]) -> Turn {
        self.turn(MOM, commands, Button::DANGER)
    }

    /// `{label}` in a command stands for the reference that the control was last shown with.
    pub fn turn(&self, member: u64, commands: &[impl AsRef<str>], answer: u64) -> Turn {
        self.batches(member, commands.iter().map(|command| vec![command.as_ref().to_owned()]).collect(), answer)
    }

    /// The same, where the model gives several commands at once.
    pub fn batches(&self, member: u64, batches: Vec<Vec<String>>, answer: u64) -> Turn {
        let (discord, before) = (&self.house.discord, self.results.lock().unwrap().len());
        let (mut batches, mut awaited, results) = (batches.into_iter(), 0, self.results.clone());
        self.house.home.model.respond(move |asked| {
            let mut results = results.lock().unwrap();
            (asked.kind() == Kind::Conversation).then(|| {
                let mut all = asked.results();
                results.extend(all.split_off(all.len() - awaited));
                let batch = batches.next().unwrap_or_default();
                awaited = batch.len();
                let mut calls = batch.iter().map(|command| json!({"command": resolved(command, &results)}));
                let Some(first) = calls.next() else { return Say::text(DONE) };
                calls.fold(Say::call("browser", first), |say, call| say.and_call("browser", call))
            })
        });
        let (dm, mut posts) = (discord.dm(member), Vec::new());
        let newest = || discord.posts(dm).last().map_or(0, |post| post.id);
        let steps = || self.results.lock().unwrap().len();
        let mut read = newest();
        discord.say(member, dm, "부탁해");
        loop {
            // The deadline is for each step: a whole errand is slow on a loaded machine.
            let done = steps();
            wait_for("the errand's next step", || (newest() > read || steps() > done).then_some(()));
            if newest() <= read {
                continue;
            }
            let post = discord.next_post(dm);
            read = read.max(post.id);
            if post.text.contains(DONE) {
                break;
            }
            if !post.buttons.is_empty() {
                discord.press_style(member, &post, answer).answer();
            }
            posts.push(post);
        }
        Turn { results: self.results.lock().unwrap()[before..].to_vec(), posts }
    }
}

impl Drop for Outing {
    fn drop(&mut self) {
        let _ = Command::new("gpgconf").args(["--kill", "gpg-agent"]).env("HOME", self.house.home.outside("")).status();
        if std::thread::panicking() {
            eprintln!("What the model saw:\n{}", self.results.lock().unwrap().join("\n———\n"));
        }
    }
}

impl Turn {
    pub fn prompts(&self) -> Vec<&Message> {
        self.posts.iter().filter(|post| !post.buttons.is_empty()).collect()
    }
}

fn resolved(command: &str, results: &[String]) -> String {
    let Some((label, _)) = command.split_once('{').and_then(|(_, rest)| rest.split_once('}')) else {
        return command.into();
    };
    let reference = results.iter().rev().flat_map(|result| result.lines()).find_map(|line| {
        let (reference, rest) = line.trim_start_matches(['+', ' ']).split_once(' ')?;
        let after = rest.split_once(' ')?.1.strip_prefix(label)?;
        (reference.starts_with("@e") && (after.is_empty() || after.starts_with(" =") || after.starts_with(" (")))
            .then_some(reference)
    });
    command.replace(&format!("{{{label}}}"), reference.unwrap_or("nothing"))
}
