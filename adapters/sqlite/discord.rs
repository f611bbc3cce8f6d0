//! The store of discord.
