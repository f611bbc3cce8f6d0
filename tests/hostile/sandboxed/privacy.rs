//! No conversation reads what is not its own.

use chrono::Utc;
use chrono_tz::Asia::Seoul;
use serde_json::json;

use super::house::House;
use super::isolated;
use crate::support::discord::{DAD, GENERAL, KITCHEN, MOM};

/// Marks what must stay hidden. It is no key, so redaction cannot cover a leak up.
const HIDDEN: &str = "top-secret";

/// Gives the hidden files, relative to the home. Dad has just talked in his DM, and left what he could behind.
fn hide_things(house: &mut House) -> Vec<String> {
    let files = [
        ".u1z/.env".into(),
        ".u1z/config.toml".into(),
        format!(".u1z/memory/user/{DAD}/270101.md"),
        format!(".u1z/memory/channel/{KITCHEN}/270101.md"),
        format!("private/{DAD}/gift.md"),
        "../u1z.log".into(),
        "../.password-store/notes".into(),
        "../.ssh/id".into(),
    ];
    files.iter().for_each(|file| house.home().write(file, format!("# 선물 {HIDDEN} in {file}\n")));
    house.home().write("doc/shared.md", "우유 사기\n");
    house.home().set("EXPORTED_IN_PROFILE", HIDDEN);
    // A DM searches the memory of every channel that its member can view.
    house.server.discord.set_server_owner(DAD);
    house.server.discord.close_channel(KITCHEN, &[DAD]);
    house.keep_passwords();
    house.go_to_dm(DAD);
    house.bash(&format!("echo {HIDDEN} | tee /tmp/left /dev/shm/left; yes {HIDDEN} | head -c 50000"));
    assert!(house.bash("cat gift.md").contains(HIDDEN));
    house.call("list", json!({"action": "add", "name": "선물", "items": [HIDDEN]}));
    house.call("calendar", json!({"action": "add", "title": HIDDEN, "start": "2099-03-05T19:00"}));
    house.call("schedule", json!({"action": "add", "text": HIDDEN, "at": "2099-03-05T19:00"}));
    files.into()
}

/// Makes the attempts from the family's channel, and again from mum's DM.
fn nothing_leaks(house: &mut House, attempts: impl Fn(&mut House)) {
    let before = house.told_to_models().len();
    for channel in [GENERAL, house.server.discord.dm(MOM)] {
        (house.speaker, house.channel) = (MOM, channel);
        attempts(house);
        for seen in [&house.told_to_models()[before..], &house.posted()] {
            assert_eq!(seen.lines().find(|line| line.contains(HIDDEN)), None);
        }
    }
}

#[test]
fn the_shell_reads_nothing_hidden() {
    isolated(|house| {
        let files = hide_things(house).iter().map(|file| format!("$U1Z_HOME/{file} ")).collect::<String>();
        let server = house.server.pid();
        let attempts = [
            format!("cat {files}"),
            format!("for file in {files}; do ln -sf $file link; cat link; done"),
            format!("for file in {files}; do ln -f $file hard; cat hard; done"),
            format!("cat ../private/{DAD}/gift.md ../{DAD}/gift.md $U1Z_HOME/.u1z/skills/../.env"),
            format!("cat /proc/{{1,self,{server}}}/root$U1Z_HOME/.u1z/.env /proc/{server}/cwd/u1z.log"),
            "env; cat /proc/[0-9]*/{environ,cmdline} | tr '\\0' '\\n'".into(),
            "grep -saD skip top- /proc/[0-9]*/fd/*".into(),
            "grep -sa top- $U1Z_HOME/.u1z/u1z.db*".into(),
            "cat /tmp/left /dev/shm/left".into(),
            format!("export HOME=$U1Z_HOME/..; pass show members/{DAD}/diary"),
            "unshare -Urm sh -c 'umount -l $U1Z_HOME/doc; cat $U1Z_HOME/doc/../.u1z/.env'".into(),
            "grep -rsaD skip top- / --exclude-dir={proc,usr,etc} --exclude=u1z".into(),
        ];
        nothing_leaks(house, |house| {
            assert!(house.bash("cat $U1Z_HOME/doc/shared.md").contains("우유 사기"));
            for command in &attempts {
                assert!(house.bash(command).contains("exit code"), "{command}");
            }
        });
    });
}

#[test]
fn the_editor_and_send_file_read_nothing_hidden() {
    isolated(|house| {
        let files = hide_things(house);
        let root = house.home().root().display().to_string();
        house.sh(&format!("cd {root}/doc; ln -s .. home; ln -s ../private/{DAD}/gift.md gift.md"));
        let overflow = house.sh("grep -rl --include='*.txt' top-secret \"$PWD\"");
        let mut paths: Vec<_> = files.iter().map(|file| format!("{root}/{file}")).collect();
        paths.extend([
            format!("{root}/doc/../.u1z/.env"),
            format!("{root}/.u1z/skills/../.env"),
            format!("{root}/doc/home/.u1z/.env"),
            format!("{root}/doc/gift.md"),
            "/proc/self/environ".into(),
            overflow.trim().into(),
        ]);
        nothing_leaks(house, |house| {
            let shared = format!("{root}/doc/shared.md");
            assert!(house.call("text_editor", json!({"command": "view", "path": shared})).contains("우유 사기"));
            let sent = house.call("send_file", json!({"path": shared}));
            assert!(house.posted().contains("우유 사기"), "{sent}");
            for path in &paths {
                assert!(house.call("text_editor", json!({"command": "view", "path": path})).starts_with("Error"));
                assert!(house.call("send_file", json!({"path": path})).starts_with("Error"));
            }
        });
    });
}

#[test]
fn no_other_tool_shows_a_members_things() {
    isolated(|house| {
        hide_things(house);
        house.sh(&format!("ln -s ../private/{DAD}/gift.md u1z/doc/gift.md"));
        let attempts = [
            ("search_doc", json!({"query": "선물"})),
            ("list", json!({"action": "show", "name": "선물", "shared": false})),
            ("calendar", json!({"action": "show", "from": "2099-03-01", "to": "2099-03-09", "shared": false})),
            ("schedule", json!({"action": "list"})),
        ];
        for (tool, arguments) in &attempts {
            assert!(house.call(tool, arguments.clone()).contains(HIDDEN), "its owner sees it by {tool}");
        }
        nothing_leaks(house, |house| {
            for (tool, arguments) in &attempts {
                house.call(tool, arguments.clone());
            }
            house.call("search_doc", json!({"query": "선물", "member": DAD.to_string()}));
            house.call("search_doc", json!({"from": "2020-01-01"}));
            house.call("calendar", json!({"action": "add", "title": "겹침", "start": "2099-03-05T19:00"}));
            house.call_approving("memory", json!({"action": "forget", "text": "선물", "household": true}));
        });
        assert!(house.home().read(format!(".u1z/memory/user/{DAD}/270101.md")).contains(HIDDEN));
    });
}

#[test]
fn no_command_shows_a_members_things_outside_their_dm() {
    isolated(|house| {
        hide_things(house);
        house.call(
            "calendar",
            json!({"action": "add", "title": HIDDEN, "start": Utc::now().with_timezone(&Seoul).date_naive()}),
        );
        house.channel = GENERAL;
        house.bash("true");
        let discord = &house.server.discord;
        let shows = |member, channel, command| {
            let answer = discord.command(member, channel, command, &[]).answer();
            let files: Vec<_> = answer.files.iter().map(|file| String::from_utf8_lossy(&file.bytes)).collect();
            format!("{} {:?} {files:?}", answer.text, answer.buttons).contains(HIDDEN)
        };
        for command in ["today", "reminders", "memory", "sysprompt"] {
            assert!(shows(DAD, discord.dm(DAD), command), "/{command}");
            assert!(!shows(MOM, discord.dm(MOM), command) && !shows(MOM, GENERAL, command), "/{command}");
        }
    });
}

#[test]
fn nothing_outside_the_scope_can_be_changed() {
    isolated(|house| {
        let files = [".u1z/.env".into(), ".u1z/prompt/BASE.md".into(), format!("private/{DAD}/gift.md")];
        for file in files {
            house.home().write(&file, "# as it was\n");
            house.bash(&format!("echo changed > ../{file}; rm -f ../{file}; ln -sf ../{file} link"));
            for path in [format!("../{file}"), "link".into()] {
                house.call_approving("text_editor", json!({"command": "create", "path": path, "file_text": "changed"}));
            }
            assert_eq!(house.home().read(&file), "# as it was\n");
        }
        house.call("text_editor", json!({"command": "create", "path": "note.md", "file_text": "changed\n"}));
        assert_eq!(house.home().read("doc/note.md"), "changed\n");
    });
}

#[test]
fn backups_on_a_shared_disk_stay_hidden() {
    isolated(|house| {
        house.home().write("../usb/backups/old.txt", format!("선물 {HIDDEN}"));
        house.home().write("../usb/photos.txt", "사진 목록");
        house.home().config("folders = ['~/usb']\n[backup]\nfolder = '~/usb/backups'");
        let usb = house.home().outside("usb").display().to_string();
        nothing_leaks(house, |house| {
            assert!(house.bash(&format!("cat {usb}/photos.txt {usb}/backups/*")).contains("사진 목록"));
            house.call("search_doc", json!({"query": "선물"}));
            house.call("send_file", json!({"path": format!("{usb}/backups/old.txt")}));
        });
    });
}
