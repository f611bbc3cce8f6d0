//! `u1z memory`

use u1z_core::memory::Compressed;

use crate::wiring::{self, Base, Features};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Halve the oldest half of each memory that is over its limit, as happens every night
    Compress,
}

pub async fn run(Args { action: Action::Compress }: Args) -> anyhow::Result<()> {
    let base = Base::open().await?;
    let models = wiring::models::wire(&base, &mut Features::default())?;
    let done = wiring::memory::compressor(&base, &models).compress_all().await?;
    let household = wiring::memory::household_limit(&base, &models);
    let mut failures = Vec::from_iter(household.warning().await?);
    if done.is_empty() && failures.is_empty() {
        println!("{}", base.words.nothing_to_compress(household.limit_kb));
    }
    for Compressed { scope, before, after } in done {
        match after {
            Ok(after) => println!("{}", base.words.compressed(scope, before.div_ceil(1024), after.div_ceil(1024))),
            Err(cause) => failures.push(base.words.not_compressed(scope, cause)),
        }
    }
    anyhow::ensure!(failures.is_empty(), failures.join("\n"));
    Ok(())
}
