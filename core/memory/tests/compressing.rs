use super::*;
use crate::memory::store::MockMemoryStore;

const KB: usize = 1024;

/// Ten KB for each of the first days of March.
fn memory_of(days: usize) -> Arc<FakeMemory> {
    let memory = FakeMemory::default();
    (1..=days).for_each(|day| memory.put(SCOPE, &format!("2703{day:02}.md"), &"a fact.\n".repeat(10 * KB / 8)));
    Arc::new(memory)
}

/// A store that lists these pages as they are, whatever is done. Any call that changes a file must be expected.
fn store_of(pages: Vec<MemoryPage>) -> MockMemoryStore {
    let mut store = MockMemoryStore::new();
    let size = pages.iter().map(|page| page.text.len() as u64).sum();
    store.expect_sizes().return_const(Ok(vec![(SCOPE, size)]));
    store.expect_take_lock().returning(|_| Ok(Box::new(())));
    store.expect_instructions().return_const(Ok(String::new()));
    store.expect_pages().return_const(Ok(pages));
    store
}

fn pages_of(days: usize) -> Vec<MemoryPage> {
    futures::executor::block_on(memory_of(days).pages(SCOPE)).unwrap()
}

fn compressor(memory: &Arc<impl MemoryStore + 'static>, model: Arc<dyn ModelGateway>) -> Compressor {
    Compressor::new(memory.clone(), model, USUAL_LIMIT_KB)
}

fn compress(memory: &Arc<impl MemoryStore + 'static>, model: Arc<dyn ModelGateway>) -> Result<usize, SummaryError> {
    futures::executor::block_on(compressor(memory, model).compress_all()).unwrap().remove(0).after
}

fn halves(text: &str) -> Result<Answer, ModelError> {
    says("s".repeat(text.len() / 2))
}

#[test]
fn the_oldest_half_is_halved_and_its_originals_are_archived() {
    let memory = memory_of(12);
    assert_eq!(compress(&memory, light(halves).0).unwrap() / KB, 90);
    let names: Vec<_> = memory.of(SCOPE).into_iter().map(|(name, _)| name).collect();
    let kept = (7..=12).map(|day| format!("2703{day:02}.md"));
    let archived = (1..=6).map(|day| format!("archive/2703{day:02}.md"));
    assert_eq!(names, ["270301~270306.md".into()].into_iter().chain(kept).chain(archived).collect::<Vec<String>>());
}

#[test]
fn it_repeats_while_the_memory_is_over_the_limit() {
    assert!((70..=100).contains(&(compress(&memory_of(31), light(halves).0).unwrap() / KB)));
}

#[test]
fn an_unusable_summary_changes_nothing() {
    let down = Err(ModelError::Failed("down".into()));
    for answer in [cut_off("s".repeat(30 * KB)), says("s".repeat(171)), says("s".repeat(60 * KB)), says(""), down] {
        let mut store = store_of(pages_of(12));
        store.expect_archive().never();
        store.expect_write().never();
        assert!(compress(&Arc::new(store), light(move |_| answer.clone()).0).is_err());
    }
}

#[test]
fn the_summary_takes_the_place_of_its_originals_in_one_call_whose_failure_is_reported() {
    let (pages, full) = (pages_of(12), crate::base::StoreError("the disk is full".into()));
    let oldest: Vec<_> = pages[..6].iter().map(|page| page.span).collect();
    let mut store = store_of(pages);
    store
        .expect_archive()
        .withf(move |_, originals, summary| originals == oldest && summary.span.file_name() == "270301~270306.md")
        .once()
        .return_const(Err(full.clone()));
    assert_eq!(compress(&Arc::new(store), light(halves).0), Err(SummaryError::Store(full)));
}

#[test]
fn what_is_forgotten_during_compression_does_not_come_back() {
    let memory = memory_of(12);
    memory.put(SCOPE, "270228.md", "금고는 4821\n");
    let forgetting = memory.clone();
    let (model, _) = light(move |text| {
        forgetting.put(SCOPE, "270228.md", "");
        says(&text[..text.len() / 2])
    });
    compress(&memory, model).unwrap();
    assert!(memory.of(SCOPE).iter().all(|(_, text)| !text.contains("4821")));
}

#[test]
fn it_runs_at_three_and_at_a_start_that_missed_it() {
    let (clock, log, memory) = (FakeClock::at(seoul("2027-04-01T09:00")), FakePast::default(), memory_of(12));
    let (model, asked) = light(|_| says(""));
    let compressor = compressor(&memory, model);
    let run_until = |time| {
        clock.run_beside(compressor.run(&log, &*clock, Seoul), clock.sleep_until(seoul(time)));
        lock(&asked).len()
    };
    assert_eq!(run_until("2027-04-01T10:00"), 1);
    assert_eq!(run_until("2027-04-02T02:59"), 1, "a restart repeats nothing");
    assert_eq!(run_until("2027-04-02T03:01"), 2);
}

#[test]
fn a_night_with_nothing_to_do_asks_and_writes_nothing() {
    let (clock, log) = (FakeClock::at(seoul("2027-04-01T09:00")), FakePast::default());
    let mut store = MockMemoryStore::new();
    store.expect_sizes().times(3).return_const(Ok(vec![(SCOPE, 100 * KB as u64)]));
    let compressor = compressor(&Arc::new(store), Arc::new(MockModelGateway::new()));
    clock.run_beside(compressor.run(&log, &*clock, Seoul), clock.sleep_until(seoul("2027-04-03T09:00")));
    assert_eq!(clock.run(log.last_night()), Ok(None));
}

#[test]
fn the_limit_follows_a_small_context_unless_it_is_set() {
    let set: MemorySettings = serde_json::from_str(r#"{"limit_kb": 200}"#).unwrap();
    assert_eq!([1_792, 28_672, 239_232].map(|window| MemorySettings::default().limit_kb(window)), [1, 28, 100]);
    assert_eq!(set.limit_kb(28_672), 200);
}
