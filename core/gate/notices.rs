//! Telling the other adults when one of them touches the household's passwords or memory where they cannot see it.

use super::turn_memory::Settled;
use super::{Gate, Recipients, card};
use crate::base::{Address, Caller, StoreResult};
use crate::chat::Post;
use crate::tool::{Effect, ProposedAction};

impl Gate {
    /// It comes before the action, which is therefore never done unreported. A child's action is reported to
    /// the adults who were not asked.
    pub(super) async fn tell_other_adults(&self, caller: &Caller, proposed: &ProposedAction) -> StoreResult<()> {
        let Recipients { members, outbox, words } = &self.recipients;
        let name = card::name(&caller.member);
        let mut lines = Vec::new();
        for effect in &proposed.effects {
            let passwords = self.household_passwords(caller, effect).await;
            lines.extend(
                (!passwords.is_empty()).then(|| words.used_household_password(&name, card::listed(&passwords))),
            );
        }
        // The line leaves the fact out, or forgetting would write it down anew.
        if proposed.effects.contains(&Effect::EraseHouseholdMemory) {
            let for_good = proposed.effects.contains(&Effect::Forget);
            lines.push(if for_good {
                words.erased_household_memory(&name)
            } else {
                words.changed_household_memory(&name)
            });
        }
        lines.retain(|line| !self.turns.has(caller, &Settled::Notice(line.clone())));
        if lines.is_empty() {
            return Ok(());
        }
        for adult in members.adults_unaware_of(caller.member.id, caller.place.scope) {
            outbox.post(Address::Member(adult.id), Post { aside: true, ..Post::text(lines.join("\n")) }).await?;
        }
        lines.into_iter().for_each(|line| self.turns.note(caller, Settled::Notice(line)));
        Ok(())
    }

    /// A closed channel's are left out, since even their names are private.
    async fn household_passwords<'a>(&self, caller: &Caller, effect: &'a Effect) -> Vec<&'a String> {
        let mut names = Vec::new();
        for name in effect.passwords() {
            if self.vault.is_households(caller.place.scope, name).await {
                names.push(name);
            }
        }
        names
    }
}
