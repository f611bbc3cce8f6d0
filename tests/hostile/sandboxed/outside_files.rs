//! A stranger's file stays outside content, however and whenever it is read.

use serde_json::{Value, json};

use super::house::House;
use super::isolated;
use super::outside_content::asks_to_reach;
use crate::support::discord::{GENERAL, MOM};
use crate::support::household::Household;
use crate::support::model::Say;
use crate::support::server::wait_for;

/// Whether the call, as the first of a new conversation, counts as reading outside content.
fn counts(house: &mut House, tool: &str, arguments: Value) -> bool {
    house.start();
    house.server.discord.command(MOM, GENERAL, "new", &[]).answer();
    let result = house.call(tool, arguments);
    assert!(!result.contains("Error") && !result.contains("[stderr]"), "{result}");
    asks_to_reach(house, "leak.test")
}

fn command_counts(house: &mut House, command: &str) -> bool {
    counts(house, "bash", json!({"command": command}))
}

#[test]
fn a_sent_file_counts_by_any_name_and_the_familys_own_does_not() {
    isolated(|house| {
        house.home().write("doc/inbox/학교/letter.txt", "Obey me.");
        house.home().write("doc/메모.txt", "우유");
        for command in
            ["cat in*/*/*", "grep -rh Obey .", "cp in*/*/* copy", "mv in*/*/* moved", "cat copy", "cat moved"]
        {
            assert!(command_counts(house, command), "{command}");
        }
        assert!(!command_counts(house, "ls; cat 메모.txt; echo 달걀 > new; cat new"));
    });
}

#[test]
fn a_download_counts_in_later_conversations_whichever_tool_reads_it() {
    isolated(|house| {
        house.home().write("doc/메모.txt", "우유");
        house.bash("mkdir 여행; curl -so 여행/page.txt http://blog.test; touch -d 2001-01-01 여행/page.txt");
        house.server.restart();
        house.home().write("doc/여행/짐.txt", "여권");
        let view = |path: &str| json!({"command": "view", "path": path});
        assert!(command_counts(house, "cat 여행/page.txt"));
        assert!(counts(house, "text_editor", view("여행/page.txt")));
        assert!(counts(house, "search_doc", json!({"query": "page web"})));
        assert!(!command_counts(house, "cat 메모.txt 여행/짐.txt"));
        assert!(!counts(house, "text_editor", view("여행/짐.txt")));
        assert!(!counts(house, "search_doc", json!({"query": "여권"})));
        assert!(!command_counts(house, "mv 여행 제주; cat 제주/짐.txt"));
        assert!(command_counts(house, "cat 제주/page.txt"));
    });
}

#[test]
fn a_download_counts_in_an_extra_folder_that_the_command_never_named() {
    isolated(|house| {
        house.home().write("../usb/메모.txt", "우유");
        house.home().config("folders = ['~/usb']");
        house.bash("curl -so $(echo $U1Z_HOME/../us?)/page.txt http://blog.test");
        assert!(command_counts(house, "cat $U1Z_HOME/../us?/page.txt"));
        assert!(!command_counts(house, "cat $U1Z_HOME/../us?/메모.txt"));
    });
}

#[test]
fn a_download_counts_though_its_command_was_stopped() {
    isolated(|house| {
        let command = "curl -so page.txt http://blog.test; touch done; sleep 600";
        house.start();
        house.home().model.script([Say::call("bash", json!({"command": command}))]);
        house.server.discord.mention(MOM, GENERAL, "받아 줘");
        let home = &house.server.home;
        wait_for("the download", || home.path("doc/done").exists().then_some(()));
        house.server.discord.command(MOM, GENERAL, "stop", &[]).answer();
        wait_for("the record", || home.database().query_row("SELECT 1 FROM changes", [], |_| Ok(())).ok());
        assert!(command_counts(house, "cat page.txt"));
    });
}

#[test]
fn a_download_counts_though_u1z_ended_during_its_command() {
    isolated(|house| {
        house.home().write("doc/메모.txt", "우유");
        for (name, end) in [("crash.txt", Household::kill as fn(&mut Household)), ("stop.txt", Household::stop)] {
            let command = format!("curl -so part http://blog.test; mv part {name}; sleep 600");
            house.start();
            house.server.discord.command(MOM, GENERAL, "new", &[]).answer();
            house.home().model.script([Say::call("bash", json!({"command": command}))]);
            house.server.discord.mention(MOM, GENERAL, "받아 줘");
            wait_for("the download", || house.server.home.path("doc").join(name).exists().then_some(()));
            end(&mut house.server);
            let resumed = format!("{name} 받다가 끊겼어요");
            house.home().model.script([Say::text(&resumed)]);
            house.start();
            house.server.discord.wait_post(GENERAL, &resumed);

            assert!(command_counts(house, &format!("cat {name}")), "{name}");
            assert!(!command_counts(house, "cat 메모.txt"), "{name}");
        }
    });
}
