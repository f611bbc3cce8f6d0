//! What u1z's own binary does inside a sandbox: it starts the program, and stands in for `rm` and `mv`.

mod files;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, IoSlice};
use std::mem::MaybeUninit;
use std::net::TcpListener;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

pub use files::{is_kept, remove};

use super::sandbox_mounts::SCRATCH;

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
}

/// Hands u1z the sandbox's [`SandboxHandles`](super::Windows), waits for a [`Program`], and becomes it.
/// u1z accepts on the proxy's port itself, so nothing inside has to forward.
pub fn start(control: UnixStream) -> io::Result<()> {
    let listener = TcpListener::bind(PROXY_ADDRESS)?;
    let folders = [File::open("/proc")?, File::open(SCRATCH[0])?, File::open(SCRATCH[1])?];
    let windows = [listener.as_fd(), folders[0].as_fd(), folders[1].as_fd(), folders[2].as_fd()];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
    let mut messages = SendAncillaryBuffer::new(&mut space);
    messages.push(SendAncillaryMessage::ScmRights(&windows));
    sendmsg(&control, &[IoSlice::new(&[0])], &mut messages, SendFlags::empty())?;

    let program: Program = serde_json::from_reader(BufReader::new(control))?;
    let limits = [
        (Resource::Nproc, program.most_tasks),
        (Resource::Data, program.most_data),
        (Resource::Fsize, program.largest_file),
        (Resource::Nofile, Some(1024)),
        (Resource::Core, Some(0)),
    ];
    for (resource, limit) in limits {
        let lowest = limit.into_iter().chain(getrlimit(resource).maximum).min();
        setrlimit(resource, Rlimit { current: lowest, maximum: lowest })?;
    }
    rustix::process::nice(NICENESS)?;
    let proxy = ["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"]
        .map(|name| (name, format!("http://{PROXY_ADDRESS}")));
    Err(Command::new(program.name).args(program.arguments).env_clear().envs(program.environment).envs(proxy).exec())
}
