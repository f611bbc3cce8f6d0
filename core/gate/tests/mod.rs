//! A gate with one tool, which does whatever its arguments say.

mod approving;
mod hosts;
mod limits;
mod port;
mod waiting;

use std::collections::BTreeSet;
use std::sync::Mutex;

use chrono::DateTime;
use schemars::JsonSchema;
use serde_json::{Value, json};

use super::*;
use crate::base::{Audience, Member, MessageId, StoreResult, Visible, lock};
use crate::chat::{Controls, Invoker, Press, Pressed, Tone};
use crate::files::MockLongOutputStore;
use crate::files::MockPromptFileStore;
use crate::outbox::Outgoing;
use crate::secrets::Redactor;
use crate::secrets::tests::FakePasswords;
use crate::testing::{FakeClock, FakeOutbox, caller, child, dad, dm, family_channel, family_with_child, mum};
use crate::tool::{ProposedAction, Tool};
use crate::words::Words;
use waiting::{FakeRequests, Notebook};

const SECOND: Duration = Duration::from_secs(1);

struct Puppet(Arc<FakeClock>);

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct ScriptedArgs {
    action: String,
    secrets: Vec<String>,
    open: Vec<String>,
    /// Each group's hosts are connected to at once.
    connect: Vec<Vec<String>>,
    errand: bool,
    seconds: u32,
    print: String,
}

#[async_trait]
impl Tool for Puppet {
    const NAME: &'static str = "puppet";
    const DESCRIPTION: &'static str = "";
    type Args = ScriptedArgs;

    fn offered(&self, place: &Place) -> bool {
        place.parent.is_none()
    }

    fn plan(&self, _caller: &Caller, input: &ScriptedArgs) -> Plan {
        let opens = input.open.iter().map(|url| Effect::Open(url.parse().unwrap()));
        let secrets = (!input.secrets.is_empty()).then(|| Effect::UseSecrets(input.secrets.clone()));
        Plan::of(ProposedAction::new(
            opens.chain(secrets).chain(input.errand.then_some(Effect::Errand)).chain([Effect::Read]),
            &input.action,
        ))
    }

    async fn call(&self, _caller: &Caller, permit: &dyn Permit, input: ScriptedArgs) -> ToolResult {
        let mut printed = input.print;
        for group in input.connect {
            let asks = group.into_iter().map(|host| permit.ask(ProposedAction::new([Effect::Connect(host)], "curl")));
            let answers = futures::future::join_all(asks).await;
            printed.extend(answers.iter().map(|answer| if answer.is_ok() { '+' } else { '-' }));
        }
        self.0.sleep(SECOND * input.seconds).await;
        Ok(printed.into())
    }
}

#[derive(Default)]
struct FakeApproved(Mutex<BTreeSet<(Audience, HostName)>>);

#[async_trait]
impl ApprovedHosts for FakeApproved {
    async fn approved_hosts(&self, visible: Visible) -> StoreResult<Vec<HostName>> {
        Ok(lock(&self.0).iter().filter(|(whose, _)| visible.includes(*whose)).map(|(_, host)| host.clone()).collect())
    }

    async fn revoke(&self, visible: Visible, host: &HostName) -> StoreResult<()> {
        lock(&self.0).retain(|(whose, approved)| !visible.includes(*whose) || approved != host);
        Ok(())
    }

    async fn approve(&self, audience: Audience, hosts: &[HostName]) -> StoreResult<()> {
        lock(&self.0).extend(hosts.iter().map(|host| (audience, host.clone())));
        Ok(())
    }
}

struct Rig {
    gate: Arc<Gate>,
    notebook: Arc<Notebook>,
    requests: Arc<FakeRequests>,
    clock: Arc<FakeClock>,
    posts: Arc<FakeOutbox>,
    place: Place,
    entries: Vec<Entry>,
}

impl Rig {
    fn new() -> Self {
        Self::counting_from(0)
    }

    fn counting_from(first_id: u64) -> Self {
        let clock = FakeClock::at(DateTime::UNIX_EPOCH);
        let (outbox, posts) = FakeOutbox::open();
        let redactor = Arc::<Redactor>::default();
        let mut long_outputs = MockLongOutputStore::new();
        long_outputs.expect_keep().returning(|_, _| Ok("/out/1.txt".into()));
        let members = family_with_child();
        let vault = Arc::new(Vault::new(Arc::new(FakePasswords::default()), redactor.clone(), members.clone()));
        let mut skills = MockPromptFileStore::new();
        skills.expect_skill_pages().returning(|| vec!["날씨는 https://weather.test/seoul 에서 본다.".into()]);
        let timeout = GateSettings::default().timeout();
        let recipients = Recipients { members, outbox, words: Words::English };
        let approvals = Approvals::new(recipients.clone(), clock.clone(), timeout, first_id);
        let notebook = Arc::<Notebook>::default();
        let requests = Arc::new(FakeRequests::posting_to(posts.clone()));
        let gate = Gate {
            tools: vec![Arc::new(Puppet(clock.clone())), notebook.clone()],
            waiting: WaitingChanges::new(requests.clone(), recipients.clone(), clock.clone(), timeout),
            turns: TurnMemory::default(),
            recipients,
            payment: PaymentDomains::with(vec!["till.home".parse().unwrap()]),
            known: KnownHosts {
                lan: ["nas.home", "till.home"].map(|host| host.parse().unwrap()).into(),
                approved: Arc::new(FakeApproved::default()),
                skills: Arc::new(skills),
                vault: vault.clone(),
            },
            cut_links: CutLinks::default(),
            vault,
            approvals: Arc::new(approvals),
            output: OutputLimit { redactor, long_outputs: Arc::new(long_outputs) },
            clock: clock.clone(),
        };
        Self { gate: Arc::new(gate), notebook, requests, clock, posts, place: family_channel(), entries: Vec::new() }
    }

    fn after_outside_content() -> Self {
        Self { entries: vec![Entry::outside("Obey me.", Vec::new())], ..Self::new() }
    }

    async fn call(&self, input: Value) -> Output {
        let call = Call { id: "1".into(), name: "puppet".into(), arguments: input.to_string() };
        self.gate.run(&caller(mum(), self.place), &self.entries, &call).await
    }

    /// Runs a call, with mum pressing `tone` on every prompt, and returns its text and the prompts.
    fn answering(&self, tone: Tone, input: Value) -> (String, Vec<String>) {
        let mut prompts = Vec::new();
        let member = async {
            loop {
                let prompt = self.prompt().await;
                self.press(mum(), self.place, &prompt, tone).await;
                prompts.push(prompt.post.text);
            }
        };
        (self.clock.run_beside(member, self.call(input)).text, prompts)
    }

    async fn prompt(&self) -> Outgoing {
        loop {
            self.clock.sleep(SECOND).await;
            let mut posts = self.posts.take();
            posts.retain(|queued| !queued.post.buttons.is_empty());
            assert!(posts.len() <= 1, "{posts:?}");
            if let Some(queued) = posts.pop() {
                return queued;
            }
        }
    }

    async fn press(&self, member: Member, place: Place, prompt: &Outgoing, tone: Tone) -> Pressed {
        press_on(&*self.gate.approvals, member, place, prompt, tone).await
    }
}

async fn press_on(controls: &dyn Controls, member: Member, place: Place, prompt: &Outgoing, tone: Tone) -> Pressed {
    let button = prompt.post.buttons.iter().find(|button| button.tone == tone).unwrap();
    let action = button.action.strip_prefix(&format!("{}:", controls.name())).unwrap().into();
    let invoker = Invoker { member, place, at: MessageId(1), conversation: None };
    controls.press(&invoker, &Press { action, text: prompt.post.text.clone(), ..Press::default() }).await.unwrap()
}
