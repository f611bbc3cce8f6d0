//! Turning a file into what a model can take in.

use std::os::fd::OwnedFd;

use async_trait::async_trait;
use u1z_core::attachments::Viewer;
use u1z_core::base::Caller;
use u1z_core::tool::{ToolError, ToolResult};

pub struct FileViewer;

#[async_trait]
impl Viewer for FileViewer {
    async fn view(&self, _caller: &Caller, _name: &str, _file: OwnedFd) -> ToolResult {
        Err(ToolError::new("not built yet"))
    }
}
