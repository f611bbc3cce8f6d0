//! The people whom u1z has heard of.

use async_trait::async_trait;
use u1z_core::base::{Member, StoreResult, UserId};
use u1z_core::members::{MemberStore, MembershipStatus, Person};
use u1z_core::outbox::Outgoing;

use super::columns::{Json, Text};
use super::{Database, outbox};

#[async_trait]
impl MemberStore for Database {
    async fn people(&self) -> StoreResult<Vec<Person>> {
        self.read(|tx| {
            let mut query = tx.prepare("SELECT id, name, standing FROM people")?;
            let people = query.query_map([], |row| {
                let (Text(id), name, Json(standing)): (Text<UserId>, String, Json<MembershipStatus>) =
                    row.try_into()?;
                Ok(Person { member: Member { id, name }, standing })
            })?;
            people.collect()
        })
        .await
    }

    async fn save(&self, person: &Person, letters: Vec<Outgoing>) -> StoreResult<()> {
        let row = (Text(person.member.id), person.member.name.clone(), Json(person.standing));
        self.write(move |tx| {
            tx.execute("REPLACE INTO people (id, name, standing) VALUES (?, ?, ?)", row)?;
            outbox::enqueue(tx, &letters)
        })
        .await
    }
}
