//! Taking connections, so that no trouble with them stops the assistant.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

use anyhow::anyhow;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use u1z_core::base::{Clock, retry_forever};

use super::Admin;
use crate::settings::Env;

pub const DEFAULT_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 8321);
/// Others wait their turn, so that a flood cannot take the assistant's memory or file descriptors.
const MOST_CONNECTIONS: usize = 32;
const TIME_LIMIT: Duration = Duration::from_secs(30);
const HEAD_BYTES: usize = 32 << 10;

pub fn address(env: &Env) -> anyhow::Result<SocketAddr> {
    let Some(set) = env.get("U1Z_HTTP_ADDR") else { return Ok(DEFAULT_ADDRESS) };
    set.replacen("localhost:", "127.0.0.1:", 1).parse().map_err(|_| {
        anyhow!("U1Z_HTTP_ADDR cannot be `{set}`; write an address and a port in .u1z/.env, as in {DEFAULT_ADDRESS}")
    })
}

pub async fn serve(address: SocketAddr, admin: Admin) {
    let mut listener = bind(address, &*admin.clock).await;
    let service = TowerToHyperService::new(admin.router());
    let mut open = JoinSet::new();
    loop {
        tokio::select! {
            Some(_) = open.join_next() => {}
            // Unlike tokio's, this `accept` waits out an error.
            (stream, _) = axum::serve::Listener::accept(&mut listener), if open.len() < MOST_CONNECTIONS => {
                let mut http = http1::Builder::new();
                http.keep_alive(false).max_buf_size(HEAD_BYTES);
                let exchange = http.serve_connection(TokioIo::new(stream), service.clone());
                open.spawn(tokio::time::timeout(TIME_LIMIT, exchange));
            }
        }
    }
}

/// It keeps trying: just after boot, the machine may not have the address yet.
async fn bind(address: SocketAddr, clock: &dyn Clock) -> TcpListener {
    let failed = |error, is_first| {
        if is_first {
            tracing::warn!(
                "the admin server cannot listen on {address} yet: {error}; free it, or set another U1Z_HTTP_ADDR"
            );
        }
    };
    let listener = retry_forever(clock, || TcpListener::bind(address), failed).await;
    tracing::info!("the admin page is at http://{}/", listener.local_addr().unwrap_or(address));
    listener
}
