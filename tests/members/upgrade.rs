//! What a closed channel stored in a database of format 9, where it all was the household's.

use std::fs;

use chrono::Utc;
use serde_json::{Value, json};

use super::closed_channels::{call, family};
use crate::calendar::radicale::Radicale;
use crate::support::discord::{CHILD, DAD, GENERAL, KITCHEN, MOM};
use crate::support::household::Household;
use crate::support::server::wait_for;

const DELETED: u64 = 400_000_000_000_000_099;

fn upgraded() -> Household {
    let mut house = of_format_9();
    house.start();
    house
}

fn of_format_9() -> Household {
    let (mut house, mut radicale) = (family(), Radicale::start());
    // While the account is out of reach, events stay on the side where they are.
    radicale.configure(&mut house.home);
    radicale.stop();
    let path = house.home.path(".u1z/u1z.db");
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let database = rusqlite::Connection::open(path).unwrap();
    let mut migrations: Vec<_> = fs::read_dir("migrations").unwrap().map(|file| file.unwrap().path()).collect();
    migrations.sort();
    migrations[..9].iter().for_each(|file| database.execute_batch(&fs::read_to_string(file).unwrap()).unwrap());
    database.execute_batch("PRAGMA user_version = 9").unwrap();

    let due = Utc::now().timestamp_millis() + 1_000_000_000;
    for (id, (channel, name)) in (1..).zip([(GENERAL, "open"), (KITCHEN, "closed"), (DELETED, "gone")]) {
        let ics = format!(
            "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nUID:{name}\r\nDTSTART:20990303T060000Z\r\nSUMMARY:{name}event\r\n\
             END:VEVENT\r\nEND:VCALENDAR\r\n"
        );
        let place = json!({"channel": {"Chat": channel}, "scope": {"Channel": {"Chat": channel}}, "parent": null, "address": {"Channel": {"Chat": channel}}});
        database
            .execute_batch(&format!(
                "INSERT INTO conversations (id, channel_id, scope, model, system_prompt, last_message_at, memorized, ended, place)
                   VALUES ({id}, '{channel}', 'channel/{channel}', '', '', 0, 1, 1, '{place}');
                 INSERT INTO jobs (text, creator, address, due, last) VALUES ('{name}reminder', {DAD}, '{channel}', {due}, 0);
                 INSERT INTO lists (id, name, key) VALUES ({id}, '{name}', '{name}');
                 INSERT INTO list_items (list_id, text, key, added_by) VALUES ({id}, '{name}item', '{name}item', {DAD});
                 INSERT INTO calendar_events (id, shelf, uid, ics) VALUES ({id}, 'household', '{name}', '{ics}');"
            ))
            .unwrap();
        let [note, sent] =
            [format!("doc/{name}.md"), format!("doc/inbox/{name}.txt")].map(|path| house.home.path(path));
        [&note, &sent].into_iter().for_each(|path| house.home.write(path, format!("{name}file")));
        let call = |id: &str, tool: &str, arguments: Value| json!({"id": id, "name": tool, "arguments": arguments.to_string()});
        let result = |id: &str, text: String| json!({"kind": "result", "call": id, "text": text});
        let calls = [
            call("a", "list", json!({"action": "add", "name": name.to_uppercase()})),
            call("b", "calendar", json!({"action": "add"})),
            call("c", "calendar", json!({"action": "add"})),
            call("d", "text_editor", json!({"command": "create", "path": format!("{name}.md")})),
            call("e", "list", json!({"action": "show", "name": "open"})),
        ];
        let entries = [
            json!({"kind": "message", "id": 1, "author": {"id": DAD, "name": "아빠"}, "text": "부탁해"}),
            json!({"kind": "enclosure", "text": format!("A file was sent, and saved as {}\n내용", sent.display())}),
            json!({"kind": "reply", "text": "", "calls": calls}),
            result("b", format!("Added: Tue 2099-03-03 15:00 {name}event (the family's; id {id})")),
            result("c", format!("Added: Tue 2099-03-03 15:00 synced (the family's; id {})", id + 10)),
            result("d", format!("Created {}.", note.display())),
        ];
        let insert =
            "INSERT INTO conversation_messages (conversation_id, role, content, created_at) VALUES (?, 'user', ?, 0)";
        for entry in entries {
            database.execute(insert, (id, entry.to_string())).unwrap();
        }
    }
    store_commands(&house, &database);
    let on_caldav = "INSERT INTO calendar_events (id, shelf, uid, ics, href) SELECT 12, shelf, 'b', ics, '/b.ics' FROM calendar_events WHERE id = 1";
    database.execute_batch(on_caldav).unwrap();
    house
}

/// The closed channel's command names every file but one, and only `gift.csv` is both new and nobody else's.
fn store_commands(house: &Household, database: &rusqlite::Connection) {
    let store = |conversation: i64, command: &str, written: &[&str]| {
        let insert =
            "INSERT INTO conversation_messages (conversation_id, role, content, created_at) VALUES (?, ?, ?, ?)";
        let call = json!({"id": "x", "name": "bash", "arguments": json!({ "command": command }).to_string()});
        let reply = json!({"kind": "reply", "text": "", "calls": [call]}).to_string();
        database.execute(insert, (conversation, "assistant", reply, Utc::now().timestamp_millis())).unwrap();
        written.iter().for_each(|name| house.home.write(format!("doc/{name}"), "내용"));
        let result = json!({"kind": "result", "call": "x", "text": ""}).to_string();
        database.execute(insert, (conversation, "tool", result, Utc::now().timestamp_millis() + 1)).unwrap();
    };
    store(2, "cat edited.csv", &[]);
    store(2, "make gift.csv edited.csv shared.csv", &["gift.csv", "edited.csv", "shared.csv", "copied.csv"]);
    store(1, "cat shared.csv", &[]);
    house.home.write(".u1z/downloads", "doc/gift.csv\0");
}

#[test]
fn a_file_that_a_closed_channels_command_made_becomes_its_own_and_stays_outside_content() {
    let house = upgraded();
    let gift = house.home.path(format!("private/channel-{KITCHEN}/gift.csv"));
    assert!(call(&house, DAD, KITCHEN, "text_editor", json!({"command": "view", "path": gift})).contains("내용"));
    let stay = ["gift", "edited", "shared", "copied"].map(|name| house.home.path(format!("doc/{name}.csv")).exists());
    assert_eq!(stay, [false, true, true, true]);
    let task = json!({"action": "add", "text": "보내", "run": true, "cron": "0 9 1 1 *"});
    assert!(call(&house, DAD, KITCHEN, "schedule", task).starts_with("Waiting for approval"));
}

fn count(house: &Household, rows: &str) -> i64 {
    house.home.database().query_row(&format!("SELECT count(*) FROM {rows}"), [], |row| row.get(0)).unwrap()
}

#[test]
fn memorising_keeps_old_calls_until_every_channel_is_sorted_and_no_longer() {
    let mut house = of_format_9();
    house.home.database().execute_batch("UPDATE conversations SET memorized = 0").unwrap();
    let results = "conversation_messages WHERE content ->> 'kind' = 'result'";
    let stored = count(&house, results);
    // The terminal memorises, and never learns who can view a channel.
    house.home.chat("안녕");
    assert_eq!(count(&house, "conversations WHERE ended AND NOT memorized"), 0);
    assert_eq!(count(&house, results), stored);

    house.start();
    wait_for("the calls to go", || (count(&house, results) == 0).then_some(()));
    let places = [format!("private/channel-{KITCHEN}/gift.csv"), "doc/shared.csv".into()];
    assert_eq!(places.map(|path| house.home.path(path).exists()), [true, true]);
}

#[test]
fn an_old_conversations_hit_names_the_file_that_came_with_it() {
    let house = upgraded();
    let found = call(&house, CHILD, GENERAL, "search_doc", json!({"query": "부탁해"}));
    let named = format!("Sent with it: {}", house.home.path("doc/inbox/open.txt").display());
    assert!(found.lines().any(|line| line == named) && !found.contains("closed.txt"), "{found}");
}

#[test]
fn a_closed_channels_old_things_become_its_own_and_nothing_leaves_caldav() {
    let house = upgraded();
    for (member, expected) in
        [(CHILD, vec!["open"]), (MOM, vec!["open", "closed"]), (DAD, vec!["open", "closed", "gone"])]
    {
        let dm = house.discord.dm(member);
        let shown =
            ["reminders", "today"].map(|name| house.discord.command(member, dm, name, &[]).answer().text).concat();
        for kind in ["reminder", "item"] {
            let seen = ["open", "closed", "gone"].into_iter().filter(|name| shown.contains(&format!("{name}{kind}")));
            assert_eq!(seen.collect::<Vec<_>>(), expected, "{shown}");
        }
    }
    let database = house.home.database();
    let mut query = database.prepare("SELECT shelf FROM calendar_events ORDER BY id").unwrap();
    let whose: Vec<String> = query.query_map([], |row| row.get(0)).unwrap().flatten().collect();
    assert_eq!(whose[..3], ["household".into(), format!("channel/{KITCHEN}"), format!("user/{DAD}")]);
    assert_eq!(whose[3..], ["household"]);

    let search =
        |member, channel| call(&house, member, channel, "search_doc", json!({"query": "openfile closedfile gonefile"}));
    let childs = search(CHILD, GENERAL);
    assert!(childs.contains("openfile") && !childs.contains("closedfile") && !childs.contains("gonefile"), "{childs}");
    for path in [
        format!("channel-{KITCHEN}/closed.md"),
        format!("channel-{KITCHEN}/inbox/closed.txt"),
        format!("{DAD}/gone.md"),
    ] {
        assert!(house.home.path("private").join(&path).exists(), "{path}");
    }
}
