//! The database keeps what was said, and little else.

use super::*;

const DATABASE: &str = ".u1z/u1z.db";

fn number(home: &Home, query: &str) -> i64 {
    home.database().query_row(query, [], |row| row.get(0)).unwrap()
}

/// A database of the format in which every conversation kept its prompt: 150 that have ended, and one that runs.
fn write_format_9(home: &Home) {
    fs::create_dir_all(home.path(".u1z")).unwrap();
    let database = rusqlite::Connection::open(home.path(DATABASE)).unwrap();
    let migrations = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/migrations")).unwrap();
    let mut migrations: Vec<_> = migrations.map(|entry| entry.unwrap().path()).collect();
    migrations.sort();
    let schema: String = migrations[..9].iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    let rows = r#"
        WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 151)
        INSERT INTO conversations (channel_id, scope, model, system_prompt, last_message_at, memorized, place, ended)
            SELECT 'terminal-0', 'user/0', 'gpt-5.2', printf('옛 프롬프트 %.100000c', '.'), unixepoch() * 1000, n < 151,
                '{"channel":{"Terminal":0},"scope":{"Member":0},"parent":null,"address":{"Channel":{"Terminal":0}}}', n < 151
            FROM up;
        INSERT INTO conversation_messages (conversation_id, role, content, created_at)
            VALUES (1, 'user', '{"kind":"message","id":1,"author":{"id":0,"name":"나"},"text":"보일러 고쳤어"}', 0);"#;
    database
        .execute_batch(&format!("PRAGMA secure_delete = ON; BEGIN; {schema} {rows} PRAGMA user_version = 9; COMMIT;"))
        .unwrap();
    database.execute_batch("PRAGMA journal_mode = WAL").unwrap();
}

#[test]
fn an_ended_conversation_keeps_only_what_was_said() {
    let home = Home::new();
    home.write(".u1z/memory/user/0/260101.md", "- 기록\n".repeat(10_000));
    home.write("doc/안내.md", "긴 안내문 ".repeat(100));
    home.model.script([Say::call("search_doc", json!({"query": "안내문"})), Say::text("김 기사님이요")]);
    home.chat("보일러 누가 고쳤지?");
    assert_eq!(number(&home, "SELECT count(*) FROM running_prompts"), 1);
    home.chat("/new");

    assert_eq!(number(&home, "SELECT count(*) FROM running_prompts"), 0);
    assert_eq!(number(&home, "SELECT count(*) FROM conversation_messages"), 2);
    assert!(home.run(&["search", "보일러", "--member", "0"]).success().contains("u1z: 김 기사님이요"));
}

#[test]
fn an_old_home_gives_its_space_back_and_goes_on_where_it_was() {
    let home = Home::new();
    write_format_9(&home);
    home.chat("안녕");
    assert!(home.model.last().system().starts_with("옛 프롬프트"));
    assert!(home.run(&["search", "보일러", "--member", "0"]).success().contains("보일러 고쳤어"));
    for file in [DATABASE, ".u1z/u1z.db.v9.bak"] {
        assert!(fs::metadata(home.path(file)).unwrap().len() < 1 << 20, "{file}");
    }
}

mod sandboxed {
    use std::path::Path;
    use std::process::Command;

    use super::*;

    /// Upgrades a database with 15 MB of prompts and `said_mb` of talk, with 1 MB free.
    /// Gives the KB that the home then takes. The card's files are left in `after`.
    fn upgrade_on_a_full_card(home: &Home, said_mb: i64, temporary_files: &Path) -> u64 {
        write_format_9(home);
        let talk = "WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < ?1 * 10)
            INSERT INTO conversation_messages (conversation_id, role, content, created_at)
            SELECT 2, 'tool', json_object('kind', 'result', 'call', 'a', 'text', printf('%.100000c', 'x')), 0 FROM up";
        rusqlite::Connection::open(home.path(DATABASE)).unwrap().execute(talk, [said_mb]).unwrap();
        let old = home.outside("old.db");
        fs::rename(home.path(DATABASE), &old).unwrap();
        let card_kb = fs::metadata(&old).unwrap().len() / 1024 + 1024;
        let script = format!(
            r#"mount -t tmpfs -o size={card_kb}k tmpfs "$U1Z_HOME" && cd "$U1Z_HOME" && mkdir .u1z && cp "$0" {DATABASE} &&
               "$@" && cp -r .u1z "${{0%/*}}/after" && du -sk ."#
        );
        let search = home.command(&["search", "보일러", "--member", "0"]);
        let mut on_card = Command::new("unshare");
        on_card.args(["-Urm", "sh", "-c", &script]).arg(old).arg(search.get_program()).args(search.get_args());
        on_card.env_clear().envs(search.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let ran = on_card.env("SQLITE_TMPDIR", temporary_files).output().unwrap();
        let said = String::from_utf8_lossy(&ran.stdout);
        assert!(ran.status.success() && said.contains("보일러 고쳤어"), "{ran:?}");
        said.lines().last().unwrap().trim_end_matches(['.', '\t']).parse().unwrap()
    }

    #[test]
    fn an_old_home_is_upgraded_whole_on_a_full_card_and_gives_its_space_back() {
        for (said_mb, is_copied, has_second_disk) in [(3, true, false), (12, false, false), (12, false, true)] {
            let home = Home::new();
            let temporary_files = if has_second_disk { home.outside("") } else { home.path("") };
            let used_kb = upgrade_on_a_full_card(&home, said_mb, &temporary_files);
            let copies = if is_copied { 2 } else { 1 };
            assert!(used_kb.cast_signed() < (copies * said_mb + 2) * 1024, "{used_kb} KB for {said_mb} MB");
            assert_eq!(home.outside("after/u1z.db.v9.bak").exists(), is_copied);

            let file = home.outside("after/u1z.db");
            // Only the running conversation's prompt is left, in which forgetting can find a secret.
            let of_prompts = fs::read(&file).unwrap().chunks(16).filter(|bytes| *bytes == [b'.'; 16]).count() * 16;
            assert!(of_prompts <= 100_000, "{of_prompts}");
            let whole = "SELECT integrity_check, sum(length(content ->> 'text') = 100000)
                FROM pragma_integrity_check, conversation_messages";
            let found = rusqlite::Connection::open(file).unwrap().query_row(whole, [], |row| row.try_into());
            assert_eq!(found, Ok(("ok".to_owned(), said_mb * 10)));
        }
    }
}
