//! The `send_file` tool.

use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::sync::Arc;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;
use u1z_core::attachments::Unreadable;
use u1z_core::base::{Caller, text};
use u1z_core::chat::{File, Post};
use u1z_core::conversation::{DELIVERY_WAIT, FileReader};
use u1z_core::outbox::{Outbox, PostOutcome};
use u1z_core::secrets::Redactor;
use u1z_core::tool::{Permit, Plan, Tool, ToolError, ToolResult};
use u1z_core::words::Words;

use super::Megabytes;
use crate::blocking;
use crate::workspace::Workspace;

#[derive(Clone)]
pub struct SendFile {
    pub workspace: Workspace,
    pub outbox: Outbox,
    pub redactor: Arc<Redactor>,
    pub limit: Megabytes,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    path: String,
}

#[async_trait]
impl Tool for SendFile {
    const NAME: &'static str = "send_file";
    const DESCRIPTION: &'static str = "Post a file here. Members can't open folders.";
    type Args = Args;

    fn plan(&self, _caller: &Caller, _args: &Args) -> Plan {
        Plan::write()
    }

    async fn call(&self, caller: &Caller, permit: &dyn Permit, args: Args) -> ToolResult {
        let file = self.read(caller, &args.path).await?;
        let post = Post { files: vec![file], fallback: Some(caller.member.id), ..Post::default() };
        let (place, timeout) = (caller.place, permit.ran_for(DELIVERY_WAIT));
        match self.outbox.post_and_wait(place.address, post, place.scope, timeout).await? {
            PostOutcome::Arrived => Ok("Sent.".into()),
            PostOutcome::Waiting => Ok("It has not arrived yet. It is queued: don't send it again.".into()),
            PostOutcome::FileLeftOut => Err(ToolError::new(
                "Not sent. The chat refused the file: it is too large, or files aren't allowed here.",
            )),
            PostOutcome::Refused(cause) => {
                Err(ToolError(format!("It can't be posted here ({cause}), so it is tried in the speaker's DM.")))
            }
        }
    }
}

#[async_trait]
impl FileReader for SendFile {
    async fn read(&self, caller: &Caller, path: &str) -> Result<File, ToolError> {
        let (tool, caller, path) = (self.clone(), caller.clone(), path.to_owned());
        let read = blocking(move || tool.read_blocking(&caller, &path)).await;
        read.map_err(|error| ToolError(format!("Not sent. {error}")))
    }
}

impl SendFile {
    fn read_blocking(&self, caller: &Caller, path: &str) -> io::Result<File> {
        let (path, file) = self.workspace.view_for(caller)?.open(path)?;
        let metadata = file.metadata()?;
        let refuse = |why: String| Err(io::Error::other(why));
        if metadata.nlink() > 1 {
            return refuse(Unreadable::HardLink.explain(Words::English));
        }
        if metadata.len() > self.limit.bytes() {
            let (size, limit) = (metadata.len() as f64 / f64::from(1 << 20), self.limit.0);
            return refuse(format!("It is {size:.1} MB, and the chat takes at most {limit} MB. Shrink or split it."));
        }
        let mut bytes = Vec::new();
        file.take(metadata.len()).read_to_end(&mut bytes)?;
        if str::from_utf8(&bytes).is_ok_and(|text| self.redactor.redact(text) != text) {
            return refuse("It holds a password or key.".into());
        }
        Ok(File { name: text::clean(&path.file_name().unwrap_or_default().to_string_lossy()), bytes })
    }
}
