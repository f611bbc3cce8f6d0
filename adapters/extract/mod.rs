//! Reading files that anyone may have written. Parsers run in a child process, so none can take u1z down.

mod child;
mod format;
mod hwp;
mod office;
mod picture;

use std::fs::File;
use std::io::{Read, Seek};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use tokio::io::AsyncReadExt;
use tokio::process::Command;
use u1z_core::attachments::Unreadable;
use u1z_core::base::text;

pub use child::run as run_child;
pub use format::{Format, Parser};

/// The most text that is taken from one file.
const TEXT_BYTES: u64 = 25 << 20;
/// Of an office file, not counting its pictures.
const UNPACKED_BYTES: u64 = 100 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Extractor {
    /// The time that one file may take.
    pub seconds: u32,
}

impl Extractor {
    /// What the parser makes of the file: its text, or a picture that is upright and scaled.
    pub async fn parse(self, parser: Parser, mut file: File) -> Result<Vec<u8>, Unreadable> {
        file.rewind().map_err(no_access)?;
        // This name holds even after an upgrade has replaced the binary.
        let mut child = Command::new("/proc/self/exe")
            .args(["extract", parser.name(), &self.seconds.to_string()])
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .stdin(file)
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
            (Some(code), _) => Err(child::failure(code)),
            (_, Some(libc::SIGALRM)) => Err(Unreadable::TooSlow),
            // It ran out of memory or stack.
            (_, Some(libc::SIGABRT | libc::SIGSEGV)) => Err(Unreadable::TooLarge),
            _ => Err(Unreadable::Access),
        }
    }

    /// The file's text, as a clean file would hold it. It blocks while it reads plain text.
    pub async fn text(self, format: Format, file: File) -> Result<String, Unreadable> {
        match format {
            Format::Parsed(Parser::Picture) | Format::Recording | Format::Video => Err(Unreadable::Kind),
            Format::Parsed(parser) => Ok(parsed_text(&self.parse(parser, file).await?)),
            Format::Text => plain_text(file),
            Format::Unread(why) => Err(why),
        }
    }
}

pub fn parsed_text(output: &[u8]) -> String {
    text::clean(&String::from_utf8_lossy(output))
}

/// UTF-8, or UTF-16 that says so with a byte order mark.
pub fn plain_text(mut file: File) -> Result<String, Unreadable> {
    if file.metadata().map_err(no_access)?.len() > TEXT_BYTES {
        return Err(Unreadable::TooLarge);
    }
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.take(TEXT_BYTES).read_to_end(&mut bytes)).map_err(no_access)?;
    let (decoded, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed || decoded.contains('\0') { Err(Unreadable::Encoding) } else { Ok(text::clean(&decoded)) }
}

/// The cause goes to the log, for the owner.
pub(crate) fn no_access(error: impl std::fmt::Display) -> Unreadable {
    tracing::warn!("cannot read a file: {error}");
    Unreadable::Access
}

fn damaged<E>(_error: E) -> Unreadable {
    Unreadable::Damaged
}
