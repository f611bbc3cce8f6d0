//! Receiving a sandbox's program from u1z, and starting it within its limits.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, IoSlice};
use std::mem::MaybeUninit;
use std::net::TcpListener;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

use super::keeper::TrashRules;

pub const PROXY_ADDRESS: &str = "127.0.0.1:3128";
/// So that answering the family comes before any command.
const NICENESS: i32 = 15;

/// No `Debug`: its environment can hold passwords.
#[derive(Default, Serialize, Deserialize)]
pub struct Program {
    pub name: String,
    pub arguments: Vec<String>,
    /// All that it gets, but for the proxy's address.
    pub environment: BTreeMap<String, String>,
    pub most_tasks: Option<u64>,
    /// Bytes, for each process.
    pub most_data: Option<u64>,
    pub largest_file: Option<u64>,
    /// Only a supervised program has a trash.
    pub trash: TrashRules,
}

/// Waits for a [`Program`] and becomes it, with no supervisor.
pub fn start(control: UnixStream) -> io::Result<()> {
    let (program, _) = receive_program(&control)?;
    let mut command = program.into_command()?;
    drop(control);
    lower_priority()?;
    Err(command.exec())
}

/// Of the calling thread alone, and the processes that it starts.
pub(super) fn lower_priority() -> io::Result<()> {
    rustix::process::nice(NICENESS)?;
    Ok(())
}

/// Hands u1z the [`SandboxHandles`](crate::sandbox::SandboxHandles), and waits for its answer, which is one line.
/// u1z accepts on the proxy's port itself, so nothing inside has to forward. It also gives this side of `renames`.
pub(super) fn receive_program(control: &UnixStream) -> io::Result<(Program, UnixStream)> {
    // bubblewrap passed it on, but the program must not get it.
    rustix::io::fcntl_setfd(control, rustix::io::FdFlags::CLOEXEC)?;
    let listener = TcpListener::bind(PROXY_ADDRESS)?;
    let folders = [File::open("/proc")?, File::open("/tmp")?, File::open("/dev/shm")?];
    let (renames, far_end) = UnixStream::pair()?;
    let handles = [listener.as_fd(), folders[0].as_fd(), folders[1].as_fd(), folders[2].as_fd(), far_end.as_fd()];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(5))];
    let mut messages = SendAncillaryBuffer::new(&mut space);
    messages.push(SendAncillaryMessage::ScmRights(&handles));
    sendmsg(control, &[IoSlice::new(&[0])], &mut messages, SendFlags::empty())?;

    let mut line = String::new();
    BufReader::new(control).read_line(&mut line)?;
    Ok((serde_json::from_str(&line)?, renames))
}

impl Program {
    /// Sets the limits on this process, from which the command inherits them.
    pub(super) fn into_command(self) -> io::Result<Command> {
        let limits = [
            (Resource::Nproc, self.most_tasks),
            (Resource::Data, self.most_data),
            (Resource::Fsize, self.largest_file),
            (Resource::Nofile, Some(1024)),
            (Resource::Core, Some(0)),
        ];
        for (resource, limit) in limits {
            let lowest = limit.into_iter().chain(getrlimit(resource).maximum).min();
            setrlimit(resource, Rlimit { current: lowest, maximum: lowest })?;
        }
        let proxy = ["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"]
            .map(|name| (name, format!("http://{PROXY_ADDRESS}")));
        let mut command = Command::new(self.name);
        command.args(self.arguments).env_clear().envs(self.environment).envs(proxy);
        Ok(command)
    }
}
