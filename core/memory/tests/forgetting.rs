use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::*;
use crate::base::StoreResult;
use crate::memory::forget::MockForgetStore;
use crate::search::MockIndex;
use crate::testing::{caller, dm};
use crate::tool::{Effect, Instructions, MockPermit, ProposedAction, Refusal, ToolPort, ToolResult};
use crate::transcript::{Call, Raw};
use crate::words::Words;

/// Calls the tool in mum's DM. The database and the index expect `erasures` erasures.
fn call(
    memory: &Arc<FakeMemory>,
    arguments: Value,
    approve: bool,
    erasures: usize,
) -> (ToolResult, Vec<ProposedAction>) {
    let (mut store, mut index) = (MockForgetStore::new(), MockIndex::new());
    store.expect_lines_said().return_const(StoreResult::Ok(BTreeSet::new()));
    store.expect_erase().times(erasures).return_const(Ok(()));
    store.expect_wipe().times(erasures).return_const(Ok(()));
    index.expect_purge().times(erasures).return_const(Ok(()));
    let forgetter = Forgetter::new(memory.clone(), Arc::new(store), Arc::new(index), Words::Korean);
    let clock = FakeClock::at(seoul("2027-03-05T07:30"));
    let tool = MemoryTool::new(memory.clone(), Arc::new(forgetter), clock.clone(), Seoul);
    let (mut member, asked) = (MockPermit::new(), Arc::new(Mutex::new(Vec::new())));
    let seen = asked.clone();
    member.expect_ask().returning(move |proposed| {
        lock(&seen).push(proposed);
        if approve { Ok(()) } else { Err(Refusal("no".into())) }
    });
    let result = clock.run(tool.call(&caller(mum(), dm(&mum())), &member, &arguments.to_string()));
    (result, lock(&asked).clone())
}

fn household(memory: &FakeMemory) -> String {
    futures::executor::block_on(memory.read(&MemoryFile::Household)).unwrap()
}

#[test]
fn a_note_is_one_line_of_todays_page_however_often_it_is_given() {
    let memory = Arc::default();
    for _ in 0..2 {
        let (result, asked) = call(&memory, json!({"action": "remember", "text": "커피는\n라테"}), false, 0);
        assert!(result.is_ok() && asked.is_empty());
    }
    for senseless in [" ".to_owned(), "가".repeat(1001)] {
        assert!(call(&memory, json!({"action": "remember", "text": senseless}), true, 0).0.is_err());
    }
    assert_eq!(memory.of(SCOPE), files(&[("270305.md", "- 커피는 라테\n")]));
}

#[test]
fn the_households_memory_changes_only_as_the_gate_allows() {
    let memory = Arc::default();
    let remember = json!({"action": "remember", "text": "아이 땅콩 알레르기", "household": true});
    let (_, asked) = call(&memory, remember.clone(), false, 0);
    assert_eq!(
        asked,
        [ProposedAction::new([Effect::WriteInstructions(Instructions::HouseholdMemory)], "아이 땅콩 알레르기")]
    );
    assert_eq!(household(&memory), "");
    call(&memory, remember, true, 0).0.unwrap();

    let (result, asked) = call(&memory, json!({"action": "forget", "text": "땅콩"}), true, 0);
    assert!(result.unwrap().text.contains("household: true") && asked.is_empty());
    assert_eq!(household(&memory), "- 아이 땅콩 알레르기\n");
    call(&memory, json!({"action": "forget", "text": "땅콩", "household": true}), true, 1).0.unwrap();
    assert_eq!(household(&memory), "");
}

#[test]
fn forgetting_shows_what_matches_and_waits_for_approval() {
    let memory = Arc::<FakeMemory>::default();
    memory.put(SCOPE, "270301.md", "- 금고 번호는 4821\n- 커피는 라테\n");
    memory.put(SCOPE, "archive/261201.md", "- 금고의 번호를 바꿈");
    let (before, forget) = (memory.of(SCOPE), json!({"action": "forget", "text": "금고 번호는"}));
    let (refused, asked) = call(&memory, forget.clone(), false, 0);
    assert!(refused.is_err() && memory.of(SCOPE) == before);
    assert_eq!(
        asked,
        [ProposedAction::new([Effect::Forget], "기억에서 2줄:\n• 금고 번호는 4821\n• 금고의 번호를 바꿈")]
    );
    assert!(call(&memory, forget, true, 1).0.unwrap().rewrote_history);
    assert_eq!(memory.of(SCOPE), files(&[("270301.md", "- 커피는 라테\n"), ("archive/261201.md", "")]));
}

#[test]
fn nothing_goes_unseen_however_much_matches() {
    let memory = Arc::<FakeMemory>::default();
    memory.put(SCOPE, "270301.md", &(0..40).map(|day| format!("- {day}일 병원\n")).collect::<String>());
    let (_, asked) = call(&memory, json!({"action": "forget", "text": "병원"}), false, 0);
    assert_eq!(asked[0].action.matches("병원").count(), 40);
}

#[test]
fn words_match_whatever_their_case_form_or_particle() {
    let check = |asked: &str, line: &str, matches| {
        assert_eq!(Erasure::of(asked, SCOPE, false).unwrap().matches(line), matches, "{asked} in {line}");
    };
    check("notion 배포는", "배포를 Notion에 적음", true);
    check("\"우유\"", "\u{110b}\u{116e}\u{110b}\u{1172}", true);
    check("번호는 4821이다.", "번호 4821", true);
    check("금고번호", "금고 번호는 비밀", true);
    check("비밀번호|비번", "현관 비번", true);
    check("- 금고는 안방\n- 열쇠는 서랍", "열쇠를 서랍에 둠", true);
    check("엄마의 금고 번호는 4821", "비번 4821이야", true);
    check("기사님 010-1234-5678", "01012345678로 전화", true);
    for note in ["김 기사(4821)", "비번:4821", "비번 4821로 변경", "비번 4821임", "비번은 4821번이고"]
    {
        check(note, "4821이야", true);
    }
    check("5678", "010-1234-5678", true);
    check("4821", "[엄마 <@948210>] 안녕", false);
    for shared in ["2027", "2027-03-05", "03-05", "5000", "4821원", "<@4821>", "엄마(<@4821>)", "nas.local:8080"] {
        check(&format!("금고 {shared}"), &format!("소풍 {shared}"), false);
    }
    check("아이", "아빠", false);
    check("금고 번호", "전화 번호", false);
    assert_eq!(["", "가", " - ."].map(|text| Erasure::of(text, SCOPE, false)), [None, None, None]);
}

#[test]
fn a_conversation_keeps_its_shape_its_instructions_and_all_else() {
    let conversation = |said: [&str; 3], raw: Option<Raw>| {
        let arguments = json!({"action": "forget", "text": said[2]}).to_string();
        let calls = vec![Call { id: "1".into(), name: "memory".into(), arguments }];
        let reply =
            |text: &str, calls| Entry::Reply(Reply { text: text.into(), calls, raw: raw.clone(), ..Reply::default() });
        let (first, second) = (message(&format!("안녕\n{}", said[0])), message("우유 사줘"));
        vec![first, reply(said[1], vec![]), second, reply("네", vec![]), reply("", calls)]
    };
    let raw = Raw { model: "main".into(), json: "4821".into() };
    let mut entries = conversation(["금고는 4821", "4821, 알겠어요", "금고"], Some(raw));
    let prompt = |note| {
        format!("금고 조심\n<memory of=\"household\">\n금고 안방\n</memory>\n<memory of=\"user/1\">\n{note}</memory>\n")
    };
    let (erasure, mut stored) = (Erasure::of("금고", SCOPE, false).unwrap(), prompt("- 금고 4821\n"));

    assert!(!erasure.strike_conversation(Scope::Member(UserId(2)), &mut String::new(), &mut entries));
    assert_eq!(erasure.lines_in(entries.clone(), false), ["금고는 4821"]);
    assert!(erasure.strike_conversation(SCOPE, &mut stored, &mut entries));
    assert_eq!((stored, entries), (prompt(""), conversation(["[forgotten]"; 3], None)));
}

#[test]
fn a_new_note_that_waits_behind_the_forgetting_stays_whole() {
    let call =
        |id: &str, arguments: Value| Call { id: id.into(), name: "memory".into(), arguments: arguments.to_string() };
    let step = |old: &str, searched: &str| {
        let forget = call("1", json!({"action": "forget", "text": old}));
        let remember = call("2", json!({"action": "remember", "text": "금고 번호는 7392"}));
        let calls = vec![forget, remember, call("3", json!({"query": searched}))];
        [Entry::Reply(Reply { calls, ..Reply::default() }), Entry::Started { call: "1".into() }]
    };
    let mut entries = step("금고 번호", "금고 번호");
    Erasure::of("금고 번호", SCOPE, false).unwrap().strike_conversation(SCOPE, &mut String::new(), &mut entries);
    assert_eq!(entries, step("[forgotten]", "[forgotten]"));
}
