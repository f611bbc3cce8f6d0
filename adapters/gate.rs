//! What the gate needs from outside.
