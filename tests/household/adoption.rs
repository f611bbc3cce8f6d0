//! What was made in the terminal before the owner was known.

use serde_json::json;
use u1z_adapters::sqlite::{lists, schedule};
use u1z_core::base::UserId;

use super::{SOME_DAY, call_in_terminal, count};
use crate::support::home::Home;

#[test]
fn lists_and_jobs_pass_to_the_owner_and_lists_of_one_name_merge() {
    let mut home = Home::new();
    let add =
        |home: &Home, items| call_in_terminal(home, "list", json!({"action": "add", "name": "선물", "items": items}));
    add(&home, ["시계", "꽃"]);
    call_in_terminal(&home, "schedule", json!({"action": "add", "text": "날씨", "at": SOME_DAY, "run": true}));
    home.set("U1Z_MEMBERS", "7");
    add(&home, ["꽃", "책"]);

    let mut database = home.database();
    let tx = database.transaction().unwrap();
    lists::adopt(&tx, UserId::LOCAL, UserId(7)).and_then(|()| schedule::adopt(&tx, UserId::LOCAL, UserId(7))).unwrap();
    tx.commit().unwrap();

    let shown = call_in_terminal(&home, "list", json!({"action": "show", "name": "선물"}));
    assert!(shown.starts_with("선물 (private): 3 open\n- 시계"), "{shown}");
    let hers = r#"jobs WHERE (creator, audience, task_scope) = (7, 'user/7', 'user/7')
                  AND recipients = '[{"person":7,"address":"@7"}]'"#;
    assert_eq!((count(&home, "lists"), count(&home, hers)), (1, 1));
}
