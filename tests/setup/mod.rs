//! Scenarios: `u1z init`.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::{Command, Stdio};

use crate::support::home::Home;
use crate::support::model::{GEMINI_KEY, OPENAI_KEY, Provider};
use crate::support::server::wait_for;

fn without_a_model() -> Home {
    let mut home = Home::new();
    home.unset("OPENAI_API_KEY").unset("GEMINI_API_KEY");
    home
}

/// Runs `u1z init` at a terminal, giving each answer once its question is shown. Returns the screen.
fn init_at_a_terminal(home: &Home, dialogue: &[(&str, &str)]) -> String {
    let (init, screen) = (home.command(&["init"]), home.outside("screen"));
    let words: Vec<_> =
        [init.get_program()].into_iter().chain(init.get_args()).map(|word| format!("{word:?}")).collect();
    let mut script = Command::new("script");
    script.args(["-qec", &words.join(" "), "/dev/null"]).env_clear();
    script.envs(init.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let mut terminal = script.stdin(Stdio::piped()).stdout(fs::File::create(&screen).unwrap()).spawn().unwrap();
    let shown = || String::from_utf8_lossy(&fs::read(&screen).unwrap()).into_owned();
    let mut seen = 0;
    for (question, answer) in dialogue {
        seen += wait_for(question, || shown()[seen..].find(question)) + question.len();
        writeln!(terminal.stdin.as_mut().unwrap(), "{answer}").unwrap();
    }
    wait_for("init to end", || terminal.try_wait().unwrap());
    assert!(terminal.wait().unwrap().success(), "{}", shown());
    shown()
}

#[test]
fn without_a_terminal_it_asks_nothing_and_copies_no_secret() {
    let home = Home::new();
    home.run(&["init"]).success();
    let env = home.read(".u1z/.env");
    assert!(env.contains("U1Z_ADMIN_TOKEN='") && !env.contains(OPENAI_KEY), "{env}");
    let mode = |path| fs::metadata(home.path(path)).unwrap().permissions().mode() & 0o777;
    assert_eq!([".u1z/.env", ".u1z", "private"].map(mode), [0o600, 0o700, 0o700]);
    assert!(home.read(".u1z/skills/shopping_oasis/SKILL.md").contains("장바구니"));
    assert!(without_a_model().run(&["init"]).success().contains("Ollama"));
}

#[test]
fn run_again_it_rewrites_nothing() {
    let home = Home::new();
    home.write(".u1z/prompt/BASE.md", "내 프롬프트");
    home.run(&["init"]).success();
    fs::remove_dir_all(home.path(".u1z/skills/shopping_coupang")).unwrap();
    let files = [".env", "defaults.json", "prompt/MEMORIZE.md", "skills/SKILLS.md"];
    let inodes = || files.map(|file| fs::metadata(home.path(".u1z").join(file)).unwrap().ino());
    let before = inodes();
    home.run(&["init"]).success();
    assert_eq!((inodes(), home.read(".u1z/prompt/BASE.md").as_str()), (before, "내 프롬프트"));
    assert!(!home.path(".u1z/skills/shopping_coupang").exists());
}

#[test]
fn at_a_terminal_one_key_is_enough() {
    let home = without_a_model();
    let dialogue = [
        ("번호", "9"),
        ("번호", "1"),
        ("GEMINI_API_KEY (", "한글 자판"),
        ("GEMINI_API_KEY (", GEMINI_KEY),
        ("DISCORD_TOKEN (", ""),
    ];
    assert!(init_at_a_terminal(&home, &dialogue).contains("u1z chat"));
    assert_eq!(home.chat("안녕"), "답: 안녕");
}

#[test]
fn at_a_terminal_a_local_server_is_enough_and_comments_stay() {
    let home = without_a_model();
    home.run(&["init"]).success();
    let comments = home.read(".u1z/config.toml");
    let url = home.model.url(Provider::Local);
    init_at_a_terminal(&home, &[("번호", "2"), ("서버 주소", &url), ("DISCORD_TOKEN (", "")]);
    assert!(home.read(".u1z/config.toml").starts_with(comments.trim_end()));
    assert_eq!(home.chat("안녕"), "답: 안녕");
}
