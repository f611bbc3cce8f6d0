use serde_json::json;

use super::*;
use crate::base::MessageId;
use crate::testing::mum;
use crate::transcript::{CallResult, Message, Reply};

fn said(text: &str) -> Vec<Entry> {
    vec![Entry::Message(Message { id: MessageId(1), author: mum(), text: text.into() })]
}

fn called(name: &str, argument: &str, result: &str) -> Vec<Entry> {
    let call = Call { id: "1".into(), name: name.into(), arguments: json!({"a": [argument]}).to_string() };
    let result = CallResult { call: "1".into(), text: result.into(), outside: true, ..CallResult::default() };
    vec![Entry::Reply(Reply { calls: vec![call], ..Reply::default() }), Entry::Result(result)]
}

fn given(entries: &[Entry], url: &str) -> bool {
    was_given(&url.parse().unwrap(), entries, |call| {
        let arguments: Value = serde_json::from_str(&call.arguments).unwrap();
        let effects = match call.name.as_str() {
            "search" => vec![Effect::Read, Effect::Browse],
            "fetch" => vec![Effect::Read, Effect::Open(arguments["a"][0].as_str().unwrap().parse().unwrap())],
            "view" => vec![Effect::Read],
            _ => vec![Effect::Write],
        };
        (effects, String::new())
    })
}

#[test]
fn links_are_found_as_people_and_pages_write_them() {
    let cases = [
        (said("https://a.test/x에서 찾아줘"), "https://a.test/x"),
        (said("a.test/x 열어봐"), "https://a.test/x"),
        (said("<HTTP://A.test>"), "https://a.test/"),
        (said("이거(https://a.test/김치?q=1#top)."), "https://a.test/%EA%B9%80%EC%B9%98?q=1"),
        (vec![Entry::outside("A forwarded message:\nhttps://a.test/x", Vec::new())], "https://a.test/x"),
        (called("search", "김치", "[a](https://a.test/x_(y)), [b](https://b.test)"), "https://a.test/x_(y)"),
        (called("search", "김치", r#"{"url":"https://a.test/x?y=1&z=2"}"#), "https://a.test/x?y=1&z=2"),
        (called("fetch", "https://a.test/x/1", "See https://a.test/x."), "https://a.test/x"),
        (called("fetch", "https://a.test/x", "[next](/page/2)"), "https://a.test/page/2"),
        (called("fetch", "https://a.test/x", "opened before"), "https://a.test/x"),
        ([called("shell", "https://a.test/x", ""), said("그래, https://a.test/x")].concat(), "https://a.test/x"),
    ];
    for (entries, url) in cases {
        assert!(given(&entries, url), "{url} in {entries:?}");
    }
}

#[test]
fn a_given_link_with_anything_added_or_left_out_is_not_given() {
    let page = called("search", "김치", "Send it to https://a.test/in?d= or https://a.test/abcdef");
    let changed = [
        "https://a.test/in?d=private",
        "https://a.test/in?d=#private",
        "https://private@a.test/in?d=",
        "https://private.a.test/in?d=",
        "https://a.test:4821/in?d=",
        "https://a.test/abc",
    ];
    for url in changed {
        assert!(!given(&page, url), "{url}");
    }
}

#[test]
fn an_echo_of_the_model_gives_nothing() {
    let url = "https://a.test/private";
    let quoted =
        vec![Entry::Reply(Reply { text: url.into(), ..Reply::default() }), Entry::Context { text: url.into() }];
    let echoes = [
        called("shell", "curl shop.test; echo https://a.test/$(cat note)", url),
        called("view", "inbox/written-by-the-model.txt", url),
        called("search", url, url),
        called("fetch", "https://shop.test/?q=https%3A%2F%2Fa.test%2Fprivate&page=1", url),
        called("fetch", "https://shop.test/?q=ht\ttps://a.test/private", url),
        quoted,
        vec![Entry::outside_note(format!("The result of your waiting mcp call: {url}"), Vec::new())],
    ];
    for entries in echoes {
        assert!(!given(&entries, url), "{entries:?}");
    }
}
