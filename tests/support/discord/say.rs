//! What people write in the stand-in.

use serde_json::Value;

use super::{BOT, Discord, File, Message, payloads, rules};

/// A message that is more than text.
pub struct Say(Message);

impl Say {
    pub fn new(author: u64, channel: u64, text: &str) -> Self {
        Self(Message { author, channel, text: text.into(), pings: rules::mentions(text), ..Message::default() })
    }

    pub fn reply_to(self, message: u64) -> Self {
        Self(Message { reply_to: Some(message), kind: 19, ..self.0 })
    }

    pub fn attach(mut self, name: &str, bytes: &[u8]) -> Self {
        self.0.files.push(File { name: name.into(), bytes: bytes.into() });
        self
    }

    pub fn voice(author: u64, channel: u64, ogg: &[u8]) -> Self {
        Self(Message { voice: true, ..Self::new(author, channel, "").attach("voice-message.ogg", ogg).0 })
    }

    pub fn forward(author: u64, channel: u64, text: &str) -> Self {
        Self(Message { forwarded: Some(text.into()), ..Self::new(author, channel, "").0 })
    }

    /// Someone else's message, with these files.
    pub fn forwarded(self) -> Self {
        Self(Message { forwarded: Some(self.0.text.clone()), text: String::new(), ..self.0 })
    }

    /// The line with which a thread begins that is started from `message`.
    pub fn thread_starter(author: u64, thread: u64, message: u64) -> Self {
        Self(Message { kind: 21, ..Self::new(author, thread, "").reply_to(message).0 })
    }

    /// The line that Discord writes in the name of whoever pins a message.
    pub fn pin(author: u64, channel: u64) -> Self {
        Self(Message { kind: 6, ..Self::new(author, channel, "").0 })
    }
}

/// Each of these gives the new message's id.
impl Discord {
    pub fn say(&self, author: u64, channel: u64, text: &str) -> u64 {
        self.send(Say::new(author, channel, text))
    }

    pub fn mention(&self, author: u64, channel: u64, text: &str) -> u64 {
        self.say(author, channel, &format!("<@{BOT}> {text}"))
    }

    /// Sends a message that has these fields in place of its own.
    pub fn say_with(&self, author: u64, channel: u64, text: &str, fields: Value) -> u64 {
        self.world.change(|world| {
            let id = world.next_id();
            let message =
                Message { id, fields: fields.as_object().unwrap().clone(), ..Say::new(author, channel, text).0 };
            let mut event = payloads::message_event(world, &message);
            event.as_object_mut().unwrap().extend(message.fields.clone());
            world.messages.insert(id, message);
            world.dispatch("MESSAGE_CREATE", event);
            id
        })
    }

    pub fn edit(&self, id: u64, text: &str) -> u64 {
        self.world.change(|world| {
            world.messages.get_mut(&id).unwrap().text = text.into();
            let mut event = payloads::message_event(world, &world.messages[&id]);
            event["edited_timestamp"] = world.now().to_rfc3339().into();
            world.dispatch("MESSAGE_UPDATE", event);
            id
        })
    }

    pub fn send(&self, say: Say) -> u64 {
        self.world.change(|world| world.publish(say.0))
    }
}
