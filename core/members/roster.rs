//! `/members` and `/help`, and the owner's buttons for adding and removing people.

use async_trait::async_trait;

use super::door::{introduction, label};
use super::{Guide, MembershipStatus, StrangerReply};
use crate::base::{Address, Member, StoreResult, UserId};
use crate::chat::{Arguments, Button, CommandSpec, Controls, Field, Input, Invoker, Post, Press, Pressed, Tone};

const NAME: &str = "members";
const MOST_BUTTONS: usize = 25;

pub struct Roster {
    pub door: StrangerReply,
    pub guide: Guide,
}

pub fn add_button(person: UserId, label: String, tone: Tone) -> Button {
    Button::new(NAME, format!("add:{person}"), label, tone)
}

#[async_trait]
impl Controls for Roster {
    fn name(&self) -> &'static str {
        NAME
    }

    fn commands(&self) -> Vec<CommandSpec> {
        let words = self.door.words;
        let person = Field { name: "add", label: words.member_to_add_field(), required: false, secret: false };
        let input = Input::Options(vec![person]);
        let members = CommandSpec { name: "members", description: words.members_command(), private: true, input };
        vec![self.help_command(), members]
    }

    async fn command(&self, asker: &Invoker, name: &str, arguments: &Arguments) -> StoreResult<Post> {
        match (name, self.is_owner(asker), arguments.get("add")) {
            ("help", true, _) => Ok(Post::text(self.guide.text(&self.commands()))),
            ("help", false, _) => Ok(self.welcome()),
            (_, false, _) => Ok(Post::text(self.door.words.only_owner_changes_members())),
            (_, true, Some(typed)) => self.add_typed(asker, typed).await,
            (_, true, None) => Ok(self.listing()),
        }
    }

    async fn press(&self, asker: &Invoker, press: &Press) -> StoreResult<Pressed> {
        if !self.is_owner(asker) {
            return Ok(Pressed::Private(self.door.words.only_owner_changes_members()));
        }
        let Some((action, Ok(id))) = press.action.split_once(':').map(|(action, id)| (action, id.parse())) else {
            return Ok(Pressed::Stale);
        };
        let person = self.door.members.named(id);
        Ok(match action {
            "add" => Pressed::Replace(self.add(&person, label(&person)).await?),
            "remove" => Pressed::Replace(self.remove(&person).await?),
            _ => Pressed::Stale,
        })
    }
}

impl Roster {
    fn help_command(&self) -> CommandSpec {
        CommandSpec { name: "help", description: self.door.words.help_command(), private: true, input: Input::None }
    }

    fn welcome(&self) -> Post {
        Post::text(self.guide.text(&[self.help_command()]))
    }

    fn is_owner(&self, asker: &Invoker) -> bool {
        asker.member.id == self.door.members.owner().id
    }

    /// A mistyped id must not let an unknown person in, so only someone in the family's server is taken.
    async fn add_typed(&self, asker: &Invoker, typed: &str) -> StoreResult<Post> {
        let StrangerReply { chat, words, .. } = &self.door;
        let Ok(id) = typed.trim().trim_start_matches(['<', '@', '!']).trim_end_matches('>').parse() else {
            return Ok(Post::text(words.not_a_person()));
        };
        match chat.server_user(id, asker.place).await {
            Ok(Some(server_user)) => self.add(&server_user.person, introduction(&server_user, *words)).await,
            Ok(None) => Ok(Post::text(words.not_in_the_server(id))),
            Err(error) => Ok(Post::text(words.command_failed(error))),
        }
    }

    async fn add(&self, person: &Member, shown_as: String) -> StoreResult<Post> {
        let StrangerReply { members, outbox, words, .. } = &self.door;
        if members.get(person.id).is_some() {
            return Ok(Post::text(words.already_a_member(shown_as)));
        }
        let welcome = outbox.letters(Address::Member(person.id), self.welcome());
        members.change(person, |_| MembershipStatus::Added, welcome).await?;
        outbox.wake();
        Ok(Post::text(words.member_added(shown_as)))
    }

    async fn remove(&self, person: &Member) -> StoreResult<Post> {
        let StrangerReply { members, words, .. } = &self.door;
        if members.is_fixed(person.id) {
            return Ok(Post::text(words.member_by_settings(label(person))));
        }
        members.change(person, |_| MembershipStatus::Outside, Vec::new()).await?;
        Ok(Post::text(words.member_removed(label(person))))
    }

    /// Buttons bear a line's number and not a name, which anyone can copy.
    fn listing(&self) -> Post {
        let StrangerReply { members, words, .. } = &self.door;
        let (mut lines, mut buttons) = (vec![words.members_title()], Vec::new());
        let inside = members.all();
        for (number, member) in (1..).zip(&inside) {
            let line = format!("{number}. {}", label(member));
            lines.push(match number {
                1 => words.marked_as_owner(line),
                _ if members.is_fixed(member.id) => words.marked_as_configured(line),
                _ => {
                    let action = format!("remove:{}", member.id);
                    buttons.push(Button::new(NAME, action, words.remove_number(number), Tone::Neutral));
                    line
                }
            });
        }
        let outside = members.standing(MembershipStatus::Outside).into_iter().filter(|id| members.get(*id).is_none());
        let outside: Vec<_> = outside.take(MOST_BUTTONS.saturating_sub(buttons.len())).collect();
        lines.extend(outside.first().map(|_| words.others_title()));
        for (number, id) in (inside.len() + 1..).zip(outside) {
            lines.push(format!("{number}. {}", label(&members.named(id))));
            buttons.push(add_button(id, words.add_number(number), Tone::Neutral));
        }
        lines.push(words.how_to_add_members());
        buttons.truncate(MOST_BUTTONS);
        Post { buttons, ..Post::text(lines.join("\n")) }
    }
}
