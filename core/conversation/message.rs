//! The `message` tool, which passes a member's words on to another member's DM.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures::future::try_join_all;
use schemars::JsonSchema;
use serde::Deserialize;

use super::ConversationStore;
use crate::base::text::{preview, width};
use crate::base::{Address, Caller, MatchKey, Member, StoreResult, UserId};
use crate::chat::{File, Post, literal};
use crate::members::Members;
use crate::outbox::{Outbox, PostOutcome};
use crate::tool::{Effect, Output, Permit, Plan, ProposedAction, Receipt, Tool, ToolError, ToolResult};
use crate::transcript::Entry;
use crate::words::Words;

/// With its heading, it fits in one chat message.
const LONGEST_TEXT: usize = 1800;
const TEXT_IN_RECEIPT: usize = 200;
const LONGEST_NAME: usize = 80;
/// How long a tool waits to learn whether its post has arrived.
pub const DELIVERY_WAIT: Duration = Duration::from_secs(20);

/// Reads a file that is to be posted.
#[async_trait]
pub trait FileReader: Send + Sync {
    /// # Errors
    /// The caller may not see it, it is too large for the chat, or it holds a secret.
    async fn read(&self, caller: &Caller, path: &str) -> Result<File, ToolError>;
}

pub struct Messenger {
    pub members: Arc<Members>,
    pub conversations: Arc<dyn ConversationStore>,
    pub files: Arc<dyn FileReader>,
    pub outbox: Outbox,
    pub words: Words,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// Members' names
    to: Vec<String>,
    /// As the speaker would say it
    text: Option<String>,
    /// A file to send along
    path: Option<String>,
}

#[async_trait]
impl Tool for Messenger {
    const NAME: &'static str = "message";
    const DESCRIPTION: &'static str = "Send to members' DMs now, in the speaker's name. Can't be undone.";
    const TAKES_LAST: bool = true;
    type Args = Args;

    fn plan(&self, _: &Caller, _: &Args) -> Plan {
        Plan::write()
    }

    async fn call(&self, caller: &Caller, permit: &dyn Permit, args: Args) -> ToolResult {
        let recipients = self.recipients(caller, &args.to)?;
        let text = args.text.as_deref().unwrap_or_default().trim();
        if width(text) > LONGEST_TEXT {
            return Err(ToolError(format!("Not sent: `text` has at most {LONGEST_TEXT} characters. Send a file.")));
        }
        let file = match &args.path {
            Some(path) => Some(self.files.read(caller, path).await?),
            None if text.is_empty() => return Err(ToolError::new("Not sent: give `text`, or a `path`.")),
            None => None,
        };
        let draft = MessageDraft { text, file };
        let entries = self.entries(caller).await?;
        self.ask_to_disclose(caller, permit, &recipients, &draft, entries.as_deref()).await?;

        let post = self.post(caller, &draft, permit.has_read_outside());
        let send = |to: &Member| {
            let timeout = permit.ran_for(DELIVERY_WAIT);
            self.outbox.post_and_wait(Address::Member(to.id), post.clone(), caller.place.scope, timeout)
        };
        let outcomes = try_join_all(recipients.iter().map(send)).await?;
        self.report(&draft, recipients.into_iter().zip(outcomes).collect())
    }
}

struct MessageDraft<'a> {
    text: &'a str,
    file: Option<File>,
}

impl Messenger {
    fn recipients(&self, caller: &Caller, names: &[String]) -> Result<Vec<Member>, ToolError> {
        let mut recipients = Vec::new();
        for name in names {
            match MatchKey::of(name) {
                key if key.means_me() => recipients.push(caller.member.clone()),
                key if key.means_everyone() => {
                    recipients.extend(self.members.all().into_iter().filter(|it| it.id != caller.member.id))
                }
                _ => recipients.push(self.members.called(name)?),
            }
        }
        recipients.sort_by_key(|member| member.id);
        recipients.dedup_by_key(|member| member.id);
        if recipients.is_empty() {
            return Err(ToolError::new("Not sent: `to` names nobody."));
        }
        Ok(recipients)
    }

    /// `None` if the conversation has ended, as it may have while the call waited for its approval.
    async fn entries(&self, caller: &Caller) -> StoreResult<Option<Vec<Entry>>> {
        let running = self.conversations.running(caller.place.channel).await?;
        Ok(running.filter(|running| running.id == caller.conversation).map(|running| running.input.entries))
    }

    async fn ask_to_disclose(
        &self,
        caller: &Caller,
        permit: &dyn Permit,
        recipients: &[Member],
        draft: &MessageDraft<'_>,
        entries: Option<&[Entry]>,
    ) -> Result<(), ToolError> {
        let said_here = self.members.audience_of(caller.place.scope);
        let is_news_to = |member: &&Member| {
            let is_reply = draft.file.is_none() && entries.is_some_and(|entries| only_heard_from(member.id, entries));
            !is_reply && !self.members.visible_to(member.id).includes(said_here)
        };
        let outsiders: Vec<_> = recipients.iter().filter(is_news_to).map(|member| member.name.clone()).collect();
        if outsiders.is_empty() {
            return Ok(());
        }
        let summary = self.words.message_to(names(recipients), draft.in_brief());
        let file_line = draft.file.iter().map(|file| format!("📎 {}", file.name));
        let exact: Vec<_> = [draft.text.to_owned()].into_iter().chain(file_line).collect();
        // What is approved is the file as it is now.
        let mut fingerprint = DefaultHasher::new();
        draft.file.as_ref().map(|file| &file.bytes).hash(&mut fingerprint);
        let proposed = ProposedAction::new([Effect::Disclose(outsiders)], exact.join("\n").trim());
        Ok(permit.ask(proposed.summarised(summary).may_wait(fingerprint.finish().to_string())).await?)
    }

    fn post(&self, caller: &Caller, draft: &MessageDraft<'_>, follows_outside_content: bool) -> Post {
        let mut text = self.words.message_from(literal(&caller.member.name, LONGEST_NAME));
        if !draft.text.is_empty() {
            // All of it is one quote, so that none of it can pass for u1z's own words.
            text += &format!("\n>>> {}", draft.text);
        }
        Post {
            files: Vec::from_iter(draft.file.clone()),
            aside: true,
            outside: follows_outside_content || !self.members.is_adult(caller.member.id),
            sender: Some(caller.member.id),
            fallback: Some(caller.member.id),
            ..Post::text(text)
        }
    }

    /// Only those whom all of it has reached are on the receipt.
    fn report(&self, draft: &MessageDraft<'_>, outcomes: Vec<(Member, PostOutcome)>) -> ToolResult {
        let (mut reached, mut remarks) = (Vec::new(), Vec::new());
        for (member, outcome) in outcomes {
            let name = &member.name;
            match outcome {
                PostOutcome::Arrived => reached.push(member),
                PostOutcome::FileLeftOut => {
                    remarks.push(format!("{name} got the text, but the chat refused the file."))
                }
                PostOutcome::Refused(cause) => remarks.push(format!("Not sent to {name}, whose DM is closed: {cause}")),
                PostOutcome::Waiting => {
                    remarks.push(format!("It has not reached {name} yet. It is queued: don't resend."))
                }
            }
        }
        if reached.is_empty() {
            return Ok(remarks.join("\n").into());
        }
        let as_typed = |text: &str| literal(text, LONGEST_TEXT);
        let receipt =
            Receipt::without_undo(self.words.message_sent(as_typed(&names(&reached)), as_typed(&draft.in_brief())));
        let output = Output::changed(format!("Sent to {}.", names(&reached)), receipt);
        Ok(if remarks.is_empty() { output } else { output.with_remark(remarks.join("\n")) })
    }
}

impl MessageDraft<'_> {
    fn in_brief(&self) -> String {
        let file = self.file.as_ref().map(|file| format!(" 📎 {}", preview(&file.name, LONGEST_NAME)));
        format!("{}{}", preview(self.text, TEXT_IN_RECEIPT), file.unwrap_or_default()).trim().to_owned()
    }
}

/// Whether a text to `member` is a plain reply: all outside content is messages of theirs,
/// and since the first of those the model has read nothing that they could have talked it into sending.
fn only_heard_from(member: UserId, entries: &[Entry]) -> bool {
    let Some(first) = entries.iter().position(Entry::is_outside) else { return false };
    entries[first..].iter().all(|entry| match entry {
        Entry::OutsideContent { sender, .. } => *sender == Some(member),
        Entry::Result(result) => result.receipt.is_some() && !result.outside,
        _ => true,
    })
}

fn names(members: &[Member]) -> String {
    members.iter().map(|member| member.name.as_str()).collect::<Vec<_>>().join(", ")
}
