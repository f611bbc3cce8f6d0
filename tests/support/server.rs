//! Serving a stand-in.
