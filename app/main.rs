//! The `u1z` command.

mod commands;
mod defaults;
mod logging;
mod settings;
mod supervise;
mod wiring;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    match commands::Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("u1z: {error:#}");
            ExitCode::FAILURE
        }
    }
}
