//! `u1z read`, which scripts in the sandbox use too.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use u1z_adapters::extract::Format;
use u1z_adapters::media::FileSettings;
use u1z_core::words::Words;

#[derive(clap::Args)]
pub struct Args {
    /// Text in any encoding, a PDF, or a document such as hwp, docx or xls
    file: PathBuf,
}

pub async fn run(Args { file: path }: Args) -> anyhow::Result<()> {
    let cannot = || format!("cannot read {}", path.display());
    let file = File::open(&path).with_context(cannot)?;
    let text = FileSettings::default().extractor().text(Format::of(&path, &file), &file).await;
    let text = text.map_err(|why| anyhow!(why.explain(Words::English))).with_context(cannot)?;
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}
