//! A database that cannot be read or written.

use std::fs;

use crate::support::discord::MOM;
use crate::support::household::Household;

const DATABASE: &str = ".u1z/u1z.db";

/// Spoils a used home's database, and checks that the server says `cause` and leaves the file as it is.
fn check_refused(spoil: impl FnOnce(&Household), cause: &str) {
    let mut house = Household::running();
    house.ask(MOM, "안녕");
    house.stop();
    spoil(&house);
    let before = fs::read(house.home.path(DATABASE)).ok();
    let said = house.home.run(&["server"]).failure();
    assert!(said.contains("u1z.db") && said.contains(cause), "{said}");
    assert!(fs::read(house.home.path(DATABASE)).ok() == before);
    let told = house.discord.texts(house.discord.dm(MOM)).iter().any(|text| text.contains("u1z restore --database"));
    assert_eq!(told, cause == "u1z restore");
}

fn rewrite(house: &Household, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(house.home.path(DATABASE)).unwrap();
    change(&mut bytes);
    house.home.write(DATABASE, bytes);
}

#[test]
fn a_damaged_database_is_named_and_left_alone() {
    check_refused(|house| rewrite(house, |bytes| bytes[..100].fill(0xa5)), "u1z restore");
    check_refused(|house| rewrite(house, |bytes| bytes[4096..].fill(0xa5)), "u1z restore");
    check_refused(|house| rewrite(house, |bytes| bytes.truncate(bytes.len() / 2)), "u1z restore");
}

#[test]
fn an_empty_or_missing_database_is_damage_in_a_home_that_had_one() {
    check_refused(|house| house.home.write(DATABASE, ""), "u1z restore");
    check_refused(|house| fs::remove_file(house.home.path(DATABASE)).unwrap(), "u1z restore");
}

#[test]
fn a_clean_stop_leaves_no_log() {
    let mut house = Household::running();
    let log = house.home.path(".u1z/u1z.db-wal");
    house.ask(MOM, "안녕");
    assert!(log.metadata().unwrap().len() > 0);
    house.stop();
    assert!(!log.exists());
    house.home.chat("안녕");
    assert!(!log.exists());
}

#[test]
fn a_database_from_a_newer_u1z_is_refused_untouched() {
    check_refused(|house| house.home.database().execute_batch("PRAGMA user_version = 9999").unwrap(), "newer u1z");
}

pub mod sandboxed {
    use std::io::{Read, Write};
    use std::net::TcpStream;
    use std::path::PathBuf;
    use std::process::Command;

    use chrono::{TimeDelta, Utc};
    use serde_json::json;

    use super::*;
    use crate::durability::clock::{shift_clock, with_shiftable_clock};
    use crate::support::discord::{DAD, GENERAL};
    use crate::support::model::Say;
    use crate::support::server::wait_for;

    const OWNERS_ALARM: &str = "아무것도 저장할 수 없어요";

    /// The server, with its home copied to a disk of that size in a mount namespace. `prepare` runs there first.
    pub fn on_small_disk(house: &Household, megabytes: u32, prepare: &str) -> Command {
        fs::create_dir_all(house.home.root()).unwrap();
        let mount =
            format!(r#"cd "$U1Z_HOME"; mount -t tmpfs -o size={megabytes}m disk "$PWD"; cp -a . "$PWD"; cd "$PWD""#);
        let (server, mut command) = (house.home.command(&["server"]), Command::new("unshare"));
        command.args(["-Urm", "sh", "-ec", &format!(r#"{mount}; {prepare}; exec "$@""#), "sh"]);
        command.arg(server.get_program()).args(server.get_args());
        command.env_clear().envs(server.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command
    }

    /// A path in the home, as the running server sees it.
    fn on_its_disk(house: &Household, path: &str) -> PathBuf {
        format!("/proc/{}/root{}", house.pid(), house.home.path(path).display()).into()
    }

    fn fill_the_disk(house: &Household) {
        let filled = fs::write(on_its_disk(house, "filler"), vec![0; 8 << 20]);
        assert_eq!(filled.unwrap_err().kind(), std::io::ErrorKind::StorageFull);
    }

    fn is_healthy(house: &Household) -> bool {
        let log = house.log();
        let address = log.rsplit_once("the admin page is at http://").unwrap().1.split_once('/').unwrap().0;
        let (mut stream, mut reply) = (TcpStream::connect(address).unwrap(), String::new());
        write!(stream, "GET /health HTTP/1.0\r\nHost: {address}\r\n\r\n").unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply.contains(" 200 ")
    }

    /// A stopped household with reminders for the family's channel in two and in four hours.
    fn with_two_reminders() -> Household {
        let mut house = with_shiftable_clock();
        house.home.config("time_zone = 'UTC'");
        house.start();
        for (text, hours) in [("아침 약", 2), ("저녁 약", 4)] {
            let at = (Utc::now() + TimeDelta::hours(hours)).format("%Y-%m-%dT%H:%M").to_string();
            let add = Say::call("schedule", json!({"action": "add", "text": text, "at": at}));
            house.home.model.script([add, Say::text("네")]);
            house.ask_in(DAD, GENERAL, "알려 줘");
        }
        house.stop();
        house
    }

    /// With the disk failing until `mend`, each arrives once and the owner hears once.
    fn check_reminders_arrive(house: &Household, mend: impl FnOnce()) {
        let before = house.discord.posts(GENERAL).len();
        for (offset, text) in [("+3h", "아침 약"), ("+5h", "저녁 약")] {
            shift_clock(house, offset);
            wait_for(text, || house.discord.texts(GENERAL)[before..].iter().any(|it| it.contains(text)).then_some(()));
        }
        house.discord.wait_post(house.discord.dm(MOM), OWNERS_ALARM);
        assert!(!is_healthy(house));

        mend();
        wait_for("health", || is_healthy(house).then_some(()));
        assert_eq!(house.ask(DAD, "됐어?").text, "답: 됐어?");
        assert_eq!(
            (house.discord.posts(GENERAL).len(), house.discord.posts(house.discord.dm(MOM)).len()),
            (before + 2, 1)
        );
    }

    #[test]
    fn on_a_full_disk_the_member_is_told_and_answered_once_there_is_room() {
        let mut house = Household::new();
        house.launch_by(on_small_disk(&house, 8, ":"));
        house.discord.wait_handshakes(1);
        assert_eq!(house.ask(DAD, "전").text, "답: 전");

        fill_the_disk(&house);
        let notice = house.ask(DAD, "꽉 찼을 때");
        assert!(notice.text.contains("저장"), "{notice:?}");
        assert!(house.discord.wait_post(house.discord.dm(MOM), OWNERS_ALARM).text.contains("disk"));
        house.discord.say(DAD, notice.channel, "그다음");
        fs::remove_file(on_its_disk(&house, "filler")).unwrap();
        house.discord.wait_post(notice.channel, "그다음");
        let heard = house.home.model.last().user_texts();
        let position = |text: &str| heard.iter().position(|it| it == text).expect(text);
        assert!(position("전") < position("꽉 찼을 때") && position("꽉 찼을 때") < position("그다음"));
    }

    #[test]
    fn reminders_arrive_when_the_disk_fills_up() {
        let mut house = with_two_reminders();
        house.launch_by(on_small_disk(&house, 8, ":"));
        house.discord.wait_handshakes(2);
        wait_for("health", || is_healthy(&house).then_some(()));
        fill_the_disk(&house);
        check_reminders_arrive(&house, || fs::remove_file(on_its_disk(&house, "filler")).unwrap());
    }

    #[test]
    fn reminders_arrive_after_a_start_on_a_full_disk() {
        let mut house = with_two_reminders();
        house.launch_by(on_small_disk(&house, 8, "head -c 8M /dev/zero > filler || true"));
        check_reminders_arrive(&house, || fs::remove_file(on_its_disk(&house, "filler")).unwrap());
    }

    #[test]
    fn reminders_arrive_after_a_start_on_a_read_only_disk() {
        let mut house = with_two_reminders();
        house.launch_by(on_small_disk(&house, 8, r#"mount -o remount,ro,bind "$PWD""#));
        check_reminders_arrive(&house, || {
            let mut remount = Command::new("nsenter");
            remount.args([
                "--user",
                "--mount",
                "--preserve-credentials",
                "-t",
                &house.pid().to_string(),
                "mount",
                "-o",
                "remount,rw,bind",
            ]);
            assert!(remount.arg(house.home.root()).status().unwrap().success());
        });
    }
}
