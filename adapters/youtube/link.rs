//! Which video a link means.

use u1z_core::base::is_web;
use url::Url;

const HOSTS: [&str; 2] = ["youtube.com", "youtube-nocookie.com"];

/// Only this reaches yt-dlp, so no link can make it open another site or read an option.
#[derive(Debug)]
pub struct VideoId(String);

impl VideoId {
    pub fn of(text: &str) -> Option<Self> {
        // Discord users wrap a link in <> to hide its preview.
        let text = text.trim().trim_start_matches('<').trim_end_matches('>');
        Self::bare(text).or_else(|| Self::in_link(text))
    }

    pub fn url(&self) -> String {
        format!("https://www.youtube.com/watch?v={}", self.0)
    }

    fn bare(text: &str) -> Option<Self> {
        let allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
        (text.len() == 11 && text.bytes().all(allowed) && text != "videoseries").then(|| Self(text.into()))
    }

    fn in_link(text: &str) -> Option<Self> {
        let url = Url::parse(text).or_else(|_| Url::parse(&format!("https://{text}"))).ok()?;
        let host = url.domain().filter(|_| is_web(&url))?;
        let site = ["www.", "m.", "music."].iter().find_map(|prefix| host.strip_prefix(prefix)).unwrap_or(host);
        match url.path_segments()?.collect::<Vec<_>>()[..] {
            [id, ..] if site == "youtu.be" => Self::bare(id),
            _ if !HOSTS.contains(&site) => None,
            ["shorts" | "live" | "embed" | "v", id, ..] => Self::bare(id),
            ["watch", ..] => Self::bare(&url.query_pairs().find(|(name, _)| name == "v")?.1),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_share_a_video_names_it() {
        let links = [
            "-bc_DEF1234",
            "https://www.youtube.com/watch?app=desktop&v=-bc_DEF1234&list=PL1&t=42s",
            " <https://youtu.be/-bc_DEF1234?si=abc> ",
            "youtube.com/shorts/-bc_DEF1234?feature=share",
            "http://M.YouTube.com/live/-bc_DEF1234/",
            "https://music.youtube.com/watch?v=-bc_DEF1234",
            "https://www.youtube-nocookie.com/embed/-bc_DEF1234",
        ];
        for link in links {
            let url = VideoId::of(link).map(|id| id.url());
            assert_eq!(url.as_deref(), Some("https://www.youtube.com/watch?v=-bc_DEF1234"), "{link}");
        }
    }

    #[test]
    fn nothing_else_does() {
        let links = [
            "",
            "김치찌개 영상",
            "--exec=true",
            "https://www.youtube.com/playlist?list=PL1",
            "https://www.youtube.com/embed/videoseries?list=PL1",
            "https://www.youtube.com/@channel",
            "https://www.youtube.com/watch?v=short",
            "https://youtube.com.example.test/watch?v=-bc_DEF1234",
            "https://youtube.com@example.test/watch?v=-bc_DEF1234",
            "file://youtu.be/-bc_DEF1234",
        ];
        for link in links {
            assert!(VideoId::of(link).is_none(), "{link}");
        }
    }
}
