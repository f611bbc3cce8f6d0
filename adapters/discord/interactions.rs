//! Commands, forms and presses, which Discord wants acknowledged within three seconds.

use futures::future::join;
use serenity::all::{
    self as api, Builder, ButtonStyle, CreateInteractionResponse, CreateInteractionResponseMessage, InteractionType,
    LightMethod, MessageFlags, Request, Route,
};
use u1z_core::base::{Address, Member, MessageId, Place};
use u1z_core::chat::{Arguments, Button, Inbound, Input, Post, Press, Pressed, Sent, Tone};

use super::directory::{ChannelInfo, member};
use super::payloads::{Component, Interaction, InteractionData, Message, flattened};
use super::rest::Failure;
use super::{Discord, render};

pub async fn answer(discord: &Discord, inbound: &dyn Inbound, interaction: Interaction) {
    let Interaction { id, application_id, guild_id, ref token, ref data, .. } = interaction;
    let Some(user) = interaction.member.as_ref().map(|member| &member.user).or(interaction.user.as_ref()) else {
        return tracing::warn!("Discord sent a command or press that names nobody");
    };
    let from = member(user);
    let described =
        interaction.channel.as_ref().map(|it| ChannelInfo { guild_id, kind: it.kind, parent_id: it.parent_id });
    let place = described.unwrap_or(ChannelInfo::plain(guild_id)).place(interaction.channel_id, from.id);
    let responder = Responder { discord, inbound, id, application_id, token, from, place };
    match interaction.kind {
        InteractionType::Command => responder.command(data).await,
        InteractionType::Modal => responder.form(data).await,
        InteractionType::Component => responder.press(&data.custom_id, interaction.message.as_ref()).await,
        _ => {}
    }
}

struct Responder<'a> {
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

impl Responder<'_> {
    async fn command(&self, command: &InteractionData) {
        let options = command.options.iter();
        let arguments = filled(options.map(|option| (&option.name, &option.value)));
        let commands = self.inbound.commands();
        let spec = commands.iter().find(|spec| spec.name == command.name);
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
        self.run(&command.name, arguments, !public).await;
    }

    async fn form(&self, form: &InteractionData) {
        let inputs = flattened(&form.components).into_iter().map(|input| (&input.custom_id, &input.value));
        self.run(&form.custom_id, filled(inputs), true).await;
    }

    async fn run(&self, name: &str, arguments: Arguments, private: bool) {
        let thinking = CreateInteractionResponse::Defer(CreateInteractionResponseMessage::new().ephemeral(private));
        let answer = async {
            self.update_viewers().await;
            self.inbound.command(self.from.clone(), self.place, self.at(), name, arguments).await
        };
        let ((), post) = join(self.acknowledge(thinking), answer).await;
        self.show(post, ReplyStyle { replaces: true, private }).await;
    }

    async fn press(&self, action: &str, post: Option<&Message>) {
        let pressed = Press {
            action: action.into(),
            text: post.map(|post| post.content.clone()).unwrap_or_default(),
            buttons: post.map(buttons_of).unwrap_or_default(),
        };
        let answer = async {
            self.update_viewers().await;
            self.inbound.press(self.from.clone(), self.place, self.at(), pressed).await
        };
        let private = post.is_some_and(|post| post.flags.contains(MessageFlags::EPHEMERAL));
        match join(self.acknowledge(CreateInteractionResponse::Acknowledge), answer).await.1 {
            Pressed::Replace(post) => self.show(post, ReplyStyle { replaces: true, private }).await,
            Pressed::Private(text) => self.show(Post::text(text), ReplyStyle { replaces: false, private: true }).await,
            Pressed::Stale => {}
        }
    }

    async fn update_viewers(&self) {
        self.discord.update_viewers_for(self.from.id, self.place, self.discord.clock.uptime()).await;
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

    async fn show(&self, post: Post, style: ReplyStyle) {
        let Discord { rest, outbox, words, members, .. } = self.discord;
        let (is_outside, mut parts) = (post.outside, Vec::new());
        for outgoing in outbox.prepare(self.place.address, post) {
            let (messages, left_out) = render::messages(&outgoing.post);
            parts.extend(messages.into_iter().chain(render::left_out(&left_out, *words)));
        }
        if parts.is_empty() && style.replaces {
            let deleted = rest.call(rest.http.delete_original_interaction_response(self.token)).await;
            return deleted.unwrap_or_else(|failure| tracing::warn!("cannot remove an empty answer: {failure}"));
        }
        for (index, part) in parts.into_iter().enumerate() {
            let part = Post { outside: is_outside, ..part };
            let written = self.write(&part, ReplyStyle { replaces: style.replaces && index == 0, ..style }).await;
            let Err(failure) = written else { continue };
            tracing::warn!("cannot answer a command or press where it was given: {failure}");
            // It has taken effect, so a member is still told, and no more people than were meant to be.
            let to = if style.private { Address::Member(self.from.id) } else { self.place.address };
            if members.get(self.from.id).is_some()
                && let Err(error) = outbox.post(to, part).await
            {
                tracing::error!("{error}");
            }
        }
    }

    async fn write(&self, post: &Post, style: ReplyStyle) -> Result<(), Failure> {
        let Self { application_id, token, .. } = *self;
        let mut flags = MessageFlags::empty();
        let request = if style.replaces {
            Request::new(Route::WebhookOriginalInteractionResponse { application_id, token }, LightMethod::Patch)
        } else {
            flags.set(MessageFlags::EPHEMERAL, style.private);
            Request::new(Route::WebhookFollowupMessages { application_id, token }, LightMethod::Post)
        };
        let message = self.discord.rest.write(request, render::body(post, flags), post.files.first()).await?;
        // It comes back to the model in the channel's history, or quoted in a reply.
        let sent = Sent::new(self.place.channel, MessageId(message.id.get()));
        if post.outside
            && let Err(error) = self.discord.outbox.mark_outside(sent).await
        {
            tracing::error!("{error}");
        }
        Ok(())
    }
}

fn buttons_of(post: &Message) -> Vec<Button> {
    let button = |component: &Component| Button {
        action: component.custom_id.clone(),
        label: component.label.clone(),
        tone: match component.style {
            Some(ButtonStyle::Success) => Tone::Approve,
            Some(ButtonStyle::Danger) => Tone::Refuse,
            _ => Tone::Neutral,
        },
    };
    flattened(&post.components).into_iter().filter(|component| !component.custom_id.is_empty()).map(button).collect()
}

fn filled<'a>(fields: impl Iterator<Item = (&'a String, &'a String)>) -> Arguments {
    fields.filter(|(_, value)| !value.is_empty()).map(|(name, value)| (name.clone(), value.clone())).collect()
}
