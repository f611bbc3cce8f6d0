//! What the shell may reach.
