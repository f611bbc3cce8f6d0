//! The name that a sent file is saved under.

use crate::base::text;

// A name may take 255 bytes.
const STEM_BYTES: usize = 180;
const EXTENSION_BYTES: usize = 12;

/// The name with nothing that a path, a shell or a reader would take for more than text. Hangul stays.
pub fn safe_name(sent: &str) -> String {
    let safe =
        |character: char| if character.is_alphanumeric() || " .,-+()".contains(character) { character } else { '_' };
    let name: String = text::clean(sent.rsplit(['/', '\\']).next().unwrap_or(sent)).chars().map(safe).collect();
    let (stem, extension) = split(name.trim_end_matches([' ', '.']));
    let stem = text::head(stem.trim_start_matches([' ', '.', '-']), STEM_BYTES);
    format!("{}{extension}", if stem.is_empty() { "file" } else { stem })
}

/// `name`, and then the names to try while that is taken.
pub fn numbered_names(name: &str) -> impl Iterator<Item = String> {
    let (stem, extension) = split(name);
    std::iter::once(name.to_owned()).chain((2..).map(move |number: u64| format!("{stem}-{number}{extension}")))
}

/// Its stem, and its extension with the dot.
pub(super) fn split(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('.').filter(|dot| name.len() - dot <= EXTENSION_BYTES).unwrap_or(name.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_its_hangul_and_loses_its_tricks() {
        let cases = [
            ("3월 가정통신문(1).pdf", "3월 가정통신문(1).pdf".into()),
            ("\u{110b}\u{116e}유.txt", "우유.txt".into()),
            ("../../.u1z/.env", "file.env".into()),
            ("C:\\사진\\a.jpg", "a.jpg".into()),
            ("-rf $(x)\n\u{202e}.txt", "rf _(x)__.txt".into()),
            ("..", "file".into()),
            (&format!("{}.hwpx", "가".repeat(200)), format!("{}.hwpx", "가".repeat(60))),
        ];
        for (sent, saved) in cases {
            assert_eq!(safe_name(sent), saved);
        }
    }

    #[test]
    fn a_taken_name_is_numbered_before_its_extension() {
        assert_eq!(numbered_names("사진.jpg").take(3).collect::<Vec<_>>(), ["사진.jpg", "사진-2.jpg", "사진-3.jpg"]);
    }
}
