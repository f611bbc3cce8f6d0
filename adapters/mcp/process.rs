//! A server's program, which never outlives u1z's hold on it.

use std::io;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::AsyncReadExt;
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio::time::timeout;

/// It leads the server's process group, and ends that when its input closes: also when u1z is killed.
const GROUP_LEADER: &str = "trap '' TERM; read -r _; kill -TERM 0; sleep 1; kill -KILL 0";
const LAST_BYTES: usize = 600;
const LAST_WORDS_WAIT: Duration = Duration::from_secs(3);

pub struct Process {
    group_leader: Child,
    errors: JoinHandle<String>,
}

impl Process {
    pub fn start(mut command: Command) -> io::Result<(Self, (ChildStdout, ChildStdin))> {
        let mut group_leader = Command::new("/bin/sh");
        group_leader.args(["-c", GROUP_LEADER]).env_clear().process_group(0);
        let group_leader = group_leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        command.process_group(group_leader.id().ok_or(io::ErrorKind::BrokenPipe)?.cast_signed());
        let server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let Child { stdin: Some(stdin), stdout: Some(stdout), stderr: Some(stderr), .. } = server else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        Ok((Self { group_leader, errors: tokio::spawn(tail(stderr)) }, (stdout, stdin)))
    }

    /// Ends it, and gives the last of its standard error.
    pub async fn last_words(self) -> String {
        drop(self.group_leader);
        timeout(LAST_WORDS_WAIT, self.errors).await.ok().and_then(Result::ok).unwrap_or_default()
    }
}

async fn tail(mut errors: ChildStderr) -> String {
    let mut kept = Vec::with_capacity(8 * LAST_BYTES);
    while errors.read_buf(&mut kept).await.is_ok_and(|read| read > 0) {
        // Whole lines go, or the half of a secret could stay, which the redactor would not know.
        if let Some(excess) = kept.len().checked_sub(LAST_BYTES) {
            let line_end = kept[excess..].iter().position(|byte| *byte == b'\n');
            kept.drain(..line_end.map_or(kept.len(), |end| excess + end + 1));
        }
    }
    String::from_utf8_lossy(&kept).trim().into()
}
