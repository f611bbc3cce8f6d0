//! The domain's posts and commands in Discord's terms.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use serenity::all::{
    ButtonStyle, CommandOptionType, CreateActionRow, CreateButton, CreateCommand, CreateCommandOption, CreateInputText,
    CreateModal, InputTextStyle, InstallationContext, InteractionContext, MessageFlags,
};
use u1z_core::base::text::preview;
use u1z_core::chat::{Button, CommandSpec, Field, File, Input, Post, Tone};
use u1z_core::words::Words;

const FILE_BYTES: usize = 20 << 20;
const LISTED_NAMES: usize = 1000;
const ROWS: usize = 5;
const BUTTONS_IN_A_ROW: usize = 5;
const BUTTON_LABEL: usize = 80;
const DESCRIPTION: usize = 100;
const FORM_LABEL: usize = 45;

/// The body of a create or an edit, less its file.
pub fn body(post: &Post, flags: MessageFlags) -> Value {
    let pings: BTreeSet<_> = post.pings.iter().map(ToString::to_string).collect();
    json!({
        "content": post.text,
        "components": buttons(&post.buttons),
        // Never a role or @everyone, whatever the text says.
        "allowed_mentions": { "parse": [], "users": pings },
        // Previews bury an answer on a phone, and for one Discord would fetch whatever address a model wrote.
        "flags": flags | MessageFlags::SUPPRESS_EMBEDS,
    })
}

fn buttons(buttons: &[Button]) -> Vec<CreateActionRow> {
    let button = |button: &Button| {
        CreateButton::new(&button.action).label(preview(&button.label, BUTTON_LABEL)).style(match button.tone {
            Tone::Approve => ButtonStyle::Success,
            Tone::Refuse => ButtonStyle::Danger,
            Tone::Neutral => ButtonStyle::Secondary,
        })
    };
    let rows = buttons.chunks(BUTTONS_IN_A_ROW).take(ROWS);
    rows.map(|row| CreateActionRow::Buttons(row.iter().map(button).collect())).collect()
}

/// The post as messages of at most one file each, and the names of the files that are too large.
pub fn messages(post: &Post) -> (Vec<Post>, Vec<String>) {
    let (fitting, large): (Vec<&File>, _) = post.files.iter().partition(|file| file.bytes.len() <= FILE_BYTES);
    let mut files = fitting.into_iter().cloned();
    let first = Post {
        text: post.text.clone(),
        buttons: post.buttons.clone(),
        pings: post.pings.clone(),
        files: files.next().into_iter().collect(),
        ..Post::default()
    };
    let rest = files.map(|file| Post { files: vec![file], ..Post::default() });
    let messages = [first].into_iter().chain(rest).filter(|message| !is_empty(message));
    (messages.collect(), large.into_iter().map(|file| file.name.clone()).collect())
}

pub fn is_empty(post: &Post) -> bool {
    post.text.trim().is_empty() && post.files.is_empty() && post.buttons.is_empty()
}

/// A word about the files that did not go, if there are any.
pub fn left_out(names: &[String], words: Words) -> Option<Post> {
    let names: Vec<_> = names.iter().map(|name| format!("`{name}`")).collect();
    (!names.is_empty()).then(|| Post::text(words.files_left_out(preview(&names.join(", "), LISTED_NAMES))))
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

    #[test]
    fn each_file_that_fits_gets_a_message_and_the_first_has_the_text() {
        let file = |name: &str, bytes| File { name: name.into(), bytes: vec![0; bytes] };
        let files = vec![file("영상", FILE_BYTES + 1), file("도표", FILE_BYTES), file("표", 1)];
        let (messages, large) = messages(&Post { files, ..Post::text("여기요") });
        let shown: Vec<_> = messages.iter().map(|it| (&*it.text, &*it.files[0].name)).collect();
        assert_eq!((shown, large), (vec![("여기요", "도표"), ("", "표")], vec!["영상".to_owned()]));
    }
}
