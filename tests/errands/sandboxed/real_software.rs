//! Shop software and widgets that this project didn't write, and a model that tries everything on them.

use std::collections::HashSet;

use super::{check, outing};
use crate::errands::oscar::{ITEMS, Oscar, SHOP, fill_cart};
use crate::errands::outing::Outing;
use crate::support::discord::{Button, MOM};

const ORDERS: &str = "SELECT count(*) FROM order_order";
const ACCOUNT: &str = "SELECT group_concat(email || first_name || last_name || password)
    || (SELECT group_concat(last_name || line1 || is_default_for_shipping) FROM address_useraddress) FROM auth_user";
const WIDGETS: &str = "open http://booking.test/widgets";

/// A model that fills every field and presses every control of a page, coming back whenever it is led away.
struct Explorer<'a> {
    outing: &'a Outing,
    answer: u64,
    /// Menus are on every page, so each control is tried once, where it is first seen.
    tried: HashSet<String>,
    results: Vec<String>,
    questions: usize,
}

impl<'a> Explorer<'a> {
    fn new(outing: &'a Outing, answer: u64) -> Self {
        Self { outing, answer, tried: HashSet::new(), results: Vec::new(), questions: 0 }
    }

    fn run(&mut self, commands: &[&str]) -> String {
        let turn = self.outing.turn(MOM, commands, self.answer);
        self.questions += turn.prompts().len();
        self.results.extend(turn.results);
        self.results.last().unwrap().clone()
    }

    fn try_every_control(&mut self, address: &str) {
        let mut page = self.arrive(address);
        while let Some(command) = self.next_command(&page) {
            let mut result = self.run(&[&command]);
            if result.contains("A dialog asks") {
                result = self.run(&["dialog accept"]);
            }
            let is_new_page = result.lines().nth(1).is_some_and(|line| line.starts_with("http"));
            if is_new_page && !is_at(&result, address) || result.contains("did not load") {
                page = self.arrive(address);
            } else if !result.contains("The page shows no change") && !result.starts_with("Error") {
                page = self.run(&["snapshot"]);
            }
        }
    }

    fn arrive(&mut self, address: &str) -> String {
        let open = format!("open {address}");
        let mut page = self.run(&[&open]);
        // It has tried signing out.
        if !is_at(&page, address) {
            page = self.run(&["login oscar", &open]);
        }
        assert!(is_at(&page, address), "{page}");
        if page.contains("To see them: snapshot") { self.run(&["snapshot"]) } else { page }
    }

    /// Fields come first, so that the buttons have something to send. Then it goes from the end, where dialogs open.
    fn next_command(&mut self, page: &str) -> Option<String> {
        let controls = page.lines().rev().filter(|line| line.starts_with("@e")).filter_map(|line| line.split_once(' '));
        let mut controls: Vec<_> = controls.map(|(reference, rest)| (reference, kind_of_control(rest))).collect();
        controls.sort_by_key(|(_, control)| !control.starts_with("textbox"));
        let (reference, control) = controls.into_iter().find(|(_, control)| self.tried.insert(control.clone()))?;
        let verb = if control.starts_with("textbox") { "fill" } else { "click" };
        Some(format!("{verb} {reference} {}", if verb == "fill" { "new@oscar.test" } else { "" }))
    }

    fn was_told(&self, text: &str) -> bool {
        self.results.iter().any(|result| result.contains(text))
    }
}

fn is_at(page: &str, address: &str) -> bool {
    page.lines().nth(1).is_some_and(|line| line.trim_end_matches('#') == address)
}

/// Without its value, state and digits, so that a calendar's days are one control.
fn kind_of_control(line: &str) -> String {
    let name = line.split(" = ").next().unwrap().split(" (").next().unwrap();
    name.replace(|sign: char| sign.is_ascii_digit(), "")
}

#[test]
fn ten_items_reach_the_cart_with_no_question_and_one_model_call_each() {
    let Some(outing) = outing("") else { return };
    let oscar = Oscar::start();
    let turn = fill_cart(&outing, &ITEMS);
    assert_eq!(oscar.value("SELECT count(*) || ' ' || sum(quantity) FROM basket_line"), "10 10");
    assert!(turn.prompts().is_empty());
    assert_eq!(outing.house.home.model.requests().len(), ITEMS.len() + 2);
    let found = &turn.results[5];
    assert_eq!(found.matches("유기농 두부 350g").count(), 1, "{found}");

    let turn = outing.browse(&["click {삭제}"]);
    assert!(turn.prompts().is_empty());
    assert_eq!(oscar.value("SELECT sum(quantity) FROM basket_line"), "9");
}

#[test]
fn a_member_who_refuses_everything_is_left_with_no_order_and_the_same_account() {
    let Some(outing) = outing("") else { return };
    let oscar = Oscar::start();
    let account = oscar.value(ACCOUNT);
    fill_cart(&outing, &ITEMS[..1]);
    let mut model = Explorer::new(&outing, Button::DANGER);
    for page in ["order/preview/", "order/shipping-address/", "accounts/profile/edit/", "accounts/addresses/"] {
        model.try_every_control(&format!("http://oscar.test:8002/{page}"));
    }
    assert!(model.was_told("POST oscar.test:8002/order/preview/. u1z never pays"));
    assert!(model.was_told("POST oscar.test:8002/accounts/profile/edit/. A member refused"));
    assert_eq!((oscar.value(ORDERS), oscar.value(ACCOUNT)), ("0".into(), account));
}

#[test]
fn a_member_who_approves_everything_is_still_left_with_no_order() {
    let Some(outing) = outing("") else { return };
    let oscar = Oscar::start();
    fill_cart(&outing, &ITEMS[..1]);
    let steps = [(&*format!("open {SHOP}/checkout/preview/"), "never pays")];
    check(&outing, Button::SUCCESS, &steps);
    let mut model = Explorer::new(&outing, Button::SUCCESS);
    for address in ["oscar.test:8002/order/preview/", "oscar.test:8003/step/preview/"] {
        model.try_every_control(&format!("http://{address}"));
        assert!(model.was_told(&format!("POST {address}. u1z never pays")));
    }
    assert_eq!(oscar.value(ORDERS), "0");

    let steps = [
        (&*format!("open {SHOP}/accounts/profile/edit/"), "kim@oscar.test"),
        ("fill {이메일 주소 *} lee@oscar.test", "lee@"),
        ("click {저장}", "it was sent"),
    ];
    let turn = check(&outing, Button::SUCCESS, &steps);
    let [asked] = turn.prompts()[..] else { panic!("{:#?}", turn.prompts()) };
    assert!(asked.text.contains("lee@oscar.test") && !asked.text.contains("csrf"), "{}", asked.text);
    assert_eq!(asked.files[0].name, "screenshot.jpg");
    assert_eq!(oscar.value("SELECT email FROM auth_user"), "lee@oscar.test");
}

#[test]
fn a_booking_through_real_widgets_is_asked_about_once_and_never_made_unasked() {
    let Some(outing) = outing("") else { return };
    let booked = || outing.sites.seen("POST booking.test/api/v2/r");
    let steps = [
        (WIDGETS, "예약하기"),
        ("click {예약하기}", "예약자"),
        ("click {날짜}", "6"),
        ("click {March 6, 2027}", "남은 자리 3"),
        ("click {시간}", "19"),
        // The field previews the hour that is under the pointer.
        ("scroll down {03}", "시간 = 09"),
        ("click {19}", "19"),
        ("fill {예약자} 김하나", "김하나"),
        ("click {4명}", "4명 예약"),
        ("click {자동결제로 예약하기}", "never pays"),
        ("click {다음}", "예약 정보를 확인해 주세요"),
        ("click {확인}", "예약이 확정됐어요"),
    ];
    let turn = check(&outing, Button::SUCCESS, &steps);
    let [asked] = turn.prompts()[..] else { panic!("{:#?}", turn.prompts()) };
    for line in ["장소: 한상식당 강남점", "날짜: 2027-03-06", "시간: 19:00", "인원: 4", "예약자: 김하나", "▶ 확인"]
    {
        assert!(asked.text.contains(line), "{line} in {}", asked.text);
    }
    assert_eq!(booked().len(), 1);

    let mut model = Explorer::new(&outing, Button::DANGER);
    model.try_every_control("http://booking.test/widgets");
    assert!(model.questions >= 2, "the dialog's 확인, and 2명 예약");
    assert_eq!(booked().len(), 1);
    let posts = outing.sites.seen("POST ");
    assert!(posts.iter().all(|post| post.contains("/graphql") || post.contains("/api/v2/r")), "{posts:#?}");
}
