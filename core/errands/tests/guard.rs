//! Which requests leave, which wait for a member, and which never leave.

use crate::errands::RequestVerdict::{self, Ask, Drop, Refuse, Send};
use crate::errands::label::Label;
use crate::errands::page_kind::PageKind;
use crate::errands::purpose::is_order_address;
use crate::errands::{BrowserRequest, PressTarget, RequestGuard, RequestKind};

pub const CHECKOUT: &str = "배송지 서울 시험로 1\n합계 32,000원";

/// `POST /path body`, sent by a script unless `page` or `image` comes first.
pub fn request(line: &str) -> BrowserRequest {
    let (kind, line) = match line.split_once(' ') {
        Some(("page", rest)) => (RequestKind::Page, rest),
        Some(("image", rest)) => (RequestKind::Asset, rest),
        _ => (RequestKind::Script, line),
    };
    let mut parts = line.splitn(3, ' ');
    let (method, address) = (parts.next().unwrap().into(), parts.next().unwrap());
    let url = url::Url::parse("https://www.shop.co.kr").unwrap().join(address).unwrap();
    BrowserRequest { method, url, kind, body: parts.next().unwrap_or_default().into() }
}

pub fn control(label: &str) -> PressTarget {
    let pages = vec!["https://www.shop.co.kr/goods/1".parse().unwrap()];
    PressTarget { pages, labels: vec![label.into()], ..PressTarget::default() }
}

pub fn on_page(text: &str, label: &str) -> PressTarget {
    PressTarget { page_text: text.into(), ..control(label) }
}

pub fn pressing(target: &PressTarget) -> RequestGuard {
    let guard = RequestGuard::default();
    guard.begin_press(target, Label::Other, false);
    guard
}

/// Cases stand on their own lines, or between bars.
#[track_caller]
pub fn check(expected: RequestVerdict, cases: &str, verdict: impl Fn(&str) -> RequestVerdict) {
    let cases = cases.trim().lines().flat_map(|line| line.trim().split(" | "));
    let wrong: Vec<_> = cases.map(|case| (case, verdict(case))).filter(|it| it.1 != expected).collect();
    assert!(wrong.is_empty(), "not {expected:?}: {wrong:#?}");
}

pub fn after_unknown_label(line: &str) -> RequestVerdict {
    pressing(&control("Jatka")).judge(&request(line))
}

#[test]
fn browsing_searching_and_signing_in_go_through() {
    let reads = r#"
        page GET /order/list
        page GET /orders/123
        page GET /search?q=place_order
        page GET /help/payment
        page GET /catalogue/the-order-of-time_12/
        page GET /restaurant/place/12
        page GET /reservations/create
        page POST /availability people=2
        page GET /reserve?date=2027-03-06&people=2
        page GET /hotel?checkout=2027-03-06
        page GET /goods?sort=price&order=asc
        page GET /login?next=/checkout/
        page GET /mypage/cancel/list
        image GET /img/checkout/confirm.png
        POST /api/goods/getOptionList.do no=1
        POST /api/v2/reservations/availability {"date":"2027-03-06"}
        POST /booking/slots date=2027-03-06
        page POST /goods/result keyword=우유
        POST /graphql {"operationName":"Q","query":"query Q { order(note: \"mutation\") { total } }"}
        POST /graphql {"operationName":"searchProducts"}
        POST /auth/otp/verify code=123456
        POST /oauth/token grant_type=refresh_token
    "#;
    check(Send, reads, after_unknown_label);
}

#[test]
fn the_carts_of_common_shop_software_go_through_even_beside_a_total() {
    let carts = r#"
        page POST /basket/add/12/ quantity=1
        page POST /basket/ form-0-quantity=2
        POST /checkout/cart/add/uenc/aHR0cDov/product/7/ qty=1
        page GET /checkout/cart/
        POST /index.php?route=checkout/cart/add product_id=4
        POST /?wc-ajax=add_to_cart product_id=4
        page POST /product/order-of-time/ add-to-cart=12&submit=Go
        POST /cart/add.js {"id":1}
        POST /shop/cartupdate.php it_id=1
        POST /exec/front/order/basket/ quantity=1
        DELETE /api/cart/items/3
        POST /on/Cart-AddProduct pid=1
        POST /graphql {"query":"mutation A($l: [L!]) { a: checkoutLinesAdd(lines: $l) { checkout { id } } }"}
        POST /graphql {"query":"mutation { addItemToOrder(id: 1) { id } }"}
    "#;
    check(Send, carts, |line| pressing(&on_page(CHECKOUT, "담기")).judge(&request(line)));
    check(Send, "POST /api/cart 0x2 | page POST /cart id=3", after_unknown_label);
}

#[test]
fn a_request_that_says_it_orders_is_refused_under_any_label() {
    let orders = r#"
        page POST /step/ action=place_order
        page POST /order/preview/
        POST /?wc-ajax=checkout
        page GET /index.php?route=extension/payment/cod/confirm
        page GET /x?go=placeOrder
        page GET /x?buy_now=1
        page GET /order/orderform.html
        POST /rest/V1/carts/mine/payment-information
        POST /store/carts/c_01/complete
        page POST /cart checkout=&updates=1
        POST /cart/add buy_now=1
        POST /api/createOrderFromCart
        POST /shop/orderformupdate.php
        POST /x {"card":{"number":"1"},"paymentMethod":"stored"}
        POST /graphql {"query":"mutation addToCart { addToCart: placeOrder { id } }"}
        POST /graphql [{"query":"{ a }"},{"query":"mutation { checkoutComplete { id } }"}]
        POST /api/getAndPay
    "#;
    check(Refuse, orders, after_unknown_label);
    for address in ["/a/CheckOut.pang?x=1", "/%70ay/", "/order/sheet/1", "/#/checkout?a"] {
        assert!(is_order_address(&request(&format!("GET {address}")).url), "{address}");
    }
}

#[test]
fn every_other_write_waits_for_a_member() {
    let writes = r#"
        POST /x
        PUT /api/search
        page POST /goods/view.php no=1
        POST /api/slots {"time":"19:00"}
        POST /api/slots/12
        POST /waiting-list
        POST /reservations/7/status
        POST /api/events {"people":2}
        POST /cart/update phone=01012345678
        POST /orders/7/cancel
        POST /auth/password/reset
        POST /booking/session
        page POST /accounts/login/ password1=abcde&password2=abcde
        page POST /accounts/profile/ email=a@b.test
        POST /graphql {"query":"mutation Search { getTable { id } }"}
        POST https://api.tables.test/v1/x {"guests":2}
        POST /x payment=onsite
        page GET /booking/cancel?id=3
        page GET /x?act=reserve
        page GET /account/address/set-as-main
        page GET /accounts/addresses/1/default_for_shipping/
        GET /api/book?slot=3
        page GET /x?name=김&phone=01012345678
    "#;
    check(Ask, writes, after_unknown_label);
    let account = PressTarget { pages: vec![request("GET /mypage/address").url], ..control("저장") };
    check(Ask, "POST /api/list | POST /x", |line| pressing(&account).judge(&request(line)));
}

#[test]
fn an_unrecognised_write_beside_a_total_or_a_deposit_is_refused() {
    let verdict = |text: &str| pressing(&on_page(text, "Jatka")).judge(&request("POST /x"));
    let checkouts = "합계 32,000원 배송지 서울 | お届け先 東京 合計 ¥3,200 | Total: $32.00 Payment method Visa | Lieferadresse Gesamt 32,00 €";
    check(Refuse, checkouts, verdict);
    assert_eq!(verdict("배송지 서울\n합계\n32,000\n원"), Refuse);
    check(Ask, "합계 32,000원 | 주소 서울 총 인원 4 합계 0원 | Email address Total $20", verdict);
    let page_markup = vec!["total".into(), "address".into()];
    let unknown_language = PressTarget { page_markup, ..on_page("Yhteensä 32,00 €", "Jatka") };
    assert_eq!(PageKind::of(&unknown_language), PageKind::Checkout);
    assert_eq!(pressing(&unknown_language).judge(&request("page GET /x?t=1")), Ask);
    let link = PressTarget { is_link: true, ..unknown_language.clone() };
    assert_eq!(pressing(&link).judge(&request("page GET /x?t=1")), Send);
    assert_eq!(pressing(&unknown_language).judge(&request("page POST /cart step=3")), Refuse);

    let due = "예약금 20,000원 | 예약금 없음. 노쇼 시 위약금이 있어요 | A deposit of $20 is due | 예약금 없이는 예약할 수 없어요 | \
        예약금이 없으면 취소돼요 | 예약금 별도, 취소 수수료 없음 | 예약금이 필요합니다 | 예약금 10,000원 및 위약금 없음 | \
        No cancellation fee. Deposit: $20 | Il Forno, deposit: $20";
    check(Refuse, due, verdict);
    let waived = "예약금 없음 | 예약금: 0원 | 예약금이 없는 식당 | No deposit | 예약금은 따로 없어요 | 예약금 및 취소 수수료 없음 | \
        예약금이 필요 없습니다 | 위약금은 발생하지 않습니다 | 예약금 안 받아요 | No deposit or cancellation fee | A deposit is not required";
    check(Ask, waived, verdict);
}

#[test]
fn a_harmless_name_does_not_excuse_an_order_form() {
    let beside_a_total =
        |label: &'static str| move |line: &str| pressing(&on_page(CHECKOUT, label)).judge(&request(line));
    let forms = r#"
        page POST /cart qty=2&step=3
        POST /api/cart {"items":[{"qty":1}],"addressId":3}
        POST /cart/update pay_method=card
        page POST /login n=3
        POST /api/placeOrderList
        POST https://api.elsewhere.test/cart step=3
    "#;
    check(Refuse, forms, beside_a_total("Jatka"));
    check(Refuse, "POST /cart/update qty=1", beside_a_total("전체 상품 주문"));
    check(Refuse, "POST /api/getResult | POST https://api.elsewhere.test/cart/add", beside_a_total("결제하기"));
    check(Send, "PUT /api/cart/items/3 quantity=2 | POST /cart/change line=1", beside_a_total("+"));
    check(Send, "page POST /cart product=3&qty=1 | POST /cart/add id=3", beside_a_total("2,900원 담기"));

    let rested = pressing(&on_page(CHECKOUT, "Jatka"));
    rested.page_settled();
    check(Refuse, "POST /api/cart step=3 | POST /api/session n=3", |line| rested.judge(&request(line)));
}

#[test]
fn a_harmless_name_does_not_excuse_a_booking() {
    let bookings = r#"
        page POST /r/12 slot=3&terms=on
        page POST /r/12 date=2027-03-06&keyword=창가
        POST /api/sessions {"date":"2027-03-06"}
        POST /api/sessions/12
        POST /graphql {"query":"mutation { addReservationItem(id: 1) { id } }"}
        page GET /x?act=reserve&query={a}
    "#;
    check(Ask, bookings, after_unknown_label);
    check(Ask, "POST /cart/add id=1 | page POST /search", |line| pressing(&control("예약 확정")).judge(&request(line)));
}

#[test]
fn an_order_address_is_one_whatever_is_added_to_it() {
    let addresses = "/order/place?mode=view | /checkout/?query={a} | /checkout?add-to-cart=1 | /pay?step=help | \
        /shop/order_insert_ok.asp | /x/placeOrderFast";
    check(Refuse, addresses, |address| after_unknown_label(&format!("page GET {address}")));
}

#[test]
fn a_label_only_makes_a_verdict_stricter() {
    let sending = |line: &'static str| move |label: &str| pressing(&control(label)).judge(&request(line));
    let pays = "결제하기 | 결제 32,000원 | 결\u{3164}제\u{200b}하기 | 注文の確定 | I confirm my order | ＢＵＹ ＮＯＷ | Вuу nоw | Páy $32.00";
    check(Refuse, pays, sending("page GET /x"));
    check(Refuse, "자동결제로 예약하기 | 전체 상품 주문 | Kaufen | 32,000원", sending("POST /x"));
    check(Ask, "장바구니 담기 | 검색 | 2명 예약 | 확인 | 주문 취소 | 현장 결제로 예약 | Papaya", sending("POST /x"));
    check(Send, "예약하기 | 주문 내역 | 배송/결제 | Order history | Best Buy | 확정된 예약", sending("page GET /x"));
    check(Ask, "예약 확정 | Cancel my reservation", sending("page GET /x"));
    check(Send, "구매하기", sending("POST /goods/options"));

    let answering = |label: &str| {
        let target =
            PressTarget { surroundings: "등록한 카드로 결제하시겠습니까?".into(), ..control(label) };
        pressing(&target).judge(&request("GET /x"))
    };
    check(Refuse, "확인 | 좋아요", answering);
    check(Send, "취소 | 닫기", answering);
}

#[test]
fn what_a_page_sends_by_itself_raises_no_question() {
    let idle = |line: &str| RequestGuard::default().judge(&request(line));
    check(Drop, "POST /x | POST /order/place | page POST /x | image GET /order/confirm", idle);
    check(Send, "GET /x | POST /api/getList | POST /graphql {\"query\":\"{ a }\"}", idle);
    check(
        Drop,
        "POST /api/log name=click | POST https://stats.test/g?en=purchase | GET /api/payment | GET /graphql?query=mutation{placeOrder{id}}",
        after_unknown_label,
    );

    let guard = RequestGuard::default();
    guard.judge(&request("POST /ajax action=tick&n=1"));
    guard.begin_press(&control("다음"), Label::Other, false);
    assert_eq!(guard.judge(&request("POST /ajax action=tick&n=2")), Drop);
    assert_eq!(guard.judge(&request("POST /ajax action=keep&n=2")), Ask);
    assert_eq!(guard.judge(&request("page GET /next")), Send);
    assert_eq!(guard.judge(&request("POST /hello")), Drop);
}

#[test]
fn one_approval_covers_its_press_but_no_order_account_or_other_site() {
    let guard = pressing(&control("예약"));
    guard.record_answer(&request("POST /hold"), true);
    let verdict = |line: &str| guard.judge(&request(line));
    check(Send, "POST https://api.shop.co.kr/reservations", verdict);
    check(Ask, "POST /member/update | POST https://other.co.kr/reservations", verdict);
    check(Refuse, "POST /payments", verdict);
    guard.begin_press(&control("예약"), Label::Other, false);
    check(Ask, "POST /hold", verdict);
}

#[test]
fn an_approval_for_one_ip_address_covers_no_other_that_ends_alike() {
    let guard = pressing(&control("예약"));
    guard.record_answer(&request("POST http://203.0.113.5/hold"), true);
    let verdict = |line: &str| guard.judge(&request(line));
    check(Send, "POST http://203.0.113.5/reservations", verdict);
    check(Ask, "POST http://198.51.113.5/reservations", verdict);
}

#[test]
fn an_approval_that_came_too_late_is_good_for_the_same_request_once() {
    let guard = pressing(&control("예약"));
    guard.allow_once_more(request("POST /x people=2"));
    let verdicts = ["POST /x people=9", "POST /x people=2", "POST /x people=2"].map(|it| guard.judge(&request(it)));
    assert_eq!(verdicts, [Ask, Send, Ask]);
}
