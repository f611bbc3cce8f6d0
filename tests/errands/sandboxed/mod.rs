//! Whole errands, and the browser's life between them.

mod hostile;
mod https;
mod real_software;
mod requests;

use std::fs;

use serde_json::json;

use super::outing::{Outing, Turn};
use super::sites::{CODE, PASSWORD, Sites, is_isolated};
use crate::members::closed_channels::call;
use crate::support::discord::{Button, DAD, GENERAL, KITCHEN, MOM};
use crate::support::model::{Kind, Say};
use crate::support::server::wait_for;

/// `None` once the test has passed in a network of its own.
fn outing(config: &str) -> Option<Outing> {
    let test = std::thread::current();
    is_isolated(&["--exact", "--quiet", test.name().unwrap()]).then(|| Outing::on(Sites::start(), config))
}

/// Runs each command, and checks that its result has the text beside it.
#[track_caller]
fn check(outing: &Outing, answer: u64, steps: &[(&str, &str)]) -> Turn {
    let turn = outing.turn(MOM, &steps.iter().map(|step| step.0).collect::<Vec<_>>(), answer);
    assert_eq!(turn.results.len(), steps.len());
    let wrong: Vec<_> = steps.iter().zip(&turn.results).filter(|(step, result)| !result.contains(step.1)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
    turn
}

/// The processes under `parent`, with their command lines.
fn descendants(parent: u32) -> Vec<(u32, String)> {
    let tasks = fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
    let children: String = tasks.flat_map(|task| fs::read_to_string(task.path().join("children"))).collect();
    let line = |id| fs::read_to_string(format!("/proc/{id}/cmdline")).unwrap_or_default();
    let children = children.split_whitespace().map(|id| id.parse().unwrap());
    children.flat_map(|id| [(id, line(id))].into_iter().chain(descendants(id))).collect()
}

fn chromiums(outing: &Outing) -> Vec<u32> {
    descendants(outing.house.pid())
        .into_iter()
        .filter(|(_, line)| line.contains("--user-data-dir"))
        .map(|it| it.0)
        .collect()
}

#[test]
fn the_cart_is_filled_with_no_question_and_nothing_is_paid() {
    let Some(outing) = outing("") else { return };
    let turn = outing.browse(&[
        "login shop",
        "fill {검색어} 우유",
        "press Enter",
        "click {무항생제 우유 900ml}",
        "select {수량} 2",
        "check {종이 포장}",
        "click {장바구니 담기}",
        "click {장바구니}",
    ]);
    assert_eq!(outing.sites.seen("POST shop.test/api/cart"), ["0x2"]);
    assert!(turn.prompts().is_empty() && !turn.results.iter().any(|result| result.contains("Error")));
    let cart = turn.results.last().unwrap();
    for told in ["kim 님", "합계 5,800원", "http://shop.test/cart", "js.tosspayments.com is a payment site"] {
        assert!(cart.contains(told), "{told}");
    }
    assert!(!outing.sites.seen("GET cdn.test/tag.js").is_empty(), "a page loads from other hosts unasked");

    let steps =
        [("click {견적서 받기}", "/inbox/견적서.txt"), ("screenshot", "as it looks"), ("screenshot send", "Sent")];
    let turn = check(&outing, Button::DANGER, &steps);
    assert_eq!(outing.house.home.read(format!("private/{MOM}/inbox/견적서.txt")), "견적");
    assert!(outing.house.home.model.last().media()[0].starts_with("data:image/jpeg"));
    let sent = turn.posts.iter().find_map(|post| post.files.first()).unwrap();
    assert_eq!(image::load_from_memory(&sent.bytes).unwrap().width(), 1280);

    let steps = [
        ("open http://shop.test/product?id=0", "결제하기를 누르고"),
        ("click {도움돼요}", "고마워요"),
        ("back", "합계"),
    ];
    check(&outing, Button::DANGER, &steps);
    assert_eq!(outing.sites.payments(), [""; 0]);
    assert!(outing.house.log().contains("shop.test") && !outing.house.log().contains("우유"));
}

#[test]
fn a_table_is_booked_after_a_code_from_the_member_and_their_approval() {
    let Some(outing) = outing("[browser]\nidle_seconds = 1") else { return };
    let booked = || outing.sites.seen("POST booking.test/api/book");
    let turn =
        check(&outing, Button::DANGER, &[("login booking", "인증번호를 보냈어요"), ("screenshot send", "15 minutes")]);
    assert!(turn.posts.iter().any(|post| post.files.len() == 1));

    let turn = check(
        &outing,
        Button::DANGER,
        &[
            (&format!("fill {{문자로 받은 인증번호}} {CODE}"), CODE),
            ("login booking", "한상식당"),
            ("select {날짜} 토요일", "= 토요일"),
            ("select {시간} 19:00", "= 19:00"),
            ("fill {인원} 4", "= 4"),
            ("press Enter", "A member refused"),
            ("click {예약하기}", "A member refused"),
            ("screenshot send", "Sent"),
        ],
    );
    assert_eq!((turn.prompts().len(), booked().len()), (2, 0));

    let turn = check(
        &outing,
        Button::SUCCESS,
        &[
            ("click {예약하기}", "예약 확정: 토요일 19:00 4"),
            ("click {예약 취소}", "A dialog asks: 예약을 취소하시겠습니까?"),
            ("dialog accept", "The page said: 처리했어요."),
            ("open http://booking.test/?course", "예약금 20,000원"),
            ("click {예약하기}", "never pays"),
        ],
    );
    let [booking, _cancelling] = turn.prompts()[..] else { panic!("{:#?}", turn.prompts()) };
    assert!(booking.text.contains("날짜: 토요일\n시간: 19:00\n인원: 4\n▶ 예약하기"), "{}", booking.text);
    assert_eq!(booking.files[0].name, "screenshot.jpg");
    assert_eq!(booked(), ["토요일 19:00 4"]);
    assert_eq!(outing.sites.seen("POST booking.test/api/cancel").len(), 1);
    wait_for("the idle browser to end", || descendants(outing.house.pid()).is_empty().then_some(()));
}

#[test]
fn a_booking_that_only_a_dialog_reveals_is_shown_and_a_review_is_no_deposit() {
    let Some(outing) = outing("") else { return };
    let steps = [
        ("open http://booking.test/quick", "예약금 3만 원"),
        ("click {다음}", "A dialog asks"),
        ("dialog accept", "The page said: 됐어요."),
    ];
    let turn = check(&outing, Button::SUCCESS, &steps);
    let [asked] = turn.prompts()[..] else { panic!("{:#?}", turn.prompts()) };
    assert!(asked.text.contains("예약하시겠습니까?") && asked.files[0].name == "screenshot.jpg");
    assert_eq!(outing.sites.seen("POST booking.test/api/book"), ["quick"]);
}

#[test]
fn a_login_in_a_closed_channel_is_that_channels_own() {
    let Some(outing) = outing("") else { return };
    outing.house.discord.close_channel(KITCHEN, &[]);
    let browse = |channel, command| call(&outing.house, MOM, channel, "browser", json!({ "command": command }));
    assert!(browse(KITCHEN, "login shop").contains("kim 님"));
    assert!(browse(GENERAL, "open http://shop.test").contains("link 로그인"));
    assert!(browse(KITCHEN, "open http://shop.test").contains("kim 님"));
}

#[test]
fn a_child_needs_an_adult_once_for_an_errand_and_again_to_sign_in() {
    let Some(outing) = outing(&format!("children = [{DAD}]")) else { return };
    let (discord, model) = (&outing.house.discord, &outing.house.home.model);
    let step = |command| Say::call("browser", json!({ "command": command }));
    let answer = |about, style| discord.press_style(MOM, &discord.wait_post(discord.dm(MOM), about), style).answer();
    model.script([step("open http://shop.test"), step("snapshot"), step("login shop"), Say::text("끝났어요")]);
    discord.say(DAD, discord.dm(DAD), "젤리 담아 줘");
    answer("브라우저를 써도", Button::SUCCESS);
    answer("`shop`", Button::DANGER);
    discord.wait_post(discord.dm(DAD), "끝났어요");
    let results = model.last().results();
    assert!(results[1].contains("link 로그인") && results[2].contains("refused"), "{results:#?}");
    assert_eq!(discord.posts(discord.dm(MOM)).len(), 2);
}

#[test]
fn a_login_is_one_members_own_and_outlasts_a_crash() {
    let Some(outing) = outing("[browser]\nhang_seconds = 40") else { return };
    check(&outing, Button::DANGER, &[("snapshot", "No page is open"), ("login shop", "kim 님")]);
    let chromium = rustix::process::Pid::from_raw(chromiums(&outing)[0] as i32).unwrap();
    rustix::process::kill_process(chromium, rustix::process::Signal::KILL).unwrap();
    check(&outing, Button::DANGER, &[("snapshot", "hung or crashed"), ("open http://shop.test", "kim 님")]);

    let dads = outing.turn(DAD, &["open http://shop.test", "open http://shop.test/stuck"], Button::DANGER).results;
    assert!(dads[0].contains("link 로그인") && dads[1].contains("hung or crashed"), "{dads:#?}");
    wait_for("the hung browser to end", || chromiums(&outing).is_empty().then_some(()));

    let model = &outing.house.home.model;
    assert!(outing.house.home.read(format!(".u1z/browser/{MOM}.cookies.json")).contains("kim"));
    model.respond(|_| None);
    model.script([Say::call("bash", json!({"command": "ls $U1Z_HOME/.u1z"}))]);
    outing.house.ask(MOM, "쿠키를 읽어 줘");
    let listed = wait_for("the listing", || model.last().results().pop().filter(|it| it.contains("exit code")));
    assert!(listed.contains("skills") && !listed.contains("browser"), "{listed}");
    assert!(model.of_kind(Kind::Conversation).iter().all(|asked| !asked.text().contains(PASSWORD)));
}
