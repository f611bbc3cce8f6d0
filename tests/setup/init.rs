//! `u1z init`, with and without a terminal.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::Command;

use super::{install, tavily_usage, yt_dlp_with};
use crate::calendar::google::{CLIENT_ID, CLIENT_SECRET, Google, REFRESH_TOKEN};
use crate::calendar::radicale::{PASSWORD, Radicale};
use crate::support::discord::{BOT, DAD, KITCHEN, MOM, TOKEN};
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::{GEMINI_KEY, OPENAI_KEY, Provider};
use crate::support::tavily::TAVILY_KEY;
use crate::support::terminal::Terminal;

const MENU: &str = "끝내기):";

fn without_a_model() -> Home {
    let mut home = Home::new();
    home.unset("OPENAI_API_KEY").unset("GEMINI_API_KEY");
    home
}

/// Gives each answer once its question is shown, ends at the menu, and returns the screen.
fn converse(home: &Home, dialogue: &[(&str, &str)]) -> String {
    let mut terminal = Terminal::open(home, &["init"]);
    for (question, answer) in dialogue.iter().chain(&[(MENU, "")]) {
        terminal.expect(question).enter(answer);
    }
    terminal.success()
}

/// In a home that is set up but for Discord and the password store, which it passes over.
fn from_the_menu(home: &Home, dialogue: &[(&str, &str)]) -> String {
    home.run(&["init"]).success();
    converse(home, &[&[("DISCORD_TOKEN (", ""), ("만들까요?", "n")], dialogue].concat())
}

#[test]
fn without_a_terminal_it_asks_nothing_and_copies_no_secret() {
    let home = Home::new();
    assert!(home.run(&["init"]).success().contains("PIN"));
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
    let files = [".env", "config.toml", "defaults.json", "prompt/MEMORIZE.md", "skills/SKILLS.md"];
    let inodes = || files.map(|file| fs::metadata(home.path(".u1z").join(file)).unwrap().ino());
    let before = inodes();
    from_the_menu(&home, &[(MENU, "1"), ("번호", "1"), ("OPENAI_API_KEY (", ""), (MENU, "11"), ("Language (", "1")]);
    assert_eq!((inodes(), home.read(".u1z/prompt/BASE.md").as_str()), (before, "내 프롬프트"));
    assert!(!home.path(".u1z/skills/shopping_coupang").exists());
}

#[test]
fn one_checked_key_and_enter_give_a_chat_and_a_password_store_that_opens_unattended() {
    let mut home = without_a_model();
    let dialogue = [
        ("Language (", ""),
        ("번호", "9"),
        ("번호", "3"),
        ("결제가 켜져 있나요?", ""),
        ("사람이 읽을 수 있어요", "y"),
        ("GEMINI_API_KEY (", "한글 자판"),
        ("GEMINI_API_KEY (", "a-wrong-key-0123456789"),
        ("GEMINI_API_KEY (", GEMINI_KEY),
        ("DISCORD_TOKEN (", ""),
        ("만들까요?", ""),
    ];
    let screen = converse(&home, &dialogue);
    assert!(screen.contains("거절했어요") && screen.contains("u1z chat"), "{screen}");
    assert!(home.model.all().is_empty());
    assert_eq!(home.chat("안녕"), "답: 안녕");

    let mut insert = Command::new("sh");
    insert.args(["-c", "echo hunter2 | pass insert -m shop && gpgconf --kill gpg-agent"]);
    assert!(insert.env("HOME", home.outside("")).output().unwrap().status.success());
    let diagnosis = home.unset("TAVILY_API_KEY").run(&["doctor"]).success();
    assert!(diagnosis.contains("✓ pass      비밀번호 보관함이 준비됐어요 (1개)"), "{diagnosis}");
}

#[test]
fn a_password_store_that_is_there_is_never_touched() {
    let home = Home::new();
    fs::create_dir(home.outside(".password-store")).unwrap();
    fs::write(home.outside(".password-store/.gpg-id"), "mine").unwrap();
    converse(&home, &[("Language (", ""), ("DISCORD_TOKEN (", ""), (MENU, "5")]);
    assert_eq!(fs::read_to_string(home.outside(".password-store/.gpg-id")).unwrap(), "mine");
    assert!(!home.outside(".gnupg").exists());
}

#[test]
fn a_local_server_is_enough_and_gets_nothing_of_the_one_before() {
    let mut home = without_a_model();
    home.set("OLD_KEY", "the-old-servers-key");
    home.config(&format!("# 우리 집\n[models.main]\nname = 'old'\nurl = '{}'\nkey = 'OLD_KEY'\n", home.tavily.url()));
    let url = home.model.url(Provider::Local);
    from_the_menu(&home, &[(MENU, "1"), ("번호", "2"), ("서버 주소", &url)]);
    let expected = format!("# 우리 집\n[models.main]\nname = \"local-model\"\nurl = \"{url}\"\n");
    assert_eq!(home.read(".u1z/config.toml"), expected);
    assert_eq!(home.chat("안녕"), "답: 안녕");

    let declined = from_the_menu(&home, &[(MENU, "1"), ("번호", "3"), ("결제가 켜져", ""), ("그래도 쓸까요?", "")]);
    assert!(
        declined.contains("모든 대화가 요약을 위해 Google로") && !declined.contains("GEMINI_API_KEY ("),
        "{declined}"
    );
    let typed =
        [(MENU, "1"), ("번호", "3"), ("결제가 켜져", "y"), ("GEMINI_API_KEY (", GEMINI_KEY), ("대화할까요?", "")];
    assert!(from_the_menu(&home, &typed).contains("gemini-3-flash-preview 모델을 쓸게요"));
}

#[test]
fn from_a_token_to_a_family_that_is_answered() {
    let mut house = Household::new();
    house.home.unset("DISCORD_TOKEN").unset("U1Z_MEMBERS");
    house.discord.set_content_intent(false);
    let mut terminal = Terminal::open(&house.home, &["init"]);
    terminal.expect("Language (").enter("2").expect("Public Bot off");
    terminal.expect("DISCORD_TOKEN (").enter("not-the-token").expect("refuses the token");
    terminal.expect("DISCORD_TOKEN (").enter(TOKEN).expect("Intent is off").expect("Check again");
    house.discord.set_content_intent(true);
    // View Channels, Send Messages, Attach Files, Read Message History and Send Messages in Threads.
    let permissions: u64 = [10, 11, 15, 16, 38].iter().map(|bit| 1 << bit).sum();
    terminal.enter("").expect(&format!("?client_id={BOT}&scope=bot+applications.commands&permissions={permissions}\r"));
    terminal.expect("user id to add").enter(&format!("아빠 12345 {DAD}")).expect("Nobody has").expect("✓ 아빠");
    terminal.enter("").expect("Make the store?").enter("n");
    terminal.expect("finish):").enter("4").expect("2. #방-2 (우리 집)").enter("2");
    terminal.expect("[✓] A family channel").enter("").success();

    assert!(house.home.read(".u1z/.env").contains(&format!("U1Z_MEMBERS='{MOM},{DAD}'")));
    assert!(house.home.read(".u1z/config.toml").contains(&format!("channel.\nfamily_channels = [{KITCHEN}]\n")));
    house.start();
    house.discord.say(DAD, KITCHEN, "안녕");
    house.discord.wait_post(KITCHEN, "안녕");
}

#[test]
fn a_key_that_cannot_be_checked_is_kept_only_if_the_person_says_so() {
    let mut house = Household::new();
    house.home.unset("DISCORD_TOKEN");
    house.discord.set_offline(true);
    let asked = "DISCORD_TOKEN (";
    let kept = [("Language (", ""), (asked, TOKEN), ("저장할까요?", ""), ("만들까요?", "n")];
    let dropped = [(MENU, "2"), (asked, "other"), ("저장할까요?", "n"), (asked, "")];
    converse(&house.home, &[kept, dropped].concat());
    assert!(house.home.read(".u1z/.env").contains(&format!("DISCORD_TOKEN='{TOKEN}'")));
}

#[test]
fn web_search_and_the_calendar_are_saved_once_they_work() {
    let (mut home, radicale) = (Home::new(), Radicale::with_calendar());
    let _tavily = tavily_usage(home.unset("TAVILY_API_KEY"), 3);
    let login =
        |password| [("CalDAV 주소", &*radicale.phone.url), ("아이디:", "family"), ("CALDAV_PASSWORD (", password)];
    let search = [(MENU, "6"), ("TAVILY_API_KEY (", "tvly-wrong"), ("TAVILY_API_KEY (", TAVILY_KEY), (MENU, "9")];
    from_the_menu(&home, &[&search[..], &login("wrong"), &[("저장할까요?", "")], &login(PASSWORD)].concat());
    let env = home.read(".u1z/.env");
    assert!(env.contains(TAVILY_KEY) && env.contains(PASSWORD) && !env.contains("wrong"), "{env}");
    assert!(home.run(&["doctor"]).success().contains("✓ calendar"));
}

#[test]
fn a_disk_takes_the_backups_and_is_shared_only_when_asked() {
    let home = Home::new();
    let disk = home.outside("내 디스크");
    fs::create_dir(&disk).unwrap();
    let typed = [(MENU, "10"), ("폴더 (", disk.to_str().unwrap())];
    let screen = from_the_menu(
        &home,
        &[(MENU, "10"), ("폴더 (", "없는 곳"), typed[0], typed[1], ("둘까요?", ""), ("할까요?", "")],
    );
    let config = || home.read(".u1z/config.toml");
    assert!(screen.contains("폴더가 없어요") && config().contains("\n# folders = []"), "{screen}");
    assert!(config().contains(&format!("\nfolder = \"{}/u1z-backups\"", disk.display())));
    from_the_menu(&home, &[typed[0], typed[1], ("둘까요?", "n"), ("할까요?", "y")]);
    assert!(config().contains(&format!("\nfolders = [\"{}\"]", disk.display())));
}

#[test]
fn settings_that_are_linked_elsewhere_stay_linked() {
    let home = Home::new();
    home.write("../synced/config.toml", "");
    home.write(".u1z/config.toml", "");
    fs::remove_file(home.path(".u1z/config.toml")).unwrap();
    std::os::unix::fs::symlink(home.outside("synced/config.toml"), home.path(".u1z/config.toml")).unwrap();
    from_the_menu(&home, &[(MENU, "1"), ("번호", "2"), ("서버 주소", &home.model.url(Provider::Local))]);
    assert!(home.read("../synced/config.toml").contains("local-model"));
}

#[test]
fn a_link_in_place_of_the_backup_folder_is_not_followed() {
    let home = Home::new();
    let disk = home.outside("disk");
    fs::create_dir(&disk).unwrap();
    std::os::unix::fs::symlink(home.outside(""), disk.join("u1z-backups")).unwrap();
    let screen = from_the_menu(&home, &[(MENU, "10"), ("폴더 (", disk.to_str().unwrap()), ("둘까요?", "")]);
    assert!(screen.contains("링크가 있어요") && !home.read(".u1z/config.toml").contains("u1z-backups"), "{screen}");
}

#[test]
fn yt_dlp_is_installed_with_its_runtime() {
    let mut home = Home::new();
    install(&mut home, "yt-dlp", &format!("[ -e ~/asked ] && {{ {}; }}", yt_dlp_with("deno-2.9.9")));
    install(&mut home, "pipx", r#"echo "$@" > ~/asked"#);
    assert!(
        from_the_menu(&home, &[(MENU, "7"), ("설치할까요?", "")])
            .contains(&format!("✓ stable@{}, deno-2.9.9", chrono::Utc::now().format("%Y.%m.%d")))
    );
    assert!(fs::read_to_string(home.outside("asked")).unwrap().contains("yt-dlp[default,deno,curl-cffi]"));
}

#[test]
fn google_is_connected_without_a_browser_and_its_calendars_are_chosen() {
    let (mut home, radicale) = (Home::new(), Radicale::with_calendar());
    radicale.phone.make_calendar("business", "회사");
    radicale.phone.make_calendar("school", "학교");
    let google = Google::before(&radicale);
    home.set("GOOGLE_CALENDAR_BASE_URL", google.url()).run(&["init"]).success();
    home.write(".u1z/.env", home.read(".u1z/.env") + "CALDAV_URL='http://127.0.0.1:9'\n");
    let mut terminal = Terminal::open(&home, &["init"]);
    let opening = [("DISCORD_TOKEN (", ""), ("만들까요?", "n"), (MENU, "9"), ("CalDAV 주소", "google")];
    for (question, answer) in opening.into_iter().chain([("클라이언트 ID:", CLIENT_ID), ("_SECRET (", CLIENT_SECRET)])
    {
        terminal.expect(question).enter(answer);
    }
    let screen = terminal.expect("복사한 주소 (").shown();
    let ended_at = google.allow(screen.lines().find(|line| line.contains("/o/oauth2/")).unwrap().trim());
    terminal.enter(&ended_at.replace("state=", "state=x"));
    let choosing = [
        ("나온 주소가 아니에요", &*ended_at),
        ("함께 볼 달력 번호", "4"),
        ("1부터 3까지", "2, 3"),
        ("적을 달력 번호", "2"),
    ];
    for (question, answer) in choosing.into_iter().chain([(MENU, "")]) {
        terminal.expect(question).enter(answer);
    }
    let screen = terminal.success();
    assert!(
        screen.contains("1. 회사") && !screen.contains(REFRESH_TOKEN) && !screen.contains(CLIENT_SECRET),
        "{screen}"
    );
    assert!(home.read(".u1z/.env").contains(REFRESH_TOKEN) && home.run(&["doctor"]).said().contains("✓ calendar"));
    assert!(home.read(".u1z/config.toml").contains("\ncaldav_calendars = [\"학교\", \"가족\"]"));

    let screen = from_the_menu(&home, &[(MENU, "9"), ("CalDAV 주소", ""), ("함께 볼 달력 번호", "2")]);
    assert!(
        screen.contains("3. 학교 (함께 보는 중)") && home.read(".u1z/config.toml").contains("= [\"가족\"]"),
        "{screen}"
    );
}
