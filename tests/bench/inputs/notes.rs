//! Everyday Korean, which takes as many tokens as a family's own would.

use fastrand::Rng;

const PEOPLE: [&str; 6] = ["엄마", "아빠", "첫째", "둘째", "할머니", "이모"];
const PLACES: [&str; 8] =
    ["동네 소아과", "수영장", "구립 도서관", "치과", "피아노 학원", "주민센터", "자동차 정비소", "안경점"];
const THINGS: [&str; 8] =
    ["저지방 우유", "운동화", "정수기 필터", "현미 10kg", "겨울 이불", "세탁 세제", "비타민", "책가방"];
const DISHES: [&str; 6] = ["된장찌개", "카레", "고등어구이", "잡채", "떡국", "샤브샤브"];

/// A list of facts, of at least this size.
pub fn notes(random: &mut Rng, bytes: usize) -> String {
    let mut text = String::new();
    while text.len() < bytes {
        text += &format!("- {}\n", sentence(random));
    }
    text
}

pub fn sentence(random: &mut Rng) -> String {
    let [who, place, thing, dish] = [&PEOPLE[..], &PLACES, &THINGS, &DISHES].map(|words| random.choice(words).unwrap());
    let (month, day, hour, price) = (random.u8(1..=12), random.u8(1..=28), random.u8(1..=6), random.u8(5..90));
    match random.u8(..6) {
        0 => format!("{who}는 {month}월 {day}일 오후 {hour}시에 {place}에 가기로 했고, 하루 전에 알려 주기를 바란다."),
        1 => format!("{who}의 {thing} 값은 지난번에 {price},900원이었다. 다음에도 같은 상표로 사기로 했다."),
        2 => format!("{who}는 {dish} 같은 음식을 좋아하지만 맵거나 짠 것은 잘 먹지 못한다."),
        3 => format!("{place} 예약은 전화로만 받고 토요일에는 {hour}시까지 한다. 주차는 건물 뒤편에 한다."),
        4 => format!("{thing} 교환 문제는 아직 끝나지 않았다. {who}가 {month}월 안에 영수증을 찾아보기로 했다."),
        _ => format!("{month}월 {day}일 가족 모임에는 {dish} 재료를 준비하고, {who}에게 미리 연락하기로 정했다."),
    }
}
