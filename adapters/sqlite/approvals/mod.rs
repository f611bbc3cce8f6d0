//! The hosts that members have approved, and the names of the passwords that were handed out.

pub(super) mod requests;

use async_trait::async_trait;
use u1z_core::base::{Audience, StoreResult, Visible};
use u1z_core::gate::{ApprovedHosts, HostName};
use u1z_core::secrets::UsedPasswords;

use super::Database;
use super::columns::{Json, Text};

const VISIBLE: &str = "audience IN (SELECT value FROM json_each(?1))";

#[async_trait]
impl ApprovedHosts for Database {
    async fn approved_hosts(&self, visible: Visible) -> StoreResult<Vec<HostName>> {
        let query = format!("SELECT DISTINCT host FROM approved_hosts WHERE {VISIBLE} ORDER BY host");
        self.read(move |tx| {
            tx.prepare(&query)?.query_map([Json(visible)], |row| Ok(row.get::<_, Text<_>>(0)?.0))?.collect()
        })
        .await
    }

    async fn revoke(&self, visible: Visible, host: &HostName) -> StoreResult<()> {
        let (delete, host) = (format!("DELETE FROM approved_hosts WHERE {VISIBLE} AND host = ?2"), host.clone());
        self.write(move |tx| tx.execute(&delete, (Json(visible), Text(host))).map(drop)).await
    }

    async fn approve(&self, audience: Audience, hosts: &[HostName]) -> StoreResult<()> {
        let hosts = hosts.to_vec();
        self.write(move |tx| {
            let mut insert = tx.prepare("INSERT OR IGNORE INTO approved_hosts (host, audience) VALUES (?, ?)")?;
            hosts.iter().try_for_each(|host| insert.execute((Text(host), Text(audience))).map(drop))
        })
        .await
    }
}

#[async_trait]
impl UsedPasswords for Database {
    async fn used_passwords(&self) -> StoreResult<Vec<String>> {
        self.read(|tx| tx.prepare("SELECT name FROM used_passwords")?.query_map([], |row| row.get(0))?.collect()).await
    }

    async fn note_used_password(&self, name: &str) -> StoreResult<()> {
        let name = name.to_owned();
        self.write(move |tx| tx.execute("INSERT OR IGNORE INTO used_passwords (name) VALUES (?)", [name]).map(drop))
            .await
    }
}
