//! `web_search` and `web_fetch`.

use serde_json::json;

use super::{assert_has, result_of};
use crate::support::home::Home;
use crate::support::model::Say;

const CLINIC: &str = "https://clinic.test/hours";

fn home_with_pages() -> Home {
    let home = Home::new();
    home.tavily.page(CLINIC, "튼튼소아과", "토요일은 1시까지 진료합니다.");
    home.tavily.page("https://www.paypal.com/pay", "결제", "지금 결제하세요.");
    home
}

#[test]
fn a_search_gives_titles_links_and_excerpts_but_no_payment_site() {
    let home = home_with_pages();
    let result = result_of(&home, "web_search", json!({"query": "소아과 \"토요일\"", "country": "South Korea"}));
    assert_has(&result, &[&format!("튼튼소아과\n{CLINIC}\n토요일은 1시까지 진료합니다.")]);
    assert!(!result.contains("paypal"), "{result}");
    assert_eq!(home.tavily.requests(), [json!({"query": "소아과 \"토요일\"", "country": "south korea"})]);
}

#[test]
fn a_search_never_sends_what_tavily_refuses() {
    let home = home_with_pages();
    let news = json!({"query": "날씨", "topic": "news", "time_range": "day", "country": "south korea"});
    assert_has(&result_of(&home, "web_search", news), &[CLINIC]);
    assert_has(&result_of(&home, "web_search", json!({"query": "가".repeat(400)})), &["fewer than 400 characters"]);
    assert_eq!(home.tavily.requests(), [json!({"query": "날씨", "topic": "news", "time_range": "day"})]);
}

#[test]
fn a_fetch_reads_what_it_can_and_reports_each_url_that_failed() {
    let home = home_with_pages();
    let urls = [CLINIC, "https://gone.test/", "https://www.paypal.com/pay", "ftp://clinic.test/x", CLINIC];
    let result = result_of(&home, "web_fetch", json!({"urls": urls, "format": "text"}));
    let parts = [
        "토요일은 1시까지",
        "Failed: https://gone.test/ - Failed to fetch url",
        "Failed: https://www.paypal.com/pay - www.paypal.com is a payment site",
        "Failed: ftp://clinic.test/x - It is not a web address.",
    ];
    assert_has(&result, &parts);
    assert_eq!(home.tavily.requests(), [json!({"urls": [CLINIC, "https://gone.test/"], "format": "text"})]);
}

#[test]
fn only_passing_failures_are_tried_again() {
    let cases: [(&[u16], usize, &str); 4] = [
        (&[429], 2, CLINIC),
        (&[500, 502, 503], 3, "unavailable"),
        (&[432], 1, "limit"),
        (&[401], 1, "TAVILY_API_KEY"),
    ];
    let home = home_with_pages();
    for (statuses, tries, said) in cases {
        let before = home.tavily.requests().len();
        home.tavily.fail(statuses.iter().copied());
        assert_has(&result_of(&home, "web_search", json!({"query": "소아과"})), &[said]);
        assert_eq!(home.tavily.requests().len() - before, tries, "{statuses:?}");
    }
}

#[test]
fn tools_whose_service_is_not_set_up_are_not_offered() {
    let mut home = Home::new();
    home.unset("TAVILY_API_KEY").config("[youtube]\nprogram = 'bin/not-there'");
    home.chat("안녕");
    let tools = home.model.last().tools();
    assert!(tools.iter().all(|name| !name.starts_with("web_") && name != "analyze_youtube"), "{tools:?}");
}

#[test]
fn searches_count_in_the_budget_and_one_turn_cannot_make_many() {
    let mut home = home_with_pages();
    let search = |number: u32| json!({"query": format!("소아과 {number}"), "search_depth": "advanced"});
    let step =
        (1..25).fold(Say::call("web_search", search(0)), |step, number| step.and_call("web_search", search(number)));
    home.model.script([step, Say::text("찾았어요")]);
    home.chat("소아과");
    assert_eq!(home.tavily.requests().len(), 20);
    assert_has(&home.model.last().last_result(), &["used up its web searches"]);
    assert_has(&home.chat("/usage"), &["웹 검색 20번: $0.32"]);

    assert_has(&result_of(&home, "web_search", search(99)), &[CLINIC]);
    assert_has(&home.set("U1Z_DAILY_BUDGET_USD", "0.3").run(&["chat", "또"]).said(), &["예산($0.3)을 다 썼어요"]);
}
