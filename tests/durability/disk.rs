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
    use std::path::PathBuf;
    use std::process::Command;

    use super::*;
    use crate::support::discord::DAD;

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
}
