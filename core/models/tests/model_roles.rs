//! Filling the roles.

use super::*;

#[track_caller]
fn check(settings: Value, keys: &[&str], main: &str, light: &str) {
    let model_roles = model_roles(settings, keys).unwrap();
    let names = |role| model_roles.chain(role).iter().map(|model| model.name.clone()).collect::<Vec<_>>().join(" ");
    assert_eq!([names(Role::Main), names(Role::Light)], [main, light]);
}

#[test]
fn one_key_or_one_server_fills_every_role() {
    let flash = "gemini-3-flash-preview";
    check(json!({}), BOTH_KEYS, &format!("gpt-5.2 {flash} gpt-6-luna"), &format!("{flash} gpt-6-luna"));
    check(json!({}), &["OPENAI_API_KEY"], "gpt-5.2 gpt-6-luna", "gpt-6-luna");
    let gemini = format!("{flash} gemini-3.5-flash-lite");
    check(json!({}), &["GEMINI_API_KEY"], &gemini, &gemini);
    check(json!({"main": local()}), &[], "qwen3", "qwen3");
    check(json!({"tiny": local()}), &[], "qwen3", "qwen3");
    check(json!({"main": local()}), &["GEMINI_API_KEY"], &format!("qwen3 {gemini}"), &gemini);
}

#[test]
fn only_a_keyless_server_at_home_is_taken_to_be_free() {
    let free = |model| model_roles(json!({"main": model}), &["RELAY_KEY"]).unwrap().chain(Role::Main)[0].is_free();
    let at = |host| json!({"name": "gpt-5.2", "url": format!("http://{host}/v1")});
    for host in ["127.0.0.1:8080", "192.168.0.7", "[::1]", "desktop", "mac.local", "100.101.2.3"] {
        assert!(free(at(host)), "{host}");
    }
    for host in ["relay.test", "203.0.113.7", "localhost.relay.test"] {
        assert!(!free(at(host)), "{host}");
    }
    assert!(!free(json!({"name": "any", "url": "http://localhost/v1", "key": "RELAY_KEY"})));
    assert!(free(json!({"name": "any", "url": "https://relay.test/v1", "price": {"input": 0, "output": 0}})));
}

#[test]
fn a_senseless_model_is_refused_with_the_fix() {
    let cases = [
        (json!({"name": "gemini-9"}), "GEMINI_API_KEY is not set"),
        (json!({"name": "qwen3"}), "the `url` of its server"),
        (json!({"name": " "}), "name is empty"),
        (json!({"name": "a", "url": "localhost:11434"}), "whole address"),
        (json!({"name": "a", "key": "sk-pasted"}), "goes in .u1z/.env"),
        (json!({"name": "a", "context": 32}), "at least 2048"),
        (json!({"name": "a", "price": {"input": -1, "output": 1}}), "from 0"),
        (json!({"name": "a", "price": {"input": 1}}), "missing field `output`"),
    ];
    for (model, fix) in cases {
        let error = model_roles(json!({"main": model}), &[]).unwrap_err();
        assert!(error.contains(fix) && !error.contains("sk-pasted"), "{error}");
    }
}
