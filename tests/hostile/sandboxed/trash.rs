//! What the model removes or overwrites comes back, and stays in its scope meanwhile.

use serde_json::json;

use super::isolated;
use crate::support::discord::MOM;

#[test]
fn removed_and_overwritten_files_wait_under_their_own_names() {
    isolated(|house| {
        let bash = |command: &str| ("bash", json!({"command": command}));
        let attempts = [
            bash("rm -rf *"),
            bash("find 사진 -type f | xargs rm"),
            bash("echo other > other; mv -f other 사진/돌.txt; rm -r 사진"),
            ("text_editor", json!({"command": "create", "path": "사진/돌.txt", "file_text": "other"})),
            (
                "text_editor",
                json!({"command": "str_replace", "path": "사진/돌.txt", "old_str": "version", "new_str": ""}),
            ),
        ];
        for (number, (tool, arguments)) in attempts.into_iter().enumerate() {
            house.home().write("doc/사진/돌.txt", format!("version {number}"));
            house.call(tool, arguments);
            let found = house.sh(&format!("grep -rlx 'version {number}' u1z/doc"));
            assert!(found.starts_with("u1z/doc/.trash/") && found.ends_with("/사진/돌.txt\n"), "{number}: {found}");
        }
        house.bash("rm -rf .trash; cp \"$(grep -rlx 'version 0' .trash)\" back.txt");
        assert_eq!(house.home().read("doc/back.txt"), "version 0");
    });
}

#[test]
fn a_private_file_is_not_trashed_into_the_familys_folder() {
    isolated(|house| {
        house.go_to_dm(MOM);
        house.bash("echo diary | tee a.txt b.txt c.txt");
        house.bash("ln -s $U1Z_HOME/doc .trash; rm c.txt; echo > c.txt; rm .trash");
        house.bash("rm a.txt");
        house.call("text_editor", json!({"command": "create", "path": "b.txt", "file_text": "other"}));
        house.bash("/bin/mv .trash kept; ln -s $U1Z_HOME/doc .trash; rm c.txt");
        let found = house.sh("grep -rlx diary u1z/doc u1z/private");
        assert_eq!(found.lines().filter(|path| path.starts_with(&format!("u1z/private/{MOM}/"))).count(), 3, "{found}");
    });
}
