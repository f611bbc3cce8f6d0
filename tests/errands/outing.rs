//! A household whose model follows a list of browser commands, and the shopping errand as such a list.

use std::process::Command;
use std::sync::{Arc, Mutex};

use serde_json::json;

pub use super::sites::is_isolated;
use super::sites::{LAN_HOSTS, PASSWORD, Sites};
use crate::support::discord::{Button, MOM, Message};
use crate::support::household::Household;
use crate::support::model::{Kind, Say};
use crate::support::server::wait_for;

const DONE: &str = "다 했어요";
/// What to search for, which product to take, and how many.
pub const GROCERIES: [(&str, &str, u32); 6] = [
    ("우유", "무항생제 우유 900ml", 2),
    ("유정란", "유정란 10구", 1),
    ("두부", "유기농 두부 350g", 1),
    ("콩나물", "친환경 콩나물 300g", 3),
    ("양파", "햇양파 1kg", 1),
    ("사과", "부사 사과 1.5kg", 1),
];

/// It needs a network of its own: see [`is_isolated`].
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
    /// The household has the passwords `shop`, `booking` and `secure`.
    pub fn start(config: &str) -> Self {
        let mut house = Household::new();
        house.home.set("U1Z_LAN_HOSTS", LAN_HOSTS).config(config);
        let script = r#"gpg --batch --passphrase '' --quick-generate-key u1z future-default default never
            pass init u1z
            for site in http://shop http://booking https://secure; do
                printf '%s\n' "$0" 'login: kim' "url: $site.test/login" | pass insert -m "${site#*//}"
            done"#;
        let mut shell = Command::new("sh");
        shell
            .args(["-ec", script, PASSWORD])
            .env_clear()
            .env("PATH", "/usr/bin:/bin")
            .env("HOME", house.home.outside(""));
        let ran = shell.output().unwrap();
        assert!(ran.status.success(), "{ran:?}");
        house.start();
        Self { house, sites: Sites::start(), results: Arc::default() }
    }

    /// Logs in, puts each of `groceries` in the cart and reads the cart: six steps for each, and two more.
    pub fn shop(&self, groceries: &[(&str, &str, u32)]) -> Turn {
        let buy = |(query, product, count): &(&str, &str, u32)| {
            [
                format!("fill {{검색어}} {query}"),
                "press Enter".into(),
                format!("click {{{product}}}"),
                format!("select {{수량}} {count}"),
                "check {종이 포장}".into(),
                "click {장바구니 담기}".into(),
            ]
        };
        let steps = ["login shop".into()].into_iter().chain(groceries.iter().flat_map(buy));
        self.browse(&steps.chain(["click {장바구니}".into()]).collect::<Vec<String>>())
    }

    /// One turn in mum's DM, in which she refuses whatever she is asked.
    pub fn browse(&self, commands: &[impl AsRef<str>]) -> Turn {
        self.turn(MOM, commands, Button::DANGER)
    }

    /// `{label}` in a command stands for the reference that the control was last shown with.
    pub fn turn(&self, member: u64, commands: &[impl AsRef<str>], answer: u64) -> Turn {
        let (discord, before) = (&self.house.discord, self.results.lock().unwrap().len());
        let mut commands = commands.iter().map(|command| command.as_ref().to_owned()).collect::<Vec<_>>().into_iter();
        let results = self.results.clone();
        self.house.home.model.respond(move |asked| {
            let mut results = results.lock().unwrap();
            (asked.kind() == Kind::Conversation).then(|| {
                results.extend(asked.follows_call().then(|| asked.last_result()));
                let call = |command: String| Say::call("browser", json!({"command": resolved(&command, &results)}));
                commands.next().map_or(Say::text(DONE), call)
            })
        });
        let (dm, mut posts) = (discord.dm(member), Vec::new());
        let progress = || (discord.posts(dm).len(), self.results.lock().unwrap().len());
        let earlier = progress().0;
        discord.say(member, dm, "부탁해");
        loop {
            // The deadline is for each step: a whole errand is slow on a loaded machine.
            let (posted, steps) = progress();
            if posted == earlier + posts.len() {
                wait_for("the errand's next step", || (progress() != (posted, steps)).then_some(()));
                continue;
            }
            let post = discord.next_post(dm);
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
