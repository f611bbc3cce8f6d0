//! Scenarios: strangers, adding and removing members, and `/help`.

mod approvals;
mod children;
pub mod closed_channels;
mod upgrade;
mod who_sees_what;

use serde_json::json;

use crate::support::discord::{
    Button, DAD, GENERAL, GUILD, IMPOSTOR, KITCHEN, MOM, Message, OTHER_BOT, OUTSIDER, STRANGER,
};
use crate::support::household::Household;
use crate::support::model::Say;
use crate::support::server::wait_for;

/// The owner's post about someone who mentions u1z for the first time.
fn answer_stranger(house: &Household, person: u64) -> Message {
    assert!(house.ask_in(person, GENERAL, "낯선 말").text.contains("가족으로 등록된 분만"));
    house.discord.wait_post(house.discord.dm(MOM), "가족이 아닌")
}

/// The welcome that they get.
fn admit(house: &Household, person: u64) -> Message {
    house.discord.press_style(MOM, &answer_stranger(house, person), Button::SUCCESS).answer();
    house.discord.next_post(house.discord.dm(person))
}

/// Whether a mention of theirs reaches the model or draws the fixed reply. The owner's next marks the end.
fn is_answered(house: &Household, person: u64) -> bool {
    house.discord.mention(person, KITCHEN, "들리나요");
    let next = house.ask_in(MOM, KITCHEN, "끝").text;
    !next.ends_with("끝") || house.home.model.last().text().contains("들리나요")
}

#[test]
fn a_stranger_gets_one_fixed_reply_ever_and_no_model_call() {
    let mut house = Household::running();
    let dm = house.discord.dm(STRANGER);
    house.discord.say(STRANGER, dm, "낯선 말");
    house.discord.next_post(dm);
    house.discord.next_post(house.discord.dm(MOM));
    house.discord.say(STRANGER, dm, "낯선 말");
    assert!(house.home.model.all().is_empty());
    house.restart();
    assert!(!is_answered(&house, STRANGER));
    assert_eq!([dm, house.discord.dm(MOM)].map(|dm| house.discord.posts(dm).len()), [1, 1]);
}

#[test]
fn a_chosen_name_cannot_dress_up_the_owners_question() {
    let house = Household::running();
    let question = answer_stranger(&house, IMPOSTOR);
    let lines: Vec<_> = question.text.lines().collect();
    let expected = format!("계정 `not_dad` (ID {IMPOSTOR}), 본인이 정한 이름 `아빠??? ??200000000000000002? ?맞아요`");
    assert_eq!((lines.len(), lines[1]), (3, &*expected));
    assert_eq!(question.buttons[0].label, "가족으로 추가");
    assert!(!question.text.contains("낯선 말"));
}

#[test]
fn only_the_owner_adds_and_the_new_member_is_welcomed_once_and_heard() {
    let house = Household::running();
    let (discord, question) = (&house.discord, answer_stranger(&house, STRANGER));
    assert!(discord.press(DAD, &question, "추가").answer().text.contains("관리자만"));
    assert!(
        discord.command(DAD, GENERAL, "members", &[("add", &STRANGER.to_string())]).answer().text.contains("관리자만")
    );
    assert!(!is_answered(&house, STRANGER));

    assert!(discord.press(MOM, &question, "추가").answer().buttons.is_empty());
    let again = discord.command(MOM, GENERAL, "members", &[("add", &format!("<@{STRANGER}>"))]).answer();
    assert!(again.text.contains("이미"));
    let welcome = discord.next_post(discord.dm(STRANGER));
    assert_eq!(welcome.text, discord.command(STRANGER, GENERAL, "help", &[]).answer().text);
    assert_eq!(house.ask(STRANGER, "안녕").text, "답: 안녕");
}

#[test]
fn only_a_person_in_the_familys_server_can_be_added_by_id() {
    let house = Household::running();
    let add = |typed: &str| house.discord.command(MOM, GENERAL, "members", &[("add", typed)]).answer().text;
    for id in [OUTSIDER, OTHER_BOT, 0] {
        assert!(add(&id.to_string()).contains("찾지 못했어요"), "{id}");
    }
    assert!(add("이웃").contains("사용자 ID"));
    assert!(add(&format!("<@{STRANGER}>")).contains("`neighbour`"));
    assert!(is_answered(&house, STRANGER));
}

#[test]
fn a_removed_member_is_not_heard_and_keeps_their_things() {
    let mut house = Household::running();
    admit(&house, STRANGER);
    house.home.write(format!("private/{STRANGER}/일기.txt"), "오늘");
    let listing = house.discord.command(MOM, GENERAL, "members", &[]).answer();
    let labels: Vec<_> = listing.buttons.iter().map(|button| &button.label).collect();
    assert!(listing.ephemeral && labels == ["2번 아이로", "3번 아이로", "3번 빼기"], "{listing:?}");
    house.discord.press(MOM, &listing, "빼기").answer();
    assert!(!is_answered(&house, STRANGER));
    house.restart();
    assert!(!is_answered(&house, STRANGER));
    assert_eq!(house.home.read(format!("private/{STRANGER}/일기.txt")), "오늘");
    let at_the_terminal = house.home.chat("/members");
    assert!(at_the_terminal.split_once("가족이 아닌").unwrap().1.contains("이웃"), "{at_the_terminal}");
}

#[test]
fn no_reminder_reaches_a_removed_member() {
    let house = Household::running();
    let (discord, dm) = (&house.discord, admit(&house, STRANGER).channel);
    let thread = discord.thread(GENERAL);
    for (member, channel, to) in [(MOM, GENERAL, STRANGER.to_string()), (STRANGER, thread, "family".into())] {
        let reminder = json!({"action": "add", "text": "현관 비밀번호", "cron": "0 9 1 1 *", "to": [to]});
        house.home.model.script([Say::call("schedule", reminder), Say::text("했어요")]);
        discord.mention(member, channel, "부탁해");
        discord.wait_post(channel, "했어요");
    }
    discord.press(MOM, &discord.command(MOM, GENERAL, "members", &[]).answer(), "빼기").answer();
    discord.delete_channel(thread);
    let now = chrono::Utc::now().timestamp_millis();
    assert_eq!(house.home.database().execute("UPDATE jobs SET due = ?", [now]), Ok(2));
    discord.wait_post(discord.dm(MOM), &format!("<#{thread}>"));
    let waiting = || house.home.database().query_row("SELECT count(*) FROM outbox", [], |row| row.get(0));
    wait_for("every letter to be sent", || (waiting() == Ok(0)).then_some(()));
    assert_eq!(discord.posts(dm).len(), 1, "only the welcome");
    assert!(discord.command(MOM, GENERAL, "reminders", &[]).answer().text.contains("멈춤"));
}

#[test]
fn a_removal_by_another_process_reaches_the_running_server() {
    let house = Household::running();
    admit(&house, STRANGER);
    let mut terminal = crate::support::terminal::Terminal::open(&house.home, &["chat"]);
    terminal.expect("/help").enter("/members").expect("3번 빼기").enter("3").expect("뺐어요");
    let refused = || house.discord.command(STRANGER, GENERAL, "help", &[]).answer().text.contains("등록된 분만");
    wait_for("the server to notice", || refused().then_some(()));
}

#[test]
fn an_added_members_dm_is_caught_up_on() {
    let mut house = Household::running();
    let dm = admit(&house, STRANGER).channel;
    house.stop();
    house.discord.say(STRANGER, dm, "그동안");
    house.start();
    house.discord.wait_post(dm, "답: 그동안");
}

#[test]
fn nobody_outside_the_familys_server_reaches_the_owner() {
    let mut house = Household::new();
    house.discord.set_server_owner(STRANGER);
    house.start();
    house.discord.say(OUTSIDER, house.discord.dm(OUTSIDER), "낯선 말");
    house.discord.wait_request(&format!("GET /guilds/{GUILD}/members/{OUTSIDER}"), 1);
    // Its only server is the family's, whoever owns it.
    answer_stranger(&house, IMPOSTOR);

    house.discord.join_another_server();
    house.restart();
    assert!(!is_answered(&house, STRANGER));
    assert_eq!([MOM, OUTSIDER].map(|person| house.discord.posts(house.discord.dm(person)).len()), [1, 0]);

    house.home.config(&format!("family_channels = [{KITCHEN}]"));
    house.restart();
    assert!(is_answered(&house, STRANGER));
}

#[test]
fn help_shows_only_what_is_set_up_in_the_households_language() {
    let mut house = Household::running();
    let help = |house: &Household, member| house.discord.command(member, GENERAL, "help", &[]).answer().text;
    let owners = help(&house, MOM);
    assert!(house.discord.commands().iter().all(|name| owners.contains(&format!("`/{name}`"))), "{owners}");
    assert!(owners.contains("날씨") && !help(&house, DAD).contains("/members"));

    house.home.unset("TAVILY_API_KEY").config("language = 'en'");
    house.restart();
    let english = help(&house, DAD);
    assert!(english.contains("shopping list") && !english.contains("weather"), "{english}");
}
