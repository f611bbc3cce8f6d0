//! Rebuilds the binary when a file is added to the embedded home, and packs its relocations.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The first glibc that loads packed relocations.
const PACKING_GLIBC: (u32, u32) = (2, 36);

fn main() {
    println!("cargo::rerun-if-changed=bootstrap/home");
    let link_with = |argument: &str| println!("cargo::rustc-link-arg-bins={argument}");
    // Debian 12's own linker cannot pack relocations for ARM64.
    if let Some(folder) = folder_of_lld().filter(|_| env::var("PROFILE").is_ok_and(|name| name == "release")) {
        link_with(&format!("-B{}", folder.display()));
        link_with("-fuse-ld=lld");
    }
    // Unpacked, they are 1.5 MB that every start reads and that stays resident. A linker too old ignores this.
    if glibc() >= Some(PACKING_GLIBC) {
        link_with("-Wl,-z,pack-relative-relocs");
    }
}

/// A Rust from rustup has one.
fn folder_of_lld() -> Option<PathBuf> {
    let sysroot = printed(&env::var("RUSTC").ok()?, &["--print", "sysroot"])?;
    let folder = Path::new(&sysroot).join("lib/rustlib").join(env::var("HOST").ok()?).join("bin/gcc-ld");
    folder.join("ld.lld").exists().then_some(folder)
}

fn glibc() -> Option<(u32, u32)> {
    let said = printed("getconf", &["GNU_LIBC_VERSION"])?;
    let (major, minor) = said.strip_prefix("glibc ")?.split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

fn printed(program: &str, arguments: &[&str]) -> Option<String> {
    Some(String::from_utf8(Command::new(program).args(arguments).output().ok()?.stdout).ok()?.trim().into())
}
