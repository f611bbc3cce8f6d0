//! The domain's posts and commands in Discord's terms.

use serenity::all::{
    self as api, ButtonStyle, CommandOptionType, CreateActionRow, CreateAllowedMentions, CreateAttachment,
    CreateButton, CreateCommand, CreateCommandOption, CreateInputText, CreateModal, InputTextStyle,
    InstallationContext, InteractionContext, MessageFlags,
};
use u1z_core::base::text::preview;
use u1z_core::chat::{Choice, CommandSpec, Field, File, Input, Post, Tone};
use u1z_core::words::Words;

use super::snowflake;

const FILE_BYTES: usize = 10 << 20;
/// Discord's 25 MiB for a request, less room for the rest of it.
const REQUEST_BYTES: usize = 24 << 20;
const FILES: usize = 10;
const ROWS: usize = 5;
const BUTTONS_IN_A_ROW: usize = 5;
const BUTTON_LABEL: usize = 80;
const DESCRIPTION: usize = 100;
const FORM_LABEL: usize = 45;

/// Never a role or `@everyone`, whatever the text says.
pub fn mentions(post: &Post) -> CreateAllowedMentions {
    let mut users: Vec<api::UserId> = post.pings.iter().filter_map(|user| snowflake::checked(user.0).ok()).collect();
    users.sort();
    users.dedup();
    CreateAllowedMentions::new().users(users)
}

/// Links get no previews: they bury an answer on a phone, and Discord would fetch whatever address a model wrote.
pub fn flags(post: &Post) -> MessageFlags {
    let mut flags = MessageFlags::SUPPRESS_EMBEDS;
    flags.set(MessageFlags::SUPPRESS_NOTIFICATIONS, post.silent);
    flags
}

pub fn buttons(choices: &[Choice]) -> Vec<CreateActionRow> {
    let button = |choice: &Choice| {
        CreateButton::new(&choice.action).label(preview(&choice.label, BUTTON_LABEL)).style(match choice.tone {
            Tone::Approve => ButtonStyle::Success,
            Tone::Refuse => ButtonStyle::Danger,
            Tone::Neutral => ButtonStyle::Secondary,
        })
    };
    let rows = choices.chunks(BUTTONS_IN_A_ROW).take(ROWS);
    rows.map(|row| CreateActionRow::Buttons(row.iter().map(button).collect())).collect()
}

/// The files that one message can carry, and the rest.
pub fn fitting(files: &[File]) -> (Vec<&File>, Vec<&File>) {
    let (mut count, mut total) = (0, 0);
    files.iter().partition(|file| {
        let fits = count < FILES && file.bytes.len() <= FILE_BYTES.min(REQUEST_BYTES - total);
        if fits {
            (count, total) = (count + 1, total + file.bytes.len());
        }
        fits
    })
}

pub fn size(files: &[&File]) -> usize {
    files.iter().map(|file| file.bytes.len()).sum()
}

pub fn attachments(files: &[&File]) -> Vec<CreateAttachment> {
    files.iter().map(|file| CreateAttachment::bytes(&file.bytes[..], &file.name)).collect()
}

/// A word about the files that did not go, if there are any.
pub fn left_out(files: &[&File], words: Words) -> Option<Post> {
    let names: Vec<_> = files.iter().map(|file| format!("`{}`", file.name)).collect();
    (!names.is_empty()).then(|| Post::text(words.files_left_out(preview(&names.join(", "), 1000))))
}

/// A form's fields are also optional options, for the day that Discord drops the only modals that serenity knows.
pub fn command(spec: &CommandSpec) -> CreateCommand {
    let mut fields: Vec<(&Field, bool)> = match &spec.input {
        Input::None => Vec::new(),
        Input::Options(fields) => fields.iter().map(|field| (field, field.required)).collect(),
        Input::Form(fields) => fields.iter().map(|field| (field, false)).collect(),
    };
    fields.sort_by_key(|(_, required)| !required);
    let options = fields.into_iter().map(|(field, required)| {
        CreateCommandOption::new(CommandOptionType::String, field.name, preview(&field.label, DESCRIPTION))
            .required(required)
    });
    CreateCommand::new(spec.name)
        .description(preview(&spec.description, DESCRIPTION))
        .set_options(options.collect())
        .integration_types(vec![InstallationContext::Guild])
        .contexts(vec![InteractionContext::Guild, InteractionContext::BotDm])
}

/// Its id is the command's name.
pub fn form(spec: &CommandSpec, fields: &[Field]) -> CreateModal {
    let inputs = fields.iter().map(|field| {
        let input = CreateInputText::new(InputTextStyle::Short, preview(&field.label, FORM_LABEL), field.name);
        CreateActionRow::InputText(input.required(field.required))
    });
    CreateModal::new(spec.name, preview(&spec.description, FORM_LABEL)).components(inputs.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_fitting(mebibytes: &[usize], left: &[usize]) {
        let files: Vec<_> =
            mebibytes.iter().map(|size| File { name: String::new(), bytes: vec![0; size << 20] }).collect();
        assert_eq!(fitting(&files).1.iter().map(|file| file.bytes.len() >> 20).collect::<Vec<_>>(), left);
    }

    #[test]
    fn only_files_past_a_limit_are_left_out() {
        check_fitting(&[10, 11, 1], &[11]);
        check_fitting(&[9, 9, 9, 1], &[9]);
        check_fitting(&[0; 11], &[0]);
    }
}
