//! Scenarios: what u1z 0.1 stored opens whole. `fixtures/upgrade/README.md` says what the fixture holds.

use std::path::{Path, PathBuf};
use std::process::Command;

use chrono::{DateTime, Utc};
use serde_json::{Value, json};

use crate::durability::clock::{shift_clock, with_shiftable_clock};
use crate::support::discord::{Button, DAD, GENERAL, MOM, Message};
use crate::support::household::Household;
use crate::support::model::Say;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/upgrade").join(name)
}

/// Or its trash and its buttons would have expired.
fn on_the_fixtures_day() -> Household {
    let house = with_shiftable_clock();
    let made: DateTime<Utc> = "2027-01-02T19:00:00Z".parse().unwrap();
    shift_clock(&house, &format!("{:+}", (made - Utc::now()).num_seconds()));
    house
}

fn with_old_home() -> Household {
    let house = on_the_fixtures_day();
    let unpacked =
        Command::new("tar").arg("-xmzf").arg(fixture("home.tar.gz")).arg("-C").arg(house.home.outside("")).status();
    assert!(unpacked.unwrap().success());
    house
}

/// What a tool gives the model, when that member asks in that channel.
fn call(house: &Household, member: u64, channel: u64, tool: &str, arguments: Value) -> String {
    house.home.model.script([Say::call(tool, arguments), Say::text("봤어요")]);
    house.discord.mention(member, channel, "봐 줘");
    house.discord.wait_post(channel, "봤어요");
    house.home.model.last().last_result()
}

/// All but the running conversation, which a restore ends.
fn assert_whole(house: &Household) {
    let (hers, his) = (house.discord.dm(MOM), house.discord.dm(DAD));
    let events = json!({"action": "show", "from": "2099-03-01", "to": "2099-03-31"});
    for (member, channel, tool, arguments, expected) in [
        (DAD, GENERAL, "list", json!({"action": "show"}), &["우유", "두부"][..]),
        (DAD, GENERAL, "calendar", events, &["할머니 생신"]),
        (DAD, GENERAL, "schedule", json!({"action": "list"}), &["여권 갱신"]),
        (DAD, GENERAL, "bash", json!({"command": "cat 가정통신문.md .trash/*/옛*"}), &["소풍은 금요일", "버린 메모"]),
        (MOM, hers, "schedule", json!({"action": "list"}), &["선물 사기"]),
        (MOM, hers, "text_editor", json!({"command": "view", "path": "일기.md"}), &["비밀 일기"]),
        (MOM, hers, "search_doc", json!({"query": "보일러"}), &["보일러 고쳤어"]),
    ] {
        let result = call(house, member, channel, tool, arguments);
        assert!(expected.iter().all(|part| result.contains(part)), "{tool}: {result}");
    }
    let prompt = house.home.model.last().system();
    assert!(prompt.contains("땅콩 알레르기") && prompt.contains("보일러를 고쳤다"), "{prompt}");
    assert!(!call(house, DAD, his, "schedule", json!({"action": "list"})).contains("선물 사기"));
}

#[test]
fn its_home_goes_on_with_its_conversation_and_its_buttons() {
    let mut house = with_old_home();
    house.start();
    let post = house.ask_in(DAD, GENERAL, "아까 뭐라고 했지?");
    assert!(house.home.model.last().text().contains("주말에 캠핑 가자"));

    // The stand-in has none of the old posts, so a new one carries their buttons.
    let old_buttons = std::fs::read_to_string(fixture("buttons.tsv")).unwrap();
    let button =
        |line: &str| line.split_once('\t').map(|(label, id)| Button { label: label.into(), id: id.into(), style: 1 });
    let old_post = Message { buttons: old_buttons.lines().filter_map(button).collect(), ..post };
    assert!(house.discord.press(MOM, &old_post, "완료").answer().text.contains("완료"));
    assert_whole(&house);
    assert!(house.discord.press(DAD, &old_post, "우유").answer().text.contains("✅ 우유"));
}

#[test]
fn its_archive_restores() {
    let mut house = on_the_fixtures_day();
    house.home.run(&["restore", fixture("backup.tar.gz").to_str().unwrap()]).success();
    house.start();
    assert_whole(&house);
}

#[test]
fn its_nightly_backup_mends_a_damaged_database() {
    let mut house = with_old_home();
    std::fs::remove_file(house.home.path(".u1z/u1z.db-wal")).unwrap();
    house.home.write(".u1z/u1z.db", [0xa5; 8192]);
    house.home.run(&["restore", "--database"]).success();
    house.start();
    assert_whole(&house);
}
