//! The page in real Chromium.

use axum::Router;
use axum::response::Html;
use axum::routing::get;
use chrono::{Datelike, Days, Utc};
use chrono_tz::Asia::Seoul;
use serde_json::json;

use super::chromium::Chromium;
use super::{MEMORY, Site, TOKEN, household};
use crate::support::discord::{GENERAL, MOM};
use crate::support::household::Household;
use crate::support::model::{Fault, OPENAI_KEY, Say};
use crate::support::server::{Server, wait_for};

const MARKUP: &str = "</textarea><img src=x><b>굵게</b>";
const TYPED: &str = "document.querySelector('textarea').value";

fn sign_in(browser: &mut Chromium, token: &str) -> String {
    browser.fill("#token", token);
    browser.click("main button")
}

/// A month of spending, and a list, a reminder and an event of the family's and of a member's own.
fn live_a_while(house: &Household) {
    let today = Utc::now().with_timezone(&Seoul).date_naive();
    for ago in 0..30 {
        for (model, cents) in [("gpt-5.2", 9 + ago * 7 % 31), ("gemini-3-flash-preview", 2 + ago * 5 % 7)] {
            let charge = "INSERT INTO ledger (at, day, model, input, cached, output, cost, priced) \
                          VALUES (0, ?, ?, 9000, 7000, 300, ?, 1)";
            let values = ((today - Days::new(ago.into())).to_string(), model, cents * 10_000_000_u32);
            house.home.database().execute(charge, values).unwrap();
        }
    }
    let at = format!("{}T18:30", today + Days::new(2));
    for (channel, name) in [(GENERAL, "가족"), (house.discord.dm(MOM), "비밀")] {
        let items = ["우유 2개", "두부", MARKUP, &"긴이름".repeat(15)];
        let calls = Say::call("list", json!({"action": "add", "name": format!("{name} 여행"), "items": items}))
            .and_call("schedule", json!({"action": "add", "text": format!("{name} 약속 확인\n둘째 줄"), "at": at}))
            .and_call("calendar", json!({"action": "add", "title": format!("{name} 저녁"), "start": at}));
        house
            .home
            .model
            .script([calls, Say::fault(Fault::Overloaded), Say::text("했어요")].map(|say| say.usage(9000, 7000, 300)));
        house.discord.mention(MOM, channel, "부탁해");
        house.discord.wait_post(channel, "했어요");
    }
}

#[test]
fn the_page_shows_the_familys_things_as_text_and_fits_a_phone_in_light_and_dark() {
    let mut house = household();
    house.home.write(MEMORY, format!("\n분리수거는 목요일.\n{MARKUP}\n"));
    let site = Site::start(&mut house);
    live_a_while(&house);
    let mut browser = Chromium::start();
    browser.emulate(360, "light");
    assert!(!browser.open(&format!("http://{}/", site.0)).contains("가족"));
    assert!(sign_in(&mut browser, "wrong").contains("토큰이 맞지 않아요"));
    browser.screenshot("sign-in");

    let page = sign_in(&mut browser, TOKEN);
    for shown in
        ["연결되어 있어요", "gemini-3-flash-preview", "78%", "가족 여행", "가족 약속", "가족 저녁", "try 1", MARKUP]
    {
        assert!(page.contains(shown), "no {shown} in {page}");
    }
    assert!(page.contains("약속 확인\n둘째 줄"), "{page}");
    assert!(!page.contains("비밀"), "{page}");
    assert_eq!(browser.evaluate(TYPED), house.home.read(MEMORY));
    let counts = "['img, b, body script', 'svg rect'].map(selector => document.querySelectorAll(selector).length)";
    assert_eq!((browser.evaluate(counts), browser.evaluate("document.cookie")), (json!([0, 60]), json!("")));

    for (width, scheme, background) in
        [(360, "light", "rgb(244, 245, 247)"), (360, "dark", "rgb(16, 18, 23)"), (1100, "light", "rgb(244, 245, 247)")]
    {
        browser.emulate(width, scheme);
        browser.screenshot(&format!("{width}-{scheme}"));
        assert_eq!(browser.evaluate("getComputedStyle(document.body).backgroundColor"), background);
        assert_eq!(browser.evaluate(&format!("document.documentElement.scrollWidth <= {width}")), true);
    }
    assert!(browser.click("header button").contains("관리 토큰"));
}

#[test]
fn an_edit_overwrites_nothing_newer_and_is_never_lost() {
    let mut house = household();
    let site = Site::start(&mut house);
    let (mut browser, url) = (Chromium::start(), format!("http://{}/", site.0));
    browser.emulate(360, "dark");
    browser.open(&url);
    sign_in(&mut browser, TOKEN);
    browser.fill("textarea", "엄마가 쓴 글");
    house.home.write(MEMORY, "아빠가 쓴 글");
    assert!(browser.click("main button").contains("아빠가 쓴 글"));
    browser.screenshot("conflict");
    let marked = "[...document.querySelectorAll('mark')].map(line => line.textContent)";
    assert_eq!(browser.evaluate(marked), json!(["아빠가 쓴 글", "엄마가 쓴 글"]));
    assert_eq!((browser.evaluate(TYPED), house.home.read(MEMORY)), (json!("엄마가 쓴 글"), "아빠가 쓴 글".into()));

    browser.fill("textarea", "아빠가 쓴 글\n엄마가 쓴 글");
    browser.send("Network.clearBrowserCookies", json!({}));
    assert!(browser.click("main button").contains("다시 로그인하면"));
    assert!(sign_in(&mut browser, TOKEN).contains("저장했어요"));
    assert_eq!(house.home.read(MEMORY), "아빠가 쓴 글\n엄마가 쓴 글");

    // Another port of this host is the same site, so the browser sends the cookie.
    let version = browser.evaluate("document.querySelector('[name=version]').value");
    let form =
        format!("<form method=post action={url}><input name=text><input name=version value={version}><button>Go");
    let other = Server::start(Router::new().route("/", get(async || Html(form))));
    browser.open(&other.url());
    assert!(browser.click("button").contains("다른 사이트"));
    assert_eq!(house.home.read(MEMORY), "아빠가 쓴 글\n엄마가 쓴 글");
}

fn signed_in(house: &mut Household) -> Chromium {
    let site = Site::start(house);
    let mut browser = Chromium::start();
    browser.open(&format!("http://{}/", site.0));
    sign_in(&mut browser, TOKEN);
    browser
}

#[test]
fn a_save_that_the_network_lost_is_not_claimed_and_its_text_comes_back() {
    let mut house = household();
    let mut browser = signed_in(&mut house);
    browser.fill("textarea", "첫 줄");
    assert!(browser.click("main button").contains("저장했어요"));
    browser.fill("textarea", "첫 줄\n둘째 줄");
    browser.set_offline(true);
    browser.click("main button");
    browser.set_offline(false);
    let page = browser.go_back();
    assert!(!page.contains("저장했어요") && page.contains("아직 저장하지 않은 글"), "{page}");
    assert_eq!((browser.evaluate(TYPED), house.home.read(MEMORY)), (json!("첫 줄\n둘째 줄"), "첫 줄".into()));

    browser.fill("textarea", &format!("키는 {OPENAI_KEY}"));
    assert!(browser.click("main button").contains("가렸어요"));
    assert_eq!(browser.evaluate(TYPED), "키는 [REDACTED]");

    browser.fill("textarea", " ");
    assert!(browser.click("main button").contains("정말 모두 지울까요?"));
    assert_eq!(house.home.read(MEMORY), "키는 [REDACTED]");
    assert!(browser.click("main button").contains("저장했어요"));
    assert_eq!(house.home.read(MEMORY).trim(), "");
}

#[test]
fn each_period_adds_up_over_the_models() {
    let mut house = household();
    house.start();
    let today = Utc::now().with_timezone(&Seoul).date_naive();
    let last_month = today - Days::new(today.day().into());
    for (day, model, cost) in [(today, "a", 660_000_000), (today, "b", 400_000), (last_month, "a", 7_000_000_000_i64)] {
        let charge =
            "INSERT INTO ledger (at, day, model, input, cached, output, cost, priced) VALUES (0, ?, ?, 0, 0, 0, ?, 1)";
        house.home.database().execute(charge, (day.to_string(), model, cost)).unwrap();
    }
    house.stop();
    let table = signed_in(&mut house).evaluate("document.querySelector('table').innerText");
    let recent = if today.day() < 30 { "$7.66" } else { "$0.66" };
    let rows = format!("a\t$0.66\t$0.66\t{recent}\nb\t<$0.01\t<$0.01\t<$0.01\n합계\t$0.66\t$0.66\t{recent}");
    assert_eq!(table, format!("모델\t오늘\t이번 달\t최근 30일\n{rows}"));
}

#[test]
fn a_calendar_that_hangs_holds_up_only_its_own_part() {
    let hanging = Server::start(Router::new().fallback(std::future::pending::<()>));
    let mut house = household();
    house.home.set("CALDAV_URL", hanging.url()).set("CALDAV_USERNAME", "u").set("CALDAV_PASSWORD", "a-password");
    house.home.config("[calendar]\nwait_seconds = 4");
    let mut browser = signed_in(&mut house);
    let text = |browser: &mut Chromium| browser.evaluate("document.body.innerText").to_string();
    let page = text(&mut browser);
    assert!(page.contains("캘린더 응답을 기다리고") && page.contains("가족 기억"), "{page}");
    wait_for("the events", || (!text(&mut browser).contains("기다리고")).then_some(()));
    assert_eq!(browser.evaluate("document.querySelectorAll('#slow-events .bad').length"), 1);
}
