//! The system calls that a command is denied, as a seccomp program.

use libc::{BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, ENOSYS, EOPNOTSUPP};

/// Each with the error at which programs fall back to an ordinary way.
const DENIED: [(libc::c_long, libc::c_int); 7] = [
    // These take a whole disk between two looks of the watch.
    (libc::SYS_fallocate, EOPNOTSUPP),
    (libc::SYS_io_uring_setup, ENOSYS),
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

/// Offsets in `struct seccomp_data`.
const NUMBER_AT: u32 = 0;
const ARCHITECTURE_AT: u32 = 4;

pub fn filter() -> Vec<u8> {
    let load = |offset| instruction(BPF_LD | BPF_W | BPF_ABS, [0, 0], offset);
    let fail = |error: libc::c_int| instruction(BPF_RET | BPF_K, [0, 0], libc::SECCOMP_RET_ERRNO | error as u32);
    let next_if = |test, value| instruction(BPF_JMP | test | BPF_K, [0, 1], value);
    let skip_if = |test, value| instruction(BPF_JMP | test | BPF_K, [1, 0], value);
    let mut program = vec![load(ARCHITECTURE_AT), skip_if(BPF_JEQ, ARCHITECTURE), fail(ENOSYS)];
    program.extend([load(NUMBER_AT), next_if(BPF_JGE, FIRST_X32_CALL), fail(ENOSYS)]);
    program.extend(DENIED.into_iter().flat_map(|(call, error)| [next_if(BPF_JEQ, call as u32), fail(error)]));
    program.push(instruction(BPF_RET | BPF_K, [0, 0], libc::SECCOMP_RET_ALLOW));
    program.concat()
}

/// A `struct sock_filter`. `jumps` are how far to skip if a test holds, and if not.
fn instruction(code: u32, jumps: [u8; 2], value: u32) -> Vec<u8> {
    [&(code as u16).to_ne_bytes()[..], &jumps, &value.to_ne_bytes()].concat()
}
