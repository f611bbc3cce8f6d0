//! The `u1z` command.

mod admin;
mod commands;
mod defaults;
mod handover;
mod logging;
mod recent_warnings;
mod service;
mod settings;
mod supervise;
mod wiring;

use std::process::ExitCode;

use clap::Parser;
use tracing::level_filters::LevelFilter;

/// The server stops by itself only for what a person must fix. The systemd unit doesn't restart on this status.
const NEEDS_A_PERSON: u8 = 78;

fn main() -> ExitCode {
    u1z_adapters::allocator::return_freed_memory();
    end_quietly_when_unread();
    let mut cli = commands::Cli::parse();
    let prepared = cli.prepare();
    let (level, failure) = match cli.is_server() {
        true => (LevelFilter::INFO, ExitCode::from(NEEDS_A_PERSON)),
        false => (LevelFilter::WARN, ExitCode::FAILURE),
    };
    logging::start(level);
    match prepared.and_then(|()| cli.run()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("u1z: {}", logging::redactor().redact(&format!("{error:#}")));
            failure
        }
    }
}

/// `println!` panics once a reader such as `head` has left. SIGPIPE stays ignored, for the pipes to other programs.
fn end_quietly_when_unread() {
    const AS_BY_SIGPIPE: i32 = 141;
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| match panic.payload_as_str() {
        Some(said) if said.starts_with("failed printing to stdout: Broken pipe") => std::process::exit(AS_BY_SIGPIPE),
        _ => report(panic),
    }));
}
