use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use futures::executor::block_on;
use secrecy::ExposeSecret;

use super::*;
use crate::base::{MessageId, Place, lock};
use crate::chat::{Controls, Invoker};
use crate::members::Viewers;
use crate::testing::{child, dad, dm, family_channel, family_with_child, mum, parents_channel};
use crate::words::Words;

/// The household's `shop`, and `diary`, which is mum's.
pub struct FakePasswords(Mutex<BTreeMap<String, Password>>);

impl Default for FakePasswords {
    fn default() -> Self {
        let entry = |name: &str, secret, url: &str| {
            let (login, url, notes) = (Some("kim".into()), Some(url.into()), vec!["recovery: 1111".into()]);
            (name.into(), Password { login, url, notes, ..Password::new(secret) })
        };
        let entries = [
            entry("shop", "shop-secret", "https://www.shop.test/in"),
            entry("members/1/diary", "dear-diary", "diary.test"),
        ];
        Self(Mutex::new(entries.into()))
    }
}

#[async_trait]
impl PasswordStore for FakePasswords {
    async fn names(&self) -> Result<Vec<String>, PasswordError> {
        Ok(lock(&self.0).keys().cloned().collect())
    }

    async fn read(&self, name: &str) -> Result<Password, PasswordError> {
        Ok(lock(&self.0)[name].clone())
    }

    async fn write(&self, name: &str, password: &Password) -> Result<(), PasswordError> {
        lock(&self.0).insert(name.into(), password.clone());
        Ok(())
    }
}

fn vault(store: impl PasswordStore + 'static) -> Vault {
    Vault::new(Arc::new(store), Arc::default(), family_with_child())
}

fn submit(store: Arc<dyn PasswordStore>, place: Place, fields: [&str; 4]) -> String {
    let vault = Arc::new(Vault::new(store, Arc::default(), family_with_child()));
    let form = PasswordForm { vault, members: family_with_child(), words: Words::English };
    let fields = ["name", "password", "login", "url"].map(String::from).into_iter().zip(fields.map(String::from));
    let invoker = Invoker { member: dad(), place, at: MessageId(1), conversation: None };
    block_on(form.command(&invoker, "password", &fields.collect())).unwrap().text
}

#[test]
fn a_members_entries_are_listed_only_in_their_dm() {
    for (place, expected) in [(dm(&mum()), "members/1/diary\nshop"), (dm(&dad()), "shop"), (family_channel(), "shop")] {
        assert_eq!(block_on(vault(FakePasswords::default()).names(place.scope)).unwrap().join("\n"), expected);
    }
}

#[test]
fn a_members_entry_goes_by_its_short_name_in_their_dm_alone() {
    for (place, found) in [(dm(&mum()), true), (dm(&dad()), false), (family_channel(), false)] {
        assert_eq!(block_on(vault(FakePasswords::default()).read(place.scope, "diary")).is_ok(), found);
    }
}

#[test]
fn an_entry_for_an_old_key_hides_no_other_and_a_locked_store_is_soon_left_alone() {
    for (readable, reads, sites) in [("b c d", 4, 3), ("", 2, 0)] {
        let mut store = MockPasswordStore::new();
        store.expect_names().returning(|| Ok(["a", "b", "c", "d"].map(String::from).into()));
        store.expect_read().times(reads).returning(move |name| match readable.contains(name) {
            true => Ok(Password { url: Some("shop.test".into()), ..Password::new("secret") }),
            false => Err(PasswordError::Unavailable("No secret key".into())),
        });
        assert_eq!(block_on(vault(store).sites(family_channel().scope)).len(), sites);
    }
}

#[test]
fn anothers_entry_is_never_asked_of_the_store() {
    for name in ["members/11/diary", "members/1/../11/diary", "./members/11/diary", "Members/11/x", "members"] {
        let mut store = MockPasswordStore::new();
        store.expect_names().returning(|| Ok(vec!["members/11/diary".into(), "Members/11/x".into()]));
        store.expect_read().never();
        let read = block_on(vault(store).read(dm(&mum()).scope, name));
        assert_eq!(read.unwrap_err(), PasswordError::Missing(name.into()));
    }
}

#[test]
fn the_form_saves_privately_in_a_dm_and_for_all_in_a_channel() {
    let store = Arc::new(FakePasswords::default());
    assert!(submit(store.clone(), dm(&dad()), ["쿠팡", "new-secret", "", "a.test"]).contains("only in your DM"));
    assert!(submit(store.clone(), family_channel(), ["bank", "new-secret", "", ""]).contains("whole family"));
    assert_eq!(block_on(store.names()).unwrap(), ["bank", "members/1/diary", "members/2/쿠팡", "shop"]);
    assert_eq!(block_on(store.read("members/2/쿠팡")).unwrap().url.unwrap(), "https://a.test/");
}

#[test]
fn a_closed_channels_entry_is_for_that_channel_and_the_dms_of_the_adults_who_can_view_it_now() {
    let (store, members) = (Arc::new(FakePasswords::default()), family_with_child());
    for name in ["gift", "shop"] {
        assert!(submit(store.clone(), parents_channel(), [name, "parents-secret", "", ""]).contains("only here"));
    }
    let vault = Vault::new(store, Arc::default(), members.clone());
    let places = [parents_channel(), family_channel(), dm(&mum()), dm(&dad()), dm(&child())];
    let gets = |name| {
        let read = |place: Place| block_on(vault.read(place.scope, name));
        places.map(|place| read(place).is_ok_and(|password| password.secret.expose_secret() == "parents-secret"))
    };
    assert_eq!(gets("gift"), [true, false, true, true, false]);
    assert_eq!(gets("shop"), [true, false, false, false, false], "the household's is as it was");
    assert!(!block_on(vault.is_households(dm(&dad()).scope, "gift")), "no other adult is told of its use");

    let viewers = Viewers::Closed([mum().id, child().id].into());
    block_on(members.learn_viewers(vec![(parents_channel().channel, viewers)])).unwrap();
    assert_eq!(gets("members/channel-290/gift"), [true, false, true, false, false]);
    assert_eq!(block_on(vault.names(dm(&dad()).scope)).unwrap(), ["shop"]);
}

#[test]
fn changing_a_password_keeps_the_rest_of_its_entry() {
    let store = Arc::new(FakePasswords::default());
    submit(store.clone(), family_channel(), ["shop", " new secret", "", ""]);
    let Password { secret, login, url, notes } = block_on(store.read("shop")).unwrap();
    assert_eq!(secret.expose_secret(), " new secret");
    assert_eq!((login.unwrap().as_str(), url.unwrap().as_str(), notes.len()), ("kim", "https://www.shop.test/in", 1));
}

#[test]
fn a_bad_form_saves_nothing_and_says_why() {
    let cases = [
        (["members/1/diary", "new-secret", "", ""], "Give it a name"),
        (["a/../members/1/diary", "new-secret", "", ""], "Give it a name"),
        (["--help", "new-secret", "", ""], "Give it a name"),
        ([" ", "new-secret", "", ""], "Give it a name"),
        (["shop", "abc", "", ""], "at least 4"),
        (["shop", "new\nsecret", "", ""], "one line"),
        (["shop", "new-secret", "kim\nurl: a.test", ""], "one line"),
        (["shop", "new-secret", "", "file:///etc"], "Write the address"),
    ];
    for (fields, expected) in cases {
        let said = submit(Arc::new(MockPasswordStore::new()), family_channel(), fields);
        assert!(said.starts_with("Nothing was saved") && said.contains(expected), "{fields:?}: {said}");
    }
}
