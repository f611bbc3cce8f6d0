//! A transcript in the shape that both APIs need. Each item depends only on the entries up to its own,
//! which is what keeps a provider's cache warm.

use std::borrow::Cow;
use std::collections::HashSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use u1z_core::models::{Model, Request};
use u1z_core::transcript::{Call, Entry, Media, MediaKind, MediaStore, Raw, Reply};

use crate::blocking;

/// The shortest limit that any provider sets.
const LONGEST_ID: usize = 40;
const LONGEST_NAME: usize = 64;

pub struct Dialogue<'a>(pub Vec<Item<'a>>);

pub enum Item<'a> {
    /// u1z's own word. Only OpenAI has a role for that in mid-conversation.
    Note(&'a str),
    User(Content<'a>),
    Assistant(AssistantMessage<'a>),
    Result {
        id: String,
        content: Content<'a>,
    },
}

pub struct Content<'a> {
    pub text: Cow<'a, str>,
    pub files: Vec<File<'a>>,
}

pub struct File<'a> {
    pub name: &'a str,
    pub kind: MediaKind,
    pub data_url: String,
}

#[derive(Default)]
pub struct AssistantMessage<'a> {
    pub text: &'a str,
    /// With ids, names and arguments that every provider accepts.
    pub calls: Vec<Call>,
    /// The provider's own form, if this model wrote it.
    pub raw: Option<&'a str>,
}

impl<'a> Dialogue<'a> {
    pub async fn of(model: &Model, request: &Request<'a>, store: &dyn MediaStore) -> Self {
        let mut items = Vec::with_capacity(request.entries.len());
        let mut used = HashSet::new();
        // The last reply's calls that await their results: the stored id, and the one sent.
        let mut open: Vec<(&str, String)> = Vec::new();
        for entry in request.entries.iter().copied() {
            let item = match entry {
                Entry::Note { text } | Entry::Edit { text } => Item::Note(text),
                Entry::Context { text } => Item::User(text.as_str().into()),
                Entry::Message(message) => Item::User(message.text.as_str().into()),
                Entry::OutsideContent { text, media, .. } => Item::User(Content::load(text, media, store).await),
                Entry::Reply(reply) => {
                    let assistant = AssistantMessage::new(model, reply, &mut used);
                    open = reply
                        .calls
                        .iter()
                        .zip(&assistant.calls)
                        .map(|(own, sent)| (&*own.id, sent.id.clone()))
                        .collect();
                    Item::Assistant(assistant)
                }
                Entry::Result(result) => {
                    let Some(at) = open.iter().position(|(id, _)| *id == result.call) else { continue };
                    let text = if result.text.is_empty() { "(no output)" } else { &result.text };
                    Item::Result { id: open.remove(at).1, content: Content::load(text, &result.media, store).await }
                }
                Entry::Started { .. } | Entry::Cut(_) => continue,
            };
            if !item.is_empty() {
                items.push(item);
            }
        }
        Self(items)
    }

    pub fn has_media(&self) -> bool {
        self.0.iter().any(|item| match item {
            Item::User(content) | Item::Result { content, .. } => !content.files.is_empty(),
            Item::Note(_) | Item::Assistant(_) => false,
        })
    }

    /// Leaves out the provider's own forms, and tells whether there were any.
    pub fn drop_replays(&mut self) -> bool {
        let replays = self.0.iter_mut().filter_map(|item| match item {
            Item::Assistant(assistant) => assistant.raw.take(),
            _ => None,
        });
        replays.count() > 0
    }

    /// Makes user and assistant take strict turns, as the chat templates of Gemma and Mistral demand.
    pub fn alternate(&mut self) {
        let mut items: Vec<Item> = Vec::new();
        for item in self.0.drain(..) {
            let content = match item {
                Item::Note(text) => Content::note(text),
                Item::User(content) => content,
                Item::Assistant(_) | Item::Result { .. } => {
                    if matches!((&item, items.last()), (Item::Assistant(_), None | Some(Item::Assistant(_)))) {
                        items.push(Item::User("…".into()));
                    }
                    items.push(item);
                    continue;
                }
            };
            match items.last_mut() {
                Some(Item::User(earlier)) => {
                    earlier.text = format!("{}\n\n{}", earlier.text, content.text).into();
                    earlier.files.extend(content.files);
                }
                Some(Item::Result { .. }) => {
                    items.extend([
                        Item::Assistant(AssistantMessage { text: "…", ..AssistantMessage::default() }),
                        Item::User(content),
                    ]);
                }
                _ => items.push(Item::User(content)),
            }
        }
        self.0 = items;
    }
}

impl Item<'_> {
    /// Providers refuse a message with nothing in it.
    fn is_empty(&self) -> bool {
        match self {
            Self::Note(text) => text.is_empty(),
            Self::User(content) => content.text.is_empty() && content.files.is_empty(),
            Self::Assistant(assistant) => assistant.text.is_empty() && assistant.calls.is_empty(),
            Self::Result { .. } => false,
        }
    }
}

impl<'a> Content<'a> {
    /// A note as a user's message: Gemini moves system messages to the front, and many templates refuse them.
    pub fn note(text: &str) -> Self {
        Self { text: format!("[u1z] {text}").into(), files: Vec::new() }
    }

    /// Plain text, or with files an array of parts, which each API names in its own way.
    pub fn parts(&self, text_type: &str, file: impl Fn(&File) -> Value) -> Value {
        if self.files.is_empty() {
            return self.text.as_ref().into();
        }
        let text = (!self.text.is_empty()).then(|| json!({"type": text_type, "text": self.text}));
        text.into_iter().chain(self.files.iter().map(file)).collect()
    }

    async fn load(text: &'a str, media: &'a [Media], store: &dyn MediaStore) -> Self {
        let mut content = Self::from(text);
        for medium in media {
            match data_url(medium, store).await {
                Some(data_url) => content.files.push(File { name: &medium.name, kind: medium.kind, data_url }),
                None => content.text += Cow::from(format!("\n({} is no longer available.)", medium.name)),
            }
        }
        content
    }
}

impl<'a> From<&'a str> for Content<'a> {
    fn from(text: &'a str) -> Self {
        Self { text: text.into(), files: Vec::new() }
    }
}

async fn data_url(medium: &Media, store: &dyn MediaStore) -> Option<String> {
    let bytes = store.bytes(medium).await.inspect_err(|error| tracing::warn!("{error}")).ok()??;
    let mut url = format!("data:{};base64,", medium.kind.mime());
    let encode = move || {
        BASE64_STANDARD.encode_string(bytes, &mut url);
        url
    };
    Some(blocking(encode).await)
}

impl<'a> AssistantMessage<'a> {
    fn new(model: &Model, reply: &'a Reply, used: &mut HashSet<String>) -> Self {
        let call = |call: &Call| {
            let name = call.name.chars().take(LONGEST_NAME).map(|letter| if is_plain(letter) { letter } else { '_' });
            // Chat templates parse the arguments. The call's result tells the model what was wrong with them.
            let is_object = call.arguments.trim_start().starts_with('{')
                && serde_json::from_str::<IgnoredAny>(&call.arguments).is_ok();
            Call {
                id: fresh_id(&call.id, used),
                name: if call.name.is_empty() { "_".into() } else { name.collect() },
                arguments: if is_object { call.arguments.clone() } else { "{}".into() },
            }
        };
        let raw = reply.raw.as_ref().filter(|raw| raw.model == model.name).map(|Raw { json, .. }| json.as_str());
        Self { text: &reply.text, calls: reply.calls.iter().map(call).collect(), raw }
    }
}

/// `id` if every provider takes it and it is not in `used`, or else one that is both. Some servers give none,
/// and some begin each reply at `call_0`.
pub fn fresh_id(id: &str, used: &mut HashSet<String>) -> String {
    let mut id = id.to_owned();
    let mut serial = used.len();
    while !((1..=LONGEST_ID).contains(&id.len()) && id.chars().all(is_plain) && used.insert(id.clone())) {
        // Nine letters and digits, which is all that Mistral takes.
        id = format!("u1z{serial:06}");
        serial += 1;
    }
    id
}

fn is_plain(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || letter == '-'
}
