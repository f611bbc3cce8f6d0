//! `u1z extract`

use u1z_adapters::extract::{Job, run_child};

#[derive(clap::Args)]
pub struct Args {
    job: Job,
    seconds: u32,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    run_child(args.job, args.seconds)
}
