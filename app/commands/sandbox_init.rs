//! `u1z sandbox-init`: a sandbox's first process.

use std::os::fd::{FromRawFd, RawFd};
use std::os::unix::net::UnixStream;

use u1z_adapters::sandbox::inside;

#[derive(clap::Args)]
pub struct Args {
    role: Role,
    control: RawFd,
}

#[derive(Clone, clap::ValueEnum)]
enum Role {
    Start,
    Supervise,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    // SAFETY: u1z passed this descriptor through bubblewrap, and nothing else here uses it.
    let control = unsafe { UnixStream::from_raw_fd(args.control) };
    Ok(match args.role {
        Role::Start => inside::start(control),
        Role::Supervise => inside::supervise(control),
    }?)
}
