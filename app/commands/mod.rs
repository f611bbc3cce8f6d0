//! The command line: a file for each command.

mod allow;
mod backup;
mod calendar;
mod chat;
mod completions;
mod doctor;
mod extract;
mod firewall;
mod init;
mod memory;
mod questions;
mod read;
mod sandbox_init;
mod search;
mod server;

use clap::{Parser, Subcommand};
use u1z_adapters::account::Stay;

use crate::service;
use crate::settings::Settings;

/// A household assistant for Discord and the terminal.
#[derive(Parser)]
#[command(name = "u1z", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Set up the home, keeping every file that is there
    Init(init::Args),
    /// Talk to the assistant in this terminal
    Chat(chat::Args),
    /// Serve the family on Discord
    Server,
    /// Serve on Discord if there is a token, and else talk in this terminal
    Start,
    /// Check the set-up, and say how to fix what is wrong
    Doctor(doctor::Args),
    /// Look after the memory files
    Memory(memory::Args),
    /// Search the household's documents
    Search(search::Args),
    /// Print a document's text, as the assistant reads it
    Read(read::Args),
    /// Import, export or show the household's calendar
    Calendar(calendar::Args),
    /// Write an archive of the home
    Backup(backup::BackupArgs),
    /// Bring an archive back into an empty home
    Restore(backup::RestoreArgs),
    /// Print, apply or remove the kernel rules that block payment hosts
    Firewall(firewall::Args),
    /// Let the installed service read and write a folder
    Allow(allow::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
    /// Whether systemd should start the service
    #[command(hide = true)]
    IsSetUp,
    /// The first process in a sandbox
    #[command(hide = true)]
    SandboxInit(sandbox_init::Args),
    /// Reads one file in a process of its own
    #[command(hide = true)]
    Extract(extract::Args),
}

impl Cli {
    /// Finds the home and its user, and with them what `start` stands for.
    pub fn prepare(&mut self) -> anyhow::Result<()> {
        self.command.stay().map_or(Ok(()), service::enter)?;
        if matches!(self.command, Command::Start) && Settings::load()?.env.get("DISCORD_TOKEN").is_none() {
            self.command = Command::Chat(chat::Args::default());
        }
        Ok(())
    }

    pub fn is_server(&self) -> bool {
        matches!(self.command, Command::Server | Command::Start)
    }

    pub fn run(self) -> anyhow::Result<()> {
        match self.command {
            Command::Init(args) => {
                if service::is_in_use() {
                    service::leave_callers_folder()?;
                }
                block_on(init::run(args))?;
                service::restart()
            }
            Command::Chat(args) => block_on(chat::run(args)),
            Command::Server | Command::Start => block_on(server::run()),
            Command::Doctor(args) => block_on(doctor::run(args)),
            Command::Memory(args) => block_on(memory::run(args)),
            Command::Search(args) => block_on(search::run(args)),
            Command::Read(args) => block_on(read::run(args)),
            Command::Calendar(args) => block_on(calendar::run(args)),
            Command::Backup(args) => block_on(backup::backup(args)),
            Command::Restore(args) => block_on(backup::restore(args)),
            Command::Firewall(args) => block_on(firewall::run(args)),
            Command::Allow(args) => allow::run(args),
            Command::Completions(args) => completions::run(args),
            Command::IsSetUp => service::check_set_up(),
            Command::SandboxInit(args) => sandbox_init::run(args),
            Command::Extract(args) => extract::run(args),
        }
    }
}

impl Command {
    /// How it becomes the service's user under `sudo`, if it works on a home at all.
    fn stay(&self) -> Option<Stay> {
        match self {
            Self::Completions(_) | Self::Read(_) | Self::SandboxInit(_) | Self::Extract(_) => None,
            // These open a file that the caller names, or change the system.
            Self::Backup(_) | Self::Restore(_) | Self::Calendar(_) => Some(Stay::ForNow),
            Self::Init(_) | Self::Allow(_) | Self::Firewall(_) => Some(Stay::ForNow),
            _ => Some(Stay::ForGood),
        }
    }
}

/// One thread runs everything that doesn't block. It lives as long as u1z, which sandboxes rely on.
fn block_on(command: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let done = runtime.block_on(command);
    // A blocked read of the terminal, or a slow name lookup, must not hold up the exit.
    runtime.shutdown_background();
    done
}
