//! A channel's messages, from the inbox to the end of their conversation.

use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ConversationSettings {}
