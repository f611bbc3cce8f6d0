//! The month as a picture: an SVG that `rsvg-convert` turns into a PNG, so that no font is loaded into the server.

mod layout;
mod svg;
mod text;

use std::ffi::OsString;
use std::process::Output;
use std::time::Duration;

use async_trait::async_trait;
use tokio::process::Command;
use u1z_core::calendar::{Month, MonthPainter};

use crate::program;

/// A Pi builds its font cache at the first run.
const TIMEOUT: Duration = Duration::from_secs(60);
const PASSED_ON: [&str; 3] = ["HOME", "XDG_CACHE_HOME", "FONTCONFIG_FILE"];

pub struct Rsvg {
    /// Where programs are looked for. They are looked for each time, so that installing them needs no restart.
    path: OsString,
    /// One picture at a time, however fast its buttons are pressed.
    drawing: tokio::sync::Mutex<()>,
}

impl Rsvg {
    pub fn new(path: OsString) -> Self {
        Self { path, drawing: Default::default() }
    }

    async fn run(&self, name: &str, arguments: &[&str], input: &str) -> Result<Output, String> {
        let file = program::find(name, &self.path).ok_or_else(|| format!("{name} is missing; install librsvg2-bin"))?;
        let mut command = Command::new(file);
        let passed_on = PASSED_ON.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        command.args(arguments).env_clear().envs(passed_on);
        let ran = tokio::time::timeout(TIMEOUT, program::run(command, input.as_bytes())).await;
        ran.map_err(|_| format!("{name} took too long"))?.map_err(|error| format!("cannot run {name}: {error}"))
    }
}

#[async_trait]
impl MonthPainter for Rsvg {
    async fn paint(&self, month: &Month) -> Result<Vec<u8>, String> {
        let _drawing = self.drawing.lock().await;
        if !self.run("fc-list", &["--quiet", ":lang=ko"], "").await?.status.success() {
            return Err("no font has Korean letters; install fonts-nanum".into());
        }
        let drawn = self.run("rsvg-convert", &["--format=png"], &svg::draw(month)).await?;
        if !drawn.status.success() {
            return Err(format!("rsvg-convert failed: {}", String::from_utf8_lossy(&drawn.stderr).trim()));
        }
        Ok(drawn.stdout)
    }
}
