//! Text files, in whichever encoding they were saved.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// Detection is slow, and this much settles it.
const SAMPLE_BYTES: usize = 64 * 1024;
/// Text in an older encoding has far more flaws than this when it is read as UTF-8.
const LEAST_SOUND_BYTES_PER_FLAW: usize = 4;

/// The text without its byte order mark.
pub fn decode(bytes: &[u8]) -> String {
    encoding_of(bytes).decode(bytes).0.into_owned()
}

/// For bytes that have no byte order mark.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
    if is_mostly_utf8(sample) {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    // A word or two fit several encodings, and then Korea's is the likeliest.
    detector.guess(Some(b"kr"), Utf8Detection::Allow)
}

/// The detector rules UTF-8 out at the first stray byte, and would make garbage of all the rest.
fn is_mostly_utf8(sample: &[u8]) -> bool {
    let (mut sound_bytes, mut flaws) = (0, 0);
    for chunk in sample.utf8_chunks() {
        sound_bytes += chunk.valid().bytes().filter(|byte| !byte.is_ascii()).count();
        flaws += usize::from(!chunk.invalid().is_empty());
    }
    sound_bytes >= flaws * LEAST_SOUND_BYTES_PER_FLAW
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
    fn a_stray_byte_or_a_cut_costs_one_character_and_the_file_is_not_edited() {
        let text = "우유와 두부를 산다".as_bytes();
        let stray = [&text[..9], b"\xff", &text[9..]].concat();
        let cases = [
            (&*stray, "우유와\u{fffd} 두부를 산다"),
            (&text[2..], "\u{fffd}유와 두부를 산다"),
            (&text[..4], "우\u{fffd}"),
        ];
        for (bytes, expected) in cases {
            assert_eq!(decode(bytes), expected);
            assert!(EditableText::of(bytes).is_none());
        }
    }

    #[test]
    fn text_reads_the_same_however_it_was_saved() {
        for text in ["거래일,적요,출금액\n2027-03-05,똠방각하,4500", "milk 우유", "빵", "치킨 피자 콜라"]
        {
            let utf16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
            for bytes in [text.as_bytes(), &EUC_KR.encode(text).0, &utf16, format!("\u{feff}{text}").as_bytes()] {
                assert_eq!(decode(bytes), text);
            }
        }
        let booking = "ご予約ありがとうございます。チェックインは午後三時からです。";
        assert_eq!(decode(&SHIFT_JIS.encode(booking).0), booking);
    }
}
