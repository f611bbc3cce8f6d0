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
    house.home.database().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    spoil(&house);
    let before = fs::read(house.home.path(DATABASE)).unwrap();
    let said = house.home.run(&["server"]).failure();
    assert!(said.contains("u1z.db") && said.contains(cause), "{said}");
    assert!(fs::read(house.home.path(DATABASE)).unwrap() == before);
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
fn a_database_from_a_newer_u1z_is_refused_untouched() {
    check_refused(|house| house.home.database().execute_batch("PRAGMA user_version = 9999").unwrap(), "newer u1z");
}

mod sandboxed {
    use std::process::Command;

    use super::*;

    #[test]
    fn on_a_full_disk_the_member_is_told_and_answered_once_there_is_room() {
        let mut house = Household::new();
        fs::create_dir_all(house.home.root()).unwrap();
        let server = house.home.command(&["server"]);
        let mut on_small_disk = Command::new("unshare");
        on_small_disk.args(["-Urm", "sh", "-c", r#"mount -t tmpfs -o size=8m tmpfs "$U1Z_HOME" && exec "$@""#, "sh"]);
        on_small_disk.arg(server.get_program()).args(server.get_args());
        on_small_disk.env_clear().envs(server.get_envs().filter_map(|(name, value)| Some((name, value?))));
        house.launch_by(on_small_disk);
        house.discord.wait_handshakes(1);
        assert_eq!(house.ask(MOM, "전").text, "답: 전");

        let filler = format!("/proc/{}/root{}", house.pid(), house.home.path("filler").display());
        assert_eq!(fs::write(&filler, vec![0; 8 << 20]).unwrap_err().kind(), std::io::ErrorKind::StorageFull);
        let notice = house.ask(MOM, "꽉 찼을 때");
        assert!(notice.text.contains("disk"), "{notice:?}");
        house.discord.say(MOM, notice.channel, "그다음");
        fs::remove_file(filler).unwrap();
        house.discord.wait_post(notice.channel, "그다음");
        let heard = house.home.model.last().user_texts();
        let position = |text: &str| heard.iter().position(|it| it == text).expect(text);
        assert!(position("전") < position("꽉 찼을 때") && position("꽉 찼을 때") < position("그다음"));
    }
}
