//! The promises of docs/security.md, against a model that does whatever a stranger's page tells it.

mod sandboxed;
