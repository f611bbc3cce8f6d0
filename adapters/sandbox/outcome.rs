//! What a command came to, in words for the model.

use std::io;

use super::inside::Refused;
use super::running::Ended;
use crate::workspace::changes::FileChanges;

const MOST_LISTED: usize = 10;

pub struct Outcome {
    pub stdout: String,
    pub stderr: String,
    /// Why u1z stopped it, if it did.
    pub stopped: Option<io::Error>,
    pub ended: Ended,
}

impl Outcome {
    /// u1z's own notes come last, where a cut of long output spares them.
    pub fn describe(&self, mut notes: Vec<String>) -> String {
        notes.extend(self.ended.traffic.failures.iter().map(|failure| format!("Network: {failure}")));
        match &self.ended.report {
            Ok(report) => {
                notes.extend(report.refused.iter().map(|refused| explain(*refused).to_owned()));
                notes.extend(list_trashed(&report.changes));
            }
            Err(error) => notes.push(format!("Its changes are unknown ({error}). What it replaced is in .trash.")),
        }
        match (&self.stopped, &self.ended.report) {
            (Some(reason), _) => notes.push(format!("Stopped, with all its processes: {reason}.")),
            (None, Ok(report)) => notes.push(format!("exit code {}", report.exit_code)),
            (None, Err(_)) => {}
        }
        let stderr = (!self.stderr.is_empty()).then(|| format!("[stderr]\n{}", self.stderr));
        let mut text = self.stdout.clone();
        for part in stderr.into_iter().chain(notes.iter().map(|note| format!("[{note}]"))) {
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            text += &part;
        }
        text
    }
}

fn explain(refused: Refused) -> &'static str {
    match refused {
        Refused::InTrash => "The trash was left as it is. `rm` puts a file there. Only `rm --for-good` erases it.",
        Refused::NameTaken => "mv never puts one of the family's files over another. Rename it, or rm the other first.",
        Refused::TrashClosed => "A change was refused: the old file could not be put in its folder's .trash.",
        Refused::NoRoom => {
            "A change was refused: the disk has no room to keep the old file in the trash. Tell the member."
        }
    }
}

fn list_trashed(changes: &FileChanges) -> Option<String> {
    let mut listed: Vec<_> = changes.trashed().take(MOST_LISTED).map(|(_, kept)| kept.display().to_string()).collect();
    match changes.trashed().count() {
        0 => return None,
        count if count > MOST_LISTED => listed.push(format!("and {} more", count - MOST_LISTED)),
        _ => {}
    }
    Some(format!("Removed or overwritten, and now in the trash: {}", listed.join(", ")))
}
