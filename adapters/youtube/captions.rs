//! WebVTT as plain text.

/// What is said, once, with its place in the video each minute.
pub fn transcript(vtt: &str) -> String {
    let mut said: Vec<String> = Vec::new();
    let mut text = String::new();
    let mut marked = None;
    let mut lines = vtt.lines();
    while let Some(timing) = lines.find(|line| line.contains("-->")) {
        // A line of one space is part of the cue.
        let cue = lines.by_ref().take_while(|line| !line.is_empty());
        let cue: Vec<_> = cue.map(plain).filter(|line| !line.is_empty()).collect();
        // Rolling captions begin with the lines that the last cue ended with.
        let repeated = (0..=cue.len()).rev().find(|count| said.ends_with(&cue[..*count])).unwrap_or_default();
        for line in &cue[repeated..] {
            if let Some(start) = seconds(timing).filter(|start| marked != Some(start / 60)) {
                marked = Some(start / 60);
                text += &format!("[{}:{:02}]\n", start / 60, start % 60);
            }
            text += line;
            text.push('\n');
        }
        if !cue.is_empty() {
            said = cue;
        }
    }
    text
}

fn seconds(timing: &str) -> Option<u64> {
    let mut parts = timing.split_once('.')?.0.trim().split(':');
    parts.try_fold(0u64, |sum, part| sum.checked_mul(60)?.checked_add(part.parse().ok()?))
}

fn plain(line: &str) -> String {
    let mut pieces = line.split('<');
    let first = pieces.next().unwrap_or_default();
    let text: String =
        [first].into_iter().chain(pieces.map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text))).collect();
    let entities = [("&nbsp;", " "), ("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'"), ("&amp;", "&")];
    entities.iter().fold(text, |text, (entity, letter)| text.replace(entity, letter)).trim().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rolling_lines_appear_once_and_words_said_twice_appear_twice() {
        let vtt = "WEBVTT\nKind: captions\n\nNOTE by hand\n\n\
            00:00:00.199 --> 00:00:02.790 align:start\n \n간장<00:00:00.599><c> 두 큰술</c>\n\n\
            00:00:02.790 --> 00:00:02.800\n간장 두 큰술\n \n\n\
            00:00:02.800 --> 00:00:04.990\n간장 두 큰술\n간장<00:00:03.000><c> 두 큰술</c>\n\n\
            00:00:04.990 --> 00:00:05.000\n간장 두 큰술\n \n\n\
            cue-7\n01:01:05.000 --> 01:01:06.000\n<v 엄마>&gt;&gt; 소금 &amp;lt; 후추</v>\n";
        let text = "[0:00]\n간장 두 큰술\n간장 두 큰술\n[61:05]\n>> 소금 &lt; 후추\n";
        assert_eq!(transcript(vtt), text);
        assert_eq!(transcript(&format!("\u{feff}{}", vtt.replace('\n', "\r\n"))), text);
    }
}
