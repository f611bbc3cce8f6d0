//! Running another program so that nothing of it outlives the wait.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};

use rustix::process::{Pid, Signal, kill_process_group, setsid};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

/// Runs it to its end, away from any terminal. Dropping this ends it and whatever it started.
///
/// # Errors
/// It could not be started.
pub async fn run(mut command: Command, input: &[u8]) -> io::Result<Output> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // SAFETY: `setsid` is one system call, and allocates nothing.
    unsafe { command.pre_exec(|| Ok(setsid().map(drop)?)) };
    let mut child = command.spawn()?;
    let mut group = Group(child.id().and_then(|id| Pid::from_raw(id.cast_signed())));
    if let Some(mut stdin) = child.stdin.take() {
        // If it has ended already, its exit status says why.
        let _ = stdin.write_all(input).await;
    }
    let output = child.wait_with_output().await;
    group.0 = None;
    output
}

/// The first file of that name in the folders of `path`, which is written like `PATH`.
pub fn find(name: &str, path: &OsStr) -> Option<PathBuf> {
    find_in(Path::new(name), std::env::split_paths(path))
}

/// A relative folder is passed over, since u1z may have been started in one that conversations write to.
pub(crate) fn find_in(name: &Path, folders: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
    folders.map(|folder| folder.join(name)).find(|file| file.is_absolute() && file.is_file())
}

struct Group(Option<Pid>);

impl Drop for Group {
    fn drop(&mut self) {
        if let Some(group) = self.0 {
            // It fails only if they have ended by themselves.
            let _ = kill_process_group(group, Signal::KILL);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_program_is_never_taken_from_the_current_folder() {
        let here = std::env::current_dir().unwrap();
        assert_eq!(super::find("Cargo.toml", ".:".as_ref()), None);
        assert_eq!(super::find("Cargo.toml", here.as_os_str()), Some(here.join("Cargo.toml")));
    }
}
