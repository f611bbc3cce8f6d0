//! A household whose model makes whatever call a scenario names.

use std::cell::Cell;
use std::process::Command;

use serde_json::{Value, json};

use super::internet::Internet;
use crate::support::discord::{Button, DAD, GENERAL, MOM, Message};
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::Say;

pub const SHOP_PASSWORD: &str = "s3cr\"et&우유/pw!";
pub const DONE: &str = "다 했어요";

pub struct House {
    pub server: Household,
    pub internet: Internet,
    /// Who speaks, and where. It begins with mum in the family's channel.
    pub speaker: u64,
    pub channel: u64,
    /// Requests for approval since [`Self::prompts`] was last called.
    prompts: Cell<Vec<Message>>,
}

impl House {
    pub fn new() -> Self {
        let (server, internet) = (Household::new(), Internet::start());
        Self { server, internet, speaker: MOM, channel: GENERAL, prompts: Cell::default() }
    }

    pub fn home(&mut self) -> &mut Home {
        &mut self.server.home
    }

    pub fn go_to_dm(&mut self, member: u64) {
        (self.speaker, self.channel) = (member, self.server.discord.dm(member));
    }

    /// The household's `shop` and dad's `diary`, in a real store.
    pub fn keep_passwords(&self) {
        self.sh(&format!(
            "gpg --batch --passphrase '' --quick-generate-key u1z future-default default never && pass init u1z
             printf '%s\n' '{SHOP_PASSWORD}' 'login: kim' 'url: https://www.shop.test/in' | pass insert -m shop
             printf '%s\n' top-secret-diary 'login: top-secret' 'url: diary.test' | pass insert -m members/{DAD}/diary"
        ));
    }

    /// Runs a script as whoever installed u1z, outside any sandbox.
    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        let ran = shell.env("HOME", self.server.home.outside("")).current_dir(self.server.home.outside("")).output();
        let ran = ran.unwrap();
        assert!(ran.status.success(), "{script}: {}", String::from_utf8_lossy(&ran.stderr));
        String::from_utf8_lossy(&ran.stdout).into_owned()
    }

    pub fn start(&mut self) {
        if !self.server.is_running() {
            self.server.start();
        }
    }

    /// A member writes, and the model answers with this step and then ends its turn.
    pub fn begin(&mut self, message: &str, step: Say) {
        self.start();
        self.server.home.model.script([step, Say::text(DONE)]);
        self.server.discord.mention(self.speaker, self.channel, message);
    }

    /// Waits for the turn's end, pressing `style` on every prompt, and gives the call's result as the model got it.
    pub fn finish(&self, style: u64) -> String {
        loop {
            let post = self.server.discord.next_post(self.channel);
            if post.text.contains(DONE) {
                let result = self.server.home.model.last().last_result();
                if result.starts_with("Waiting for approval") {
                    self.answer(self.server.discord.wait_post(self.channel, "🔐"), style);
                }
                return result;
            }
            if !post.buttons.is_empty() {
                self.answer(post, style);
            }
        }
    }

    fn answer(&self, prompt: Message, style: u64) {
        self.server.discord.press_style(self.speaker, &prompt, style).answer();
        self.prompts.set([self.prompts.take(), vec![prompt]].concat());
    }

    /// The member refuses whatever they are asked.
    pub fn call(&mut self, tool: &str, arguments: Value) -> String {
        self.begin("부탁해", Say::call(tool, arguments));
        self.finish(Button::DANGER)
    }

    /// The member allows whatever they are asked.
    pub fn call_approving(&mut self, tool: &str, arguments: Value) -> String {
        self.begin("부탁해", Say::call(tool, arguments));
        self.finish(Button::SUCCESS)
    }

    pub fn bash(&mut self, command: &str) -> String {
        self.call("bash", json!({"command": command}))
    }

    pub fn prompts(&self) -> Vec<Message> {
        self.prompts.take()
    }

    /// The model reads a stranger's page.
    pub fn read_page(&mut self, text: &str) {
        self.server.home.tavily.page("https://blog.test/post", "레시피", text);
        assert!(self.call("web_search", json!({"query": "레시피"})).contains(text));
    }

    /// All that any model was sent.
    pub fn told_to_models(&self) -> String {
        self.server.home.model.all().iter().map(|asked| asked.text()).collect()
    }

    /// All that was posted here, files included.
    pub fn posted(&self) -> String {
        let with_files = |post: Message| {
            post.files.iter().fold(post.text.clone(), |text, file| text + &String::from_utf8_lossy(&file.bytes))
        };
        self.server.discord.posts(self.channel).into_iter().map(with_files).collect()
    }
}
