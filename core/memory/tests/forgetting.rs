use std::collections::BTreeSet;

use futures::executor::block_on;
use serde_json::{Value, json};

use super::*;
use crate::base::{Lifecycle, StoreError, TurnOutcome};
use crate::memory::forgetting::MockForgetStore;
use crate::search::MockIndex;
use crate::testing::family;
use crate::tool::{Effect, ToolResult};
use crate::transcript::{Call, Raw};
use crate::words::Words;

/// Its conversations hold `said`. Erasing from them gives each of `erased` in turn, and must be tried that often.
fn forgetter(memory: &Arc<FakeMemory>, said: &[&str], erased: Vec<Result<(), StoreError>>) -> Forgetter {
    let (mut store, mut index) = (MockForgetStore::new(), MockIndex::new());
    let unfinished = Arc::new(Mutex::new(Vec::new()));
    let (begun, ended) = (unfinished.clone(), unfinished.clone());
    store.expect_lines_said().return_const(Ok(BTreeSet::from_iter(said.iter().map(|line| line.to_string()))));
    store.expect_begin_erasure().returning(move |erasure| {
        lock(&begun).push(erasure.clone());
        Ok(())
    });
    store.expect_unfinished_erasures().returning(move || Ok(lock(&unfinished).clone()));
    store.expect_end_erasure().returning(move |_| {
        lock(&ended).clear();
        Ok(())
    });
    store.expect_wipe().return_const(Ok(()));
    index.expect_purge().times(erased.iter().flatten().count()).return_const(Ok(()));
    let mut erased = erased.into_iter();
    store.expect_erase().times(erased.len()).returning(move |_| erased.next().unwrap());
    Forgetter::new(memory.clone(), Arc::new(store), Arc::new(index), family(), Words::Korean)
}

/// In mum's DM.
fn forget(forgetter: &Forgetter, keywords: &str, household: bool, approve: bool) -> (ToolResult, Vec<ProposedAction>) {
    let (member, asked) = member(approve);
    let result = block_on(forgetter.forget(&caller(mum(), dm(&mum())), &member, keywords, household));
    (result, lock(&asked).clone())
}

fn memory_call(id: &str, arguments: Value) -> Call {
    Call { id: id.into(), name: "memory".into(), arguments: arguments.to_string() }
}

fn step(text: &str, calls: Vec<Call>) -> Entry {
    Entry::Reply(Reply { text: text.into(), calls, ..Reply::default() })
}

#[test]
fn the_households_memory_goes_only_when_it_is_named() {
    let memory = Arc::default();
    set_household(&memory, "- 아이 땅콩 알레르기\n");
    let forgetter = forgetter(&memory, &[], vec![Ok(())]);
    let (result, asked) = forget(&forgetter, "땅콩", false, true);
    assert!(result.unwrap().text.contains("household: true") && asked.is_empty());
    assert_eq!(household(&memory), "- 아이 땅콩 알레르기\n");
    assert_eq!(forget(&forgetter, "땅콩", true, true).1[0].effects, [Effect::Forget, Effect::EraseHouseholdMemory]);
    assert_eq!(household(&memory), "");
}

#[test]
fn forgetting_shows_what_matches_and_waits_for_approval() {
    let memory = Arc::<FakeMemory>::default();
    memory.put(SCOPE, "270301.md", "- 금고 번호는 4821\n- 커피는 라테\n");
    memory.put(SCOPE, "archive/261201.md", "- 금고의 번호를 바꿈");
    let (before, forgetter) = (memory.of(SCOPE), forgetter(&memory, &[], vec![Ok(())]));
    let (refused, asked) = forget(&forgetter, "금고 번호는", false, false);
    assert!(refused.is_err() && memory.of(SCOPE) == before);
    assert_eq!(asked[0].effects, [Effect::Forget]);
    assert_eq!(asked[0].action, "기억에서:\n• 금고 번호는 4821\n• 금고의 번호를 바꿈");
    assert!(forget(&forgetter, "금고 번호는", false, true).0.unwrap().rewrote_history);
    assert_eq!(memory.of(SCOPE), files(&[("270301.md", "- 커피는 라테\n"), ("archive/261201.md", "")]));
}

#[test]
fn the_question_lists_each_fact_once() {
    let memory = Arc::<FakeMemory>::default();
    memory.put(SCOPE, "270301.md", "- 엄마의 사물함 번호는 4821\n");
    memory.put(SCOPE, "archive/261201.md", "엄마의 사물함 번호는 4821\n");
    let said = [
        "[엄마 <@1>] 사물함 4821 기억해 줘",
        "기억했어요: 엄마의 사물함 번호는 4821",
        "[엄마 <@1>] 사물함 열쇠는 서랍에 있어",
        "사물함 열쇠는 서랍에 있다고 하셨어요",
    ];
    let (_, asked) = forget(&forgetter(&memory, &said, vec![]), "사물함", false, false);
    let facts = "기억에서:\n• 엄마의 사물함 번호는 4821\n대화에서:\n• 사물함 열쇠는 서랍에 있어\n";
    assert_eq!(asked[0].action, format!("{facts}{}", Words::Korean.repeats_go_too()));
}

#[test]
fn nothing_goes_unseen_however_much_matches() {
    let memory = Arc::<FakeMemory>::default();
    memory.put(SCOPE, "270301.md", &(0..40).map(|day| format!("- {day}일 병원\n")).collect::<String>());
    let (_, asked) = forget(&forgetter(&memory, &[], vec![]), "병원", false, false);
    assert_eq!(asked[0].action.matches("병원").count(), 40);
}

#[test]
fn the_model_hears_of_a_line_that_has_the_word_inside_another() {
    let memory = Arc::<FakeMemory>::default();
    memory.put(SCOPE, "270301.md", "- 금고는 안방\n- 금고번호 무지개\n");
    let output = forget(&forgetter(&memory, &[], vec![Ok(())]), "금고", false, true).0.unwrap();
    assert!(output.text.ends_with("give that word: - 금고번호 무지개"), "{}", output.text);
}

#[test]
fn forgetting_that_was_cut_off_is_finished_when_the_turn_ends_and_only_once() {
    let memory = Arc::<FakeMemory>::default();
    memory.put(SCOPE, "270301.md", "- 금고는 안방\n");
    let forgetter = forgetter(&memory, &[], vec![Err(StoreError("the disk is full".into())), Ok(())]);
    assert!(forget(&forgetter, "금고", false, true).0.is_err());
    block_on(forgetter.turn_ended(&dm(&mum()), TurnOutcome::Stopped));
    block_on(forgetter.resume());
}

#[test]
fn a_request_to_forget_loses_that_and_nothing_else() {
    let cases = [
        ("사물함 번호는 잊어줘. 그리고 이번 달 식비 얼마야?", "[forgotten] 그리고 이번 달 식비 얼마야?"),
        ("[엄마 <@1>] 사물함 번호 잊어 주고 식비 알려줘", "[엄마 <@1>] [forgotten] 식비 알려줘"),
        ("식비 얼마야 그리고 사물함 번호 무지개 지워줘", "식비 얼마야 [forgotten]"),
        ("사물함 번호는 잊고 치과 일정 삭제해 줘", "[forgotten] 치과 일정 삭제해 줘"),
        ("락커 그거 잊어줘\n보일러 기사 번호 뭐야?", "[forgotten]\n보일러 기사 번호 뭐야?"),
        ("Forget my locker code and tell me a joke", "[forgotten] and tell me a joke"),
        ("사물함 있잖아. 그 번호 무지개. 없던 걸로", "[forgotten]"),
        ("무지개 그건 없던 걸로 해", "[forgotten]"),
    ];
    for (said, left) in cases {
        // As a model may have spelt it, in a transcript of any age.
        let call = memory_call("1", json!({"action": "Forget", "text": "사물함 번호", "household": null, "why": 1}));
        let mut entries = [message(said), step("", vec![call])];
        erasure("사물함 번호").unwrap().strike_entries(&mut entries);
        assert_eq!(entries[0], message(left));
    }
}

#[test]
fn a_files_name_is_forgotten_with_the_line_that_holds_it() {
    use crate::attachments::{sent_file, sent_files};
    let sent = |path: &str| sent_file(path.as_ref(), "사물함 번호", Vec::new());
    let mut entries = [sent("/inbox/사물함 번호 4821.txt"), sent("/inbox/메모.txt"), message("보관해 줘")];
    erasure("사물함 번호").unwrap().strike_entries(&mut entries);
    assert_eq!(sent_files(&entries), ["/inbox/메모.txt"]);
}

#[test]
fn the_answer_to_the_rest_of_the_request_stays() {
    let exchange = |request: &str, keywords: &str, answer: &str| {
        let call = memory_call("1", json!({"action": "forget", "text": keywords}));
        [message(request), step("", vec![call]), step(answer, vec![])]
    };
    let mut entries = exchange("사물함 번호 잊어줘. 식비는?", "사물함 번호", "사물함 번호는 잊을게요. 32만 원이에요.");
    erasure("사물함 번호").unwrap().strike_entries(&mut entries);
    assert_eq!(entries, exchange("[forgotten] 식비는?", "[forgotten]", "[forgotten] 32만 원이에요."));
}

#[test]
fn words_match_whatever_their_case_form_or_particle() {
    let check = |asked: &str, line: &str, matches| {
        assert_eq!(erasure(asked).unwrap().matches(line), matches, "{asked} in {line}");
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
    for (asked, in_line, not_in_line) in [
        ("pin", "카드 PIN은 비밀", "shopping list"),
        ("pin", "both pins", "a pink pinch"),
        ("고양이", "길고양이가 옴", "고양시로 이사"),
        ("고양이", "고양이밥", "고양 스타필드"),
        ("아이", "아이들은 여덟 살", "아이스크림"),
        ("소아과", "소아과는 망원", "소아 비만"),
        ("배포는", "배포했음", "배포판"),
    ] {
        check(asked, in_line, true);
        check(asked, not_in_line, false);
    }
    check("금고 번호", "전화 번호", false);
    assert_eq!(["", "가", " - ."].map(erasure), [None, None, None]);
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
    let (erasure, mut stored) = (erasure("금고").unwrap(), prompt("- 금고 4821\n"));

    assert!(!erasure.strike_conversation(Scope::Member(UserId(2)), &mut String::new(), &mut entries));
    assert_eq!(erasure.lines_in(entries.clone(), false), ["금고는 4821"]);
    assert!(erasure.strike_conversation(SCOPE, &mut stored, &mut entries));
    assert_eq!((stored, entries), (prompt(""), conversation(["[forgotten]"; 3], None)));
}

#[test]
fn reasoning_goes_even_if_nothing_else_holds_the_fact() {
    let reply = |raw| [Entry::Reply(Reply { text: "네".into(), raw, ..Reply::default() })];
    let json = json!({"reasoning_content": "기억을 보자.\n금고 번호는 4821"}).to_string();
    let mut entries = reply(Some(Raw { model: "main".into(), json }));
    assert!(!erasure("사물함").unwrap().strike_conversation(SCOPE, &mut String::new(), &mut entries));
    assert!(erasure("금고 번호").unwrap().strike_conversation(SCOPE, &mut String::new(), &mut entries));
    assert_eq!(entries, reply(None));
}

#[test]
fn a_new_note_that_waits_behind_the_forgetting_stays_whole() {
    let call = memory_call;
    let step = |old: &str, searched: &str| {
        let forget = call("1", json!({"action": "forget", "text": old}));
        let remember = call("2", json!({"action": "remember", "text": "금고 번호는 7392"}));
        let calls = vec![forget, remember, call("3", json!({"query": searched}))];
        [Entry::Reply(Reply { calls, ..Reply::default() }), Entry::Started { call: "1".into() }]
    };
    let mut entries = step("금고 번호", "금고 번호");
    erasure("금고 번호").unwrap().strike_conversation(SCOPE, &mut String::new(), &mut entries);
    assert_eq!(entries, step("[forgotten]", "[forgotten]"));
}
