//! What a command may say.

use proptest::prelude::*;

use crate::errands::command::Command;
use crate::testing::{awkward_text, seeded};

#[test]
fn a_command_becomes_a_typed_action() {
    let cases = [
        ("agent-browser click e7", "Act(Click(Reference(7)))"),
        ("fill @e2 \"저지방 우유\"", "Act(Fill(Reference(2), \"저지방 우유\"))"),
        ("fill @e2 --help; eval 1", "Act(Fill(Reference(2), \"--help; eval 1\"))"),
        ("fill @e2", "Act(Fill(Reference(2), \"\"))"),
        ("uncheck @e3", "Act(Check(Reference(3), false))"),
        ("press enter", "Act(Press(Enter))"),
        ("snapshot -i", "Snapshot { part: 1 }"),
        ("scroll up 500", "Go(Scroll { down: false, within: None })"),
        ("scroll @e4 down", "Go(Scroll { down: true, within: Some(Reference(4)) })"),
        ("wait 999999", "Go(Wait(15s))"),
        ("login 쇼핑/쿠팡\n", "Login(\"쇼핑/쿠팡\")"),
    ];
    for (line, expected) in cases {
        assert_eq!(format!("{:?}", line.parse::<Command>().unwrap()), expected);
    }
}

#[test]
fn scripts_files_flags_and_hidden_keys_have_no_action() {
    let lines = [
        "",
        "eval 1",
        "wait --fn 1",
        "get value @e1",
        "network requests",
        "upload @e1 /etc/passwd",
        "screenshot /tmp/a.png",
        "click #pay",
        "click @e1 --new-tab",
        "mouse down",
        "scroll --selector div",
        "links javascript://a?q= 우유",
        "links https://shop.test/search?q=",
        "press Control+v",
        "type @e1 a\rb",
        "type @e1 a\tb",
        "open javascript:pay()",
        "open data:text/html,a",
        "open view-source:https://shop.test",
        "open chrome-extension://a/open.html",
        "open https://shop.test@stranger.test",
    ];
    for line in lines {
        assert!(line.parse::<Command>().is_err(), "{line}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_stays_the_text_of_one_action(text in awkward_text()) {
        let command = format!("fill @e1 {}", text.replace('\n', " ")).parse::<Command>();
        prop_assert!(command.is_ok_and(|command| command.verb() == "type"));
    }
}
