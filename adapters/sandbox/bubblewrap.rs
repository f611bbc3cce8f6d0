//! Starting a sandbox, handing it its program, and ending it.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, IoSliceMut, Seek, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use rustix::fs::{MemfdFlags, Mode, OFlags, memfd_create};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::io::{AsyncReadExt, AsyncWriteExt, Interest};
use tokio::net::{TcpListener, UnixStream};
use tokio::process::{Child, Command};

use super::inside::{Program, Report};
use super::sandbox_mounts::{INIT, MountPiece, SandboxMounts};
use crate::workspace::Layout;
use crate::{blocking, program};

/// A process that waits for a slow disk dies only when the disk answers.
const TIME_TO_DIE: Duration = Duration::from_secs(10);
const LONGEST_REPORT: usize = 32 << 20;

#[derive(Clone, Debug)]
pub struct Bubblewrap {
    bwrap: PathBuf,
    own_binary: PathBuf,
    proof: PathBuf,
}

/// Everything in it ends when it is dropped.
pub struct Sandbox {
    /// Its standard output and error are pipes.
    pub child: Child,
    control: UnixStream,
    /// As much of the supervisor's report as has arrived.
    report: Vec<u8>,
}

/// What u1z holds of a running sandbox.
pub struct SandboxHandles {
    /// On the sandbox's own loopback, where its programs look for a proxy.
    pub proxy: TcpListener,
    /// Its `/proc`.
    pub processes: OwnedFd,
    /// Its `/tmp` and `/dev/shm`.
    pub scratch: [OwnedFd; 2],
    /// Where its supervisor asks for renames between mounts.
    pub renames: std::os::unix::net::UnixStream,
}

impl Bubblewrap {
    /// Finds bubblewrap on `path` and proves that it works here, unless the file `proof` records that it did under
    /// the same conditions. A stale record is harmless: no program ever runs without its sandbox.
    ///
    /// # Errors
    /// Why there is no sandbox, and the fix.
    pub async fn find(path: &OsStr, proof: &Path) -> io::Result<Self> {
        let found = program::find("bwrap", path);
        let bwrap =
            found.ok_or_else(|| io::Error::other("bwrap is not installed; run `sudo apt install bubblewrap`"))?;
        let bubblewrap = Self { bwrap, own_binary: std::env::current_exe()?, proof: proof.into() };
        let conditions = bubblewrap.conditions();
        if fs::read_to_string(proof).ok().as_ref() != Some(&conditions) {
            bubblewrap.probe().await?;
            // Unwritten, it only costs the next start a probe.
            let _ = fs::write(proof, conditions);
        }
        Ok(bubblewrap)
    }

    /// Starts a sandbox with a shell's mounts, as far as its first process.
    async fn probe(&self) -> io::Result<()> {
        let sandbox_mounts = SandboxMounts::shell(&Layout { home: "/".into(), ..Layout::default() }, &[]);
        self.start(&sandbox_mounts, Stdio::null())?.handles().await.map(drop)
    }

    /// Has the next start probe again, and so say what is wrong.
    pub fn doubt(&self) {
        let _ = fs::remove_file(&self.proof);
    }

    fn conditions(&self) -> String {
        let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").ok();
        let namespaces = ["/proc/self/ns/user", "/proc/self/ns/mnt"].map(|link| fs::read_link(link).ok());
        let binaries =
            [&self.bwrap, &self.own_binary].map(|file| fs::metadata(file).ok().map(|it| (it.ino(), it.mtime())));
        format!("{boot:?} {namespaces:?} {binaries:?} {:?}\n", rustix::process::getuid())
    }

    /// Begins to set a sandbox up, which then waits for [`Sandbox::run`].
    /// Call it on the runtime's own thread: the sandbox ends with the thread that started it.
    pub fn start(&self, sandbox_mounts: &SandboxMounts, stdin: Stdio) -> io::Result<Sandbox> {
        let (control, far_end) = std::os::unix::net::UnixStream::pair()?;
        let far_number = far_end.as_raw_fd().to_string();
        let mut passed = vec![OwnedFd::from(far_end)];
        let mut command = Command::new(&self.bwrap);
        for piece in &sandbox_mounts.0 {
            match piece {
                MountPiece::Word(word) => command.arg(word),
                MountPiece::Data(bytes) => {
                    let file = in_memory(bytes)?;
                    let number = file.as_raw_fd().to_string();
                    passed.push(file);
                    command.arg(number)
                }
            };
        }
        command.arg("--ro-bind").arg(&self.own_binary).args([INIT, "--remount-ro", "/"]);
        let role = if sandbox_mounts.is_supervised() { "supervise" } else { "start" };
        command.args(["--", INIT, "sandbox-init", role, &far_number]);
        // bubblewrap's own environment can be read from inside.
        command.env_clear().stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
        let numbers: Vec<_> = passed.iter().map(AsRawFd::as_raw_fd).collect();
        // SAFETY: `prepare` makes only system calls, and `passed` keeps its descriptors open over the spawn.
        unsafe { command.pre_exec(move || prepare(&numbers)) };
        let child = command.spawn()?;
        control.set_nonblocking(true)?;
        Ok(Sandbox { child, control: UnixStream::from_std(control)?, report: Vec::new() })
    }
}

impl Sandbox {
    /// Runs `program` as soon as the sandbox stands. It goes by a socket, so nothing of it shows in `ps` meanwhile.
    ///
    /// # Errors
    /// The sandbox could not be set up, and nothing has run.
    pub async fn run(&mut self, program: &Program) -> io::Result<SandboxHandles> {
        let handles = self.handles().await?;
        self.control.write_all((serde_json::to_string(program)? + "\n").as_bytes()).await?;
        Ok(handles)
    }

    /// Returns when a supervised program's last process has ended, which is well before the kernel has taken the
    /// sandbox apart. If it is dropped, it can be called again.
    pub(super) async fn ended(&mut self) -> io::Result<()> {
        while self.control.read_buf(&mut self.report).await? > 0 {
            if self.report.len() > LONGEST_REPORT {
                return Err(io::Error::other("it changed too many files to list"));
            }
        }
        Ok(())
    }

    /// Ends a supervised program if it still runs, and gives the supervisor's report.
    pub(super) async fn finish(mut self) -> io::Result<Report> {
        // It fails only if the supervisor is gone already.
        let _ = self.control.shutdown().await;
        tokio::time::timeout(TIME_TO_DIE, self.ended()).await??;
        let report = std::mem::take(&mut self.report);
        blocking(move || serde_json::from_slice(&report)).await.map_err(|_| io::Error::other("its sandbox was killed"))
    }

    /// Killing bubblewrap alone would race with its set-up, and could leave the sandbox running.
    pub fn kill(&self) {
        if let Some(group) = self.child.id().and_then(|id| Pid::from_raw(id.cast_signed())) {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }

    async fn handles(&mut self) -> io::Result<SandboxHandles> {
        let sent = self.control.async_io(Interest::READABLE, || receive(&self.control)).await?;
        let Ok([listener, processes, tmp, shm, renames]) = <[OwnedFd; 5]>::try_from(sent) else {
            let mut said = String::new();
            if let Some(mut stderr) = self.child.stderr.take() {
                stderr.read_to_string(&mut said).await?;
            }
            let fix = "it needs bubblewrap 0.8 or later and user namespaces; see docs/shell.md";
            return Err(io::Error::other(format!("the sandbox did not start ({}); {fix}", said.trim())));
        };
        let listener = std::net::TcpListener::from(listener);
        listener.set_nonblocking(true)?;
        let proxy = TcpListener::from_std(listener)?;
        Ok(SandboxHandles { proxy, processes, scratch: [tmp, shm], renames: renames.into() })
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        self.kill();
    }
}

fn in_memory(bytes: &[u8]) -> io::Result<OwnedFd> {
    let mut file = File::from(memfd_create("u1z", MemfdFlags::CLOEXEC)?);
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file.into())
}

/// Runs between fork and exec.
fn prepare(passed: &[RawFd]) -> io::Result<()> {
    // A group of its own to kill, and no terminal to type into.
    rustix::process::setsid()?;
    // SAFETY: it only marks descriptors, such as those that u1z itself inherited. An old kernel refuses, harmlessly.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) };
    for &number in passed {
        // SAFETY: the caller keeps it open.
        fcntl_setfd(unsafe { BorrowedFd::borrow_raw(number) }, FdFlags::empty())?;
    }
    // If memory does run out, the kernel ends the sandbox first.
    if let Ok(score) = rustix::fs::open(c"/proc/self/oom_score_adj", OFlags::WRONLY | OFlags::CLOEXEC, Mode::empty()) {
        let _ = rustix::io::write(score, b"1000");
    }
    Ok(())
}

fn receive(control: &UnixStream) -> io::Result<Vec<OwnedFd>> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(5))];
    let mut messages = RecvAncillaryBuffer::new(&mut space);
    recvmsg(control, &mut [IoSliceMut::new(&mut [0])], &mut messages, RecvFlags::CMSG_CLOEXEC)?;
    Ok(match messages.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(descriptors)) => descriptors.collect(),
        _ => Vec::new(),
    })
}
