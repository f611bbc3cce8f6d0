//! Changes that wait, with a tool that writes a line. One that begins with `door` counts as an operation.

use super::*;
use crate::base::{Address, ChannelId, Lifecycle, TurnOutcome};
use crate::chat::Incoming;
use crate::notes::Note;
use crate::tool::Instructions;

const DAY: Duration = Duration::from_secs(24 * 3600);

#[derive(Default)]
pub struct Notebook(Mutex<String>);

#[derive(Deserialize, JsonSchema)]
pub struct Line {
    line: String,
}

#[async_trait]
impl Tool for Notebook {
    const NAME: &'static str = "notebook";
    const DESCRIPTION: &'static str = "";
    type Args = Line;

    fn plan(&self, _caller: &Caller, _args: &Line) -> Plan {
        Plan::write()
    }

    async fn call(&self, _caller: &Caller, permit: &dyn Permit, Line { line }: Line) -> ToolResult {
        let before = lock(&self.0).clone();
        let is_operation = line.starts_with("door");
        let effect =
            if is_operation { Effect::Operate("home".into()) } else { Effect::WriteInstructions(Instructions::Skill) };
        permit.ask(ProposedAction::new([effect], &line).may_wait(before)).await?;
        lock(&self.0).push_str(&line);
        if line.ends_with("crash") {
            std::future::pending::<()>().await;
        }
        Ok(Output { outside: is_operation, .."Written.".into() })
    }
}

pub struct FakeRequests {
    requests: Mutex<Vec<WaitingRequest>>,
    notes: Mutex<Vec<Note>>,
    follow_ups: Mutex<Vec<Incoming>>,
    posts: Arc<FakeOutbox>,
}

impl FakeRequests {
    pub fn posting_to(posts: Arc<FakeOutbox>) -> Self {
        Self { requests: Mutex::default(), notes: Mutex::default(), follow_ups: Mutex::default(), posts }
    }
}

#[async_trait]
impl RequestStore for FakeRequests {
    async fn requests(&self) -> StoreResult<Vec<WaitingRequest>> {
        Ok(lock(&self.requests).clone())
    }

    async fn add_request(&self, request: WaitingRequest) -> StoreResult<()> {
        lock(&self.requests).push(request);
        Ok(())
    }

    async fn update_request(&self, request: WaitingRequest, posts: Vec<Outgoing>) -> StoreResult<()> {
        if let Some(kept) = lock(&self.requests).iter_mut().find(|kept| kept.asked == request.asked) {
            *kept = request;
            self.posts.push(posts);
        }
        Ok(())
    }

    async fn close_request(&self, request: &WaitingRequest, ending: Ending) -> StoreResult<()> {
        lock(&self.requests).retain(|kept| kept.asked != request.asked);
        lock(&self.notes).push(ending.note);
        lock(&self.follow_ups).extend(ending.follow_up);
        self.posts.push(ending.posts);
        Ok(())
    }
}

struct NoTurns;

#[async_trait]
impl TurnLocks for NoTurns {
    async fn after_turn(&self, _channel: ChannelId, work: futures::future::BoxFuture<'_, ()>) {
        work.await;
    }
}

impl Rig {
    /// A turn of `member`'s that writes these lines and ends so. Gives what was posted.
    fn turn(&self, member: Member, lines: &[&str], outcome: TurnOutcome) -> Vec<Outgoing> {
        self.clock.run(async {
            for line in lines {
                let call =
                    Call { id: "1".into(), name: "notebook".into(), arguments: json!({ "line": line }).to_string() };
                let told = self.gate.run(&caller(member.clone(), self.place), &self.entries, &call).await.text;
                assert!(told.starts_with("Waiting for approval"), "{told}");
            }
            assert_eq!(self.posts.take(), []);
            self.gate.turn_ended(&self.place, outcome).await;
        });
        self.posts.take()
    }

    fn question(&self, lines: &[&str]) -> Outgoing {
        let [question] = self.turn(mum(), lines, TurnOutcome::Answered).try_into().unwrap();
        question
    }

    /// As after a restart.
    fn decisions(&self) -> Decisions {
        Decisions::new(self.gate.clone(), Arc::new(NoTurns), Box::new(|| ()))
    }

    fn decide(&self, member: Member, place: Place, question: &Outgoing, tone: Tone) -> Pressed {
        self.clock.run(press_on(&self.decisions(), member, place, question, tone))
    }

    fn written(&self) -> String {
        lock(&self.notebook.0).clone()
    }

    fn notes(&self) -> String {
        lock(&self.requests.notes).iter().map(|note| note.text.clone()).collect()
    }
}

fn text(pressed: Pressed) -> String {
    let Pressed::Replace(post) = pressed else { panic!("{pressed:?}") };
    post.text
}

#[test]
fn a_turns_changes_are_one_question_and_are_made_once() {
    let rig = Rig::after_outside_content();
    let question = rig.question(&["a", "b", "a"]);
    assert_eq!(question.post.text, format!("{}\n```\na\n\nb\n```", Words::English.may_change_skill()));
    assert_eq!((rig.turn(mum(), &["a"], TurnOutcome::Answered), rig.written()), (vec![], String::new()));
    assert!(text(rig.decide(dad(), rig.place, &question, Tone::Approve)).ends_with("✅ Allowed by 아빠."));
    assert_eq!(rig.decide(mum(), rig.place, &question, Tone::Approve), Pressed::Stale);
    assert_eq!((rig.written().as_str(), rig.notes().matches("Written.").count()), ("ab", 2));
}

#[test]
fn a_change_whose_target_has_changed_is_not_made() {
    let rig = Rig::after_outside_content();
    let [first, second] = [["a"], ["b"]].map(|lines| rig.question(&lines));
    rig.decide(mum(), rig.place, &second, Tone::Approve);
    assert!(text(rig.decide(mum(), rig.place, &first, Tone::Approve)).contains("it has changed meanwhile"));
    assert!(rig.written() == "b" && rig.notes().contains("Not done"));
}

#[test]
fn a_refusal_a_stop_and_a_days_silence_change_nothing_and_reach_the_model() {
    let rig = Rig::after_outside_content();
    rig.decide(mum(), rig.place, &rig.question(&["obey"]), Tone::Refuse);
    assert_eq!(rig.turn(mum(), &["obey"], TurnOutcome::Stopped), []);
    let question = rig.question(&["obey"]);
    rig.clock.run_beside(rig.gate.waiting.run(), rig.clock.sleep(DAY - SECOND));
    assert_eq!(rig.posts.take(), []);
    rig.clock.run_beside(rig.gate.waiting.run(), rig.clock.sleep(SECOND * 3));
    let edit = rig.posts.take().remove(0).post;
    assert!(edit.edit && edit.key == question.post.key && edit.buttons.is_empty(), "{edit:?}");
    assert_eq!(rig.decide(mum(), rig.place, &question, Tone::Approve), Pressed::Stale);
    let notes = rig.notes();
    assert!(["refused", "stopped", "in time"].iter().all(|word| notes.contains(word)), "{notes}");
    assert!(rig.written().is_empty() && !notes.contains("obey"), "a note must not launder outside content");
}

#[test]
fn after_a_crash_the_rest_is_made_and_nothing_twice() {
    let rig = Rig::after_outside_content();
    let (question, decisions) = (rig.question(&["a", "crash", "b"]), rig.decisions());
    let pressing = press_on(&decisions, mum(), rig.place, &question, Tone::Approve);
    assert_eq!(rig.clock.run(crate::base::within(&*rig.clock, SECOND, pressing)), None);
    rig.clock.run(rig.decisions().resume()).unwrap();
    assert_eq!(rig.written(), "acrashb");
    assert!(rig.posts.take()[0].post.text.contains("may not be done. Ask me to check: crash"));
}

#[test]
fn an_operations_result_stays_outside_content_and_gives_its_requester_a_turn() {
    let rig = Rig::after_outside_content();
    rig.decide(dad(), rig.place, &rig.question(&["a"]), Tone::Approve);
    rig.decide(dad(), rig.place, &rig.question(&["door"]), Tone::Refuse);
    assert_eq!(*lock(&rig.requests.follow_ups), []);
    rig.decide(dad(), rig.place, &rig.question(&["door"]), Tone::Approve);
    let [follow_up] = lock(&rig.requests.follow_ups).clone().try_into().unwrap();
    assert_eq!((follow_up.author, follow_up.place, rig.written().as_str()), (mum(), rig.place, "adoor"));
    assert_eq!(lock(&rig.requests.notes).iter().map(|note| note.outside).collect::<Vec<_>>(), [false, false, true]);
}

#[test]
fn an_operation_expires_in_minutes_while_a_stored_change_beside_it_waits_on() {
    let rig = Rig::after_outside_content();
    let [alone, mixed] = [&["door 1"][..], &["door 2", "a"]].map(|lines| rig.question(lines));
    rig.clock.run_beside(rig.gate.waiting.run(), rig.clock.sleep(GateSettings::default().timeout() + SECOND));
    let [edit] = rig.posts.take().try_into().unwrap();
    assert_eq!(edit.post.key, alone.post.key);
    assert_eq!(rig.decide(mum(), rig.place, &alone, Tone::Approve), Pressed::Stale);
    assert!(rig.question(&["door 2"]).post.text.contains("door 2"), "it can be asked for anew");
    assert!(text(rig.decide(mum(), rig.place, &mixed, Tone::Approve)).ends_with("if you still want it: door 2"));
    assert_eq!(rig.written(), "a");
}

#[test]
fn after_a_crash_no_operation_is_begun_or_repeated() {
    let rig = Rig::after_outside_content();
    let (question, decisions) = (rig.question(&["door crash", "door 2", "a"]), rig.decisions());
    let pressing = press_on(&decisions, mum(), rig.place, &question, Tone::Approve);
    assert_eq!(rig.clock.run(crate::base::within(&*rig.clock, SECOND, pressing)), None);
    rig.clock.run(rig.decisions().resume()).unwrap();
    assert_eq!(rig.written(), "door crasha");
    let told = rig.posts.take().remove(0).post.text;
    assert!(told.contains("Ask me to check: door crash") && told.contains("still want it: door 2"), "{told}");
}

#[test]
fn a_childs_change_is_put_to_every_adult_and_the_first_answer_counts() {
    let rig = Rig { place: dm(&child()), ..Rig::new() };
    let copies = rig.turn(child(), &["a"], TurnOutcome::Answered);
    assert_eq!(copies.iter().map(|copy| copy.to).collect::<Vec<_>>(), [mum().id, dad().id].map(Address::Member));
    assert!(matches!(rig.decide(child(), rig.place, &copies[0], Tone::Approve), Pressed::Private(_)));
    rig.decide(dad(), dm(&dad()), &copies[1], Tone::Approve);
    assert_eq!(rig.decide(mum(), dm(&mum()), &copies[0], Tone::Refuse), Pressed::Stale);
    let [to_child, to_mum, _] = rig.posts.take().try_into().unwrap();
    assert_eq!((to_child.to, to_child.post.text.as_str()), (rig.place.address, "✅ Allowed by 아빠.\n- a"));
    assert!(to_mum.post.edit && to_mum.post.text.ends_with("✅ Allowed by 아빠.") && rig.written() == "a");
}

#[test]
fn a_child_cannot_answer_an_adults_question() {
    let rig = Rig::after_outside_content();
    assert!(matches!(rig.decide(child(), rig.place, &rig.question(&["a"]), Tone::Approve), Pressed::Private(_)));
}
