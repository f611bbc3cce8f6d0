//! A sandbox's only way out: an HTTP proxy that connects where the rules and the gate allow.

mod hello;
mod relay;

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream, lookup_host};
use tokio::sync::{mpsc, oneshot};
use tokio::task::{JoinHandle, JoinSet};
use tokio::time::timeout;
use u1z_core::base::lock;
use u1z_core::shell::{Destination, NetworkRules};
use u1z_core::tool::{Effect, Permit, ProposedAction, Refusal};

/// Each takes two of u1z's own descriptors. Further ones wait.
const MOST_CONNECTIONS: usize = 64;
const MOST_FAILURES_TOLD: usize = 8;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

type Question = (String, oneshot::Sender<Result<(), Refusal>>);

/// Its connections end when it is dropped.
pub struct Proxy {
    exit: Arc<ProxyRoute>,
    questions: mpsc::Receiver<Question>,
    accepting: JoinHandle<()>,
}

#[derive(Debug, Default)]
pub struct Traffic {
    /// Some host was reached, so strangers may have written what came of it.
    pub connected: bool,
    /// Why connections were refused or failed. Clients rarely show a proxy's answer.
    pub failures: BTreeSet<String>,
}

struct ProxyRoute {
    rules: Arc<NetworkRules>,
    questions: mpsc::Sender<Question>,
    traffic: Mutex<Traffic>,
}

enum Failure {
    Refused(Refusal),
    Unreachable(String),
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl Proxy {
    pub fn serve(listener: TcpListener, rules: Arc<NetworkRules>) -> Self {
        let (asking, questions) = mpsc::channel(1);
        let exit = Arc::new(ProxyRoute { rules, questions: asking, traffic: Mutex::default() });
        Self { accepting: tokio::spawn(accept(listener, exit.clone())), exit, questions }
    }

    /// Puts each host to the gate, on behalf of `action`. While nobody attends, new connections wait.
    pub async fn attend(&mut self, permit: &dyn Permit, action: &str) -> Infallible {
        while let Some((host, answer)) = self.questions.recv().await {
            let _ = answer.send(permit.ask(ProposedAction::new([Effect::Connect(host)], action)).await);
        }
        std::future::pending().await
    }

    /// What has happened since it was last taken.
    pub fn take_traffic(&self) -> Traffic {
        std::mem::take(&mut lock(&self.exit.traffic))
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.accepting.abort();
    }
}

async fn accept(listener: TcpListener, exit: Arc<ProxyRoute>) {
    let mut connections = JoinSet::new();
    while let Ok((client, _)) = listener.accept().await {
        if connections.len() == MOST_CONNECTIONS {
            connections.join_next().await;
        }
        connections.spawn(relay::serve(client, exit.clone()));
    }
}

impl ProxyRoute {
    /// Resolves once and connects to an address that was checked, so DNS cannot answer otherwise in between.
    async fn connect(&self, to: &Destination) -> Result<TcpStream, Failure> {
        self.rules.check_name(to)?;
        self.ask(to).await?;
        let mut addresses: Vec<_> = match to.address() {
            Some(address) => vec![SocketAddr::new(address, to.port)],
            None => {
                lookup_host((to.host.as_str(), to.port)).await.map_err(|error| Failure::reaching(to, error))?.collect()
            }
        };
        addresses.truncate(8);
        for address in &addresses {
            self.rules.check_address(to, address.ip(), source_toward(*address))?;
        }
        let mut cause = "it has no address".to_owned();
        for address in addresses {
            match timeout(CONNECT_TIMEOUT, TcpStream::connect(address)).await {
                Ok(Ok(stream)) => {
                    lock(&self.traffic).connected = true;
                    let _ = stream.set_nodelay(true);
                    return Ok(stream);
                }
                Ok(Err(error)) => cause = error.to_string(),
                Err(_) => cause = "it did not answer".into(),
            }
        }
        Err(Failure::reaching(to, cause))
    }

    async fn ask(&self, to: &Destination) -> Result<(), Refusal> {
        let (answer, answered) = oneshot::channel();
        // If nobody listens any more, `answer` is dropped too.
        let _ = self.questions.send((to.host.to_string(), answer)).await;
        answered.await.unwrap_or_else(|_| Err(Refusal(format!("Nobody allowed {} in time.", to.host))))
    }

    /// Notes a failure for the model, and gives its words.
    fn note(&self, failure: Failure) -> String {
        let (Failure::Refused(Refusal(words)) | Failure::Unreachable(words)) = failure;
        let failures = &mut lock(&self.traffic).failures;
        if failures.len() < MOST_FAILURES_TOLD {
            failures.insert(words.clone());
        }
        words
    }
}

impl Failure {
    fn reaching(to: &Destination, cause: impl std::fmt::Display) -> Self {
        Self::Unreachable(format!("{to} could not be reached: {cause}"))
    }
}

/// Connecting a UDP socket only picks a route; it sends nothing.
fn source_toward(address: SocketAddr) -> Option<IpAddr> {
    let socket = UdpSocket::bind(if address.is_ipv4() { "0.0.0.0:0" } else { "[::]:0" }).ok()?;
    socket.connect(address).ok()?;
    Some(socket.local_addr().ok()?.ip())
}
