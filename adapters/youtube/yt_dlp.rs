//! Running yt-dlp, for a video's details and subtitles and never the video.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Output;

use chrono::NaiveDate;
use tokio::process::Command;
use tokio::task::spawn_blocking;
use u1z_core::base::text::head;

use super::captions::transcript;
use super::link::VideoId;
use super::video::{Track, Video};
use crate::program;

/// All that it sees of the environment. A `pip install --user` needs `HOME`.
const VARIABLES: [&str; 9] =
    ["PATH", "HOME", "LANG", "SSL_CERT_FILE", "SSL_CERT_DIR", "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy"];
const ALWAYS: [&str; 5] =
    ["--ignore-config", "--no-playlist", "--ignore-no-formats-error", "--no-cache-dir", "--skip-download"];

pub struct YtDlp {
    program: PathBuf,
    environment: BTreeMap<&'static str, String>,
}

impl YtDlp {
    /// `None` if it is not installed. A bare name is looked for where pipx puts it, and then on the `PATH`,
    /// which may have a distribution's old copy.
    pub fn find(program: &Path, variable: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let environment: BTreeMap<_, _> =
            VARIABLES.into_iter().filter_map(|name| Some((name, variable(name)?))).collect();
        let path = environment.get("PATH").into_iter().flat_map(std::env::split_paths);
        let pipx = environment.get("HOME").map(|home| Path::new(home).join(".local/bin"));
        let program = program::find_in(program, pipx.into_iter().chain(path))?;
        Some(Self { program, environment })
    }

    /// Its version and its JavaScript runtimes, from the header that it prints before it misses an address.
    ///
    /// # Errors
    /// It does not start, or prints no such header.
    pub async fn describe(&self) -> Result<(String, Option<String>), String> {
        let output = self.output(&["--verbose"]).await?;
        let header = String::from_utf8_lossy(&output.stderr);
        let field = |name| header.lines().find_map(|line| line.strip_prefix("[debug] ")?.strip_prefix(name));
        let version = field("yt-dlp version ").and_then(|rest| rest.split(' ').next());
        let runtimes =
            field("JS runtimes: ").filter(|found| !found.starts_with("none") && !found.contains("unsupported"));
        Ok((version.ok_or_else(|| error_output(&output))?.into(), runtimes.map(Into::into)))
    }

    pub(super) async fn video(&self, id: &VideoId) -> Result<Video, String> {
        let output = self.run(&["-J"], id).await?;
        let read = move || {
            let video = serde_json::from_slice::<Video>(&output.stdout).ok();
            let mut video = video.filter(|video| !video.is_blank()).ok_or_else(|| error_output(&output))?;
            video.refusal = refusal(&output);
            Ok(video)
        };
        spawn_blocking(read).await.map_err(|error| error.to_string())?
    }

    pub(super) async fn captions(&self, id: &VideoId, track: &Track<'_>) -> Result<String, String> {
        let folder = tempfile::tempdir().map_err(|error| format!("There is no temporary folder: {error}"))?;
        let template = format!("{}/captions.%(ext)s", folder.path().to_string_lossy().replace('%', "%%"));
        let write = if track.automatic { "--write-auto-subs" } else { "--write-subs" };
        let output = self.run(&[write, "--sub-langs", track.name, "--sub-format", "vtt", "-o", &template], id).await?;
        let file = folder.path().join(format!("captions.{}.vtt", track.name));
        let read = move || std::fs::read_to_string(file).map(|vtt| transcript(&vtt));
        let text = spawn_blocking(read).await.map_err(io::Error::other).flatten();
        text.ok().filter(|text| !text.is_empty()).ok_or_else(|| error_output(&output))
    }

    async fn run(&self, arguments: &[&str], id: &VideoId) -> Result<Output, String> {
        self.output(&[arguments, &["--", id.url().as_str()]].concat()).await
    }

    async fn output(&self, arguments: &[&str]) -> Result<Output, String> {
        let mut command = Command::new(&self.program);
        command.env_clear().envs(&self.environment).args(ALWAYS).args(arguments);
        program::run(command, b"").await.map_err(|error| format!("{} did not start: {error}", self.program.display()))
    }
}

/// With `--ignore-no-formats-error`, a bot check, an age gate or a rate limit is only a warning, and is followed
/// by one that no formats were found.
fn refusal(output: &Output) -> Option<String> {
    let stderr = String::from_utf8_lossy(&output.stderr);
    let is_refused = ["No video formats", "format is not available", "subtitles languages"];
    is_refused.iter().any(|sign| stderr.contains(sign)).then(|| error_output(output))
}

/// The day of a version such as `stable@2026.12.12`.
pub fn release_day(version: &str) -> Option<NaiveDate> {
    let date = version.rsplit('@').next()?;
    NaiveDate::parse_and_remainder(date, "%Y.%m.%d").ok().map(|(day, _)| day)
}

/// Its error, or else its last warnings.
fn error_output(output: &Output) -> String {
    let stderr = String::from_utf8_lossy(&output.stderr);
    match stderr.lines().rfind(|line| line.starts_with("ERROR")).unwrap_or(stderr.trim()) {
        "" => "yt-dlp gave nothing.".into(),
        said => format!("yt-dlp: {}", head(said, 800)),
    }
}
