//! `/members` and `/help`, and the owner's buttons for adding and removing people and marking children.

use std::sync::Arc;

use async_trait::async_trait;

use super::labels::{introduction, label};
use super::{Age, Guide, Members, MembershipStatus};
use crate::base::{Address, Member, StoreResult, UserId};
use crate::chat::{
    Arguments, Button, ChatPort, CommandSpec, Controls, Field, Input, Invoker, Post, Press, Pressed, Tone,
};
use crate::outbox::Outbox;
use crate::words::Words;

const ROSTER: &str = "members";
const MOST_BUTTONS: usize = 25;

pub struct Roster {
    pub members: Arc<Members>,
    pub chat: Arc<dyn ChatPort>,
    pub outbox: Outbox,
    pub guide: Guide,
    pub words: Words,
}

#[async_trait]
impl Controls for Roster {
    fn name(&self) -> &'static str {
        ROSTER
    }

    fn commands(&self) -> Vec<CommandSpec> {
        let words = self.words;
        let adult = Field { name: "add", label: words.member_to_add_field(), required: false, secret: false };
        let child = Field { name: "child", label: words.child_to_add_field(), ..adult };
        let input = Input::Options(vec![adult, child]);
        let members = CommandSpec { name: "members", description: words.members_command(), private: true, input };
        vec![self.help_command(), members]
    }

    async fn command(&self, invoker: &Invoker, name: &str, arguments: &Arguments) -> StoreResult<Post> {
        let named = |option, age| Some((arguments.get(option)?, age));
        match (name, self.is_owner(invoker), named("child", Age::Child).or(named("add", Age::Adult))) {
            ("help", true, _) => Ok(Post::text(self.guide.text(&self.commands(), true))),
            ("help", false, _) => Ok(self.welcome()),
            (_, false, _) => Ok(Post::text(self.words.only_owner_changes_members())),
            (_, true, Some(_)) if arguments.len() > 1 => Ok(Post::text(self.words.add_one_at_a_time())),
            (_, true, Some((typed, age))) => self.add_typed(invoker, typed, age).await,
            (_, true, None) => Ok(self.listing()),
        }
    }

    async fn press(&self, invoker: &Invoker, press: &Press) -> StoreResult<Pressed> {
        if !self.is_owner(invoker) {
            return Ok(Pressed::Private(self.words.only_owner_changes_members()));
        }
        let Some((action, Ok(id))) = press.action.split_once(':').map(|(action, id)| (action, id.parse())) else {
            return Ok(Pressed::Stale);
        };
        let person = self.members.named(id);
        Ok(match action {
            "add" => Pressed::Replace(self.add(&person, Age::Adult, label(&person)).await?),
            "add_child" => Pressed::Replace(self.add(&person, Age::Child, label(&person)).await?),
            "adult" => Pressed::Replace(self.set_age(&person, Age::Adult).await?),
            "child" => Pressed::Replace(self.set_age(&person, Age::Child).await?),
            "remove" => Pressed::Replace(self.remove(&person).await?),
            _ => Pressed::Stale,
        })
    }
}

impl Roster {
    fn help_command(&self) -> CommandSpec {
        CommandSpec { name: "help", description: self.words.help_command(), private: true, input: Input::None }
    }

    fn welcome(&self) -> Post {
        Post::text(self.guide.text(&[self.help_command()], false))
    }

    fn is_owner(&self, invoker: &Invoker) -> bool {
        invoker.member.id == self.members.owner().id
    }

    /// A mistyped id must not let an unknown person in, so only someone in the family's server is taken.
    async fn add_typed(&self, invoker: &Invoker, typed: &str, age: Age) -> StoreResult<Post> {
        let Self { chat, words, .. } = self;
        let Ok(id) = typed.trim().trim_start_matches(['<', '@', '!']).trim_end_matches('>').parse() else {
            return Ok(Post::text(words.not_a_person()));
        };
        match chat.server_user(id, invoker.place).await {
            Ok(Some(server_user)) => self.add(&server_user.person, age, introduction(&server_user, *words)).await,
            Ok(None) => Ok(Post::text(words.not_in_the_server(id))),
            Err(error) => Ok(Post::text(words.command_failed(error))),
        }
    }

    async fn add(&self, person: &Member, age: Age, shown_as: String) -> StoreResult<Post> {
        let Self { members, outbox, words, .. } = self;
        match (members.get(person.id), age) {
            (Some(_), Age::Adult) => return Ok(Post::text(words.already_a_member(shown_as))),
            (Some(_), Age::Child) => return self.set_age(person, age).await,
            (None, _) => {}
        }
        let welcome = outbox.prepare(Address::Member(person.id), self.welcome());
        members.change(person, |person| (person.status, person.age) = (MembershipStatus::Added, age), welcome).await?;
        outbox.wake();
        let shown_as = if members.is_adult(person.id) { shown_as } else { words.marked_as_child(shown_as) };
        Ok(Post::text(words.member_added(shown_as)))
    }

    async fn set_age(&self, person: &Member, age: Age) -> StoreResult<Post> {
        let Self { members, words, .. } = self;
        let name = label(person);
        if person.id == members.owner().id {
            return Ok(Post::text(words.owner_is_an_adult()));
        }
        if members.children.contains(&person.id) {
            return Ok(Post::text(words.child_by_settings(name)));
        }
        members.change(person, |person| person.age = age, Vec::new()).await?;
        Ok(Post::text(match age {
            Age::Adult => words.now_an_adult(name),
            Age::Child => words.now_a_child(name),
        }))
    }

    async fn remove(&self, person: &Member) -> StoreResult<Post> {
        let Self { members, words, .. } = self;
        if members.is_fixed(person.id) {
            return Ok(Post::text(words.member_by_settings(label(person))));
        }
        members.change(person, |person| person.status = MembershipStatus::Outside, Vec::new()).await?;
        Ok(Post::text(words.member_removed(label(person))))
    }

    /// Buttons bear a line's number and not a name, which anyone can copy.
    fn listing(&self) -> Post {
        let Self { members, words, .. } = self;
        let (mut lines, mut buttons) = (vec![words.members_title()], Vec::new());
        let inside = members.all();
        for (number, member) in (1..).zip(&inside) {
            let mut line = format!("{number}. {}", label(member));
            if member.id == members.owner().id {
                lines.push(words.marked_as_owner(line));
                continue;
            }
            let button = |action, label| Button::new(ROSTER, format!("{action}:{}", member.id), label, Tone::Neutral);
            if members.is_adult(member.id) {
                buttons.push(button("child", words.make_number_a_child(number)));
            } else {
                line = words.marked_as_child(line);
                let may_change = !members.children.contains(&member.id);
                buttons.extend(may_change.then(|| button("adult", words.make_number_an_adult(number))));
            }
            if members.is_fixed(member.id) {
                line = words.marked_as_configured(line);
            } else {
                buttons.push(button("remove", words.remove_number(number)));
            }
            lines.push(line);
        }
        let outside =
            members.with_status(MembershipStatus::Outside).into_iter().filter(|id| members.get(*id).is_none());
        let outside: Vec<_> = outside.take(MOST_BUTTONS.saturating_sub(buttons.len()) / 2).collect();
        lines.extend(outside.first().map(|_| words.others_title()));
        for (number, id) in (inside.len() + 1..).zip(outside) {
            lines.push(format!("{number}. {}", label(&members.named(id))));
            buttons.push(add_button(id, Age::Adult, words.add_number(number), Tone::Neutral));
            buttons.push(add_button(id, Age::Child, words.add_number_as_child(number), Tone::Neutral));
        }
        lines.push(words.how_to_add_members());
        buttons.truncate(MOST_BUTTONS);
        Post { buttons, ..Post::text(lines.join("\n")) }
    }
}

pub fn add_button(person: UserId, age: Age, label: String, tone: Tone) -> Button {
    let action = match age {
        Age::Adult => "add",
        Age::Child => "add_child",
    };
    Button::new(ROSTER, format!("{action}:{person}"), label, tone)
}
