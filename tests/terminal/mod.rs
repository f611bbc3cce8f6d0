//! Scenarios: `u1z chat`.

use serde_json::json;

use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::{Fault, Kind, Say};
use crate::support::terminal::Terminal;

const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const BACKSPACE: &str = "\x7f";

fn chat(home: &Home) -> Terminal {
    let mut terminal = Terminal::open(home, &["chat"]);
    terminal.expect("> ");
    terminal
}

fn write_a_skill() -> Say {
    Say::call(
        "text_editor",
        json!({"command": "create", "path": "$U1Z_HOME/.u1z/skills/tea/SKILL.md", "file_text": "차"}),
    )
}

#[test]
fn backspace_takes_a_whole_syllable_and_work_is_shown() {
    let home = Home::new();
    let mut terminal = chat(&home);
    terminal.enter(&format!("우유{BACKSPACE}산 어디 있지?")).expect("생각하고 있어요").expect("답: 우산 어디 있지?");
    terminal.expect("> ").enter("/usage").expect("$0.0").expect("> ").press(CTRL_D).success();
}

#[test]
fn an_open_chat_goes_on_when_the_server_gives_the_home_its_owner() {
    let mut house = Household::new();
    house.home.unset("U1Z_MEMBERS");
    let mut terminal = chat(&house.home);
    terminal.enter("하나").expect("답: 하나");
    house.start();
    // A process takes half a second to notice another's writes.
    std::thread::sleep(std::time::Duration::from_secs(1));
    terminal.enter("둘").expect("답: 둘").press(CTRL_D).success();
}

#[test]
fn ctrl_c_stops_the_turn_and_the_chat_goes_on() {
    let home = Home::new();
    home.model.script([Say::hang()]);
    let mut terminal = chat(&home);
    terminal.enter("오래 걸리는 일").expect("생각하고 있어요").expect("> ");
    home.model.wait_for(Kind::Conversation, 1);
    terminal.press(CTRL_C).expect("멈췄어요").expect("> ").enter("안녕").expect("답: 안녕");
}

#[test]
fn a_yes_at_the_terminal_approves_and_piped_text_never_does() {
    let home = Home::new();
    home.model.script([write_a_skill(), Say::text("못 했어요"), write_a_skill(), Say::text("저장했어요")]);
    assert_eq!(home.pipe(&["chat"], "스킬 만들어 줘\ny\n").success(), "못 했어요");
    assert!(!home.path(".u1z/skills/tea/SKILL.md").exists());
    chat(&home).enter("다시").expect("y: ").expect("> ").enter("y").expect("저장했어요");
    assert_eq!(home.read(".u1z/skills/tea/SKILL.md"), "차");
}

#[test]
fn a_question_takes_a_hangul_keyboards_answer_and_outlasts_a_slip() {
    for (arguments, answer, saved) in
        [(&["chat"][..], "ㅛ", true), (&["chat"], "거절", false), (&["chat", "해 줘"], "허용", true)]
    {
        let home = Home::new();
        home.model.script([write_a_skill(), Say::text("끝났어요")]);
        let mut terminal = Terminal::open(&home, arguments);
        if arguments.len() == 1 {
            terminal.expect("> ").enter("해 줘");
        }
        terminal.expect("y: 허용").enter("t").expect("y: 허용");
        if arguments.len() == 1 {
            terminal.expect("> ");
        }
        terminal.enter(answer).expect("끝났어요");
        assert_eq!(home.path(".u1z/skills/tea/SKILL.md").exists(), saved, "{answer}");
    }
}

#[test]
fn with_no_model_it_opens_and_its_commands_work() {
    let mut home = Home::new();
    home.unset("OPENAI_API_KEY").unset("GEMINI_API_KEY");
    let mut terminal = Terminal::open(&home, &["chat"]);
    terminal.expect("Ollama").expect("> ").enter("/sysprompt").expect("SKILL").expect("> ").press(CTRL_D).success();
}

#[test]
fn one_shot_prints_only_the_answer_whole_and_without_escape_codes() {
    let home = Home::new();
    let long = format!("```\n{}```", "줄\n".repeat(2000));
    home.model
        .script([Say::call("list", json!({"action": "show"})).saying("볼게요"), Say::text(format!("\x1b[2J{long}"))]);
    let ran = home.run(&["chat", "보여", "줘"]);
    assert!(ran.stderr.contains("볼게요"));
    assert_eq!(ran.success(), format!("[2J{long}"));
    assert_eq!(home.model.last().last_user_text(), "보여 줘");
}

#[test]
fn piped_text_reads_as_clean_text_or_is_refused_with_the_cause() {
    let home = Home::new();
    assert_eq!(home.pipe(&["chat"], "\u{feff}\u{110b}\u{116e}유\r\n빵\r\n").success(), "답: 우유\n빵");
    assert!(home.pipe(&["chat"], b"\xbf\xec\xc0\xaf").failure().contains("not UTF-8"));
    assert!(home.pipe(&["chat"], " \n").failure().contains("nothing to answer"));
    assert!(home.pipe(&["chat"], "가".repeat(100_000)).failure().contains("over 256 KB"));
}

#[test]
fn a_failed_one_shot_exits_with_an_error() {
    let mut home = Home::new();
    home.unset("GEMINI_API_KEY").model.respond(|_| Some(Say::fault(Fault::BadKey)));
    assert!(home.run(&["chat", "안녕"]).failure().contains("OPENAI_API_KEY"));
}

#[test]
fn without_discord_a_reminder_comes_to_the_terminal() {
    let home = Home::new();
    home.model.script([Say::call("schedule", json!({"action": "add", "text": "약 먹기", "at": "2099-01-01T09:00"}))]);
    home.chat("알려 줘");
    home.database().execute("UPDATE jobs SET due = 1", []).unwrap();
    Terminal::open(&home, &["chat"]).expect("약 먹기").expect("[1]");
}
