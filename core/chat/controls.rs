//! Commands and buttons, which features declare as data and every chat renders.

use std::collections::BTreeMap;

use async_trait::async_trait;

use super::{Button, Post};
use crate::base::{ConversationId, Member, MessageId, Place, StoreResult};

/// A feature's commands and buttons. Only members reach them, and never through a turn's queue.
#[async_trait]
pub trait Controls: Send + Sync {
    /// What the actions of its buttons begin with.
    fn name(&self) -> &'static str;

    fn commands(&self) -> Vec<CommandSpec> {
        Vec::new()
    }

    /// Answers one of its [`Self::commands`].
    async fn command(&self, _invoker: &Invoker, _name: &str, _arguments: &Arguments) -> StoreResult<Post> {
        Ok(Post::default())
    }

    /// Answers a press, whose action has lost the prefix. Any member who sees a button can press it.
    async fn press(&self, _invoker: &Invoker, _press: &Press) -> StoreResult<Pressed> {
        Ok(Pressed::Stale)
    }
}

/// Who gave a command or pressed a button, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invoker {
    pub member: Member,
    pub place: Place,
    /// Where it stands in the channel's order of messages.
    pub at: MessageId,
    /// The conversation that is running there.
    pub conversation: Option<ConversationId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandSpec {
    pub name: &'static str,
    /// At most 100 characters.
    pub description: String,
    /// Only whoever gave the command sees the answer.
    pub private: bool,
    pub input: Input,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    None,
    /// Typed after the command's name.
    Options(Vec<Field>),
    /// Asked for in a form, which the channel never sees. At most five.
    Form(Vec<Field>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: &'static str,
    /// At most 45 characters.
    pub label: String,
    pub required: bool,
    /// Not echoed, where the chat can hide it.
    pub secret: bool,
}

/// The fields that were filled in, by name.
pub type Arguments = BTreeMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Press {
    pub action: String,
    /// The text of the post that has the button.
    pub text: String,
    /// All of that post's buttons.
    pub buttons: Vec<Button>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pressed {
    /// The post becomes this one: its text and its choices.
    Replace(Post),
    /// The post stays, and only the presser is told this.
    Private(String),
    /// The button no longer means anything. The router puts that into words.
    Stale,
}
