//! The `text_editor` tool.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use cap_std::fs::Dir;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::Mutex;
use u1z_core::attachments::{Viewer, is_sent_in};
use u1z_core::base::{Caller, text};
use u1z_core::files::{Edit, FolderKind, page};
use u1z_core::tool::{Output, Permit, Plan, Tool, ToolError, ToolResult};

use super::approval::Target;
use super::write::{self, Draft, read_text};
use super::{FileHistory, Names, View, Workspace, downloads};
use crate::blocking;
use crate::extract::Format;

const MOST_LISTED: usize = 200;

pub struct Editor {
    workspace: Workspace,
    viewer: Arc<dyn Viewer>,
    history: Arc<FileHistory>,
    /// Two conversations that edit one note must not lose a change.
    writing: Mutex<()>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    command: Command,
    path: String,
    file_text: Option<String>,
    /// Must occur once.
    old_str: Option<String>,
    new_str: Option<String>,
    /// new_str goes after this line.
    insert_line: Option<usize>,
    /// [first, last] line.
    view_range: Option<Vec<i64>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Command {
    View,
    Create,
    StrReplace,
    Insert,
    Delete,
}

enum Seen {
    Text(Output),
    Other { name: String, file: File },
}

#[async_trait]
impl Tool for Editor {
    const NAME: &'static str = "text_editor";
    const DESCRIPTION: &'static str = "View a folder or file (image, PDF and office too), or edit a text file.";
    const SYNONYMS: &'static [(&'static str, &'static str)] = &[("insert_text", "new_str")];
    const MAY_BE_EMPTY: &'static [&'static str] = &["file_text"];
    type Args = Args;

    fn uses(&self, args: &Args) -> Option<&'static [&'static str]> {
        Some(match args.command {
            Command::View => &["command", "path", "view_range"],
            Command::Delete => &["command", "path"],
            Command::Create => &["command", "path", "file_text"],
            Command::StrReplace => &["command", "path", "old_str", "new_str"],
            Command::Insert if args.new_str.is_none() => &["command", "path", "insert_line", "file_text"],
            Command::Insert => &["command", "path", "insert_line", "new_str"],
        })
    }

    fn plan(&self, _caller: &Caller, args: &Args) -> Plan {
        if args.command == Command::View { Plan::read() } else { Plan::write() }
    }

    async fn call(&self, caller: &Caller, permit: &dyn Permit, args: Args) -> ToolResult {
        let needed = |name| ToolError(format!("This command needs {name}."));
        let edit = match args.command {
            Command::View => return self.view(caller, args.path, args.view_range).await,
            Command::Delete => return self.delete(caller, permit, args.path).await,
            Command::Create => Edit::Create(args.file_text.ok_or_else(|| needed("file_text"))?),
            Command::StrReplace => Edit::Replace {
                old: args.old_str.ok_or_else(|| needed("old_str"))?,
                new: args.new_str.unwrap_or_default(),
            },
            Command::Insert => Edit::Insert {
                after_line: args.insert_line.ok_or_else(|| needed("insert_line"))?,
                text: args.new_str.or(args.file_text).ok_or_else(|| needed("new_str"))?,
            },
        };
        self.edit(caller, permit, args.path, Arc::new(edit)).await
    }
}

impl Editor {
    pub fn new(workspace: Workspace, viewer: Arc<dyn Viewer>, history: Arc<FileHistory>) -> Self {
        Self { workspace, viewer, history, writing: Mutex::default() }
    }

    async fn view(&self, caller: &Caller, path: String, range: Option<Vec<i64>>) -> ToolResult {
        let lines = range.clone();
        let (name, file) =
            match self.in_view(caller, move |view| look(view, &view.resolve(path)?, lines.as_deref())).await? {
                Seen::Text(output) => return Ok(output),
                Seen::Other { name, file } => (name, file),
            };
        let mut output = self.viewer.view(caller, &name, file.into()).await?;
        // A long document is read on by lines too.
        if range.is_some() && output.media.is_empty() {
            output.text = page(&output.text, range.as_deref())?;
        }
        Ok(output)
    }

    async fn edit(&self, caller: &Caller, permit: &dyn Permit, path: String, edit: Arc<Edit>) -> ToolResult {
        // Tried first, so that nobody is asked about an edit that cannot be made.
        let tried = edit.clone();
        let try_out = move |view: &View| {
            let path = view.resolve(path)?;
            Draft::of(view, &path, &tried)?;
            Target::of(view, path)
        };
        let target = self.in_view(caller, try_out).await?;
        self.ask(caller, permit, &target, Some(&edit)).await?;
        let path = target.path;
        let (shown, today, names) = (path.display().to_string(), self.history.today(), names_for(&path));
        let _alone = self.writing.lock().await;
        let changes =
            self.in_view(caller, move |view| Draft::of(view, &path, &edit)?.write(view, &path, today)).await?;
        let text = match changes.trashed().next() {
            Some((_, old)) => format!("Saved {shown}. The old version is at {}.", old.display()),
            None => format!("Created {shown}."),
        };
        Ok(Output { receipt: self.history.record(caller, changes, names).await, ..text.into() })
    }

    async fn delete(&self, caller: &Caller, permit: &dyn Permit, path: String) -> ToolResult {
        let target = self.in_view(caller, move |view| Target::of(view, view.open(path)?.0)).await?;
        self.ask(caller, permit, &target, None).await?;
        let path = target.path;
        let (text, today, names) =
            (format!("Moved {} to the trash.", path.display()), self.history.today(), names_for(&path));
        let _alone = self.writing.lock().await;
        let changes = self.in_view(caller, move |view| write::delete(view, &path, today)).await?;
        Ok(Output { receipt: self.history.record(caller, changes, names).await, ..text.into() })
    }

    async fn ask(
        &self,
        caller: &Caller,
        permit: &dyn Permit,
        target: &Target,
        edit: Option<&Edit>,
    ) -> Result<(), ToolError> {
        if let Some(proposed) = target.proposed(edit, caller, self.workspace.folders(), self.history.words) {
            permit.ask(proposed).await?;
        }
        Ok(())
    }

    async fn in_view<T: Send + 'static>(
        &self,
        caller: &Caller,
        work: impl FnOnce(&View) -> io::Result<T> + Send + 'static,
    ) -> Result<T, ToolError> {
        let (workspace, caller) = (self.workspace.clone(), caller.clone());
        blocking(move || work(&workspace.view_for(&caller)?)).await.map_err(ToolError::new)
    }
}

fn names_for(path: &Path) -> Names {
    if is_sent_in(path) { Names::Counted } else { Names::Shown }
}

fn look(view: &View, path: &Path, range: Option<&[i64]>) -> io::Result<Seen> {
    let folder = view.folder_of(path)?.0;
    let sent_in = is_sent_in(path.strip_prefix(&folder.path).unwrap_or(path));
    let outside = sent_in || folder.kind == FolderKind::Output || downloads::seen_in(view.layout())?.contains(path);
    let seen = |text| Seen::Text(Output { text, outside, ..Output::default() });
    if let Ok(dir) = view.walk(path, false) {
        let warnings = view.layout().warnings_for(&path.to_string_lossy());
        return Ok(seen(
            [format!("{}/", path.display())]
                .into_iter()
                .chain(list(&dir)?)
                .chain(warnings)
                .collect::<Vec<_>>()
                .join("\n"),
        ));
    }
    let file = view.file(path)?;
    // A web page is shown as its source, to be edited. A bank's `.xls` that is one is shown as its tables.
    let is_source = path.extension().is_some_and(|it| ["html", "htm", "xml"].iter().any(|kind| it == *kind));
    let stored = if is_source || Format::of(path, &file) == Format::Text { read_text(&file)? } else { None };
    match stored {
        Some(stored) => page(&stored.text, range).map(seen).map_err(io::Error::other),
        None => Ok(Seen::Other { name: text::clean(&path.file_name().unwrap_or_default().to_string_lossy()), file }),
    }
}

fn list(dir: &Dir) -> io::Result<Vec<String>> {
    let entries = dir.entries()?.flatten().map(|entry| {
        let name = text::clean(&entry.file_name().to_string_lossy());
        match entry.metadata() {
            Ok(metadata) if metadata.is_dir() => format!("{name}/"),
            Ok(metadata) if metadata.is_file() => format!("{name} ({} bytes)", metadata.len()),
            _ => name,
        }
    });
    let mut lines: Vec<_> = entries.collect();
    lines.sort();
    match lines.len() {
        0 => lines.push("(empty folder)".into()),
        total if total > MOST_LISTED => {
            lines.truncate(MOST_LISTED);
            lines.push(format!("[{total} entries in all; list the rest with bash.]"));
        }
        _ => {}
    }
    Ok(lines)
}
