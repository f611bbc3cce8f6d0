//! Looking payment hosts up, and handing the kernel its rules through `nft`.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::net::IpAddr;
use std::process::Stdio;

use futures::{StreamExt, stream};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use u1z_core::shell::Blocklist;

use crate::account::as_caller;

const LOOKUPS_AT_ONCE: usize = 24;

/// Every address of the hosts that have any.
pub async fn resolve(hosts: Vec<String>) -> BTreeSet<IpAddr> {
    let lookups =
        stream::iter(hosts).map(|host| tokio::net::lookup_host((host, 443))).buffer_unordered(LOOKUPS_AT_ONCE);
    let answers: Vec<_> = lookups.collect().await;
    answers.into_iter().flatten().flatten().map(|address| address.ip()).collect()
}

/// The id of a user given by name or number.
pub async fn user_id(user: &str) -> io::Result<u32> {
    if let Ok(id) = user.parse() {
        return Ok(id);
    }
    let found = Command::new("id").args(["-u", "--", user]).output().await?;
    let unknown = |_| io::Error::other(format!("there is no user `{user}`; name the one that runs u1z with --user"));
    String::from_utf8_lossy(&found.stdout).trim().parse().map_err(unknown)
}

pub async fn is_applied() -> io::Result<bool> {
    Ok(nft("list tables\n").await?.lines().any(|line| line.strip_prefix("table ") == Some(Blocklist::TABLE)))
}

/// Runs a script as one transaction, and gives what it printed.
pub async fn nft(script: &str) -> io::Result<String> {
    let mut command = Command::new("nft");
    // An ordinary user's PATH lacks sbin.
    command.env("PATH", "/usr/local/sbin:/usr/sbin:/sbin:/usr/bin").args(["-f", "-"]);
    let started = as_caller(|| command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn());
    let mut child = started.map_err(|error| match error.kind() {
        ErrorKind::NotFound => io::Error::other("nft is not installed; run `sudo apt install nftables`"),
        _ => error,
    })?;
    if let Some(mut stdin) = child.stdin.take() {
        // If it stops reading, its own complaint says more.
        let _ = stdin.write_all(script.as_bytes()).await;
    }
    let output = child.wait_with_output().await?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        let cause = said.lines().next().unwrap_or_default();
        return Err(io::Error::other(format!("nft changed nothing ({cause}); it needs root, so run this with sudo")));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
