//! What scenarios share.

pub mod discord;
pub mod home;
pub mod household;
pub mod model;
pub mod spec;
pub mod tavily;
