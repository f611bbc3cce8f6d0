//! `u1z server`

pub async fn run() -> anyhow::Result<()> {
    anyhow::bail!("not built yet")
}
