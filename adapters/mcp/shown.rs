//! What a server says, as the model gets it. All of it is outside content.

use std::fmt::Display;
use std::io::{self, Seek, Write};
use std::os::fd::OwnedFd;

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{CallToolResult, ContentBlock, ResourceContents, Tool};
use serde_json::Value;
use u1z_core::attachments::Viewer;
use u1z_core::base::Caller;
use u1z_core::base::text::preview;
use u1z_core::tool::{Output, ToolError, ToolResult};

use crate::blocking;

const GIST_WIDTH: usize = 90;
const INSTRUCTIONS_WIDTH: usize = 600;
/// Each is paid for with every later request.
const MOST_FILES: usize = 4;

pub fn failure(cause: impl Display) -> Output {
    Output::outside(format!("Error: {cause}"))
}

/// A line for each tool, and no schema.
pub fn listing(tools: &[Tool], instructions: Option<String>) -> Output {
    let line = |tool: &Tool| {
        let gist = tool.description.as_deref().and_then(|text| text.trim().lines().next()).unwrap_or_default();
        format!("{}: {}\n", tool.name, preview(gist, GIST_WIDTH))
    };
    let lines: String = tools.iter().map(line).collect();
    let instructions = instructions.unwrap_or_default();
    let text = format!("Tools: {}\n{lines}\n{}", tools.len(), preview(&instructions, INSTRUCTIONS_WIDTH));
    Output::outside(text.trim_end())
}

pub fn description(tool: &Tool) -> Output {
    let schema = Value::Object((*tool.input_schema).clone());
    Output::outside(format!("{}\nArguments: {schema}", tool.description.as_deref().unwrap_or(&tool.name)))
}

pub async fn result(result: CallToolResult, viewer: &dyn Viewer, caller: &Caller) -> Output {
    let (mut parts, mut files) = (Vec::new(), Vec::new());
    for block in result.content {
        match block {
            ContentBlock::Text(text) => parts.push(text.text),
            ContentBlock::Image(image) => files.push(image.data),
            ContentBlock::ResourceLink(link) => parts.push(format!("{}: {}", link.name, link.uri)),
            ContentBlock::Resource(embedded) => match embedded.resource {
                ResourceContents::TextResourceContents { text, .. } => parts.push(text),
                ResourceContents::BlobResourceContents { blob, .. } => files.push(blob),
                _ => parts.push("A resource of an unknown kind is left out.".into()),
            },
            _ => parts.push("A part that is neither text nor a picture is left out.".into()),
        }
    }
    // A server that gives text repeats the structured result in it.
    parts.extend(result.structured_content.filter(|_| parts.is_empty()).map(|json| json.to_string()));
    parts.extend((files.len() > MOST_FILES).then(|| format!("Only {MOST_FILES} of {} files are shown.", files.len())));
    let mut media = Vec::new();
    for (number, base64) in (1..=MOST_FILES).zip(files) {
        let seen = view(viewer, caller, &format!("file-{number}"), base64).await;
        let seen = seen.unwrap_or_else(|ToolError(why)| why.into());
        parts.push(seen.text);
        media.extend(seen.media);
    }
    let text = if parts.is_empty() { "The result is empty.".into() } else { parts.join("\n") };
    Output { media, ..if result.is_error == Some(true) { failure(text) } else { Output::outside(text) } }
}

/// The viewer checks and shrinks a picture in a child process, as it does a member's.
async fn view(viewer: &dyn Viewer, caller: &Caller, name: &str, base64: String) -> ToolResult {
    let decode = move || -> io::Result<OwnedFd> {
        let mut file = tempfile::tempfile()?;
        file.write_all(&BASE64_STANDARD.decode(base64).map_err(io::Error::other)?)?;
        file.rewind()?;
        Ok(file.into())
    };
    let file = blocking(decode).await.map_err(|error| ToolError(format!("Cannot show {name}: {error}")))?;
    viewer.view(caller, name, file).await
}
