//! Changes of files in the undo record: their receipts, and taking them back.

use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use chrono::NaiveDate;
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use u1z_core::base::{Audience, Caller, Clock, Scope, StoreResult};
use u1z_core::chat::literal;
use u1z_core::members::Members;
use u1z_core::tool::Receipt;
use u1z_core::undo::{Author, Change, ChangeStore, NewChange, UndoOutcome, Undoer};
use u1z_core::words::Words;

use super::Workspace;
use super::changes::{FileChanges, Step};
use super::revert::{Reverted, revert};
use crate::blocking;

const KIND: &str = "files";
/// A larger record would not fit a Pi's memory. The trash still has every file.
const MOST_UNDONE: usize = 50_000;
const MOST_NAMED: usize = 3;
const LONGEST_NAME: usize = 40;

pub struct FileHistory {
    pub workspace: Workspace,
    pub store: Arc<dyn ChangeStore>,
    pub members: Arc<Members>,
    pub clock: Arc<dyn Clock>,
    pub zone: Tz,
    pub words: Words,
}

/// Whether a receipt names its files. Other conversations read it as u1z's own words.
#[derive(Clone, Copy, PartialEq)]
pub enum Names {
    Shown,
    /// Strangers may have chosen them.
    Counted,
}

#[derive(Serialize, Deserialize)]
struct State {
    /// Whose folders the paths lie in.
    scope: Scope,
    changes: FileChanges,
}

impl FileHistory {
    pub fn today(&self) -> NaiveDate {
        self.clock.now().with_timezone(&self.zone).date_naive()
    }

    /// `None` if nothing changed that a member would care about.
    pub async fn record(&self, caller: &Caller, changes: FileChanges, names: Names) -> Option<Receipt> {
        let summary = self.summary(caller.place.scope, &changes, names)?;
        if changes.steps.len() + changes.written.len() > MOST_UNDONE {
            return Some(Receipt::without_undo(summary));
        }
        let (scope, private) = (caller.place.scope, self.workspace.folders.private());
        let touches_private = changes.paths().any(|path| path.starts_with(&private));
        let touches_shared = changes.paths().any(|path| !path.starts_with(&private));
        let audience = if touches_private { self.members.audience_of(scope) } else { Audience::Household };
        let change = NewChange {
            adults_only: (touches_shared || scope.member().is_none()) && self.members.is_adult(caller.member.id),
            ..NewChange::new(KIND, Author::of_call(caller, self.clock.now()), audience, &summary)
        };
        Some(match self.store.record_change(change.with_state(&State { scope, changes })).await {
            Ok(id) => Receipt::new(summary, id),
            Err(error) => {
                tracing::warn!("a change of files cannot be undone: {error}");
                Receipt::without_undo(summary)
            }
        })
    }

    fn summary(&self, scope: Scope, changes: &FileChanges, names: Names) -> Option<String> {
        // The working folder is a command's home, where programs keep their settings and caches.
        let working = self.workspace.folders.working(scope);
        let is_visible = |path: &&Path| {
            !path.strip_prefix(&working).is_ok_and(|below| below.as_os_str().as_encoded_bytes().starts_with(b"."))
        };
        let (mut rewritten, mut new) = changes.rewritten_and_new();
        let has_new_version = |path: &&Path| rewritten.binary_search(path).is_ok();
        let trashed: Vec<_> = changes.trashed().map(|(from, _)| from).filter(|path| !has_new_version(path)).collect();
        rewritten.retain(is_visible);
        new.retain(is_visible);
        let (mut moved, mut made, mut removed) = (Vec::new(), Vec::new(), Vec::new());
        for step in &changes.steps {
            match step {
                Step::Moved { to, .. } => moved.push(&**to),
                Step::MadeFolder(path) => made.extend(Some(&**path).filter(is_visible)),
                Step::RemovedFolder(path) => removed.push(&**path),
                Step::Trashed { .. } => {}
            }
        }
        type Line = fn(Words, String) -> String;
        let lines = |kinds: &[(Line, Vec<&Path>)]| {
            let present = kinds.iter().filter(|(_, paths)| !paths.is_empty());
            let lines: Vec<_> = present.map(|(line, paths)| line(self.words, self.list(paths, names))).collect();
            (!lines.is_empty()).then(|| lines.join("\n"))
        };
        let of_files = lines(&[
            (Words::files_new, new),
            (Words::files_rewritten, rewritten),
            (Words::files_moved, moved),
            (Words::files_trashed, trashed),
        ]);
        of_files.or_else(|| lines(&[(Words::folders_made, made), (Words::folders_removed, removed)]))
    }

    fn list(&self, paths: &[&Path], names: Names) -> String {
        let name = |path: &&Path| literal(&path.file_name().unwrap_or_default().to_string_lossy(), LONGEST_NAME);
        let named = paths.iter().take(MOST_NAMED).map(name).collect::<Vec<_>>().join(", ");
        match (names, paths.len().saturating_sub(MOST_NAMED)) {
            (Names::Counted, _) => self.words.files_counted(paths.len()),
            (Names::Shown, 0) => named,
            (Names::Shown, more) => self.words.files_and_more(named, more),
        }
    }
}

#[async_trait]
impl Undoer for FileHistory {
    fn kind(&self) -> &'static str {
        KIND
    }

    async fn undo(&self, change: &Change, _by: &Author) -> StoreResult<UndoOutcome> {
        let State { scope, changes } = change.state()?;
        let (workspace, today) = (self.workspace.clone(), self.today());
        Ok(match blocking(move || revert(&workspace.view(scope)?, &changes, today)).await {
            Ok(Reverted::Done) => UndoOutcome::Restored,
            Ok(Reverted::ChangedSince) => UndoOutcome::ChangedSince,
            Ok(Reverted::GoneFromTrash) => UndoOutcome::Impossible(self.words.gone_from_trash()),
            // The error's own text can name folders that this place may not see.
            Err(error) => {
                tracing::warn!("cannot undo a change of files: {error}");
                UndoOutcome::Impossible(self.words.files_out_of_reach(self.words.cause(error.kind())))
            }
        })
    }
}
