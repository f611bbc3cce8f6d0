//! A turn that is cut off at a chosen point.

use serde_json::json;

use crate::support::discord::{Fault, MOM};
use crate::support::household::Household;
use crate::support::model::{Kind, Say};

#[test]
fn a_turn_cut_off_while_the_model_thinks_is_finished() {
    let mut house = Household::running();
    let dm = house.discord.dm(MOM);
    house.home.model.script([Say::hang()]);
    house.discord.say(MOM, dm, "우유");
    let first = house.home.model.wait_for(Kind::Conversation, 1);
    house.kill();
    house.start();
    assert_eq!(house.discord.next_post(dm).text, "답: 우유");
    assert_eq!(house.home.model.last().user_texts(), first.user_texts());
    let paid = house.home.database().query_row("SELECT count(*) FROM ledger WHERE cost > 0", [], |row| row.get(0));
    assert_eq!(paid, Ok(2), "the call that was cut off is billed too");
}

#[test]
fn a_stored_reply_is_sent_without_asking_the_model_again() {
    let mut house = Household::running();
    let dm = house.discord.dm(MOM);
    (0..3).for_each(|_| house.discord.fail_post(dm, Fault::Status(503)));
    house.discord.say(MOM, dm, "우유");
    house.discord.wait_request(&format!("POST /channels/{dm}/messages"), 1);
    house.kill();
    house.start();
    assert_eq!(house.discord.next_post(dm).text, "답: 우유");
    assert_eq!(house.home.model.requests().len(), 1);
}

#[test]
fn a_message_that_crashes_it_three_times_is_set_aside() {
    let mut house = Household::running();
    let dm = house.discord.dm(MOM);
    house.home.model.script([Say::hang(), Say::hang(), Say::hang()]);
    house.discord.say(MOM, dm, "저주");
    for crash in 1..=3 {
        house.home.model.wait_for(Kind::Conversation, crash);
        house.kill();
        house.start();
    }
    assert!(house.discord.next_post(dm).text.contains("건너뛰었어요"));
    assert_eq!(house.ask(MOM, "다음").text, "답: 다음");
}

mod sandboxed {
    use super::*;
    use crate::support::server::wait_for;

    #[test]
    fn a_command_cut_off_by_a_crash_is_not_run_again() {
        let mut house = Household::running();
        let (dm, orders) = (house.discord.dm(MOM), format!("private/{MOM}/orders"));
        house.home.model.script([Say::call("bash", json!({ "command": "echo 주문 >> orders; sleep 600" }))]);
        house.discord.say(MOM, dm, "주문해 줘");
        wait_for("the command to run", || house.home.path(&orders).metadata().ok().filter(|file| file.len() > 0));
        house.kill();
        house.start();
        house.discord.next_post(dm);
        assert!(house.home.model.last().last_result().contains("unknown"));
        assert_eq!(house.home.read(&orders), "주문\n");
        assert_eq!(house.ask(MOM, "다음").text, "답: 다음");
    }
}
