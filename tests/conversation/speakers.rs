//! Two members in one channel.

use chrono::{Days, Utc};
use serde_json::json;

use crate::support::discord::{DAD, GENERAL, MOM};
use crate::support::household::Household;
use crate::support::model::{Kind, Latch, Say};
use crate::support::server::wait_for;

#[test]
fn what_one_member_asks_for_is_theirs_though_another_writes_meanwhile() {
    let house = Household::running();
    let (model, latch) = (&house.home.model, Latch::default());
    let start = format!("{}T15:00", Utc::now().date_naive() + Days::new(2));
    let private = json!({"action": "add", "title": "상담", "start": start, "shared": false});
    let look = Say::call("calendar", json!({"action": "show"})).when(&latch);
    model.script([look, Say::call("calendar", private), Say::text("넣었어요")]);
    house.discord.mention(MOM, GENERAL, "내 일정에만 상담 넣어 줘");
    model.wait_for(Kind::Conversation, 1);
    house.discord.mention(DAD, GENERAL, "저녁 뭐야?");
    house.discord.mention(MOM, GENERAL, "3시야");
    let pending = || house.home.database().query_row("SELECT count(*) FROM inbox", [], |row| row.get(0));
    wait_for("both messages", || (pending() == Ok(3)).then_some(()));
    latch.open();

    assert!(house.discord.next_post(GENERAL).text.starts_with("넣었어요"));
    assert!(house.discord.next_post(GENERAL).text.ends_with("저녁 뭐야?"));
    let requests = model.requests();
    assert!(
        requests.len() == 4 && requests[1].last_user_text().ends_with("3시야") && !requests[2].text().contains("저녁")
    );
    for (member, has_it) in [(MOM, true), (DAD, false)] {
        house.ask(member, "내 일정은?");
        assert_eq!(model.last().text().contains("상담"), has_it);
    }
}
