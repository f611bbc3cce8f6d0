//! The forms in which programs commonly print a secret.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use unicode_normalization::UnicodeNormalization;

use super::DISTINCTIVE;

const RFC_3986: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const PYTHON_QUOTE: &AsciiSet = &RFC_3986.remove(b'/');
const JAVASCRIPT_COMPONENT: &AsciiSet = &RFC_3986.remove(b'!').remove(b'*').remove(b'\'').remove(b'(').remove(b')');

pub fn of(secret: &str) -> Vec<String> {
    let json = serde_json::Value::from(secret).to_string();
    let json = &json[1..json.len() - 1];
    let hex: String = secret.bytes().map(|byte| format!("{byte:02x}")).collect();
    let mut spellings = vec![
        secret.into(),
        secret.nfc().collect(),
        secret.nfd().collect(),
        json.into(),
        json.replace('/', "\\/"),
        ascii_json(json),
        url::form_urlencoded::byte_serialize(secret.as_bytes()).collect(),
        hex.to_uppercase(),
        hex,
        STANDARD_NO_PAD.encode(secret),
        // As `echo` hands it on.
        STANDARD_NO_PAD.encode(format!("{secret}\n")),
    ];
    for kept in [RFC_3986, PYTHON_QUOTE, JAVASCRIPT_COMPONENT] {
        let escaped = utf8_percent_encode(secret, kept);
        let lower = |part: &str| if part.starts_with('%') { part.to_lowercase() } else { part.into() };
        let in_form = escaped.to_string().replace("%20", "+");
        spellings.extend([escaped.to_string(), in_form, escaped.map(lower).collect()]);
    }
    for inner in (0..3).map(|offset| within_base64(secret, offset)).filter(|inner| inner.len() >= DISTINCTIVE) {
        spellings.extend([inner.replace('+', "-").replace('/', "_"), inner]);
    }
    spellings
}

/// As Python writes JSON, with `\uXXXX` for everything beyond ASCII.
fn ascii_json(json: &str) -> String {
    let unit = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    json.encode_utf16().map(unit).collect()
}

/// The base64 characters that depend on the secret alone when `offset` bytes precede it, as in `user:secret`.
fn within_base64(secret: &str, offset: usize) -> String {
    let encoded = STANDARD_NO_PAD.encode(" ".repeat(offset) + secret);
    encoded[(offset * 8).div_ceil(6)..(offset + secret.len()) * 8 / 6].into()
}
