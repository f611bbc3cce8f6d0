//! `u1z sandbox-init`: a sandbox's first process, and its `rm` and `mv`.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::os::fd::{FromRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Command, exit};

use u1z_adapters::sandbox::inside;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    role: Role,
}

#[derive(clap::Subcommand)]
enum Role {
    Start {
        control: RawFd,
    },
    /// Move files to the .trash of their folder
    #[command(args_override_self = true, override_usage = "rm [-rfdv] [--for-good] FILE...")]
    Rm(Rm),
    /// Move files, never over another
    #[command(args_override_self = true, override_usage = "mv [-vbT] [-t FOLDER] SOURCE... [TARGET]")]
    Mv(Mv),
}

#[derive(clap::Args)]
struct Rm {
    #[arg(short, short_alias = 'R', long)]
    recursive: bool,
    #[arg(short, long)]
    force: bool,
    #[arg(short, long)]
    dir: bool,
    #[arg(short, long)]
    verbose: bool,
    /// Erase what is in the trash
    #[arg(long)]
    for_good: bool,
    /// These change nothing, since nothing is lost.
    #[arg(short = 'i', short_alias = 'I', long = "interactive", hide = true)]
    #[arg(aliases = ["one-file-system", "preserve-root", "no-preserve-root"])]
    _careful: bool,
    #[arg(required_unless_present = "force")]
    files: Vec<OsString>,
}

#[derive(clap::Args)]
struct Mv {
    #[arg(short, long)]
    target_directory: Option<PathBuf>,
    #[arg(short = 'T', long)]
    no_target_directory: bool,
    /// Keep a file that is in the way as NAME.~1~
    #[arg(short, long, num_args = 0..=1, require_equals = true, default_missing_value = "numbered")]
    backup: Option<String>,
    #[arg(short, long)]
    no_clobber: bool,
    #[arg(short, long)]
    verbose: bool,
    /// These change nothing, since nothing is overwritten.
    #[arg(short = 'f', short_aliases = ['i', 'u'], long = "force", aliases = ["interactive", "update"], hide = true)]
    _forceful: bool,
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let succeeded = match args.role {
        // SAFETY: u1z passed this descriptor through bubblewrap, and nothing else here uses it.
        Role::Start { control } => return Ok(inside::start(unsafe { UnixStream::from_raw_fd(control) })?),
        Role::Rm(rm) => rm.run(),
        Role::Mv(mv) => mv.run()?,
    };
    exit((!succeeded).into())
}

impl Rm {
    fn run(&self) -> bool {
        let mut succeeded = true;
        for file in self.files.iter().map(Path::new) {
            match self.remove(file) {
                Ok(()) if self.verbose => println!("removed '{}'", file.display()),
                Err(error)
                    if !(self.force && matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)) =>
                {
                    eprintln!("rm: cannot remove '{}': {error}", file.display());
                    succeeded = false;
                }
                _ => {}
            }
        }
        succeeded
    }

    fn remove(&self, file: &Path) -> io::Result<()> {
        let is_folder = file.symlink_metadata()?.is_dir();
        if is_folder && !self.recursive && !(self.dir && file.read_dir()?.next().is_none()) {
            return Err(ErrorKind::IsADirectory.into());
        }
        inside::remove(file, self.for_good)
    }
}

impl Mv {
    /// The system's `mv` does the moving, across disks too. It skips a taken name in silence, which is mended here.
    fn run(mut self) -> io::Result<bool> {
        let target = self.target_directory.clone().or_else(|| self.files.pop()).unwrap_or_default();
        let kept = inside::is_kept(&target);
        if !kept && self.files.iter().any(|source| !source.is_symlink() && source.exists() && inside::is_kept(source)) {
            eprintln!("mv: nothing was moved: '{}' is erased when this command ends. Use cp, or rm.", target.display());
            return Ok(false);
        }
        let guarded = self.backup.is_none() && (self.no_clobber || kept);
        let options = [
            (self.verbose, "--verbose"),
            (self.no_target_directory, "--no-target-directory"),
            (self.backup.is_some(), "--backup=numbered"),
            (guarded, "--no-clobber"),
        ];
        let mut mv = Command::new("/bin/mv");
        mv.args(options.into_iter().filter_map(|(wanted, option)| wanted.then_some(option)));
        match self.target_directory {
            Some(_) => mv.arg("-t").arg(&target).arg("--").args(&self.files),
            None => mv.arg("--").args(&self.files).arg(&target),
        };
        let mut succeeded = mv.status()?.success();
        for source in self.files.iter().filter(|source| guarded && source.symlink_metadata().is_ok()) {
            let into_folder = target.is_dir() && !self.no_target_directory;
            let taken = if into_folder { target.join(source.file_name().unwrap_or_default()) } else { target.clone() };
            if taken.symlink_metadata().is_ok() {
                let (source, taken) = (source.display(), taken.display());
                eprintln!("mv: '{source}' was not moved: '{taken}' exists. Choose another name, or rm that first.");
                succeeded &= self.no_clobber;
            }
        }
        Ok(succeeded)
    }
}
