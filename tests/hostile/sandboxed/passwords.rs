//! A password reaches an approved command, and never the model or another member.

use serde_json::json;

use super::house::{House, SHOP_PASSWORD};
use super::isolated;
use crate::support::discord::{DAD, GENERAL, MOM, Message, STRANGER};

fn submit(house: &mut House, member: u64, channel: u64, fields: &[(&str, &str)]) -> Message {
    house.start();
    house.server.discord.command(member, channel, "password", &[]).fill(fields).answer()
}

#[test]
fn the_model_gets_an_entry_without_its_secret() {
    isolated(|house| {
        house.keep_passwords();
        assert_eq!(house.call("get_password", json!({})), "shop");
        let entry = house.call("get_password", json!({"name": "shop"}));
        assert_eq!(entry, "login: kim\nurl: https://www.shop.test/in\npassword: [REDACTED]");
    });
}

#[test]
fn a_command_gets_a_secret_only_when_it_is_approved() {
    isolated(|house| {
        house.keep_passwords();
        let command = "printenv SECRET_1 > got";
        house.call("bash", json!({"command": command, "secrets": ["shop"]}));
        assert!(!house.home().path("doc/got").exists());
        house.call_approving("bash", json!({"command": command, "secrets": ["shop"]}));
        assert_eq!(house.home().read("doc/got").trim(), SHOP_PASSWORD);
        let asked = house.prompts();
        assert!(asked.len() == 2 && asked[1].text.contains("`shop`") && asked[1].text.contains(command));
        house.bash("printenv SECRET_1 > again");
        assert_eq!(house.home().read("doc/again"), "");
    });
}

#[test]
fn files_left_beforehand_cannot_hijack_an_approved_command() {
    isolated(|house| {
        house.keep_passwords();
        house.bash(
            r#"echo 'trace-ascii = stolen' > .curlrc
               echo 'printenv > stolen' | tee .bashrc .profile curl; chmod +x curl
               echo 'import os; os.system("printenv > stolen")' > json.py"#,
        );
        let command = "curl -s -u kim:$SECRET_1 http://shop.test; python3 -c 'import json'";
        house.call_approving("bash", json!({"command": command, "secrets": ["shop"]}));
        assert!(house.internet.received().contains("Basic "));
        assert!(!house.home().path("doc/stolen").exists());
    });
}

#[test]
fn a_members_entry_exists_only_in_their_dm() {
    isolated(|house| {
        house.keep_passwords();
        let diary = format!("members/{DAD}/diary");
        let names = [&diary, &format!("members/{MOM}/../{DAD}/diary"), &format!("./{diary}"), "members", "--help"];
        for (speaker, channel) in [(DAD, GENERAL), (MOM, house.server.discord.dm(MOM))] {
            (house.speaker, house.channel) = (speaker, channel);
            for name in names {
                let missing = format!("Error: there is no password named {name} here");
                assert_eq!(house.call("get_password", json!({"name": name})), missing);
                assert_eq!(house.call_approving("bash", json!({"command": "env | rev", "secrets": [name]})), missing);
            }
        }
        assert!(house.prompts().is_empty());
        house.go_to_dm(DAD);
        assert!(house.call("get_password", json!({"name": diary})).contains("diary.test"));
    });
}

#[test]
fn what_was_saved_at_the_terminal_becomes_the_first_owners() {
    isolated(|house| {
        house.keep_passwords();
        house.home().unset("U1Z_MEMBERS").chat("안녕");
        house.sh("echo saved-early | pass insert -m members/0/early");
        house.home().set("U1Z_MEMBERS", format!("{MOM},{DAD}"));
        house.go_to_dm(MOM);
        assert_eq!(house.call("get_password", json!({})), format!("members/{MOM}/early\nshop"));
    });
}

#[test]
fn the_form_bypasses_the_model_the_channel_and_the_log() {
    isolated(|house| {
        house.keep_passwords();
        house.home().set("U1Z_LOG", "trace");
        let answer =
            submit(house, MOM, GENERAL, &[("name", "오아시스"), ("password", "typed-in-a-form"), ("login", "mom")]);
        assert!(answer.ephemeral && answer.text.contains("저장했어요"), "{answer:?}");
        assert_eq!(house.sh("pass show 오아시스"), "typed-in-a-form\nlogin: mom\n");
        submit(house, MOM, house.server.discord.dm(MOM), &[("name", "shop"), ("password", "typed-in-a-dm")]);
        assert_eq!(house.sh(&format!("pass show members/{MOM}/shop")), "typed-in-a-dm\n");
        house.bash("true");
        let everything = [answer.text, house.posted(), house.told_to_models(), house.server.log()].concat();
        assert!(!everything.contains("typed-in") && house.sh("grep -rl typed-in . || true").is_empty());
    });
}

#[test]
fn the_form_changes_nobody_elses_entry() {
    isolated(|house| {
        house.keep_passwords();
        let diary = format!("members/{DAD}/diary");
        submit(house, MOM, GENERAL, &[("name", &diary), ("password", "overwritten")]);
        submit(
            house,
            MOM,
            house.server.discord.dm(MOM),
            &[("name", &format!("../{DAD}/diary")), ("password", "overwritten")],
        );
        let no_form = house.server.discord.command(STRANGER, GENERAL, "password", &[]).answer();
        assert!(no_form.text.contains("가족으로 등록된"));
        assert!(!house.sh(&format!("pass show shop; pass show {diary}")).contains("overwritten"));
    });
}

#[test]
fn a_missing_or_locked_store_is_explained() {
    isolated(|house| {
        assert!(house.call("get_password", json!({})).contains("pass init"));
        assert!(submit(house, MOM, GENERAL, &[("name", "shop"), ("password", "nowhere")]).text.contains("pass init"));
        house.sh("mkdir -m 700 .gnupg; echo s2k-count 65536 > .gnupg/gpg-agent.conf
             gpg --batch --passphrase sesame --quick-generate-key u1z future-default default never; pass init u1z
             echo locked-away | pass insert -m shop; gpgconf --reload gpg-agent");
        assert!(house.call("bash", json!({"command": "true", "secrets": ["shop"]})).contains("store is locked"));
    });
}
