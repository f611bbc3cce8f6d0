//! Running Debian's programs from the child process, whose limits they inherit.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Output, Stdio};

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{Signal, set_parent_process_death_signal};
use u1z_core::attachments::Unreadable;

use super::no_access;

/// Gives what it printed, also if it failed. `missing` is the cause when it is not installed.
pub fn run(command: &mut Command, input: impl Into<Stdio>, missing: Unreadable) -> Result<Output, Unreadable> {
    // SAFETY: this is one system call, and allocates nothing.
    unsafe { command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::KILL))?)) };
    match command.stdin(input).output() {
        Ok(output) if output.status.signal() == Some(libc::SIGABRT) => Err(Unreadable::TooLarge),
        Ok(output) => Ok(output),
        Err(error) if error.kind() == ErrorKind::NotFound => Err(missing),
        Err(error) => Err(no_access(error)),
    }
}

pub fn complains_of(output: &Output, words: &str) -> bool {
    String::from_utf8_lossy(&output.stderr).contains(words)
}

/// A file in memory, to be a program's input. Nothing of it stays behind.
pub fn input(mut bytes: &[u8]) -> Result<File, Unreadable> {
    let memory: OwnedFd = memfd_create("input", MemfdFlags::CLOEXEC).map_err(no_access)?;
    let mut file = File::from(memory);
    io::copy(bytes.by_ref(), &mut file).and_then(|_| io::Seek::rewind(&mut file)).map_err(no_access)?;
    Ok(file)
}
