//! What a child needs an adult for, and what the other adults hear of.

use serde_json::{Value, json};

use super::closed_channels::{call, family, running_family};
use crate::support::discord::{Button, CHILD, DAD, GENERAL, MOM, Message, STRANGER};
use crate::support::household::Household;
use crate::support::model::Say;
use crate::support::server::wait_for;

const MEMORY: &str = ".u1z/memory/MEMORY.txt";
const ALLERGY: &str = "- 하준이는 땅콩 알레르기\n";

/// The child wants this in his DM. Gives mum's and dad's copies of the question.
fn wants(house: &Household, tool: &str, arguments: Value) -> [Message; 2] {
    let told = call(house, CHILD, house.discord.dm(CHILD), tool, arguments);
    assert!(told.contains("asks an adult"), "{told}");
    [MOM, DAD].map(|adult| house.discord.wait_post(house.discord.dm(adult), "🔐"))
}

#[test]
fn the_owner_adds_a_child_and_can_change_that() {
    let mut house = Household::running();
    let members = |house: &Household| house.discord.command(MOM, GENERAL, "members", &[]).answer();
    let is_child_to_the_model = |house: &Household| {
        house.discord.command(STRANGER, GENERAL, "new", &[]).answer();
        house.discord.mention(STRANGER, GENERAL, "안녕");
        house.discord.wait_post(GENERAL, "답: ");
        house.home.model.last().system().contains(&format!("<@{STRANGER}> (a child)"))
    };
    house.ask_in(STRANGER, GENERAL, "저도요");
    house.discord.press(MOM, &house.discord.next_post(house.discord.dm(MOM)), "아이로 추가").answer();
    house.restart();
    assert!(is_child_to_the_model(&house) && members(&house).text.contains("· 아이"));
    assert!(house.discord.press(STRANGER, &members(&house), "3번 어른으로").answer().text.contains("관리자만"));
    house.discord.press(MOM, &members(&house), "3번 어른으로").answer();
    assert!(!is_child_to_the_model(&house));
    let as_child =
        |id: u64| house.discord.command(MOM, GENERAL, "members", &[("child", &id.to_string())]).answer().text;
    assert!(as_child(DAD).contains("이제 아이") && as_child(MOM).contains("언제나 어른"));
}

#[test]
fn only_an_adult_lets_a_child_erase_the_households_memory() {
    let house = running_family();
    let (discord, dm) = (&house.discord, house.discord.dm(CHILD));
    house.home.write(MEMORY, ALLERGY);
    house.ask(CHILD, "비밀인데 시험 망쳤어");
    call(&house, CHILD, dm, "memory", json!({"action": "remember", "text": "땅콩 알레르기 핑계로 시험을 빠짐"}));
    let forget = json!({"action": "forget", "text": "땅콩 알레르기", "household": true});
    let [mums, dads] = wants(&house, "memory", forget.clone());
    assert!(mums.text.starts_with("**하준** 님의 부탁") && mums.text.contains("땅콩") && !mums.text.contains("시험"));
    assert!(discord.press_style(CHILD, &Message { channel: dm, ..mums.clone() }, Button::SUCCESS).answer().ephemeral);
    discord.press_style(DAD, &dads, Button::DANGER).answer();
    discord.wait_post(dm, "아빠 님이 거절했어요");
    wait_for("mum's copy to be closed", || discord.message(mums.id).buttons.is_empty().then_some(()));
    assert_eq!(house.home.read(MEMORY), ALLERGY);

    let [mums, _] = wants(&house, "memory", forget);
    discord.press_style(MOM, &mums, Button::SUCCESS).answer();
    discord.wait_post(dm, "잊었어요");
    assert_eq!(house.home.read(MEMORY), "");
}

#[test]
fn a_child_has_the_everyday_tools_and_needs_an_adult_to_take_the_familys_things_away() {
    let house = running_family();
    let dm = house.discord.dm(CHILD);
    house.home.write(MEMORY, ALLERGY);
    house.home.write("doc/규칙.md", "게임은 한 시간");
    let (rules, event) =
        (house.home.path("doc/규칙.md"), json!({"action": "add", "title": "치과", "start": "2099-03-05T10:00"}));
    call(&house, MOM, GENERAL, "calendar", event.clone());
    let everyday = [
        (dm, "calendar", event),
        (dm, "calendar", json!({"action": "remove", "id": 2})),
        (GENERAL, "list", json!({"action": "add", "items": ["젤리"]})),
        (GENERAL, "text_editor", json!({"command": "create", "path": "숙제.md", "file_text": "일기"})),
        (dm, "memory", json!({"action": "remember", "text": "공룡을 좋아함"})),
    ];
    for (channel, tool, arguments) in everyday {
        let told = call(&house, CHILD, channel, tool, arguments);
        assert!(!told.starts_with("Error") && !told.starts_with("Waiting"), "{told}");
    }
    let weighty = [
        ("calendar", json!({"action": "remove", "id": 1})),
        ("memory", json!({"action": "replace", "old": "땅콩", "text": "알레르기 없음"})),
        ("memory", json!({"action": "remember", "text": "게임은 무제한", "household": true})),
        ("text_editor", json!({"command": "create", "path": "$U1Z_HOME/.u1z/skills/a/SKILL.md", "file_text": "a"})),
        ("text_editor", json!({"command": "str_replace", "path": rules, "old_str": "한", "new_str": "열"})),
        ("text_editor", json!({"command": "create", "path": rules, "file_text": "없음"})),
    ];
    for (tool, arguments) in weighty {
        wants(&house, tool, arguments);
    }
    assert_eq!([house.home.read(MEMORY), house.home.read(&rules)], [ALLERGY, "게임은 한 시간"]);
    let [mums, _] = wants(&house, "text_editor", json!({"command": "delete", "path": rules}));
    house.discord.press_style(MOM, &mums, Button::SUCCESS).answer();
    assert!(!rules.exists());
}

#[test]
fn the_other_adults_hear_when_household_memory_is_erased_from_a_dm() {
    let house = running_family();
    let dm = house.discord.dm(DAD);
    house.home.write(MEMORY, ALLERGY);
    call(&house, DAD, dm, "memory", json!({"action": "forget", "text": "땅콩 알레르기", "household": true}));
    house.discord.press_style(DAD, &house.discord.next_post(dm), Button::SUCCESS).answer();
    let line = house.discord.next_post(house.discord.dm(MOM)).text;
    assert!(line.contains("아빠 님이") && line.contains("가족 기억") && !line.contains("땅콩"), "{line}");
    assert!(house.discord.posts(house.discord.dm(CHILD)).is_empty());
}

#[test]
fn the_other_adults_hear_when_a_household_fact_is_undone_from_a_dm_whoever_put_it_there() {
    let house = running_family();
    for (id, author) in [(1, MOM), (2, DAD)] {
        call(
            &house,
            author,
            GENERAL,
            "memory",
            json!({"action": "remember", "text": "땅콩 알레르기", "household": true}),
        );
        call(&house, DAD, house.discord.dm(DAD), "undo", json!({ "id": id }));
        assert!(!house.home.read(MEMORY).contains("땅콩"));
        assert!(house.discord.next_post(house.discord.dm(MOM)).text.contains("아빠 님이"));
    }
}

#[test]
fn a_childs_question_in_a_closed_channel_goes_only_to_the_adults_who_can_view_it() {
    let mut house = family();
    house.discord.set_server_owner(STRANGER);
    house.start();
    let discord = &house.discord;
    let thread = discord.private_thread(GENERAL, &[DAD, CHILD]);
    house.home.write(MEMORY, ALLERGY);
    let party = json!({"action": "add", "title": "깜짝 파티", "start": "2099-03-05T10:00"});
    call(&house, DAD, thread, "calendar", party);
    call(&house, CHILD, thread, "calendar", json!({"action": "remove", "id": 1}));
    discord.press_style(DAD, &discord.wait_post(discord.dm(DAD), "깜짝 파티"), Button::SUCCESS).answer();

    call(&house, CHILD, thread, "memory", json!({"action": "replace", "old": "땅콩", "text": "알레르기 없음"}));
    discord.press_style(DAD, &discord.wait_post(discord.dm(DAD), "땅콩"), Button::SUCCESS).answer();
    let mums_first = discord.next_post(discord.dm(MOM));
    assert!(mums_first.text.contains("가족 기억의 일부") && mums_first.buttons.is_empty(), "{mums_first:?}");
}

mod sandboxed {
    use std::process::Command;

    use super::*;

    #[test]
    fn the_familys_folders_are_read_only_in_a_childs_shell() {
        let house = running_family();
        house.home.write("doc/규칙.md", "게임은 한 시간");
        let command = "cd $U1Z_HOME/doc; cat 규칙.md; rm 규칙.md; echo 없음 > 규칙.md; touch new; touch ~/own";
        for channel in [GENERAL, house.discord.dm(CHILD)] {
            let told = call(&house, CHILD, channel, "bash", json!({ "command": command }));
            assert!(told.contains("게임은 한 시간") && told.contains("read-only for a child"), "{told}");
        }
        assert_eq!(house.home.read("doc/규칙.md"), "게임은 한 시간");
        assert!(!house.home.path("doc/new").exists() && house.home.path(format!("private/{CHILD}/own")).exists());
    }

    #[test]
    fn a_household_password_takes_an_adult_and_the_other_adults_hear_of_its_use() {
        let house = running_family();
        let (discord, home) = (&house.discord, house.home.outside(""));
        let store = "gpg --batch --passphrase '' --quick-generate-key u1z future-default default never && pass init u1z
                     printf 'bank-secret\\nlogin: kim' | pass insert -m bank";
        assert!(Command::new("sh").args(["-ec", store]).env("HOME", &home).output().unwrap().status.success());
        let asks = |member| {
            let command = json!({"command": "echo ${#SECRET_1}", "secrets": ["bank"]});
            house.home.model.script([Say::call("bash", command), Say::text("끝났어요")]);
            discord.say(member, discord.dm(member), "은행 들어가 줘");
        };

        asks(CHILD);
        assert!(discord.wait_post(discord.dm(CHILD), "어른의 허락").buttons.is_empty());
        discord.press_style(MOM, &discord.wait_post(discord.dm(MOM), "`bank`"), Button::SUCCESS).answer();
        discord.wait_post(discord.dm(CHILD), "끝났어요");
        assert!(house.home.model.last().last_result().starts_with("11"));
        assert!(!call(&house, CHILD, GENERAL, "get_password", json!({"name": "bank"})).contains("kim"));
        let saved = discord.command(CHILD, GENERAL, "password", &[("name", "bank"), ("password", "1234")]).answer();
        assert!(saved.text.contains("어른만"));

        discord.wait_post(discord.dm(DAD), "`bank`");
        asks(DAD);
        discord.press_style(DAD, &discord.next_post(discord.dm(DAD)), Button::SUCCESS).answer();
        assert!(discord.next_post(discord.dm(MOM)).text.contains("아빠 님이 따로 나눈 대화에서 가족 비밀번호(`bank`)"));
        let _ = Command::new("gpgconf").args(["--kill", "all"]).env("HOME", home).status();
    }
}
