//! The pipe to agent-browser: a batch of commands goes in, and their results come out.

use std::collections::BTreeSet;
use std::io;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::{mpsc, oneshot, watch};
use u1z_core::errands::{BrowserError, BrowserResult, HeldRequest};
use u1z_core::tool::{Permit, ProposedAction, Refusal};

use crate::sandbox::{Proxy, Sandbox};

/// Text in arguments could be taken for a flag, so it goes by standard input. A killed Chromium leaves its locks.
pub const SCRIPT: &str = r#"exec 2>/dev/null; rm -f /profile/Singleton*; mkdir /tmp/downloads
while IFS= read -r batch; do
    printf '%s\n' "$(printf %s "$batch" | /run/u1z/agent-browser batch --bail --json --omit-command)"
done"#;
/// What agent-browser says when Chromium, or its own daemon, gives no answer.
const HANGS: [&str; 2] = ["CDP command timed out", "no response came back"];
const LONGEST_ANSWER: u64 = 8 << 20;

pub struct Driver {
    sandbox: Sandbox,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    failures: mpsc::Sender<oneshot::Sender<BTreeSet<String>>>,
    held: watch::Receiver<Vec<HeldRequest>>,
    /// As much as has come of an answer, or `None` if none is due.
    answer: Option<Vec<u8>>,
    timeout: Duration,
    /// Chromium's DevTools address. agent-browser silently replaces a dead one by an empty one, which has another.
    identity: Option<Value>,
}

#[derive(Deserialize)]
struct CommandResult {
    error: Option<String>,
    #[serde(default)]
    result: Value,
}

impl Driver {
    pub fn new(
        mut sandbox: Sandbox,
        mut proxy: Proxy,
        held: watch::Receiver<Vec<HeldRequest>>,
        timeout: Duration,
    ) -> io::Result<Self> {
        let pipes = sandbox.child.stdin.take().zip(sandbox.child.stdout.take());
        let (input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let (failures, mut wanted) = mpsc::channel::<oneshot::Sender<_>>(1);
        // A page goes on loading between commands. The task ends with the driver.
        tokio::spawn(async move {
            loop {
                tokio::select! {
                    never = proxy.attend(&AllowPageLoads, "") => match never {},
                    asked = wanted.recv() => match asked {
                        Some(answer) => drop(answer.send(proxy.take_traffic().failures)),
                        None => return,
                    },
                }
            }
        });
        Ok(Self {
            sandbox,
            input,
            output: BufReader::new(output),
            failures,
            held,
            answer: None,
            timeout,
            identity: None,
        })
    }

    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// Runs commands, each an array of words, up to the first that fails.
    pub async fn run<const N: usize>(&mut self, commands: [Value; N]) -> BrowserResult<[Value; N]> {
        let results = self.run_until_held(commands).await?;
        results.ok_or_else(|| BrowserError::Failed("The page is waiting to send something. Use snapshot.".into()))
    }

    /// The same, but `None` once a request is held: a page that waits for one may answer nothing until it is released.
    pub async fn run_until_held<const N: usize>(&mut self, commands: [Value; N]) -> BrowserResult<Option<[Value; N]>> {
        let broken = |why: &str| BrowserError::Broken(why.into());
        let batch = [json!(["get", "cdp-url"])].into_iter().chain(commands).collect();
        let exchange = tokio::time::timeout(self.timeout, self.exchange(batch)).await;
        let exchange = exchange.inspect_err(|_| self.sandbox.kill());
        let line = exchange.map_err(|_| broken("it did not answer"))?.map_err(|_| broken("it has ended"))?;
        let Some(line) = line else { return Ok(None) };
        let outcomes: Vec<CommandResult> =
            serde_json::from_slice(&line).map_err(|_| broken("it gave no proper answer"))?;
        let mut results = Vec::new();
        for (index, CommandResult { error, result }) in outcomes.into_iter().enumerate() {
            match error {
                Some(error) if self.identity.is_none() => return Err(broken(&error)),
                Some(_) if index == 0 => return Err(broken("Chromium has ended")),
                Some(error) if HANGS.iter().any(|phrase| error.contains(phrase)) => {
                    return Err(broken("the page is stuck"));
                }
                Some(error) => return Err(BrowserError::Failed(error)),
                None => match result.get("cdpUrl") {
                    Some(identity) if self.identity.get_or_insert_with(|| identity.clone()) == identity => {}
                    Some(_) => return Err(broken("Chromium has ended")),
                    None => results.push(result),
                },
            }
        }
        results.try_into().map(Some).map_err(|_| broken("it gave no proper answer"))
    }

    /// Why connections were refused or failed, since this was last asked.
    pub async fn take_failures(&mut self) -> BTreeSet<String> {
        let (answer, answered) = oneshot::channel();
        let _ = self.failures.send(answer).await;
        answered.await.unwrap_or_default()
    }

    async fn exchange(&mut self, batch: Value) -> io::Result<Option<Vec<u8>>> {
        // The answer to a batch that a held request interrupted is of no use any more.
        if self.answer.is_some() && self.read_answer().await?.is_none() {
            return Ok(None);
        }
        self.input.write_all(format!("{batch}\n").as_bytes()).await?;
        self.read_answer().await
    }

    async fn read_answer(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut output = (&mut self.output).take(LONGEST_ANSWER);
        tokio::select! {
            biased;
            read = output.read_until(b'\n', self.answer.get_or_insert_default()) => read?,
            _ = self.held.wait_for(|held| !held.is_empty()) => return Ok(None),
        };
        Ok(self.answer.take())
    }
}

/// What a page loads is its own doing, and needs no approval. The proxy's rules still hold.
struct AllowPageLoads;

#[async_trait::async_trait]
impl Permit for AllowPageLoads {
    async fn ask(&self, _proposed: ProposedAction) -> Result<(), Refusal> {
        Ok(())
    }

    async fn ran_for(&self, _limit: Duration) {
        std::future::pending().await
    }
}
