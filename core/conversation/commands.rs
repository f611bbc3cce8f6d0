//! `/new`, `/stop` and `/sysprompt`.

use std::sync::Arc;

use async_trait::async_trait;

use super::Workers;
use crate::base::StoreResult;
use crate::chat::{Arguments, CommandSpec, Controls, File, Input, Invoker, Post};

pub struct ConversationCommands(pub Arc<Workers>);

#[async_trait]
impl Controls for ConversationCommands {
    fn name(&self) -> &'static str {
        "conversation"
    }

    fn commands(&self) -> Vec<CommandSpec> {
        let words = self.0.worker.words;
        let command = |name, description, private| CommandSpec { name, description, private, input: Input::None };
        vec![
            command("new", words.new_command(), false),
            command("stop", words.stop_command(), false),
            command("sysprompt", words.sysprompt_command(), true),
        ]
    }

    async fn command(&self, asker: &Invoker, name: &str, _arguments: &Arguments) -> StoreResult<Post> {
        let (workers, words) = (&self.0, self.0.worker.words);
        Ok(Post::text(match name {
            "new" if workers.start_afresh(asker.place.channel, asker.at).await? => {
                format!("{} {}", words.turn_stopped(), words.starting_afresh())
            }
            "new" => words.starting_afresh(),
            "stop" if workers.stop(&asker.place, asker.at).await? => words.turn_stopped(),
            "stop" => words.nothing_to_stop(),
            _ => return self.system_prompt(asker).await,
        }))
    }
}

impl ConversationCommands {
    async fn system_prompt(&self, asker: &Invoker) -> StoreResult<Post> {
        let worker = &self.0.worker;
        let (text, prompt) = match worker.store.running(asker.place.channel).await? {
            Some(running) => (worker.words.current_system_prompt(), running.input.system_prompt),
            None => {
                (worker.words.next_system_prompt(), worker.redactor.redact(&worker.prompt.build(&asker.place).await?))
            }
        };
        Ok(Post { files: vec![File { name: "system-prompt.md".into(), bytes: prompt.into() }], ..Post::text(text) })
    }
}
