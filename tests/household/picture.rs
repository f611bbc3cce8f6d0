//! Makes docs/exchange.png from what u1z posts to an invented family: `tests/run --ignored picture::`.
//! Its emoji need the package fonts-noto-color-emoji.

use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::week::Week;
use crate::support::discord::{DAD, GENERAL, MOM, Message};

#[test]
#[ignore = "it rewrites the README's picture"]
fn the_readme_shows_a_receipt_and_the_month() {
    let week = Week::begin();
    for event in [
        json!({"title": "입학식", "start": "2027-03-02T10:00", "who": ["엄마"]}),
        json!({"title": "수영", "start": "2027-03-03T17:00", "repeat": "FREQ=WEEKLY"}),
        json!({"title": "부산 출장", "start": "2027-03-15", "end": "2027-03-16", "who": ["아빠"]}),
        json!({"title": "학부모 상담", "start": "2027-03-18T14:00", "who": ["엄마"]}),
        json!({"title": "할머니 생신", "start": "2027-03-21"}),
        json!({"title": "제주 여행", "start": "2027-03-25", "end": "2027-03-27"}),
    ] {
        let mut arguments = event;
        arguments["action"] = "add".into();
        week.request(MOM, GENERAL, "일정 넣어 줘", "calendar", arguments);
    }

    let dentist = "금요일 3시 치과, 망원역 2번 출구, 아빠가 데려가";
    let event = json!({"action": "add", "title": "치과", "start": "2027-03-05T15:00", "place": "망원역 2번 출구", "who": ["아빠"]});
    let event_receipt = week.request(MOM, GENERAL, dentist, "calendar", event);
    let medicine = "금요일까지 아침 8시, 저녁 7시 감기약. 둘 중 한 명만 먹이면 돼";
    let reminder = json!({
        "action": "add", "text": "감기약", "at": "2027-03-02T08:00", "to": ["엄마", "아빠"],
        "repeat": "FREQ=DAILY;BYHOUR=8,19;UNTIL=20270305",
    });
    let reminder_receipt = week.request(DAD, GENERAL, medicine, "schedule", reminder);
    week.go_to("03-02T08:00");
    let [due] = &week.reminders(week.dm(DAD))[..] else { panic!("one reminder is due") };
    week.set_clock("03-02T08:04");
    week.press(MOM, &week.reminders(week.dm(MOM))[0], "완료");
    let done = week.house.discord.message(due.id);
    let month = week.command(MOM, GENERAL, "month");
    assert!(event_receipt.text.contains("치과") && done.text.contains("완료") && month.files.len() == 1);

    let exchange = [
        said("엄마", dentist),
        posted("u1z", &event_receipt),
        said("아빠", medicine),
        posted("u1z", &reminder_receipt),
        posted("u1z, in 아빠's DM at 8:00", due),
        posted("The same post, once 엄마 has pressed 완료 on hers", &done),
    ];
    let page = include_str!("../../fixtures/exchange.html")
        .replace("<!-- exchange -->", &exchange.concat())
        .replace("<!-- month -->", &(said("엄마", "/month") + &posted("u1z", &month)));
    photograph(&page);
}

fn said(name: &str, text: &str) -> String {
    format!("<article><h1>{name}</h1><div>{text}</div></article>")
}

fn posted(heading: &str, post: &Message) -> String {
    let lines = post.text.lines().map(line_as_discord_shows_it);
    let pictures = post
        .files
        .iter()
        .map(|file| format!("<img src='data:image/png;base64,{}'>", BASE64_STANDARD.encode(&file.bytes)));
    let buttons = post.buttons.iter().map(|button| format!("<button>{}</button>", button.label));
    let body: String = lines.chain(pictures).chain(buttons).collect();
    format!("<article class=u1z><h1>{heading}</h1><div>{body}</div></article>")
}

/// Only the marks that these posts have: mentions, bold and small print.
fn line_as_discord_shows_it(line: &str) -> String {
    let line = line.replace(&format!("<@{MOM}>"), "<mark>@엄마</mark>");
    let line = line.replace(&format!("<@{DAD}>"), "<mark>@아빠</mark>");
    let weights = ["span", "b"].into_iter().cycle();
    let styled = |text: &str| -> String {
        text.split("**").zip(weights.clone()).map(|(part, tag)| format!("<{tag}>{part}</{tag}>")).collect()
    };
    match line.strip_prefix("-# ") {
        Some(small) => format!("<p><small>{}</small></p>", styled(small)),
        None => format!("<p>{}</p>", styled(&line)),
    }
}

fn photograph(page: &str) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("exchange.html"), page).unwrap();
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-background-networking", "--disable-component-update", "--hide-scrollbars"]);
    chromium.args(["--user-data-dir=profile", "--window-size=900,690", "--force-device-scale-factor=1.5"]);
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.args([concat!("--screenshot=", env!("CARGO_MANIFEST_DIR"), "/docs/exchange.png"), "exchange.html"]);
    assert!(chromium.current_dir(&folder).status().unwrap().success());
}
