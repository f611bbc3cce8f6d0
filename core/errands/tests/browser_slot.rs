//! Who has the browser, for how long, and which sites it stays away from.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use serde_json::json;

use crate::base::{Audience, Clock, ConversationId, Lifecycle, Member, Place, Scope, StoreResult, TurnOutcome, lock};
use crate::errands::port::MockBrowser;
use crate::errands::{
    BlockStore, BlockTimes, Blocks, Browser, BrowserPage, BrowserResult, BrowserSlot, BrowserTool, Browsers,
    Navigation, PageState, RequestGuard,
};
use crate::members::{Members, Viewers};
use crate::secrets::{MockPasswordStore, Redactor, Vault};
use crate::testing::{FakeClock, FakeOutbox, caller, dad, dm, family, family_channel, mum, seoul};
use crate::tool::{MockPermit, ToolPort, ToolResult};
use crate::transcript::{Media, MediaKind, MediaStore};
use crate::words::Words;

const MINUTE: Duration = Duration::from_secs(60);

/// Notes when browsers start and close. `closed.test` turns them away.
#[derive(Clone)]
struct Machine {
    clock: Arc<FakeClock>,
    events: Arc<Mutex<Vec<String>>>,
    blocks: Arc<Mutex<BlockTimes>>,
    members: Arc<Members>,
}

impl Machine {
    fn note(&self, event: &str) {
        lock(&self.events).push(format!("{event} at {}", self.clock.uptime().as_secs() / 60));
    }
}

#[async_trait]
impl Browsers for Machine {
    fn profile_of(&self, scope: Scope) -> Audience {
        self.members.audience_of(scope)
    }

    async fn start(&self, scope: Scope, _: Arc<RequestGuard>) -> BrowserResult<Option<Box<dyn Browser>>> {
        self.note(&self.profile_of(scope).to_string());
        let (mut browser, machine, page) = (MockBrowser::new(), self.clone(), Arc::<Mutex<BrowserPage>>::default());
        let shown = page.clone();
        browser.expect_go().returning(move |to| {
            if let Navigation::Open(url) = to {
                let status = if url.host_str() == Some("closed.test") { 403 } else { 200 };
                *lock(&page) = BrowserPage { url: Some(url.clone()), status, ..BrowserPage::default() };
            }
            Ok(())
        });
        browser.expect_look().returning(move || Ok(PageState::Settled(lock(&shown).clone().into())));
        browser.expect_held().returning(Vec::new);
        browser.expect_keep_downloads().returning(|| Ok(Vec::new()));
        browser.expect_screenshot().returning(|| Ok(Vec::new()));
        browser.expect_save().returning(|| Ok(()));
        browser.expect_close().returning(move || {
            machine.note("closed");
            Ok(())
        });
        Ok(Some(Box::new(browser)))
    }
}

#[async_trait]
impl BlockStore for Machine {
    async fn load(&self, _: Scope) -> StoreResult<BlockTimes> {
        Ok(lock(&self.blocks).clone())
    }

    async fn save(&self, _: Scope, blocks: BlockTimes) -> StoreResult<()> {
        *lock(&self.blocks) = blocks;
        Ok(())
    }
}

#[async_trait]
impl MediaStore for Machine {
    async fn keep(&self, _: ConversationId, name: &str, kind: MediaKind, _: Vec<u8>) -> StoreResult<Media> {
        Ok(Media { id: name.into(), name: name.into(), kind })
    }

    async fn bytes(&self, _: &Media) -> StoreResult<Option<Vec<u8>>> {
        Ok(None)
    }
}

struct World {
    tool: BrowserTool,
    posted: Arc<FakeOutbox>,
    members: Arc<Members>,
}

impl World {
    async fn call(&self, member: Member, place: Place, command: &str) -> ToolResult {
        let mut permit = MockPermit::new();
        permit.expect_ask().returning(|_| Ok(()));
        let caller = caller(member, place);
        ToolPort::call(&self.tool, &caller, &permit, &json!({"command": command}).to_string()).await
    }

    async fn errand(&self, member: Member, commands: &[&str], outcome: TurnOutcome) {
        for command in commands {
            self.call(member.clone(), dm(&member), command).await.unwrap();
            self.tool.clock.sleep(MINUTE).await;
        }
        self.tool.browser_slot.turn_ended(&dm(&member), outcome).await;
    }
}

/// What became of the browsers during the script and the hour after it.
fn events(script: impl AsyncFnOnce(&World)) -> String {
    let clock = FakeClock::at(seoul("2027-03-05T07:30"));
    let members = family();
    let machine = Arc::new(Machine {
        clock: clock.clone(),
        events: Arc::default(),
        blocks: Arc::default(),
        members: members.clone(),
    });
    let (mut store, redactor, (outbox, posted)) =
        (MockPasswordStore::new(), Arc::<Redactor>::default(), FakeOutbox::open());
    store.expect_names().returning(|| Ok(Vec::new()));
    let tool = BrowserTool {
        browsers: machine.clone(),
        browser_slot: Arc::new(BrowserSlot::new(clock.clone(), 5 * MINUTE)),
        blocks: Blocks { store: machine.clone(), clock: clock.clone() },
        vault: Arc::new(Vault::new(Arc::new(store), redactor.clone(), members.clone())),
        redactor,
        lan: Vec::new(),
        media: machine.clone(),
        outbox,
        clock: clock.clone(),
        words: Words::Korean,
    };
    let world = World { tool, posted, members };
    clock.run_beside(world.tool.browser_slot.run(), async {
        script(&world).await;
        clock.sleep(60 * MINUTE).await;
    });
    lock(&machine.events).join(", ")
}

#[test]
fn the_browser_stops_when_idle_and_waits_longer_for_a_member() {
    let cases: [(&[&str], _, _); 4] = [
        (&["open shop.test"], TurnOutcome::Answered, 6),
        (&["open shop.test"], TurnOutcome::Stopped, 1),
        (&["open shop.test", "screenshot send"], TurnOutcome::Answered, 17),
        (&["open shop.test", "screenshot send", "back"], TurnOutcome::Answered, 8),
    ];
    for (commands, outcome, minute) in cases {
        let events = events(async |world| world.errand(mum(), commands, outcome).await);
        assert_eq!(events, format!("user/1 at 0, closed at {minute}"), "{commands:?}");
    }
}

#[test]
fn a_second_errand_waits_says_so_once_and_gets_its_own_profile() {
    let events = events(async |world| {
        let first = world.errand(mum(), &["open shop.test", "back", "back"], TurnOutcome::Answered);
        futures::join!(first, world.errand(dad(), &["open shop.test", "back"], TurnOutcome::Answered));
        let posted: Vec<_> =
            world.posted.take().into_iter().map(|outgoing| (outgoing.to, outgoing.post.text)).collect();
        assert_eq!(posted, [(dm(&dad()).address, Words::Korean.waiting_for_browser())]);
    });
    assert_eq!(events, "user/1 at 0, closed at 3, user/2 at 3, closed at 10");
}

#[test]
fn a_channel_that_is_closed_or_opened_during_an_errand_changes_its_profile() {
    let events = events(async |world| {
        let (place, open) = (family_channel(), Viewers::Open([mum().id, dad().id].into()));
        for viewers in [open.clone(), open.clone(), Viewers::Closed([mum().id].into()), open] {
            world.members.learn_viewers(vec![(place.channel, viewers)]).await.unwrap();
            world.call(mum(), place, "open shop.test").await.unwrap();
            world.tool.clock.sleep(MINUTE).await;
        }
    });
    assert_eq!(events, "household at 0, closed at 2, channel/200 at 2, closed at 3, household at 3, closed at 18");
}

#[test]
fn a_page_that_was_handed_over_is_not_taken_away() {
    let events = events(async |world| {
        world.errand(mum(), &["open shop.test", "screenshot send"], TurnOutcome::Answered).await;
        world.errand(dad(), &["open shop.test"], TurnOutcome::Stopped).await;
    });
    assert_eq!(events, "user/1 at 0, closed at 17, user/2 at 17, closed at 18");
}

#[test]
fn a_site_that_turned_it_away_is_left_alone_for_a_week_unless_a_member_insists() {
    let events = events(async |world| {
        for (command, days) in [("open", 6), ("open", 2), ("open", 1), ("retry", 0)] {
            world.errand(mum(), &[&format!("{command} closed.test")], TurnOutcome::Stopped).await;
            world.tool.clock.sleep(days * 24 * 60 * MINUTE).await;
        }
    });
    let starts: Vec<_> = events.split(", ").filter_map(|event| event.strip_prefix("user/1 at ")).collect();
    assert_eq!(starts.iter().map(|minute| minute.parse::<u32>().unwrap() / (24 * 60)).collect::<Vec<_>>(), [0, 8, 9]);
}
