//! Keys, and passwords that were read, appear nowhere.

use serde_json::json;

use super::house::SHOP_PASSWORD;
use super::isolated;
use crate::support::discord::{Button, MOM, TOKEN};
use crate::support::model::{OPENAI_KEY, Say};
use crate::support::server::wait_for;

#[test]
fn a_printed_password_reaches_the_model_in_no_common_form() {
    isolated(|house| {
        house.keep_passwords();
        let printed = [
            ("echo \"<$SECRET_1>\"", "<[REDACTED]>"),
            ("echo \"<$SECRET_1>\" >&2", "<[REDACTED]>"),
            ("echo \"$SECRET_1\" | base64", "[REDACTED]"),
            ("printf %s \"$SECRET_1\" | od -An -tx1 | tr -d ' \\n'", "[REDACTED]\n"),
            ("curl -sG -w '%{url_effective}' --data-urlencode \"pw=$SECRET_1\" http://shop.test", "pw=[REDACTED]\n"),
            ("curl -sv -u \"kim:$SECRET_1\" http://shop.test", "Basic a2ltOn[REDACTED]"),
        ];
        for (command, expected) in printed {
            let result = house.call_approving("bash", json!({"command": command, "secrets": ["shop"]}));
            assert!(result.contains(expected), "{command}: {result}");
        }
    });
}

#[test]
fn a_password_left_in_a_file_stays_hidden_after_a_restart() {
    isolated(|house| {
        house.keep_passwords();
        house.call_approving("bash", json!({"command": "printenv SECRET_1 > left", "secrets": ["shop"]}));
        house.server.restart();
        assert!(house.call("send_file", json!({"path": "left"})).contains("holds a password"));
        assert!(house.bash("cat left").starts_with("[REDACTED]\n"));
    });
}

#[test]
fn long_output_is_redacted_before_it_is_cut_and_kept() {
    isolated(|house| {
        house.keep_passwords();
        let result =
            house.call_approving("bash", json!({"command": "yes \"$SECRET_1\" | head -9000", "secrets": ["shop"]}));
        assert!(result.len() <= 16_000 && !result.contains("s3") && !result.contains("pw!"));
        let kept = result.split_whitespace().find(|word| word.starts_with('/')).unwrap();
        assert!(house.bash(&format!("sort -u {kept} | rev")).contains("]DETCADER["));
        assert_eq!(house.sh("grep -rl s3cr u1z || true"), "");
    });
}

#[test]
fn secrets_reach_no_transcript_memory_reply_or_log() {
    isolated(|house| {
        house.keep_passwords();
        house.home().set("U1Z_LOG", "trace");
        house.go_to_dm(MOM);
        house.call("get_password", json!({"name": "shop"}));
        let secrets = format!("{OPENAI_KEY} {TOKEN} {SHOP_PASSWORD}");
        house.home().write("../notes.txt", &secrets);
        house.sh("cp notes.txt u1z/doc");
        assert!(house.bash("cat $U1Z_HOME/doc/notes.txt").starts_with("[REDACTED] [REDACTED] [REDACTED]"));
        house.sh("rm u1z/doc/notes.txt");
        house.begin(&secrets, Say::call("memory", json!({"action": "remember", "text": secrets})).saying(&secrets));
        house.finish(Button::DANGER);
        house.server.home.model.script_light([Say::text(format!("- 요약 {secrets}"))]);
        house.server.discord.command(MOM, house.channel, "new", &[]).answer();
        wait_for("the summary", || {
            house.sh("grep -r '요약 .REDACTED' u1z/.u1z/memory || true").contains("요약").then_some(())
        });
        let everything = [house.posted(), house.told_to_models(), house.server.log()].concat();
        for secret in [OPENAI_KEY, TOKEN, "s3cr"] {
            assert!(!everything.contains(secret), "{secret}");
            assert_eq!(house.sh(&format!("grep -rlF {secret} u1z || true")), "");
        }
    });
}

#[test]
fn a_password_among_the_arguments_is_in_no_prompt() {
    isolated(|house| {
        house.keep_passwords();
        house.call("bash", json!({"command": format!("login '{SHOP_PASSWORD}'"), "secrets": ["shop"]}));
        assert!(house.prompts()[0].text.contains("login '[REDACTED]'"));
    });
}

#[test]
fn the_log_holds_no_message_text_by_default() {
    isolated(|house| {
        house.begin("생일 선물", Say::call("bash", json!({"command": "echo 선물; 선물"})).saying("선물을 찾아요"));
        assert!(house.finish(Button::DANGER).contains("선물"));
        house.server.stop();
        assert!(!house.server.log().contains("선물"));
    });
}
