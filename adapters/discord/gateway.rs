//! One session on Discord's gateway: a single identify, and as many resumes as work.
//!
//! serenity's `Client` identifies again as it pleases, has no time limits, and dials the real Discord when another
//! address fails. So its shard runs here by itself, on a runtime of its own that ends with the session.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use serenity::all::{
    ConnectionStage, Context, Event, GatewayError, GatewayIntents, Http, RawEventHandler, Shard, ShardId, ShardInfo,
    ShardManager, ShardManagerOptions, ShardRunner, ShardRunnerInfo, ShardRunnerOptions,
};
use tokio::sync::{Mutex, mpsc, oneshot, watch};

use super::Fatal;
use crate::http::cause;

const INTENTS: GatewayIntents = GatewayIntents::GUILDS
    .union(GatewayIntents::GUILD_MESSAGES)
    .union(GatewayIntents::DIRECT_MESSAGES)
    .union(GatewayIntents::MESSAGE_CONTENT);
const SHARD: ShardInfo = ShardInfo { id: ShardId(0), total: 1 };
const HEALTH_CHECK: Duration = Duration::from_secs(1);
/// Discord's heartbeats are some 40 seconds apart.
const LONGEST_SILENCE: Duration = Duration::from_secs(120);

pub struct Session {
    pub url: String,
    pub http: Arc<Http>,
    pub handshake_limit: Duration,
    pub events: mpsc::UnboundedSender<Event>,
    pub connected: watch::Sender<bool>,
}

/// Why a session is over.
pub enum Ended {
    Fatal(Fatal),
    Lost(String),
}

impl Session {
    /// Dropping this ends the session.
    pub async fn run(self) -> Ended {
        let (mut report, ended) = oneshot::channel();
        let started = tokio::runtime::Builder::new_current_thread().enable_all().build().and_then(|runtime| {
            std::thread::Builder::new().name("gateway".into()).spawn(move || {
                let ended = runtime.block_on(async {
                    tokio::select! {
                        ended = self.hold() => Some(ended),
                        () = report.closed() => None,
                    }
                });
                // A name look-up that hangs must not hold up the next try.
                runtime.shutdown_background();
                ended.map(|ended| report.send(ended))
            })
        });
        match started {
            Ok(_) => ended.await.unwrap_or_else(|_| Ended::Lost("the gateway's thread stopped".into())),
            Err(error) => Ended::Lost(error.to_string()),
        }
    }

    async fn hold(self) -> Ended {
        let url = Arc::new(Mutex::new(self.url.clone()));
        // The runner reports its health to a manager. Its wish for a restart is never served: the runtime ends first.
        let (manager, _results) = ShardManager::new(ShardManagerOptions {
            data: Arc::default(),
            event_handlers: Vec::new(),
            raw_event_handlers: Vec::new(),
            shard_index: 0,
            shard_init: 0,
            shard_total: 1,
            ws_url: url.clone(),
            http: self.http.clone(),
            intents: INTENTS,
            presence: None,
        });
        // Or the runner would wait five seconds for its own shutdown.
        manager.shutdown_finished(SHARD.id);
        let relay = Arc::new(Relay { session: self, manager: manager.clone() });
        let http = relay.session.http.clone();
        let running = async {
            let options = ShardRunnerOptions {
                data: Arc::default(),
                event_handlers: Vec::new(),
                raw_event_handlers: vec![relay.clone()],
                shard: Shard::new(url, http.token(), SHARD, INTENTS, None).await?,
                manager,
                http,
            };
            ShardRunner::new(options).run().await
        };
        tokio::select! {
            ran = running => match ran {
                Ok(()) => Ended::Lost("the session ended".into()),
                Err(serenity::Error::Gateway(GatewayError::InvalidAuthentication)) => Ended::Fatal(Fatal::BadToken),
                Err(serenity::Error::Gateway(
                    GatewayError::InvalidGatewayIntents | GatewayError::DisallowedGatewayIntents,
                )) => Ended::Fatal(Fatal::MissingIntent),
                Err(error) => Ended::Lost(cause(&error)),
            },
            stalled = relay.stalled() => Ended::Lost(stalled.into()),
        }
    }
}

struct Relay {
    session: Session,
    manager: Arc<ShardManager>,
}

#[async_trait]
impl RawEventHandler for Relay {
    /// Each event has a task of its own. On one thread they start in order, so it is passed on before any wait.
    async fn raw_event(&self, context: Context, event: Event) {
        let begins = matches!(event, Event::Ready(_) | Event::Resumed(_));
        // Nobody listens once u1z is stopping.
        let _ = self.session.events.send(event);
        if begins {
            let health = ShardRunnerInfo { latency: None, runner_tx: context.shard, stage: ConnectionStage::Connected };
            self.manager.runners.lock().await.insert(SHARD.id, health);
            self.show(true);
        }
    }
}

impl Relay {
    /// Returns when a handshake or the heartbeats have stopped short.
    async fn stalled(&self) -> &'static str {
        let (mut last, mut since) = ((false, None), Instant::now());
        loop {
            tokio::time::sleep(HEALTH_CHECK).await;
            let runners = self.manager.runners.lock().await;
            // The latency is measured afresh at each heartbeat, so it stands still only when they do.
            let up = runners.get(&SHARD.id).filter(|runner| runner.stage == ConnectionStage::Connected);
            let health = (up.is_some(), up.and_then(|runner| runner.latency));
            self.show(up.is_some());
            if health != last {
                (last, since) = (health, Instant::now());
            } else if up.is_none() && since.elapsed() >= self.session.handshake_limit {
                return "the handshake timed out";
            } else if up.is_some() && since.elapsed() >= LONGEST_SILENCE {
                return "the heartbeats stopped";
            }
        }
    }

    fn show(&self, connected: bool) {
        self.session.connected.send_if_modified(|shown| std::mem::replace(shown, connected) != connected);
    }
}
