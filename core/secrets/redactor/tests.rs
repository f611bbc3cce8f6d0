use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};
use serde_json::{Value, json};

use super::*;

fn knowing(secrets: &[&str]) -> Redactor {
    let redactor = Redactor::default();
    secrets.iter().for_each(|secret| redactor.learn(&(*secret).into()));
    redactor
}

fn check(secrets: &[&str], text: &str, expected: &str) {
    assert_eq!(knowing(secrets).redact(text), expected.replace('█', REDACTED));
}

#[test]
fn secrets_that_overlap_leave_no_piece() {
    check(&["abcdefgh", "efghijkl"], "<abcdefghijkl>", "<█>");
    check(&["12345678", "aa12345678-87654321bb", "87654321"], "aa12345678-87654321bb!", "█!");
    check(&["abababab"], "ababababab abababab", "█ █");
}

#[test]
fn placeholders_for_a_key_damage_nothing() {
    let text = "next: none of the Ollama models, ollama list";
    check(&["x", "", " ", "none", "ollama", "EMPTY"], text, text);
}

#[test]
fn a_pin_is_hidden_where_it_stands_alone() {
    check(&["4821"], "비밀번호는4821이에요, pin=4821, 148210원", "비밀번호는█이에요, pin=█, 148210원");
}

#[test]
fn common_encodings_are_hidden() {
    let spellings = [
        r#"p@ss "우"/1!"#,
        "p@ss \"\u{110b}\u{116e}\"/1!",
        r#"p@ss \"우\"/1!"#,
        r#"p@ss \"\uc6b0\"/1!"#,
        "p%40ss%20%22%EC%9A%B0%22%2F1%21",
        "p%40ss%20%22%ec%9a%b0%22%2f1%21",
        "p%40ss%20%22%EC%9A%B0%22/1%21",
        "p%40ss%20%22%EC%9A%B0%22%2F1!",
        "p%40ss+%22%EC%9A%B0%22%2F1%21",
        "704073732022ec9ab0222f3121",
        "704073732022EC9AB0222F3121",
    ];
    for spelling in spellings {
        check(&[spellings[0]], &format!("<{spelling}>"), "<█>");
    }
}

#[test]
fn base64_is_hidden_wherever_the_secret_begins() {
    let secret = "s3cret>>>???pw";
    for engine in [STANDARD, URL_SAFE] {
        for user in ["", "a:", "ab:", "abc:"] {
            let redacted = knowing(&[secret]).redact(&engine.encode(format!("{user}{secret}!")));
            assert!(redacted.replace(REDACTED, "").len() <= user.len() * 4 / 3 + 6, "{redacted}");
        }
    }
}

#[test]
fn a_secret_learnt_later_is_hidden_too() {
    let redactor = knowing(&["first-secret"]);
    assert_eq!(redactor.redact("second-secret"), "second-secret");
    redactor.learn(&"second-secret".into());
    assert_eq!(redactor.redact("first-secret second-secret"), "[REDACTED] [REDACTED]");
    assert_eq!(format!("{redactor:?}"), "Redactor");
}

#[test]
fn json_changes_only_within_its_strings() {
    let redactor = knowing(&["4821", "nice-secret", r#"","b":""#]);
    let cases = [
        (r#"{ "z": 4821,  "a": "\uc6b0 \\" }"#, r#"{ "z": 4821,  "a": "\uc6b0 \\" }"#),
        (r#"{"a":"\u006eice-secret", "b":"4821"}"#, r#"{"a":"[REDACTED]", "b":"[REDACTED]"}"#),
        (r#"{"a":"\nice-secret","b":""}"#, r#"{"a":"\nice-secret","b":""}"#),
        (r#"{"arguments":"{\"n\":4821,\"a\":\"4821\"}"}"#, r#"{"arguments":"{\"n\":4821,\"a\":\"[REDACTED]\"}"}"#),
        (r#"{"a":"nice-secret"#, r#"{"a":"[REDACTED]"#),
    ];
    for (json, expected) in cases {
        assert_eq!(redactor.redact_json(json), expected);
    }
}

#[test]
fn json_stays_valid_and_holds_no_secret() {
    let mut random = fastrand::Rng::with_seed(4);
    let alphabet: Vec<char> = "\"\\/{}:,n 우\n😀".chars().collect();
    let mut word = |length| -> String { (0..length).map(|_| alphabet[random.usize(..alphabet.len())]).collect() };
    for _ in 0..200 {
        let secret = format!("<{}>", word(8));
        let text = format!("{}{secret}{}", word(4), word(4));
        let redacted = knowing(&[&secret]).redact_json(&json!({"text": text, "other": word(6)}).to_string());
        let redacted: Value = serde_json::from_str(&redacted).unwrap();
        assert_eq!(redacted["text"], text.replace(&secret, REDACTED));
    }
}
