//! What a member reads before a request is sent.

use super::guard::request;
use crate::errands::PressTarget;
use crate::errands::question::describe;
use crate::errands::request::FormField;
use crate::secrets::Redactor;
use crate::words::Words;

#[test]
fn a_question_says_in_plain_words_what_would_be_sent() {
    let entry = |name: &str, value: &str| FormField { name: name.into(), value: value.into() };
    let target = PressTarget {
        labels: vec!["확인".into()],
        entries: vec![entry("예약자", "김하나"), entry("자리", "창가")],
        page_text: "코스 40,000원\n합계 160,000원".into(),
        ..PressTarget::default()
    };
    let parts = [("nm", "김하나"), ("csrfToken", "a1"), ("rsv[date]", "2027-03-06"), ("time", "19:00"), ("pax", "4")];
    let parts =
        parts.map(|(name, value)| format!("--b\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n"));
    let sent = request(&format!("POST /r?shopId=7 {}--b--", parts.concat()));
    insta::assert_snapshot!(describe(Words::Korean, &Redactor::default(), "한상식당", &target, &[sent]), @r"
    장소: 한상식당
    날짜: 2027-03-06
    시간: 19:00
    인원: 4
    shopId: 7
    예약자: 김하나
    자리: 창가
    합계 160,000원
    ▶ 확인
    보낼 곳: www.shop.co.kr/r
    ");
}
