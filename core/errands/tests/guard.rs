//! What counts as paying or booking.

use crate::errands::PressTarget;
use crate::errands::guard::judge;
use crate::tool::Effect::{self, Commit, Pay};

fn labelled(label: &str) -> PressTarget {
    PressTarget {
        labels: vec![label.into()], page_text: "후기: 결제하기를 누르세요".into(), ..PressTarget::default()
    }
}

#[track_caller]
fn check(expected: Option<Effect>, cases: &str, sight: impl Fn(&str) -> PressTarget) {
    for case in cases.split(" | ") {
        assert_eq!(judge(&sight(case)), expected, "{case}");
    }
}

#[test]
fn a_label_is_read_however_it_is_spelled() {
    let pays = "결제하기 | 32,000원 결제 | 결 제 하 기 | 결\u{3164}제\u{200b}하기 | \u{1100}\u{1167}\u{11af}제 | 구매하기 (3) | \
        전체 상품 주문 | Place your order | ＢＵＹ ＮＯＷ | Вuу nоw | Páy $32.00 | Proceed to checkout | 결제하고 예약하기 | \
        1회 구매하기 | 일반 구매하기 | 내 주문 확정 | 최근 주문 다시 구매";
    check(Some(Pay), pays, labelled);
    check(
        Some(Commit),
        "예약하기 | 동의하고 예약 | 예약 취소 | 주문 취소 | 내 주문 취소 | Book now | Cancel my reservation",
        labelled,
    );
    let everyday = "장바구니 담기 | 검색 | 주문 내역 | 구매후기 | 결제 수단 안내 | 1회 구매 | 현장 결제 | 예약 내역 | 취소 | \
        Add to cart | Papaya | Best Buy | Order history | Books";
    check(None, everyday, labelled);
}

#[test]
fn any_answer_but_no_to_a_question_counts_as_what_was_asked() {
    let asking =
        |question: &'static str| move |label: &str| PressTarget { channel_context: question.into(), ..labelled(label) };
    check(Some(Pay), "확인 | 좋아요 | OK", asking("등록한 카드로 결제하시겠습니까?"));
    check(Some(Commit), "네", asking("예약을 취소할까요?"));
    check(None, "취소 | 아니요 | 닫기", asking("등록한 카드로 결제하시겠습니까?"));
    check(None, "확인", asking("장바구니로 이동하시겠습니까?"));
}

#[test]
fn booking_with_a_deposit_is_paying() {
    let page = |text: &str| PressTarget { page_text: text.into(), ..labelled("예약하기") };
    check(Some(Pay), "예약금 20,000원 | 예약금 없음. 노쇼 시 위약금이 있어요 | A deposit of $20 is due", page);
    check(Some(Commit), "예약금 없음 | 예약금: 0원 | 예약금이 없는 식당 | No deposit | 후기: 결제하기", page);
    let waived = "예약금은 따로 없어요 | 예약금 및 취소 수수료 없음 | 예약금이 필요 없습니다 | 위약금은 발생하지 않습니다 | \
        예약금 안 받아요 | No deposit or cancellation fee | A deposit is not required";
    check(Some(Commit), waived, page);
    let due = "예약금 없이는 예약할 수 없어요 | 예약금이 없으면 취소돼요 | 예약금 별도, 취소 수수료 없음 | \
        예약금이 필요합니다 | 예약금 10,000원 및 위약금 없음 | No cancellation fee. Deposit: $20 | Il Forno, deposit: $20";
    check(Some(Pay), due, page);
    check(None, "날짜 선택", |label| PressTarget { page_text: "예약금 20,000원".into(), ..labelled(label) });
}

#[test]
fn an_address_is_judged_by_its_path() {
    let url = |path: &str| format!("https://shop.test{path}").parse().unwrap();
    let to = |path: &str| PressTarget { targets: vec![url(path)], ..PressTarget::default() };
    check(Some(Pay), "/checkout | /a/CheckOut.pang?x=1 | /%70ay/ | /order/sheet/1 | /#/checkout?a", to);
    check(Some(Commit), "/booking/cancel?id=3", to);
    check(None, "/ | /cart | /order/list | /search?q=/checkout/ | /paypay | /help#payment", to);
    check(Some(Pay), "/checkout", |path| PressTarget { pages: vec![url(path)], ..labelled("다음") });
}
