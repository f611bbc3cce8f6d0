//! `analyze_youtube`, with a stand-in for yt-dlp.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{assert_has, result_of};
use crate::support::home::Home;
use crate::support::model::{Fault, Kind, Say};

const ID: &str = "-bc_DEF1234";
const CUE: &str = "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\n김치를 먼저 볶아요\n";

/// A home whose YouTube has one video, which lists these tracks and serves these files.
fn home_with_video(manual: Value, automatic: Value, files: &[(&str, &str)]) -> Home {
    let mut home = Home::new();
    home.install("yt-dlp", &Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/web/yt-dlp"));
    let video = json!({
        "title": "김치찌개", "channel": "집밥", "upload_date": "20261105", "view_count": 1234, "tags": ["요리", "찌개"],
        "description": format!("{}\n고춧가루 2큰술", "소개 ".repeat(1500)), "language": "ko",
        "subtitles": manual, "automatic_captions": automatic,
    });
    fs::create_dir(home.outside("youtube")).unwrap();
    fs::write(home.outside(format!("youtube/{ID}.json")), video.to_string()).unwrap();
    for (track, vtt) in files {
        fs::write(home.outside(format!("youtube/{ID}.{track}.vtt")), vtt).unwrap();
    }
    home
}

fn analyse(home: &Home) -> String {
    result_of(home, "analyze_youtube", json!({"url": ID}))
}

fn read_by_light_model(home: &Home) -> String {
    home.model.of_kind(Kind::Light).pop().expect("the light model was asked").last_user_text()
}

#[test]
fn the_light_model_answers_from_the_details_and_the_best_subtitles() {
    let home =
        home_with_video(json!({"en": [], "ko": [], "live_chat": []}), json!({"ko-orig": []}), &[("manual.ko", CUE)]);
    home.model.script_light([Say::text("2큰술이에요.")]);
    let call = json!({"url": format!("https://youtube.com/shorts/{ID}?si=x"), "question": "고춧가루는 얼마나?"});
    assert_has(
        &result_of(&home, "analyze_youtube", call),
        &["김치찌개 | 집밥\nSubtitles: ko (manual).\n\n2큰술이에요."],
    );
    let details = [
        "김치찌개",
        "집밥",
        "2026-11-05",
        "1234",
        "요리, 찌개",
        "고춧가루 2큰술",
        "김치를 먼저 볶아요",
        "얼마나?",
        "한국어",
    ];
    assert_has(&read_by_light_model(&home), &details);
    let environment = fs::read_to_string(home.outside("youtube/environment")).unwrap();
    assert!(!environment.contains("_KEY"), "{environment}");
}

#[test]
fn a_track_that_youtube_refuses_gives_way_to_the_next() {
    let home = home_with_video(json!({"ko": []}), json!({"ko-orig": [], "en": []}), &[("auto.ko-orig", CUE)]);
    assert_has(&analyse(&home), &["ko-orig (automatic)"]);
}

#[test]
fn missing_subtitles_are_told_to_both_models() {
    for (manual, said) in [(json!({"live_chat": []}), "has no subtitles"), (json!({"ko": []}), "HTTP Error 429")] {
        let home = home_with_video(manual, Value::Null, &[]);
        assert_has(&analyse(&home), &[said]);
        assert_has(&read_by_light_model(&home), &[said, "고춧가루 2큰술"]);
    }
}

#[test]
fn a_refusal_by_youtube_is_not_taken_for_missing_subtitles() {
    let home = home_with_video(json!({}), json!({}), &[]);
    let warnings = "WARNING: [youtube] Sign in to confirm you’re not a bot.\nWARNING: No video formats found!\n";
    fs::write(home.outside(format!("youtube/{ID}.warnings")), warnings).unwrap();
    let result = analyse(&home);
    assert_has(&result, &["YouTube refused", "not a bot"]);
    assert!(!result.contains("has no subtitles"), "{result}");
}

#[test]
fn subtitles_too_long_for_the_model_are_cut_and_that_is_said() {
    let cues: String = (0..500).map(|line| format!("\n00:00:03.000 --> 00:00:04.000\n{line}번째 줄\n")).collect();
    let home = home_with_video(json!({"ko": []}), json!({}), &[("manual.ko", &format!("{CUE}{cues}"))]);
    home.model.script_light([Say::fault(Fault::TooLong)]);
    assert_has(&analyse(&home), &["Only their first", "- 요약"]);
}

#[test]
fn what_is_not_a_readable_video_costs_no_model_call() {
    let home = home_with_video(json!({}), json!({}), &[]);
    let playlist = json!({"url": "https://www.youtube.com/playlist?list=PL1"});
    assert_has(&result_of(&home, "analyze_youtube", playlist), &["one YouTube video"]);
    assert!(!home.outside("youtube/calls").exists());
    assert_has(&result_of(&home, "analyze_youtube", json!({"url": "private1234"})), &["Private video"]);
    assert!(home.model.of_kind(Kind::Light).is_empty());
}

mod shared_data {
    use super::*;

    /// The lines that each cue adds: all of them, or in rolling captions the second.
    fn spoken_lines(vtt: &str, rolling: bool) -> usize {
        let cues = vtt.split("\n\n").filter(|cue| cue.contains("-->"));
        let lines =
            cues.flat_map(|cue| cue.lines().skip_while(|line| !line.contains("-->")).skip(1 + usize::from(rolling)));
        lines.filter(|line| !line.trim().is_empty()).count()
    }

    #[test]
    fn real_captions_give_each_line_once() {
        let folder = crate::support::shared().expect("../shared is there").join("data/vtt");
        let cases = [
            ("auto.ko", "제가 30년 동안 아끼고 모아둔\n돈으로 우리가 이렇게 편하게 사는\n거지.\n>> 카페테라스에서"),
            ("auto.en", "So what is the latest update on the\nArgentinian CVI? A lot of people are\nwaiting for"),
            ("manual.ko", "정말 재미있을 것 같아요.\n그래픽을 활용한"),
        ];
        for (name, passage) in cases {
            let vtt = fs::read_to_string(folder.join(format!("{name}.vtt"))).unwrap();
            let home = home_with_video(json!({"ko": []}), json!({}), &[("manual.ko", &vtt)]);
            analyse(&home);
            let read = read_by_light_model(&home);
            let subtitles = read.split_once("(manual).\n").unwrap().1.split_once("\n</video>").unwrap().0;
            assert_has(subtitles, &[passage]);
            assert!(!subtitles.contains('<'), "{name}");
            let is_mark = |line: &&str| {
                line.trim_matches(['[', ']'])
                    .split_once(':')
                    .is_some_and(|(minutes, _)| line.ends_with(']') && minutes.parse::<u32>().is_ok())
            };
            assert_eq!(
                subtitles.lines().filter(|line| !is_mark(line)).count(),
                spoken_lines(&vtt, name.starts_with("auto")),
                "{name}"
            );
        }
    }
}
