//! What yt-dlp tells of a video, and which of its subtitles are best.

use std::collections::BTreeMap;
use std::fmt;

use chrono::NaiveDate;
use serde::Deserialize;
use serde::de::IgnoredAny;

const LANGUAGES: [&str; 4] = ["ko", "en", "ja", "zh"];
/// Marks the automatic track that is not a machine's translation.
const ORIGINAL: &str = "-orig";

type Tracks = Option<BTreeMap<String, IgnoredAny>>;

#[derive(Deserialize)]
pub struct Video {
    title: Option<String>,
    channel: Option<String>,
    uploader: Option<String>,
    upload_date: Option<String>,
    duration_string: Option<String>,
    view_count: Option<u64>,
    tags: Option<Vec<String>>,
    description: Option<String>,
    language: Option<String>,
    subtitles: Tracks,
    automatic_captions: Tracks,
    /// Why YouTube would not play it. Then no subtitles are listed, whether it has any or not.
    #[serde(skip)]
    pub refusal: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Track<'a> {
    pub name: &'a str,
    pub automatic: bool,
}

impl Video {
    /// What is left of a private or removed video.
    pub fn is_blank(&self) -> bool {
        self.channel().is_none() && self.description.is_none() && self.tracks().is_empty()
    }

    pub fn heading(&self) -> String {
        [self.title.as_deref(), self.channel()].into_iter().flatten().collect::<Vec<_>>().join(" | ")
    }

    /// The best first.
    pub fn tracks(&self) -> Vec<Track<'_>> {
        let mut tracks: Vec<_> = listed(&self.subtitles, false).chain(listed(&self.automatic_captions, true)).collect();
        // Among equals, `en` comes before `en-GB`, as it does in the map.
        tracks.sort_by_key(|track| self.rank(track));
        tracks
    }

    fn rank(&self, track: &Track) -> (u8, usize) {
        let spoken = self.language.as_deref().map(language) == Some(language(track.name));
        let liking = LANGUAGES.iter().position(|liked| *liked == language(track.name)).unwrap_or(LANGUAGES.len());
        let class = match (track.automatic, track.name.ends_with(ORIGINAL), spoken) {
            (false, ..) => 0,
            (true, true, true) => 1,
            (true, true, false) => 2,
            (true, false, true) => 3,
            (true, false, false) => 4,
        };
        (class, liking)
    }

    fn channel(&self) -> Option<&str> {
        self.channel.as_deref().or(self.uploader.as_deref())
    }
}

fn listed(tracks: &Tracks, automatic: bool) -> impl Iterator<Item = Track<'_>> {
    // yt-dlp reads a name as a pattern, and lists a stream's chat among the subtitles.
    let usable = |name: &&String| {
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_')
            && !matches!(name.as_str(), "live_chat" | "all")
    };
    tracks.iter().flat_map(BTreeMap::keys).filter(usable).map(move |name| Track { name, automatic })
}

/// `zh` of `zh-Hans`.
fn language(name: &str) -> &str {
    name.split_once('-').map_or(name, |(language, _)| language)
}

impl fmt::Display for Video {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let date = self.upload_date.as_deref().and_then(|date| NaiveDate::parse_from_str(date, "%Y%m%d").ok());
        let details = [
            ("Title", self.title.clone()),
            ("Channel", self.channel().map(Into::into)),
            ("Date", date.map(|date| date.to_string())),
            ("Length", self.duration_string.clone()),
            ("Views", self.view_count.map(|views| views.to_string())),
            ("Tags", self.tags.as_ref().map(|tags| tags.join(", "))),
            ("Description", self.description.clone()),
        ];
        let line = |(name, value): (_, Option<String>)| Some(format!("{name}: {}", value.filter(|it| !it.is_empty())?));
        f.write_str(&details.into_iter().filter_map(line).collect::<Vec<_>>().join("\n"))
    }
}

impl fmt::Display for Track<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, if self.automatic { "automatic" } else { "manual" })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn check(language: Option<&str>, manual: &str, automatic: &str, order: &str) {
        let map = |names: &str| names.split_whitespace().map(|name| (name, json!([]))).collect::<Value>();
        let info = json!({"language": language, "subtitles": map(manual), "automatic_captions": map(automatic)});
        let video: Video = serde_json::from_value(info).unwrap();
        let name = |track: &Track| format!("{}{}", if track.automatic { "~" } else { "" }, track.name);
        assert_eq!(video.tracks().iter().map(name).collect::<Vec<_>>().join(" "), order);
    }

    #[test]
    fn subtitles_by_people_come_first_and_translations_last() {
        check(Some("fr"), "de zh-Hans ja en-GB en ko", "fr-orig", "ko en en-GB ja zh-Hans de ~fr-orig");
        check(Some("fr-FR"), "", "af en fr ko de-orig fr-orig", "~fr-orig ~de-orig ~fr ~ko ~en ~af");
        check(None, "", "af zh-Hant ja ko en-orig", "~en-orig ~ko ~ja ~zh-Hant ~af");
    }

    #[test]
    fn chat_and_patterns_are_not_subtitles() {
        check(None, "live_chat all .* -ko", "kok", "~kok");
    }
}
