//! Scenarios: discord.
