//! `search_doc` with `from` and `to`.

use serde_json::{Value, json};

use crate::support::discord::{DAD, GENERAL, MOM};
use crate::support::household::Household;
use crate::support::model::{Kind, Say};

/// 2026-03-05 23:30 in Seoul.
const THAT_NIGHT: i64 = 1_772_721_000_000;

/// On that night, mum spoke of the boiler in the channel, and dad of a present in his DM. Today she speaks of it again.
fn after_that_night() -> Household {
    let mut house = Household::running();
    house.ask_in(MOM, GENERAL, "보일러 소리가 나");
    house.ask(DAD, "보일러 말고 선물 얘기");
    house.stop();
    let back_then = format!(
        "UPDATE conversations SET last_message_at = {THAT_NIGHT}; UPDATE conversation_messages SET created_at = {THAT_NIGHT}"
    );
    house.home.database().execute_batch(&back_then).unwrap();
    house.start();
    house.ask_in(MOM, GENERAL, "보일러 고쳤어");
    house
}

fn told(house: &Household, arguments: Value) -> String {
    let calls_before = house.home.model.of_kind(Kind::Conversation).len();
    house.home.model.script([Say::call("search_doc", arguments), Say::text("그랬어요")]);
    assert_eq!(house.ask(MOM, "어제 채널에서 무슨 얘기 했어?").text, "그랬어요");
    let calls = house.home.model.of_kind(Kind::Conversation);
    assert_eq!(calls.len() - calls_before, 2);
    calls.last().unwrap().last_result()
}

#[test]
fn days_show_what_was_said_then_in_the_places_that_the_member_can_see() {
    let house = after_that_night();
    let said = told(&house, json!({"from": "2026-03-05", "to": "2026-03-05"}));
    let lines: Vec<_> = said.lines().collect();
    assert_eq!(lines.len(), 3, "{said}");
    assert_eq!(lines[0], format!("A conversation in <#{GENERAL}> (2026-03-05 Thu)"));
    assert!(lines[1].starts_with("23:30 [엄마") && lines[1].ends_with("보일러 소리가 나"), "{said}");
    assert!(lines[2].starts_with("23:30 u1z: 답:"), "{said}");
    assert!(told(&house, json!({"from": "2026-03-06", "to": "2026-03-07"})).starts_with("Nothing was said"));

    let found = told(&house, json!({"query": "보일러", "to": "2026-03-05"}));
    assert!(found.contains("소리가 나") && !found.contains("고쳤어") && !found.contains("선물"), "{found}");
    let found = told(&house, json!({"query": "보일러", "from": "2026-03-06"}));
    assert!(found.contains("고쳤어") && !found.contains("(2026-03-05)"), "{found}");
    assert!(told(&house, json!({"from": "어제"})).contains("Bad `from`"));
}
