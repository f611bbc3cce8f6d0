//! `u1z extract`

use u1z_adapters::extract::{Parser, run_child};

#[derive(clap::Args)]
pub struct Args {
    parser: Parser,
    seconds: u32,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    run_child(args.parser, args.seconds)
}
