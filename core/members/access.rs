//! Who sees what. Every tool, command and page that shows a stored thing asks here.

use super::Members;
use crate::base::{Address, Audience, ChannelId, Member, Place, Scope, UserId, Visible, lock};

impl Members {
    /// Whose a new thing made in `place` is. `shared` is the tools' argument of that name.
    ///
    /// | Made in | Left out | `true` | `false` |
    /// |---|---|---|---|
    /// | a DM | the member's | the household's | the member's |
    /// | an open channel | the household's | the household's | the maker's |
    /// | a closed channel | the channel's | the household's | the channel's |
    pub fn audience_of_new(&self, place: &Place, maker: UserId, shared: Option<bool>) -> Audience {
        match (self.audience_of(place.scope), shared) {
            (_, Some(true)) => Audience::Household,
            (Audience::Household, Some(false)) => Audience::Member(maker),
            (own, _) => own,
        }
    }

    /// Whose the things said and made in `scope` are, unless someone says otherwise.
    pub fn audience_of(&self, scope: Scope) -> Audience {
        match scope {
            Scope::Member(member) => Audience::Member(member),
            Scope::Channel(channel) => lock(&self.channels).audience_of(channel),
        }
    }

    /// What may be shown in `place`, whoever asks. It follows the permissions of the moment, so it is never stored.
    pub fn visible_from(&self, place: &Place) -> Visible {
        match place.scope {
            Scope::Member(member) => self.visible_to(member),
            Scope::Channel(channel) => self.visible_in(channel, place.parent),
        }
    }

    /// What may be posted to `address`.
    pub fn visible_at(&self, address: Address) -> Visible {
        match address {
            Address::Member(member) => self.visible_to(member),
            Address::Channel(channel) => self.visible_in(channel, None),
        }
    }

    /// What a member's DM sees: their own things, and those of every channel that they can view.
    pub fn visible_to(&self, member: UserId) -> Visible {
        let channels = self.channels_viewed_by(member).into_iter().map(Audience::Channel);
        Visible::household_and(channels.chain([Audience::Member(member)]))
    }

    /// Open ones and threads too.
    pub fn channels_viewed_by(&self, member: UserId) -> Vec<ChannelId> {
        lock(&self.channels).viewed_by(member).collect()
    }

    /// The members who see the things of `audience`, the owner first.
    pub fn who_sees(&self, audience: Audience) -> Vec<Member> {
        let mut members = self.all();
        members.retain(|member| self.visible_to(member.id).includes(audience));
        members
    }

    pub fn adults_who_see(&self, scope: Scope) -> Vec<Member> {
        let mut members = self.who_sees(self.audience_of(scope));
        members.retain(|member| self.is_adult(member.id));
        members
    }

    /// Who decides on what a child wants in `scope`. The question shows the action, so it goes to the adults who
    /// can see that place, and to the others only if there is none.
    pub fn adults_deciding_for(&self, scope: Scope) -> Vec<Member> {
        let present = self.adults_who_see(scope);
        if present.is_empty() { self.adults() } else { present }
    }

    /// The adults who neither see what `member` does in `scope`, nor are asked about it.
    pub fn adults_unaware_of(&self, member: UserId, scope: Scope) -> Vec<Member> {
        let aware = if self.is_adult(member) { self.adults_who_see(scope) } else { self.adults_deciding_for(scope) };
        self.adults().into_iter().filter(|adult| adult.id != member && !aware.contains(adult)).collect()
    }

    fn visible_in(&self, channel: ChannelId, parent: Option<ChannelId>) -> Visible {
        let governing = lock(&self.channels).governing(channel);
        Visible::household_and([channel, governing].into_iter().chain(parent).map(Audience::Channel))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::members::Viewers;
    use crate::testing::{child, dad, dm, family_channel, family_with_child, mum, parents_channel};

    #[test]
    fn a_thing_is_seen_where_it_was_made_and_in_the_dms_of_those_who_can_view_that_place() {
        let members = family_with_child();
        let thread = Place::shared(ChannelId::Chat(291), Some(parents_channel().channel));
        let learnt = vec![(thread.channel, Viewers::SameAs(parents_channel().channel))];
        futures::executor::block_on(members.learn_viewers(learnt)).unwrap();
        let places = [family_channel(), parents_channel(), thread, dm(&mum()), dm(&dad()), dm(&child())];
        let cases = [
            (family_channel(), None, "xxxxxx"),
            (family_channel(), Some(false), "...x.."),
            (parents_channel(), None, ".xxxx."),
            (parents_channel(), Some(true), "xxxxxx"),
            (thread, None, ".xxxx."),
            (dm(&mum()), None, "...x.."),
            (Place::shared(ChannelId::Chat(999), None), None, "......"),
        ];
        for (made_in, shared, expected) in cases {
            let audience = members.audience_of_new(&made_in, mum().id, shared);
            let mark = |place| if members.visible_from(place).includes(audience) { 'x' } else { '.' };
            assert_eq!(places.iter().map(mark).collect::<String>(), expected, "{audience}");
        }
    }

    #[test]
    fn what_is_visible_is_stored_text_for_a_query() {
        let visible = family_with_child().visible_from(&dm(&child()));
        assert_eq!(serde_json::to_string(&visible).unwrap(), r#"["household","user/3","channel/200"]"#);
    }
}
