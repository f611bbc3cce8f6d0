//! `u1z completions`

use std::io::Write;

use clap::{Command, CommandFactory};
use clap_complete::Shell;

#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    // clap_complete would offer the hidden commands too.
    let shown: Vec<_> = super::Cli::command().get_subcommands().filter(|it| !it.is_hide_set()).cloned().collect();
    let mut command = Command::new("u1z").version(env!("CARGO_PKG_VERSION")).subcommands(shown);
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "u1z", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
