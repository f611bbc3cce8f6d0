//! `analyze_youtube`: a video's details and subtitles, read by the light model.

mod captions;
mod link;
mod video;
mod yt_dlp;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;
use u1z_core::base::Caller;
use u1z_core::base::text::head;
use u1z_core::models::{Answer, FinishReason, ModelError, ModelGateway, Purpose, Request, Role};
use u1z_core::tool::{Output, Permit, Plan, Tool, ToolError, ToolResult};
use u1z_core::transcript::Entry;
use u1z_core::words::Words;

pub use yt_dlp::{YtDlp, release_day};

use self::link::VideoId;
use self::video::Video;

/// A Pi takes a while over YouTube's scripts, and the model over an hour of speech.
const TIME_LIMIT: Duration = Duration::from_secs(300);
/// YouTube often refuses one track and gives the next.
const TRACKS_TRIED: usize = 3;
/// Some ten hours of speech.
const MOST_BYTES: usize = 600_000;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct YoutubeSettings {
    /// A name on the `PATH`, or a path.
    pub program: PathBuf,
}

impl Default for YoutubeSettings {
    fn default() -> Self {
        Self { program: "yt-dlp".into() }
    }
}

pub struct AnalyzeYoutube {
    pub yt_dlp: YtDlp,
    pub models: Arc<dyn ModelGateway>,
    pub words: Words,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    url: String,
    question: Option<String>,
}

#[async_trait]
impl Tool for AnalyzeYoutube {
    const NAME: &'static str = "analyze_youtube";
    const DESCRIPTION: &'static str = "Summarise or ask about a YouTube video.";
    type Args = Args;

    fn plan(&self, _caller: &Caller, _args: &Args) -> Plan {
        Plan::read().within(TIME_LIMIT)
    }

    async fn call(&self, caller: &Caller, _permit: &dyn Permit, args: Args) -> ToolResult {
        let id = VideoId::of(&args.url).ok_or(ToolError::new("Give the link or id of one YouTube video."))?;
        let video = match self.yt_dlp.video(&id).await {
            Ok(video) => video,
            // It can quote YouTube.
            Err(why) => return Ok(Output::outside(format!("Error: the video could not be read. {why}"))),
        };
        let subtitles = self.subtitles(&id, &video).await;
        let mut room = MOST_BYTES.min(self.models.window(Role::Light) as usize * 2);
        let answer = loop {
            match self.ask(caller, &video, subtitles.within(room), args.question.as_deref()).await {
                Err(ModelError::TooLong) if subtitles.within(room).0.len() > 2000 => {
                    room = subtitles.within(room).0.len() / 2
                }
                answered => break answered.map_err(ToolError::new)?,
            }
        };
        let text = match answer.stop {
            _ if answer.reply.text.is_empty() => format!("The model gave no analysis. Details:\n{video}"),
            FinishReason::CutOff => format!("{}\n(The analysis was cut off.)", answer.reply.text),
            FinishReason::Done | FinishReason::Refused => answer.reply.text,
        };
        let text = format!("{}\n{}\n\n{text}", video.heading(), subtitles.within(room).1);
        Ok(Output { source: video.to_string(), ..Output::outside(text) })
    }
}

impl AnalyzeYoutube {
    async fn subtitles(&self, id: &VideoId, video: &Video) -> Subtitles {
        let mut about = match &video.refusal {
            Some(why) => {
                format!("YouTube refused to give this video's subtitles, so only its details are known. {why}")
            }
            None => "This video has no subtitles, so only its details and description are known.".to_owned(),
        };
        for track in video.tracks().iter().take(TRACKS_TRIED) {
            match self.yt_dlp.captions(id, track).await {
                Ok(text) => return Subtitles { text, about: format!("Subtitles: {track}.") },
                Err(why) => {
                    about =
                        format!("No subtitles could be fetched, so only the details and description are known. {why}");
                }
            }
        }
        Subtitles { text: String::new(), about }
    }

    async fn ask(
        &self,
        caller: &Caller,
        video: &Video,
        (subtitles, about): (&str, String),
        question: Option<&str>,
    ) -> Result<Answer, ModelError> {
        let language = match self.words {
            Words::Korean => "한국어(Korean)",
            Words::English => "영어(English)",
        };
        let task = match question.map(str::trim).filter(|question| !question.is_empty()) {
            Some(question) => format!("질문: {question}"),
            None => "이 영상을 요약해 줘.".into(),
        };
        // The question comes last, so that a second one about the same video is read from the cache.
        let text = format!("<video>\n{video}\n\n{about}\n{subtitles}\n</video>\n\n{task}\n답은 {language}로 써 줘.");
        let entry = Entry::Context { text };
        let request = Request { system: include_str!("analyse.md"), entries: vec![&entry], ..Request::default() };
        self.models.ask(Role::Light, Purpose::of(caller), &request).await
    }
}

struct Subtitles {
    text: String,
    /// Which they are, or why there are none.
    about: String,
}

impl Subtitles {
    /// At most `bytes` of the text, and what to say about that much.
    fn within(&self, bytes: usize) -> (&str, String) {
        let text = head(&self.text, bytes);
        match text.len() == self.text.len() {
            true => (text, self.about.clone()),
            false => (text, format!("{} Only their first {}% fitted.", self.about, text.len() * 100 / self.text.len())),
        }
    }
}
