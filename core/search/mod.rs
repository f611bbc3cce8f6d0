//! Finding documents, memory and past conversations.
