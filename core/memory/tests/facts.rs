use futures::executor::block_on;

use super::*;
use crate::memory::limit::MockLimitLog;
use crate::testing::{FakeOutbox, family};
use crate::tool::{Effect, Instructions, Next, ToolResult};
use crate::undo::{Author, Change, ChangeId, MockChangeStore, UndoOutcome, Undoer};
use crate::words::Words;

/// Mum's DM on 5 March.
struct Home {
    memory: Arc<FakeMemory>,
    facts: Facts,
    changes: Arc<Mutex<Vec<Change>>>,
}

impl Home {
    fn with(page: &str) -> Self {
        let memory = Arc::<FakeMemory>::default();
        memory.put(SCOPE, "270301.md", page);
        let (mut store, changes) = (MockChangeStore::new(), Arc::new(Mutex::new(Vec::new())));
        let (recorded, stored) = (changes.clone(), changes.clone());
        store.expect_record_change().returning(move |new| {
            let id = ChangeId(lock(&recorded).len() as i64);
            lock(&recorded).push(Change {
                id,
                kind: new.kind.into(),
                made_by: new.author.member.id,
                made_in: new.author.place.address,
                made_at: new.author.at,
                audience: new.audience,
                adults_only: new.adults_only,
                summary: new.summary,
                state: new.state,
                undone: false,
            });
            Ok(id)
        });
        store.expect_change().returning(move |id| Ok(lock(&stored).get(id.0 as usize).cloned()));
        let mut log = MockLimitLog::new();
        log.expect_is_owner_told().return_const(Ok(false));
        let (files, members, words) = (memory.clone(), family(), Words::Korean);
        let limit = Arc::new(HouseholdLimit {
            files: files.clone(),
            log: Arc::new(log),
            outbox: FakeOutbox::open().0,
            members: members.clone(),
            limit_kb: USUAL_LIMIT_KB,
            words,
        });
        let clock = FakeClock::at(seoul("2027-03-05T07:30"));
        let outbox = limit.outbox.clone();
        let facts = Facts { files, limit, changes: Arc::new(store), members, outbox, clock, zone: Seoul, words };
        Self { memory, facts, changes }
    }

    fn remember(&self, fact: &str) -> ToolResult {
        block_on(self.facts.remember(&caller(mum(), dm(&mum())), &MockPermit::new(), fact, false))
    }

    fn replace(&self, old: &str, fact: &str) -> ToolResult {
        block_on(self.facts.replace(&caller(mum(), dm(&mum())), &MockPermit::new(), old, fact, false))
    }

    fn undo(&self, nth: usize) -> UndoOutcome {
        let change = lock(&self.changes)[nth].clone();
        block_on(self.facts.undo(&change, &Author::of_call(&caller(mum(), dm(&mum())), change.made_at))).unwrap()
    }
}

#[test]
fn a_fact_is_one_line_of_todays_page_however_often_it_is_given() {
    let home = Home::with("");
    for _ in 0..2 {
        home.remember("커피는\n라테").unwrap();
    }
    for senseless in [" ".to_owned(), "가".repeat(1001)] {
        assert!(home.remember(&senseless).is_err());
    }
    assert_eq!(home.memory.of(SCOPE), files(&[("270301.md", ""), ("270305.md", "- 커피는 라테\n")]));
    assert_eq!(lock(&home.changes).len(), 1);
}

#[test]
fn the_households_memory_changes_only_as_the_gate_allows() {
    let (home, mum) = (Home::with(""), caller(mum(), dm(&mum())));
    let writes = Effect::WriteInstructions(Instructions::HouseholdMemory);
    let (refusing, asked) = member(false);
    assert!(block_on(home.facts.remember(&mum, &refusing, "아이 새우 알레르기", true)).is_err());
    assert_eq!(household(&home.memory), "");
    block_on(home.facts.remember(&mum, &member(true).0, "아이 새우 알레르기", true)).unwrap();
    // The model need not know whose memory has the line.
    assert!(block_on(home.facts.replace(&mum, &refusing, "새우", "아이 땅콩 알레르기", false)).is_err());
    assert_eq!(household(&home.memory), "- 아이 새우 알레르기\n");

    let both_lines = "지금: 아이 새우 알레르기\n바꾼 뒤: 아이 땅콩 알레르기";
    let expected = [
        ProposedAction::new([writes.clone()], "아이 새우 알레르기").may_wait(""),
        ProposedAction::new([writes, Effect::EraseHouseholdMemory], both_lines).may_wait("- 아이 새우 알레르기"),
    ];
    assert_eq!(*lock(&asked), expected);
    assert!(lock(&home.changes)[0].adults_only);
}

#[test]
fn replacing_swaps_one_line_in_place_and_undoing_puts_it_back_as_it_was_written() {
    let page = "## 새우\n  * 아이는 새우, 땅콩 알레르기\n- 커피는 라테\n";
    let home = Home::with(page);
    assert_eq!(home.replace("새우", "아이는 땅콩 알레르기").unwrap().next, Next::AskUnlessLast);
    let replaced = [
        ("270301.md", "## 새우\n- 아이는 땅콩 알레르기\n- 커피는 라테\n"),
        ("archive/replaced.md", "- * 아이는 새우, 땅콩 알레르기 (no longer true)\n"),
    ];
    assert_eq!(home.memory.of(SCOPE), files(&replaced));
    // Twice, as after a crash.
    assert_eq!([home.undo(0), home.undo(0)], [UndoOutcome::Restored, UndoOutcome::Restored]);
    assert_eq!(home.memory.of(SCOPE), files(&[("270301.md", page), ("archive/replaced.md", "")]));
}

#[test]
fn words_that_name_no_line_or_several_change_nothing() {
    let home = Home::with("- 커피는 라테\n- 커피는 라테, 주말만\n");
    let before = home.memory.of(SCOPE);
    assert!(home.replace("녹차", "홍차").unwrap_err().0.contains("no line"));
    assert!(home.replace("커피", "홍차").unwrap_err().0.ends_with("\n- 커피는 라테\n- 커피는 라테, 주말만"));
    assert_eq!(home.memory.of(SCOPE), before);
    home.replace("커피는 라테", "홍차").unwrap();
    assert_eq!(home.memory.of(SCOPE)[0].1, "- 홍차\n- 커피는 라테, 주말만\n");
}

#[test]
fn the_model_hears_that_the_other_memory_has_the_old_fact_too() {
    let home = Home::with("- 새우 조심\n");
    set_household(&home.memory, "- 아이 새우 알레르기\n");
    let output = home.replace("새우", "땅콩 조심").unwrap();
    assert!(output.next == Next::AskModel && output.text.ends_with("- 아이 새우 알레르기"), "{output:?}");
}

#[test]
fn a_line_that_has_changed_since_is_not_overwritten() {
    let home = Home::with("");
    home.remember("커피는 라테").unwrap();
    home.replace("커피", "커피는 모카").unwrap();
    home.replace("커피", "커피는 안 마심").unwrap();
    assert_eq!([home.undo(0), home.undo(1)], [UndoOutcome::ChangedSince, UndoOutcome::ChangedSince]);
    assert_eq!([2, 1, 0].map(|nth| home.undo(nth)).to_vec(), vec![UndoOutcome::Restored; 3]);
    assert!(home.memory.of(SCOPE).iter().all(|(_, text)| text.is_empty()));
}
