//! A clock that skips ahead whenever everything is waiting for it.

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};

use crate::base::{Clock, lock};

pub struct FakeClock(Mutex<State>);

struct State {
    boot: DateTime<Utc>,
    uptime: Duration,
    sleepers: BTreeMap<u64, (Duration, Waker)>,
    sleeps: u64,
}

impl FakeClock {
    pub fn at(now: DateTime<Utc>) -> Arc<Self> {
        Arc::new(Self(Mutex::new(State { boot: now, uptime: Duration::ZERO, sleepers: BTreeMap::new(), sleeps: 0 })))
    }

    /// Moves the wall clock alone, as a time server does.
    pub fn jump(&self, by: TimeDelta) {
        let mut state = lock(&self.0);
        state.boot += by;
        state.sleepers.values().for_each(|(_, waker)| waker.wake_by_ref());
    }

    /// Runs `work` to its end, with no real waiting.
    pub fn run<T>(&self, work: impl Future<Output = T>) -> T {
        let woken = Arc::new(Woken::default());
        let waker = Waker::from(woken.clone());
        let mut work = pin!(work);
        loop {
            if let Poll::Ready(done) = work.as_mut().poll(&mut Context::from_waker(&waker)) {
                return done;
            }
            if !woken.0.swap(false, Ordering::Relaxed) {
                let mut state = lock(&self.0);
                let next = state.sleepers.iter().min_by_key(|(_, (due, _))| *due).map(|(id, _)| *id);
                let next = next.and_then(|id| state.sleepers.remove(&id));
                let (due, waker) = next.expect("the test waits for something that never happens");
                state.uptime = state.uptime.max(due);
                waker.wake();
            }
        }
    }

    /// Runs `input` while `service`, which never ends, runs beside it.
    pub fn run_beside<T>(&self, service: impl Future, input: impl Future<Output = T>) -> T {
        self.run(async {
            tokio::select! {
                biased;
                _ = service => panic!("the service ended"),
                done = input => done,
            }
        })
    }

    async fn wait(&self, due: impl Fn(&State) -> Duration) {
        let sleeper = Sleeper(self, {
            let mut state = lock(&self.0);
            state.sleeps += 1;
            state.sleeps
        });
        std::future::poll_fn(|context| {
            let mut state = lock(&self.0);
            let due = due(&state);
            if due <= state.uptime {
                return Poll::Ready(());
            }
            state.sleepers.insert(sleeper.1, (due, context.waker().clone()));
            Poll::Pending
        })
        .await;
    }
}

#[async_trait]
impl Clock for FakeClock {
    fn now(&self) -> DateTime<Utc> {
        let state = lock(&self.0);
        state.boot + state.uptime
    }

    fn uptime(&self) -> Duration {
        lock(&self.0).uptime
    }

    async fn sleep(&self, duration: Duration) {
        let due = self.uptime() + duration;
        self.wait(|_| due).await;
    }

    async fn sleep_until(&self, time: DateTime<Utc>) {
        self.wait(|state| (time - state.boot).to_std().unwrap_or_default()).await;
    }
}

struct Sleeper<'a>(&'a FakeClock, u64);

impl Drop for Sleeper<'_> {
    fn drop(&mut self) {
        lock(&self.0.0).sleepers.remove(&self.1);
    }
}

#[derive(Default)]
struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}
