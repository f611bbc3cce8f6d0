//! Where adapters are made and handed to the core: a file for each feature.

mod assistant;
pub mod backup;
mod base;
pub mod calendar;
mod conversation;
pub mod discord;
pub mod errands;
pub mod files;
pub mod gate;
pub mod household;
pub mod mcp;
pub mod memory;
pub mod models;
pub mod search;
pub mod shell;
pub mod undo;
pub mod weather;
pub mod web;

use std::sync::Arc;

use futures::future::LocalBoxFuture;
use u1z_core::base::Lifecycle;
use u1z_core::chat::Controls;
use u1z_core::glance::GlanceSource;
use u1z_core::tool::ToolPort;
use u1z_core::undo::Undoer;

pub use assistant::Assistant;
pub use base::Base;

/// A loop that runs as long as u1z does.
pub type Service = LocalBoxFuture<'static, ()>;

/// What the features add to the assistant.
#[derive(Default)]
pub struct Features {
    pub tools: Vec<Arc<dyn ToolPort>>,
    pub controls: Vec<Arc<dyn Controls>>,
    pub undoers: Vec<Arc<dyn Undoer>>,
    pub glance: Vec<Arc<dyn GlanceSource>>,
    pub listeners: Vec<Arc<dyn Lifecycle>>,
    /// Run by every process that holds conversations.
    pub services: Vec<Service>,
    /// Run by one process of a home at a time.
    pub background: Vec<Service>,
    /// Background work that ends, which `u1z chat TEXT` does after its answer if no other process does any.
    pub chores: Vec<Service>,
}
