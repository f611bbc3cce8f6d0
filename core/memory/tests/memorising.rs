use std::sync::atomic::Ordering;

use super::*;
use crate::base::{ChannelId, ConversationId, Ending, Lifecycle, Wakeup};

const ID: ConversationId = ConversationId(7);
const MEMORISED: [(&str, &str); 1] = [("270305.md", "## 00:30 #7\n- 두유를 좋아함\n")];

struct Home {
    clock: Arc<FakeClock>,
    past: Arc<FakePast>,
    memory: Arc<FakeMemory>,
}

impl Home {
    /// One conversation has ended. It began on the 5th in Seoul, when it was still the 4th in UTC.
    fn after(channel: ChannelId, entries: Vec<Entry>) -> Self {
        let home =
            Self { clock: FakeClock::at(seoul("2027-03-06T09:00")), past: Arc::default(), memory: Arc::default() };
        lock(&home.past.unmemorised)
            .insert(ID, (SCOPE, EndedConversation { channel, began: seoul("2027-03-05T00:30"), entries }));
        home
    }

    fn after_a_chat() -> Self {
        Self::after(dm(&mum()).channel, vec![message("나 두유 좋아해")])
    }

    fn memoriser(&self, model: Arc<dyn ModelGateway>) -> Memoriser {
        Memoriser::new(self.past.clone(), self.memory.clone(), model, self.clock.clone(), Seoul, Wakeup::default())
    }

    fn run_for(&self, time: Duration, model: Arc<dyn ModelGateway>) {
        self.clock.run_beside(self.memoriser(model).run(), self.clock.sleep(time));
    }

    fn is_memorised(&self) -> bool {
        lock(&self.past.unmemorised).is_empty()
    }
}

#[test]
fn a_crash_after_the_append_neither_repeats_it_nor_pays_again() {
    let home = Home::after_a_chat();
    let (model, asked) = light(|_| says("- 두유를 좋아함"));
    home.past.fail_next_mark.store(true, Ordering::Relaxed);
    home.run_for(MINUTE, model.clone());
    assert!(!home.is_memorised());
    home.run_for(MINUTE, model);
    assert!(home.is_memorised());
    assert_eq!(home.memory.of(SCOPE), files(&MEMORISED));
    let preface =
        "This conversation began on Friday 2027-03-05 at 00:30. If nothing in it is worth keeping, answer NONE.";
    assert_eq!(*lock(&asked), [format!("{preface}\n\n엄마: 나 두유 좋아해")]);
}

#[test]
fn nothing_worth_keeping_writes_nothing() {
    for nothing in ["NONE", "`NONE`.", "(없음)", ""] {
        let home = Home::after_a_chat();
        home.run_for(MINUTE, light(move |_| says(nothing)).0);
        assert!(home.is_memorised() && home.memory.of(SCOPE).is_empty(), "{nothing}");
    }
}

#[test]
fn tasks_and_conversations_without_a_message_cost_no_call() {
    for (channel, entry) in [(ChannelId::Job(1), message("날씨")), (ChannelId::Chat(1), Entry::note("7:30"))] {
        let home = Home::after(channel, vec![entry]);
        home.run_for(MINUTE, Arc::new(MockModelGateway::new()));
        assert!(home.is_memorised());
    }
}

#[test]
fn a_failed_summary_is_not_marked_and_is_retried_a_few_times_a_day() {
    for failure in [Err(ModelError::Failed("down".into())), cut_off("- 두유")] {
        let home = Home::after_a_chat();
        let (model, asked) = light(move |_| failure.clone());
        home.run_for(24 * 60 * MINUTE, model);
        assert!(!home.is_memorised() && home.memory.of(SCOPE).is_empty());
        assert_eq!(lock(&asked).len(), 5);
    }
}

#[test]
fn a_conversation_too_long_for_the_model_is_summarised_whole_in_pieces() {
    let home = Home::after(ChannelId::Chat(1), vec![message(&"가나다라 ".repeat(30_000))]);
    let (model, _) = light(|text| {
        if text.len() > 50_000 { Err(ModelError::TooLong) } else { says(text.matches('라').count().to_string()) }
    });
    home.run_for(MINUTE, model);
    let (_, page) = &home.memory.of(SCOPE)[0];
    assert_eq!(page.lines().skip(1).map(|count| count.parse::<usize>().unwrap()).sum::<usize>(), 30_000);
}

#[test]
fn what_is_forgotten_during_the_summary_does_not_come_back() {
    let home = Home::after(ChannelId::Chat(1), vec![message("금고는 4821"), message("나 두유 좋아해")]);
    let past = home.past.clone();
    let (model, _) = light(move |text| {
        let mut conversations = lock(&past.unmemorised);
        erasure("금고").unwrap().strike_entries(&mut conversations.get_mut(&ID).unwrap().1.entries);
        says(if text.contains("4821") { "- 비밀 숫자는 4821" } else { "- 두유를 좋아함" })
    });
    home.run_for(MINUTE, model);
    assert_eq!(home.memory.of(SCOPE), files(&MEMORISED));
}

#[test]
fn new_waits_for_the_summary_but_not_for_ever() {
    let home = Home::after_a_chat();
    let memoriser = home.memoriser(light(|_| says("- 두유를 좋아함")).0);
    let new = || home.clock.run(memoriser.conversation_ended(ID, &dm(&mum()), Ending::Asked));
    let stuck = home.clock.run(home.memory.take_lock(MemoryLock::Memorising(SCOPE)));
    new();
    assert!(!home.is_memorised() && home.clock.uptime() < MINUTE);
    drop(stuck);
    new();
    assert_eq!(home.memory.of(SCOPE), files(&MEMORISED));
}

#[test]
fn what_is_forgotten_from_memory_during_the_summary_does_not_come_back_either() {
    let home = Home::after_a_chat();
    home.memory.put(SCOPE, "270301.md", "- 금고는 4821\n");
    let (memory, mut summaries) = (home.memory.clone(), ["- 금고는 여전히 4821", "- 두유를 좋아함"].into_iter());
    let (model, _) = light(move |_| {
        memory.put(SCOPE, "270301.md", "");
        says(summaries.next().unwrap())
    });
    home.run_for(MINUTE, model);
    assert_eq!(home.memory.of(SCOPE), files(&[("270301.md", ""), MEMORISED[0]]));
}
