//! Turning what is typed into messages, commands and presses.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use u1z_core::base::{Member, Place, StoreResult, TurnOutcome, lock, text};
use u1z_core::chat::{Arguments, Field, Inbound, Incoming, Input, Post, Press, Pressed};

use super::keyboard::{Echo, Keyboard, Typed};
use super::{Terminal, question};
use crate::blocking;

const PROMPT: &str = "> ";

pub struct Session {
    terminal: Arc<Terminal>,
    inbound: Arc<dyn Inbound>,
}

impl Session {
    pub fn new(terminal: Arc<Terminal>, inbound: Arc<dyn Inbound>) -> Self {
        Self { terminal, inbound }
    }

    /// Reads lines until Ctrl-D. One typed during a turn joins it.
    pub async fn converse(&self) -> io::Result<()> {
        let (keyboard, printer) = Keyboard::open()?;
        self.say(self.terminal.words.terminal_welcome());
        lock(&self.terminal.screen).printer = printer;
        loop {
            let typed = keyboard.read(PROMPT, Echo::Remembered).await;
            lock(&self.terminal.screen).shows_status = false;
            let at_work = self.terminal.outcome.borrow().is_none();
            match typed {
                Typed::Line(line) if matches!(line.trim(), "/exit" | "/quit") => break,
                Typed::Line(line) if self.choose(&line).await => {}
                Typed::Line(line) => {
                    if let Err(error) = self.enter(&line, Some(&keyboard)).await {
                        self.say(self.terminal.words.command_failed(error));
                    }
                    self.terminal.remind();
                }
                Typed::Interrupt if at_work => self.stop().await,
                Typed::Interrupt | Typed::End => break,
            }
        }
        lock(&self.terminal.screen).printer = None;
        Ok(())
    }

    /// Sends one line, and waits for a turn to end if it began one.
    pub async fn once(&self, line: &str) -> StoreResult<TurnOutcome> {
        self.terminal.answers_once.store(true, Ordering::Relaxed);
        self.enter(line, None).await?;
        Ok(self.turn_end().await)
    }

    /// Waits for the next turn to end, which a message that is still pending will begin.
    pub async fn next_turn(&self) -> TurnOutcome {
        self.terminal.outcome.send_replace(None);
        self.turn_end().await
    }

    pub async fn stop(&self) {
        self.command("stop", Arguments::new()).await;
    }

    async fn turn_end(&self) -> TurnOutcome {
        let (mut outcome, mut offers) = (self.terminal.outcome.subscribe(), self.terminal.offers.subscribe());
        let approvals = async {
            while offers.wait_for(|offers| offers.last().and_then(question).is_some()).await.is_ok() {
                match ask_once().await {
                    Some(line) if self.choose(&line).await => {}
                    Some(_) => self.terminal.remind(),
                    None => {
                        let nobody = self.terminal.words.nobody_to_approve();
                        self.terminal.show(&Post { silent: true, ..Post::text(nobody) });
                        self.choose("n").await;
                    }
                }
            }
        };
        tokio::select! {
            biased;
            ended = outcome.wait_for(Option::is_some) => ended.ok().and_then(|outcome| *outcome).unwrap_or(TurnOutcome::Failed),
            () = approvals => TurnOutcome::Failed,
        }
    }

    async fn enter(&self, line: &str, keyboard: Option<&Keyboard>) -> StoreResult<()> {
        let line = text::clean(line);
        let (word, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        // A path such as /etc/hosts is a message.
        match word.strip_prefix('/').filter(|name| !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase())) {
            Some(name) => {
                if let Some(arguments) = self.arguments(name, rest.trim(), keyboard).await {
                    self.command(name, arguments).await;
                }
            }
            None if word.is_empty() => {}
            None => {
                let (id, now) = (self.terminal.next_id(), self.terminal.clock.now());
                self.terminal.outcome.send_replace(None);
                let stored = self.inbound.message(Incoming::new(id, self.place(), self.owner(), now, line)).await;
                stored.inspect_err(|_| {
                    self.terminal.outcome.send_modify(|outcome| *outcome = Some(TurnOutcome::Failed))
                })?;
            }
        }
        Ok(())
    }

    /// `None` if a form was left unfinished.
    async fn arguments(&self, name: &str, typed: &str, keyboard: Option<&Keyboard>) -> Option<Arguments> {
        let input =
            self.inbound.commands().into_iter().find(|command| command.name == name).map(|command| command.input);
        let mut arguments = Arguments::new();
        match (input, keyboard) {
            (Some(Input::Options(fields)), _) => {
                let values = typed.splitn(fields.len(), ' ').map(String::from);
                arguments.extend(fields.iter().map(|field| field.name.to_owned()).zip(values));
            }
            (Some(Input::Form(fields)), Some(keyboard)) => {
                for Field { name, label, secret, .. } in fields {
                    let echo = if secret { Echo::Hidden } else { Echo::Shown };
                    let Typed::Line(value) = keyboard.read(&format!("{label}: "), echo).await else { return None };
                    arguments.insert(name.into(), value);
                }
            }
            (Some(Input::Form(_)), None) => {
                self.say(self.terminal.words.form_needs_terminal(name));
                return None;
            }
            (Some(Input::None) | None, _) => {}
        }
        arguments.retain(|_, value| !value.is_empty());
        Some(arguments)
    }

    async fn command(&self, name: &str, arguments: Arguments) {
        let mut post = self.inbound.command(self.owner(), self.place(), self.terminal.next_id(), name, arguments).await;
        // A command attaches text only because a chat message is short.
        for file in post.files.extract_if(.., |file| str::from_utf8(&file.bytes).is_ok()) {
            post.text = format!("{}\n{}", post.text, String::from_utf8_lossy(&file.bytes));
        }
        self.terminal.show(&post);
    }

    /// Presses what `line` names among the newest open choices, and says whether it named one.
    async fn choose(&self, line: &str) -> bool {
        let Some(offer) = self.terminal.offers.borrow().last().cloned() else { return false };
        let chosen = match (question(&offer), text::clean(line).trim().to_lowercase().as_str()) {
            // With Hangul input on, the keys y and n type ㅛ and ㅜ.
            (Some((yes, _)), "y" | "ㅛ" | "yes" | "네" | "예" | "응") => Some(yes),
            (Some((_, no)), "n" | "ㅜ" | "no" | "아니요" | "아니오" | "아니") => Some(no),
            (Some(_), label) => offer.buttons.iter().position(|button| button.label.to_lowercase() == label),
            (None, number) => number.parse::<usize>().ok().and_then(|number| number.checked_sub(1)),
        };
        let Some(button) = chosen.and_then(|index| offer.buttons.get(index)) else { return false };
        let mut earlier = None;
        self.terminal.offers.send_modify(|offers| earlier = offers.pop().and_then(|_| offers.pop()));
        let press = Press { action: button.action.clone(), text: offer.text.clone(), buttons: offer.buttons.clone() };
        let answer = match self.inbound.press(self.owner(), self.place(), self.terminal.next_id(), press).await {
            // What the post said is still on the screen.
            Pressed::Replace(post) => {
                Post { text: post.text.strip_prefix(&offer.text).unwrap_or(&post.text).into(), ..post }
            }
            Pressed::Private(text) => Post::text(text),
            Pressed::Stale => Post::text(self.terminal.words.stale_button()),
        };
        self.terminal.show(&Post { silent: true, ..answer });
        // A yes must always mean the question that is shown last.
        earlier.inspect(|question| self.terminal.show(question));
        true
    }

    /// Asked each time, since a server that starts meanwhile may give the home its first owner.
    fn owner(&self) -> Member {
        self.terminal.members.owner()
    }

    fn place(&self) -> Place {
        Place::direct(self.terminal.channel, self.owner().id)
    }

    fn say(&self, text: String) {
        self.terminal.show(&Post::text(text));
    }
}

/// A line from the person at the terminal. Piped input never approves anything.
async fn ask_once() -> Option<String> {
    let read = || io::stdin().is_terminal().then(|| io::stdin().lines().next()?.ok()).flatten();
    blocking(read).await
}
