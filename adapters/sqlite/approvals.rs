//! The hosts that members have approved, and the names of the passwords that were handed out.

use async_trait::async_trait;
use u1z_core::base::{StoreResult, UserId};
use u1z_core::gate::{ApprovedHosts, HostName};
use u1z_core::secrets::UsedPasswords;

use super::Database;
use super::columns::Text;

const HOUSEHOLD: &str = "household";

fn whose(member: Option<UserId>) -> String {
    member.map_or_else(|| HOUSEHOLD.into(), |id| id.to_string())
}

#[async_trait]
impl ApprovedHosts for Database {
    async fn is_approved(&self, member: Option<UserId>, host: &HostName) -> StoreResult<bool> {
        let row = (Text(host.clone()), HOUSEHOLD, whose(member));
        self.read(|tx| tx.prepare("SELECT 1 FROM approved_hosts WHERE host = ? AND whose IN (?, ?)")?.exists(row)).await
    }

    async fn approve(&self, member: Option<UserId>, hosts: &[HostName]) -> StoreResult<()> {
        let hosts = hosts.to_vec();
        self.write(move |tx| {
            let mut insert = tx.prepare("INSERT OR IGNORE INTO approved_hosts (host, whose) VALUES (?, ?)")?;
            hosts.iter().try_for_each(|host| insert.execute((Text(host), whose(member))).map(drop))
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
