//! Reading files that anyone may have written. Parsers run in a child process, so none can take u1z down.

mod bytes;
mod cells;
mod child;
mod document;
pub mod encoding;
mod excel_xml;
mod format;
mod hancom;
mod html;
mod hwp;
mod hwp_records;
mod job;
mod markup;
mod numbering;
mod ocr;
mod ooxml;
mod opendocument;
mod package;
mod pdf;
mod picture;
mod rules;
mod straighten;
mod table;
mod text;
mod tools;
mod xls;
mod xls_styles;
mod xlsx;

use std::fs::{File, Permissions};
use std::io::{Read, Seek};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use tokio::io::AsyncReadExt;
use tokio::process::Command;
use u1z_core::attachments::Unreadable;
use u1z_core::base::text::clean;

pub use child::run as run_child;
pub use format::{Container, Format};
pub use job::{Image, Job};
pub use text::without_struck_text;

use crate::blocking;

/// The most text that is taken from one file.
const TEXT_BYTES: u64 = 25 << 20;
/// Of an office file, not counting its pictures.
const UNPACKED_BYTES: u64 = 100 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Extractor {
    /// The time that one job may take.
    pub seconds: u32,
}

impl Extractor {
    /// What a child process makes of the file.
    pub async fn run(self, job: Job, file: &File) -> Result<Vec<u8>, Unreadable> {
        let mut input = file.try_clone().map_err(no_access)?;
        input.rewind().map_err(no_access)?;
        // Some programs for pictures only write to files. This process clears them, since the child may be killed.
        let scratch = || tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir();
        let scratch = matches!(job, Job::Show(_) | Job::Ocr(_)).then(scratch).transpose().map_err(no_access)?;
        // This name holds even after an upgrade has replaced the binary.
        let mut child = Command::new("/proc/self/exe")
            .args(["extract", &serde_json::to_string(&job).map_err(no_access)?, &self.seconds.to_string()])
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .current_dir(scratch.as_ref().map_or("/".as_ref(), |folder| folder.path()))
            .stdin(input)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .kill_on_drop(true)
            .spawn()
            .map_err(no_access)?;
        let mut output = Vec::new();
        let stdout = child.stdout.take().ok_or(Unreadable::Access)?;
        if stdout.take(TEXT_BYTES + 1).read_to_end(&mut output).await.map_err(no_access)? as u64 > TEXT_BYTES {
            return Err(Unreadable::TooLarge);
        }
        let status = child.wait().await.map_err(no_access)?;
        match (status.code(), status.signal()) {
            (Some(0), _) => Ok(output),
            (Some(code), _) => Err(job::failure(code)),
            (_, Some(libc::SIGALRM)) => Err(Unreadable::TooSlow),
            // It ran out of memory or stack.
            (_, Some(libc::SIGABRT | libc::SIGSEGV)) => Err(Unreadable::TooLarge),
            _ => Err(Unreadable::Access),
        }
    }

    /// The output of a job that gives text, as a clean file would hold it.
    pub async fn read(self, job: Job, file: &File) -> Result<String, Unreadable> {
        let output = self.run(job, file).await?;
        Ok(blocking(move || clean(&String::from_utf8_lossy(&output))).await)
    }

    /// The file's own text, without that in its pictures.
    pub async fn text(self, format: Format, file: &File) -> Result<String, Unreadable> {
        match format {
            Format::Text => {
                let file = file.try_clone().map_err(no_access)?;
                blocking(|| plain_text(file)).await
            }
            Format::Document(container) => self.read(Job::DocumentText(container), file).await,
            Format::Pdf => self.read(Job::PdfText, file).await,
            Format::Picture | Format::Recording | Format::Video => Err(Unreadable::Kind),
            Format::Unread(why) => Err(why),
        }
    }
}

/// As a clean file would hold it.
pub fn plain_text(mut file: File) -> Result<String, Unreadable> {
    if file.metadata().map_err(no_access)?.len() > TEXT_BYTES {
        return Err(Unreadable::TooLarge);
    }
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.take(TEXT_BYTES).read_to_end(&mut bytes)).map_err(no_access)?;
    let decoded = encoding::decode(&bytes);
    drop(bytes);
    if decoded.contains('\0') { Err(Unreadable::Encoding) } else { Ok(clean(&decoded)) }
}

/// The cause goes to the log, for the owner.
pub(crate) fn no_access(error: impl std::fmt::Display) -> Unreadable {
    tracing::warn!("cannot read a file: {error}");
    Unreadable::Access
}

fn damaged<E>(_error: E) -> Unreadable {
    Unreadable::Damaged
}
