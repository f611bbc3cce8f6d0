//! A command's seccomp program: the system calls that it is denied, and those that wait for the supervisor.

use libc::{
    BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_JSET, BPF_K, BPF_LD, BPF_RET, BPF_W, ENOSYS, EOPNOTSUPP, SECCOMP_RET_ALLOW,
    SECCOMP_RET_ERRNO, SECCOMP_RET_USER_NOTIF, c_int, c_long, sock_filter,
};

use super::file_calls::{WATCHED, WRITING_FLAGS};

/// Each with the error at which programs fall back to an ordinary way.
const DENIED: [(c_long, c_int); 8] = [
    // These take a whole disk between two looks of the watch.
    (libc::SYS_fallocate, EOPNOTSUPP),
    (libc::SYS_io_uring_setup, ENOSYS),
    // Its flags lie in memory, where the filter cannot see whether it writes.
    (libc::SYS_openat2, ENOSYS),
    // These hold memory that is counted to no process.
    (libc::SYS_memfd_create, ENOSYS),
    (libc::SYS_shmget, ENOSYS),
    // No namespace separates the kernel's keyring.
    (libc::SYS_add_key, ENOSYS),
    (libc::SYS_keyctl, ENOSYS),
    (libc::SYS_request_key, ENOSYS),
];

/// `AUDIT_ARCH_*`. Another architecture's calls have other numbers, so they are all denied.
#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;
#[cfg(target_arch = "arm")]
const ARCHITECTURE: u32 = 0x4000_0028;
const FIRST_X32_CALL: u32 = 0x4000_0000;

/// Offsets in `struct seccomp_data`. Each argument takes eight bytes, the low half first.
const NUMBER_AT: u32 = 0;
const ARCHITECTURE_AT: u32 = 4;
const ARGUMENTS_AT: u32 = 16;

pub fn filter() -> Vec<sock_filter> {
    let mut program = vec![load(ARCHITECTURE_AT), jump(BPF_JEQ, ARCHITECTURE, 1, 0), fail(ENOSYS)];
    program.extend([load(NUMBER_AT), jump(BPF_JGE, FIRST_X32_CALL, 0, 1), fail(ENOSYS)]);
    for call in WATCHED {
        let verdict = match call.flags_argument {
            None => vec![answer(SECCOMP_RET_USER_NOTIF)],
            Some(index) => vec![
                load(ARGUMENTS_AT + 8 * index),
                jump(BPF_JSET, WRITING_FLAGS as u32, 0, 1),
                answer(SECCOMP_RET_USER_NOTIF),
                answer(SECCOMP_RET_ALLOW),
            ],
        };
        program.push(jump(BPF_JEQ, call.number as u32, 0, verdict.len() as u8));
        program.extend(verdict);
    }
    program.extend(DENIED.into_iter().flat_map(|(call, error)| [jump(BPF_JEQ, call as u32, 0, 1), fail(error)]));
    program.push(answer(SECCOMP_RET_ALLOW));
    program
}

fn load(offset: u32) -> sock_filter {
    sock_filter { code: (BPF_LD | BPF_W | BPF_ABS) as u16, jt: 0, jf: 0, k: offset }
}

fn jump(test: u32, value: u32, skip_if_true: u8, skip_if_false: u8) -> sock_filter {
    sock_filter { code: (BPF_JMP | test | BPF_K) as u16, jt: skip_if_true, jf: skip_if_false, k: value }
}

fn answer(action: u32) -> sock_filter {
    sock_filter { code: (BPF_RET | BPF_K) as u16, jt: 0, jf: 0, k: action }
}

fn fail(error: c_int) -> sock_filter {
    answer(SECCOMP_RET_ERRNO | error as u32)
}
