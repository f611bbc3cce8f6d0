//! Stopping a command at its file calls, and answering for the kernel: seccomp's user notification.

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};

use libc::{c_long, c_ulong};

use super::file_calls::FileCall;
use super::filter::filter;
use super::process::Process;

/// `SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP`: the caller and the supervisor take turns on one core, which is quicker.
const SYNC_WAKE_UP: c_ulong = 1;

pub struct Notifications(OwnedFd);

/// What becomes of a stopped call, unless it fails.
#[derive(Clone, Copy)]
pub enum Verdict {
    /// The kernel carries it out.
    Continue,
    /// The supervisor has carried it out.
    Done,
}

impl Notifications {
    /// Puts the calling thread, and the processes that it starts, under the filter. Other threads stay free.
    pub fn install() -> io::Result<Self> {
        let mut filter = filter();
        let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
        let install = |more_flags: c_ulong| {
            let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | more_flags;
            // SAFETY: `program` and its instructions outlive the call.
            match unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program) }
            {
                -1 => Err(io::Error::last_os_error()),
                // SAFETY: the kernel has just made this descriptor.
                number => Ok(unsafe { OwnedFd::from_raw_fd(number as RawFd) }),
            }
        };
        // With the flag (Linux 5.19), a signal cannot restart a call that the supervisor has already carried out.
        let listener = install(libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV).or_else(|_| install(0))?;
        // SAFETY: the argument is a plain number. Linux before 6.6 refuses it, and is only slower.
        unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, SYNC_WAKE_UP) };
        Ok(Self(listener))
    }

    /// Waits for the next stopped call, and answers it as `judge` says.
    pub fn answer_next(&self, judge: impl FnOnce(&Process, FileCall) -> io::Result<Verdict>) -> io::Result<()> {
        // SAFETY: it is plain numbers, which the kernel wants zeroed.
        let mut stopped: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the request's argument is that struct.
        if unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut stopped) } == -1 {
            return Err(io::Error::last_os_error());
        }
        let call = FileCall::decode(c_long::from(stopped.data.nr), stopped.data.args);
        let verdict = call.map_or(Ok(Verdict::Continue), |call| judge(&Process::new(stopped.pid), call));
        let mut response = libc::seccomp_notif_resp { id: stopped.id, val: 0, error: 0, flags: 0 };
        match verdict {
            Ok(Verdict::Continue) => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Ok(Verdict::Done) => {}
            Err(error) => response.error = -error.raw_os_error().unwrap_or(libc::EIO),
        }
        // SAFETY: the request's argument is that struct. It fails only if the process has been killed meanwhile.
        unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut response) };
        Ok(())
    }

    /// Whether no process is left under the filter.
    pub fn is_over(&self) -> bool {
        use rustix::event::{PollFd, PollFlags, poll};
        let mut waited = [PollFd::new(&self.0, PollFlags::IN)];
        poll(&mut waited, None).is_ok() && waited[0].revents().contains(PollFlags::HUP)
    }
}
