//! Running a stand-in on a thread of its own, and waiting for what it sees.

use std::net::{SocketAddr, TcpListener};
use std::time::{Duration, Instant};

use axum::serve::ListenerExt;
use tokio::sync::oneshot;

/// Long enough for a debug build on a loaded machine.
pub const DEADLINE: Duration = Duration::from_secs(120);

/// Serves on a free loopback port until it is dropped.
pub struct Server {
    address: SocketAddr,
    _stop: oneshot::Sender<()>,
}

impl Server {
    pub fn start(router: axum::Router) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let address = listener.local_addr().unwrap();
        let (_stop, stopped) = oneshot::channel();
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
                let listener = tokio::net::TcpListener::from_std(listener).unwrap();
                // Or small frames wait 40 ms for each other.
                let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
                tokio::select! {
                    served = axum::serve(listener, router) => served.unwrap(),
                    _ = stopped => {}
                }
            });
        });
        Self { address, _stop }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }
}

/// The first thing that `look` finds. It panics, naming `what`, at the deadline.
#[track_caller]
pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < DEADLINE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
