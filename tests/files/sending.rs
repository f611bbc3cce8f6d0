//! `send_file`.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::support::discord::{Access, DAD, GENERAL, MOM};
use crate::support::household::Household;
use crate::support::model::{OPENAI_KEY, Say};

/// What the model is told when it sends `path` in the family's channel.
fn send(house: &Household, path: &str) -> String {
    house.home.model.script([Say::call("send_file", json!({"path": path})), Say::text("끝")]);
    house.discord.mention(MOM, GENERAL, "보내 줘");
    house.discord.wait_post(GENERAL, "끝");
    house.home.model.last().last_result()
}

fn sent(house: &Household) -> Vec<(String, Vec<u8>)> {
    house
        .discord
        .posts(GENERAL)
        .into_iter()
        .flat_map(|post| post.files)
        .map(|file| (file.name, file.bytes.to_vec()))
        .collect()
}

#[test]
fn a_file_of_the_scope_is_posted() {
    let house = Household::running();
    house.home.write("doc/표/지출.png", [137, 0, 255]);
    assert_eq!(send(&house, "표/지출.png"), "Sent.");
    assert_eq!(sent(&house), [("지출.png".into(), vec![137, 0, 255])], "{:?}", house.discord.texts(GENERAL));
}

#[test]
fn a_file_for_a_closed_channel_follows_the_answer_to_the_askers_dm() {
    let house = Household::running();
    house.home.write("doc/지출.png", [137, 0, 255]);
    house.discord.set_access(GENERAL, Access::ReadOnly);
    house.home.model.script([Say::call("send_file", json!({"path": "지출.png"})), Say::text("끝")]);
    house.discord.mention(DAD, GENERAL, "보내 줘");
    let dm = house.discord.dm(DAD);
    house.discord.wait_post(dm, "끝");
    assert_eq!(house.discord.posts(dm)[0].files[0].name, "지출.png");
}

#[test]
fn a_file_that_is_too_large_or_not_the_scopes_is_refused_with_the_cause() {
    let house = Household::running();
    let (home, diary) = (&house.home, format!("private/{DAD}/일기.txt"));
    home.write(&diary, "비밀");
    home.write("doc/key.txt", format!("key: {OPENAI_KEY}"));
    fs::File::create(home.path("doc/video.mp4")).unwrap().set_len(4 << 30).unwrap();
    symlink(home.path(&diary), home.path("doc/link.txt")).unwrap();
    fs::hard_link(home.path(&diary), home.path("doc/hard.txt")).unwrap();
    let cases = [
        ("video.mp4", "It is 4096.0 MB, and the chat takes at most 20 MB"),
        (&format!("../{diary}"), "outside this conversation's folders"),
        ("$U1Z_HOME/.u1z/u1z.db", "outside this conversation's folders"),
        ("link.txt", "outside this conversation's folders"),
        ("hard.txt", "hard link"),
        ("key.txt", "holds a password or key"),
        ("none.txt", "No such file"),
    ];
    for (path, cause) in cases {
        let told = send(&house, path);
        assert!(told.contains(cause), "{path}: {told}");
    }
    assert_eq!(sent(&house), []);
}
