//! The people whom u1z has heard of.

use async_trait::async_trait;
use u1z_core::base::{Member, StoreResult};
use u1z_core::members::{Age, Channels, MemberStore, Person};
use u1z_core::outbox::Outgoing;

use super::columns::{Json, Text};
use super::{Database, channels, outbox};

#[async_trait]
impl MemberStore for Database {
    async fn people(&self) -> StoreResult<Vec<Person>> {
        self.read(|tx| {
            let mut query = tx.prepare("SELECT id, name, standing, child FROM people")?;
            let people = query.query_map([], |row| {
                let (Text(id), name, Json(status), is_child) = row.try_into()?;
                Ok(Person { member: Member { id, name }, status, age: if is_child { Age::Child } else { Age::Adult } })
            })?;
            people.collect()
        })
        .await
    }

    async fn save(&self, person: &Person, posts: Vec<Outgoing>) -> StoreResult<()> {
        let row = (Text(person.member.id), person.member.name.clone(), Json(person.status), person.age == Age::Child);
        self.write(move |tx| {
            tx.execute("REPLACE INTO people (id, name, standing, child) VALUES (?, ?, ?, ?)", row)?;
            outbox::enqueue(tx, &posts)
        })
        .await
    }

    async fn channels(&self) -> StoreResult<Channels> {
        self.read(channels::load).await
    }

    async fn save_channels(&self, known: Channels) -> StoreResult<()> {
        self.write(move |tx| channels::save(tx, &known)).await
    }
}
