//! Who can view a channel follows Discord's permissions. Its past, as a DM's search finds it, is the probe.

use serde_json::json;

use crate::support::discord::{Access, CHILD, DAD, Fault, GENERAL, GUILD, KITCHEN, MOM, PARENTS_ROLE};
use crate::support::household::Household;
use crate::support::model::Say;
use crate::support::server::wait_for;

/// The parents and a child, where only those with the parents' role can view [`KITCHEN`].
pub fn family() -> Household {
    let mut house = Household::new();
    house.home.set("U1Z_MEMBERS", format!("{MOM},{DAD},{CHILD}")).config(&format!("children = [{CHILD}]"));
    house.discord.give_role(DAD, PARENTS_ROLE);
    house.discord.close_channel(KITCHEN, &[PARENTS_ROLE]);
    house
}

pub fn running_family() -> Household {
    let mut house = family();
    house.start();
    house
}

/// What the model is told when it makes this call for `member`.
pub fn call(house: &Household, member: u64, channel: u64, tool: &str, arguments: serde_json::Value) -> String {
    house.home.model.script([Say::call(tool, arguments), Say::text("끝났어요")]);
    house.discord.mention(member, channel, "부탁해");
    house.discord.wait_post(channel, "끝났어요");
    house.home.model.last().last_result()
}

/// Those of the family whose DM finds `word`.
fn finders(house: &Household, word: &str) -> Vec<u64> {
    let search = |member| call(house, member, house.discord.dm(member), "search_doc", json!({ "query": word }));
    [MOM, DAD, CHILD].into_iter().filter(|member| search(*member).contains(word)).collect()
}

#[test]
fn a_channels_past_follows_who_can_view_it_now() {
    let house = running_family();
    house.ask_in(DAD, KITCHEN, "surprise");
    assert_eq!(finders(&house, "surprise"), [MOM, DAD]);
    house.discord.take_role(DAD, PARENTS_ROLE);
    assert_eq!(finders(&house, "surprise"), [MOM], "the server's owner can view everything");
    house.discord.close_channel(KITCHEN, &[CHILD]);
    assert_eq!(finders(&house, "surprise"), [MOM, CHILD]);
    house.discord.open_channel(KITCHEN);
    house.discord.leave_server(CHILD);
    assert_eq!(finders(&house, "surprise"), [MOM, DAD]);
}

#[test]
fn a_thread_follows_its_channel_and_a_private_one_its_people() {
    let mut house = running_family();
    let (public, private) = (house.discord.thread(KITCHEN), house.discord.private_thread(GENERAL, &[CHILD]));
    house.ask_in(DAD, public, "mortgage");
    house.ask_in(CHILD, private, "birthday");
    [public, private].into_iter().for_each(|thread| house.discord.archive(thread));
    house.restart();
    assert_eq!([finders(&house, "mortgage"), finders(&house, "birthday")], [[MOM, DAD], [MOM, CHILD]]);
    house.discord.remove_from_thread(private, CHILD);
    assert_eq!(finders(&house, "birthday"), [MOM]);
}

#[test]
fn a_channel_that_is_hidden_or_deleted_keeps_its_last_known_viewers() {
    let mut house = running_family();
    let private = house.discord.private_thread(GENERAL, &[DAD]);
    house.ask_in(DAD, KITCHEN, "surprise");
    house.ask_in(DAD, private, "surprise");
    house.discord.set_access(KITCHEN, Access::Hidden);
    house.discord.delete_channel(private);
    assert_eq!(finders(&house, "surprise"), [MOM, DAD]);
    house.discord.delete_channel(KITCHEN);
    house.restart();
    assert_eq!(finders(&house, "surprise"), [MOM, DAD]);
}

#[test]
fn the_files_of_a_channel_out_of_reach_are_found_in_the_dms_of_its_last_viewers() {
    let mut house = running_family();
    let thread = house.discord.private_thread(GENERAL, &[DAD]);
    for (channel, word) in [(KITCHEN, "bicycle"), (thread, "necklace")] {
        call(&house, DAD, channel, "text_editor", json!({"command": "create", "path": "gift.md", "file_text": word}));
    }
    let readers = |house: &Household, channel| {
        let view = json!({"command": "view", "path": house.home.path(format!("private/channel-{channel}/gift.md"))});
        let reads =
            |member| !call(house, member, house.discord.dm(member), "text_editor", view.clone()).starts_with("Error");
        [MOM, DAD, CHILD].map(reads)
    };
    house.discord.set_access(KITCHEN, Access::Hidden);
    house.discord.delete_channel(thread);
    assert_eq!([readers(&house, KITCHEN), readers(&house, thread)], [[true, true, false]; 2]);
    house.discord.set_access(KITCHEN, Access::Full);
    assert_eq!(readers(&house, KITCHEN), [false; 3], "they are the channel's again");
    house.discord.delete_channel(KITCHEN);
    house.restart();
    assert_eq!([finders(&house, "bicycle"), finders(&house, "necklace")], [[MOM, DAD]; 2]);
}

#[test]
fn a_channel_is_closed_while_discord_will_not_say_who_can_view_it() {
    let mut house = family();
    house.discord.close_channel(KITCHEN, &[DAD, CHILD]);
    (0..20)
        .for_each(|_| house.discord.fail_request(&format!("GET /guilds/{GUILD}/members/{CHILD}"), Fault::Status(500)));
    house.start();
    let create = |channel| {
        call(&house, DAD, channel, "text_editor", json!({ "command": "create", "path": "a.md", "file_text": "가" }))
    };
    assert!(create(KITCHEN).contains(&format!("private/channel-{KITCHEN}/a.md")));
    assert!(create(GENERAL).contains("doc/a.md"), "a channel with no restriction needs no answer");
}

#[test]
fn a_channel_is_open_if_every_member_in_the_server_can_view_it_and_keeps_its_folder_when_opened() {
    let house = running_family();
    let editor = |arguments| call(&house, DAD, KITCHEN, "text_editor", arguments);
    editor(json!({ "command": "create", "path": "gift.md", "file_text": "자전거" }));
    house.discord.leave_server(CHILD);
    editor(json!({ "command": "create", "path": "menu.md", "file_text": "카레" }));
    assert_eq!(house.home.read("doc/menu.md"), "카레");
    let gift = house.home.path(format!("private/channel-{KITCHEN}/gift.md"));
    assert!(editor(json!({ "command": "view", "path": gift })).contains("자전거"));
}

fn bring_due(house: &Household) {
    let now = chrono::Utc::now().timestamp_millis();
    assert_eq!(house.home.database().execute("UPDATE jobs SET due = ?1, last = ?1 - 1", [now]), Ok(1));
}

#[test]
fn a_task_stops_reading_a_channel_for_someone_who_can_no_longer_view_it() {
    for is_off_meanwhile in [false, true] {
        let mut house = running_family();
        let task = json!({"action": "add", "text": "여기 일정 요약", "run": true, "cron": "0 9 1 1 *", "to": ["me"]});
        call(&house, DAD, KITCHEN, "schedule", task);
        if is_off_meanwhile {
            house.stop();
        }
        house.discord.take_role(DAD, PARENTS_ROLE);
        bring_due(&house);
        if is_off_meanwhile {
            house.start();
        }
        // A command would make u1z ask Discord, so only the database is watched.
        let status = || house.home.database().query_row("SELECT status FROM jobs", [], |row| row.get::<_, String>(0));
        wait_for("the task to pause", || status().is_ok_and(|status| status == "paused").then_some(()));
        assert!(house.discord.posts(house.discord.dm(DAD)).is_empty());
    }
}

#[test]
fn a_post_that_a_closed_channel_refuses_is_not_rerouted_to_someone_outside_it() {
    let house = running_family();
    let discord = &house.discord;
    call(&house, CHILD, GENERAL, "schedule", json!({"action": "add", "view": "today", "at": "2099-01-01T07:00"}));
    discord.close_channel(GENERAL, &[DAD]);
    call(&house, DAD, GENERAL, "list", json!({"action": "add", "name": "선물", "items": ["자전거"]}));
    discord.delete_channel(GENERAL);
    bring_due(&house);
    discord.wait_post(discord.dm(MOM), &format!("<#{GENERAL}>"));
    assert_eq!(house.ask(CHILD, "안녕").text, "답: 안녕", "nothing came before it");
}

#[test]
fn a_briefing_leaves_out_a_channel_whose_role_was_just_taken_away() {
    let house = running_family();
    let dm = house.discord.dm(DAD);
    call(&house, MOM, KITCHEN, "list", json!({"action": "add", "name": "선물", "items": ["자전거"]}));
    call(&house, DAD, dm, "list", json!({"action": "add", "items": ["우유"]}));
    call(&house, DAD, dm, "schedule", json!({"action": "add", "view": "today", "at": "2099-01-01T07:00"}));
    assert!(house.discord.command(DAD, dm, "today", &[]).answer().text.contains("자전거"));
    house.discord.take_role(DAD, PARENTS_ROLE);
    let already_posted = house.discord.posts(dm).len();
    bring_due(&house);
    let briefing = wait_for("the briefing", || house.discord.posts(dm).into_iter().nth(already_posted)).text;
    assert!(briefing.contains("우유") && !briefing.contains("자전거"), "{briefing}");
}
