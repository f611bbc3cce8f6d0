//! Text files, in whichever encoding they were saved.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// Detection is slow, and this much settles it.
const SAMPLE_BYTES: usize = 64 * 1024;

/// The text without its byte order mark.
pub fn decode(bytes: &[u8]) -> String {
    encoding_of(bytes).decode(bytes).0.into_owned()
}

/// For bytes that have no byte order mark.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    // A word or two fit several encodings, and then Korea's is the likeliest.
    detector.guess(Some(b"kr"), Utf8Detection::Allow)
}

/// A text file that is to be edited, and saved as it was.
pub struct EditableText {
    /// With its byte order mark, if it has one.
    pub text: String,
    encoding: &'static Encoding,
}

impl Default for EditableText {
    fn default() -> Self {
        Self { text: String::new(), encoding: UTF_8 }
    }
}

impl EditableText {
    /// `None` unless saving it unchanged would give the same bytes.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let encoding = encoding_of(bytes);
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes)?.into_owned();
        let is_exact = !text.contains('\0') && *encoding.encode(&text).0 == *bytes;
        (is_exact && Encoding::for_bom(bytes).is_none_or(|(marked, _)| marked == encoding))
            .then_some(Self { text, encoding })
    }

    /// `edited` in the file's encoding. If that lacks one of its characters, in UTF-8 with the mark that Excel needs.
    pub fn encode(&self, edited: &str) -> Vec<u8> {
        match self.encoding.encode(edited) {
            (bytes, _, false) => bytes.into_owned(),
            (_, _, true) => format!("\u{feff}{}", edited.trim_start_matches('\u{feff}')).into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{EUC_KR, SHIFT_JIS};

    use super::*;

    #[test]
    fn an_edit_keeps_the_encoding_unless_that_would_lose_a_character() {
        let statement = EditableText::of(&EUC_KR.encode("적요,출금액").0).unwrap();
        assert_eq!(statement.text, "적요,출금액");
        assert_eq!(statement.encode("적요,입금액"), *EUC_KR.encode("적요,입금액").0);
        assert_eq!(statement.encode("우유🥛"), "\u{feff}우유🥛".as_bytes());
        assert!(EditableText::of(b"\xff\xfe\x00\xac").is_none());
    }

    #[test]
    fn text_reads_the_same_however_it_was_saved() {
        for text in ["거래일,적요,출금액\n2027-03-05,똠방각하,4500", "milk 우유", "빵"] {
            let utf16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
            for bytes in [text.as_bytes(), &EUC_KR.encode(text).0, &utf16, format!("\u{feff}{text}").as_bytes()] {
                assert_eq!(decode(bytes), text);
            }
        }
        let booking = "ご予約ありがとうございます。チェックインは午後三時からです。";
        assert_eq!(decode(&SHIFT_JIS.encode(booking).0), booking);
    }
}
