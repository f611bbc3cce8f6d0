//! `/new`, `/stop` and `/sysprompt`.

use std::sync::Arc;

use async_trait::async_trait;

use super::{Conversations, Workers};
use crate::base::{Ending, Place, StoreResult};
use crate::chat::{Arguments, CommandSpec, Controls, File, Input, Invoker, Post};
use crate::words::Words;

pub struct ConversationCommands {
    pub workers: Arc<Workers>,
    pub conversations: Arc<Conversations>,
    pub words: Words,
}

#[async_trait]
impl Controls for ConversationCommands {
    fn name(&self) -> &'static str {
        "conversation"
    }

    fn commands(&self) -> Vec<CommandSpec> {
        let command = |name, description, private| CommandSpec { name, description, private, input: Input::None };
        vec![
            command("new", self.words.new_command(), false),
            command("stop", self.words.stop_command(), false),
            command("sysprompt", self.words.sysprompt_command(), true),
        ]
    }

    async fn command(&self, invoker: &Invoker, name: &str, _arguments: &Arguments) -> StoreResult<Post> {
        match name {
            "new" => self.start_afresh(invoker).await,
            "stop" if self.workers.stop(invoker).await? => Ok(Post::text(self.words.turn_stopped())),
            "stop" => Ok(Post::text(self.words.nothing_to_stop())),
            _ => self.system_prompt(&invoker.place).await,
        }
    }
}

impl ConversationCommands {
    /// The next conversation is held back until this one is memorised.
    async fn start_afresh(&self, invoker: &Invoker) -> StoreResult<Post> {
        let end = self.conversations.end(invoker.place.channel, Some(invoker.at), Ending::Asked);
        let had_to_stop = self.workers.between_turns(invoker, end).await?;
        let afresh = self.words.starting_afresh();
        Ok(Post::text(if had_to_stop { format!("{} {afresh}", self.words.turn_stopped()) } else { afresh }))
    }

    async fn system_prompt(&self, place: &Place) -> StoreResult<Post> {
        let (text, prompt) = match self.conversations.running(place.channel).await? {
            Some(running) => (self.words.current_system_prompt(), running.input.system_prompt),
            None => (self.words.next_system_prompt(), self.conversations.next_prompt(place).await?),
        };
        Ok(Post { files: vec![File { name: "system-prompt.md".into(), bytes: prompt.into() }], ..Post::text(text) })
    }
}
