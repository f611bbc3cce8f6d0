//! The first process of a shell's sandbox: it runs the command, has its file calls judged, and reports to u1z.

use std::collections::BTreeSet;
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::process::Command;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use rustix::process::{DumpableBehavior, Pid, WaitOptions, set_dumpable_behavior, wait};
use serde::{Deserialize, Serialize};
use u1z_core::base::lock;

use super::guard::Guard;
use super::keeper::{Keeper, Refused};
use super::mover::Mover;
use super::notifications::Notifications;
use super::program::{lower_priority, receive_program};
use super::tops::read_mounts;
use crate::workspace::changes::FileChanges;

/// Sent when the command's last process has ended.
#[derive(Serialize, Deserialize)]
pub struct Report {
    pub exit_code: i32,
    pub changes: FileChanges,
    pub refused: BTreeSet<Refused>,
}

/// It must be process 1, which no command can kill. u1z stops the command by shutting its side of `control`.
pub fn supervise(mut control: UnixStream) -> io::Result<()> {
    if std::process::id() != 1 {
        return Err(io::Error::other("this runs only as a sandbox's first process"));
    }
    // Or a command could open `control` through /proc.
    set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    let (send_notifications, notifications) = mpsc::channel();
    let (send_command, command) = mpsc::channel::<Command>();
    // A filter and a priority pass from one thread to its children, so the command starts from a thread of its own.
    let filtered = thread::spawn(move || {
        let _ = send_notifications.send(Notifications::install());
        let mut command = command.recv().map_err(io::Error::other)?;
        lower_priority()?;
        command.spawn().map(|child| Pid::from_child(&child))
    });
    read_mounts();
    let notifications = notifications.recv().map_err(io::Error::other)?;
    let notifications = notifications.map_err(|error| io::Error::other(format!("seccomp notification: {error}")))?;

    let (mut program, renames) = receive_program(&control)?;
    let guard = Guard::new(Keeper::new(std::mem::take(&mut program.trash)), Mover::new(renames));
    let guard = Arc::new(Mutex::new(guard));
    send_command.send(program.into_command()?).map_err(io::Error::other)?;
    let judge = guard.clone();
    thread::spawn(move || judge_all(&notifications, &judge));
    let first = filtered.join().map_err(|_| io::Error::other("the command was not started"))??;
    let mut stop = control.try_clone()?;
    thread::spawn(move || {
        let _ = stop.read(&mut [0]);
        kill_all();
    });

    let exit_code = wait_for_all(first);
    let (changes, refused) = lock(&guard).finish();
    control.write_all(&serde_json::to_vec(&Report { exit_code, changes, refused })?)?;
    control.shutdown(Shutdown::Write)
}

fn judge_all(notifications: &Notifications, guard: &Mutex<Guard>) {
    loop {
        let answered = notifications.answer_next(|process, call| lock(guard).judge(process, call));
        if answered.is_err() && notifications.is_over() {
            return;
        }
    }
}

/// Reaps every process, and kills the rest once the first has ended. It gives the first's exit code.
fn wait_for_all(first: Pid) -> i32 {
    let mut exit_code = 0;
    loop {
        match wait(WaitOptions::empty()) {
            Ok(Some((ended, status))) if ended == first => {
                exit_code = status.exit_status().or(status.terminating_signal().map(|it| 128 + it)).unwrap_or(1);
                kill_all();
            }
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(_) => return exit_code,
        }
    }
}

fn kill_all() {
    // SAFETY: it touches no memory. From process 1 of a sandbox it reaches exactly the sandbox's other processes.
    unsafe { libc::kill(-1, libc::SIGKILL) };
}
