//! `u1z backup` and `u1z restore`

#[derive(clap::Args)]
pub struct BackupArgs {}

#[derive(clap::Args)]
pub struct RestoreArgs {}

pub async fn backup(_args: BackupArgs) -> anyhow::Result<()> {
    anyhow::bail!("not built yet")
}

pub async fn restore(_args: RestoreArgs) -> anyhow::Result<()> {
    anyhow::bail!("not built yet")
}
