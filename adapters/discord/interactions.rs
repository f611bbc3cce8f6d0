//! Commands, forms and presses, which Discord wants acknowledged within three seconds.

use futures::future::join;
use serenity::all::{
    self as api, ActionRowComponent, Builder, CommandInteraction, ComponentInteraction, CreateInteractionResponse,
    CreateInteractionResponseMessage, Interaction, LightMethod, MessageFlags, ModalInteraction, Request, Route,
};
use u1z_core::base::{Address, Member, MessageId, Place};
use u1z_core::chat::{Arguments, Inbound, Input, Post, Press, Pressed};

use super::directory::{ChannelInfo, member};
use super::rest::Failure;
use super::{Discord, render};

pub async fn answer(discord: &Discord, inbound: &dyn Inbound, interaction: Interaction) {
    // serenity's three kinds have these fields in common, but no trait for them.
    macro_rules! exchange {
        ($it:ident) => {{
            let (from, guild_id) = (member(&$it.user), $it.guild_id);
            let described =
                $it.channel.as_ref().map(|it| ChannelInfo { guild_id, kind: it.kind, parent_id: it.parent_id });
            let place = described.unwrap_or(ChannelInfo::plain(guild_id)).place($it.channel_id, from.id);
            Exchange {
                discord,
                inbound,
                id: $it.id,
                application_id: $it.application_id,
                token: &$it.token,
                from,
                place,
            }
        }};
    }
    match &interaction {
        Interaction::Command(command) => exchange!(command).command(command).await,
        Interaction::Modal(form) => exchange!(form).form(form).await,
        Interaction::Component(press) => exchange!(press).press(press).await,
        _ => {}
    }
}

struct Exchange<'a> {
    discord: &'a Discord,
    inbound: &'a dyn Inbound,
    id: api::InteractionId,
    application_id: api::ApplicationId,
    token: &'a str,
    from: Member,
    place: Place,
}

/// How an answer is shown.
#[derive(Clone, Copy)]
struct ReplyStyle {
    /// Its first part takes the place of "thinking…", or of the post that was pressed.
    replaces: bool,
    private: bool,
}

impl Exchange<'_> {
    async fn command(&self, command: &CommandInteraction) {
        let options = command.data.options.iter();
        let arguments = filled(options.map(|option| (&option.name, option.value.as_str())));
        let commands = self.inbound.commands();
        let spec = commands.iter().find(|spec| spec.name == command.data.name);
        let is_member = self.discord.members.get(self.from.id).is_some();
        let mut public = is_member && spec.is_some_and(|spec| !spec.private);
        if let Some(spec) = spec
            && let Input::Form(fields) = &spec.input
        {
            let complete = fields.iter().all(|field| !field.required || arguments.contains_key(field.name));
            if is_member && (arguments.is_empty() || !complete) {
                return self.acknowledge(CreateInteractionResponse::Modal(render::form(spec, fields))).await;
            }
            // Whoever sees an answer can also see the options that it was given.
            public = false;
        }
        self.run(&command.data.name, arguments, !public).await;
    }

    async fn form(&self, form: &ModalInteraction) {
        let inputs = form.data.components.iter().flat_map(|row| &row.components).filter_map(|it| match it {
            ActionRowComponent::InputText(input) => Some((&input.custom_id, input.value.as_deref())),
            _ => None,
        });
        self.run(&form.data.custom_id, filled(inputs), true).await;
    }

    async fn run(&self, name: &str, arguments: Arguments, private: bool) {
        let thinking = CreateInteractionResponse::Defer(CreateInteractionResponseMessage::new().ephemeral(private));
        let answer = self.inbound.command(self.from.clone(), self.place, self.at(), name, arguments);
        let ((), post) = join(self.acknowledge(thinking), answer).await;
        self.show(post, ReplyStyle { replaces: true, private }).await;
    }

    async fn press(&self, press: &ComponentInteraction) {
        let pressed = Press { action: press.data.custom_id.clone(), text: press.message.content.clone() };
        let answer = self.inbound.press(self.from.clone(), self.place, self.at(), pressed);
        let private = press.message.flags.is_some_and(|flags| flags.contains(MessageFlags::EPHEMERAL));
        match join(self.acknowledge(CreateInteractionResponse::Acknowledge), answer).await.1 {
            Pressed::Replace(post) => self.show(post, ReplyStyle { replaces: true, private }).await,
            Pressed::Private(text) => self.show(Post::text(text), ReplyStyle { replaces: false, private: true }).await,
            Pressed::Stale => {}
        }
    }

    fn at(&self) -> MessageId {
        MessageId(self.id.get())
    }

    async fn acknowledge(&self, response: CreateInteractionResponse) {
        let rest = &self.discord.rest;
        if let Err(failure) = rest.call(response.execute(&rest.http, (self.id, self.token))).await {
            tracing::warn!("cannot acknowledge a command or press: {failure}");
        }
    }

    async fn show(&self, post: Post, showing: ReplyStyle) {
        let Discord { rest, outbox, words, members, .. } = self.discord;
        let mut parts = Vec::new();
        for letter in outbox.letters(self.place.address, post) {
            let (messages, left_out) = render::messages(&letter.post);
            parts.extend(messages.into_iter().chain(render::left_out(&left_out, *words)));
        }
        if parts.is_empty() && showing.replaces {
            let deleted = rest.call(rest.http.delete_original_interaction_response(self.token)).await;
            return deleted.unwrap_or_else(|failure| tracing::warn!("cannot remove an empty answer: {failure}"));
        }
        for (index, part) in parts.into_iter().enumerate() {
            let Err(failure) =
                self.write(&part, ReplyStyle { replaces: showing.replaces && index == 0, ..showing }).await
            else {
                continue;
            };
            tracing::warn!("cannot answer a command or press where it was given: {failure}");
            // It has taken effect, so a member is still told, and no more people than were meant to be.
            let to = if showing.private { Address::Member(self.from.id) } else { self.place.address };
            if members.get(self.from.id).is_some()
                && let Err(error) = outbox.post(to, part).await
            {
                tracing::error!("{error}");
            }
        }
    }

    async fn write(&self, post: &Post, showing: ReplyStyle) -> Result<api::Message, Failure> {
        let Self { application_id, token, .. } = *self;
        let mut flags = MessageFlags::empty();
        let request = if showing.replaces {
            Request::new(Route::WebhookOriginalInteractionResponse { application_id, token }, LightMethod::Patch)
        } else {
            flags.set(MessageFlags::EPHEMERAL, showing.private);
            Request::new(Route::WebhookFollowupMessages { application_id, token }, LightMethod::Post)
        };
        self.discord.rest.write(request, render::body(post, flags), post.files.first()).await
    }
}

fn filled<'a>(fields: impl Iterator<Item = (&'a String, Option<&'a str>)>) -> Arguments {
    fields.filter_map(|(name, value)| Some((name.clone(), value.filter(|value| !value.is_empty())?.into()))).collect()
}
