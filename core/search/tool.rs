//! The `search_doc` tool.

use std::sync::Arc;

use async_trait::async_trait;
use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Findings, Hit, Index, Period, Query, Said, SearchScope, Source};
use crate::attachments::Unreadable;
use crate::base::{Caller, Scope, text};
use crate::tool::{Output, Permit, Plan, Tool, ToolError, ToolResult};
use crate::words::Words;

const HITS: usize = 6;
const NAMED_FILES: usize = 20;
const NAMED_UNREADABLE: usize = 5;
/// What was said in a period is shown up to this size, and each message up to this many characters.
const SAID_BYTES: usize = 12_000;
const SAID_WIDTH: usize = 300;
/// More than can fit in [`SAID_BYTES`].
const SAID_MESSAGES: usize = 1200;
/// Also beside hits, since an old conversation may tell of an event that has moved since.
const KEPT_ELSEWHERE: &str = "Not searched: events (calendar show with title), reminders (schedule list) and lists.";

pub struct SearchDoc {
    index: Arc<dyn Index>,
    zone: Tz,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    query: Option<String>,
    /// YYYY-MM-DD
    from: Option<String>,
    to: Option<String>,
}

impl SearchDoc {
    pub fn new(index: Arc<dyn Index>, zone: Tz) -> Self {
        Self { index, zone }
    }

    async fn find(&self, scope: SearchScope, query: Query) -> ToolResult {
        let findings = self.index.search(scope, query, HITS).await?;
        let mut parts: Vec<_> = findings.hits.iter().map(|hit| self.describe(hit, &findings)).collect();
        if parts.is_empty() {
            parts.push("Nothing found.".into());
        }
        parts.extend(gaps(&findings));
        parts.push(KEPT_ELSEWHERE.into());
        let outside = findings.hits.iter().any(|hit| findings.is_outside(&hit.source));
        Ok(Output { outside, ..parts.join("\n\n").into() })
    }

    /// Each message after its time, under a heading wherever the place or the day changes.
    fn list(&self, said: &[Said]) -> String {
        if said.is_empty() {
            return "Nothing was said to u1z then, outside this conversation.".into();
        }
        let (mut listing, mut heading) = (String::new(), None);
        for Said { scope, at, text } in said {
            let at = at.with_timezone(&self.zone);
            if listing.len() > SAID_BYTES {
                listing += &format!("More was said. For the rest, give `from`: {}", at.format("%Y-%m-%dT%H:%M:%S"));
                break;
            }
            let place_and_day = Some((scope, at.date_naive()));
            if heading != place_and_day {
                listing += &format!("{} ({})\n", conversation_name(*scope), at.format("%Y-%m-%d %a"));
                heading = place_and_day;
            }
            listing += &format!("{} {}\n", at.format("%H:%M"), text::preview(&text::one_line(text), SAID_WIDTH));
        }
        listing.trim_end().into()
    }

    fn describe(&self, hit: &Hit, findings: &Findings) -> String {
        let text = match findings.why_unreadable(&hit.source) {
            Some(why) if !hit.snippet.is_empty() => format!("{}\n{}", hit.snippet, why.explain(Words::English)),
            Some(why) => format!("Only its name matches. {}", why.explain(Words::English)),
            None if hit.snippet.is_empty() => "Only its name matches. It holds no text.".into(),
            None => hit.snippet.clone(),
        };
        let files = findings.files_sent_in(&hit.source).into_iter().take(NAMED_FILES);
        let files: String = files.map(|path| format!("\nSent with it: {path}")).collect();
        format!("{} ({})\n{text}{files}", name(&hit.source), hit.date(self.zone))
    }
}

#[async_trait]
impl Tool for SearchDoc {
    const NAME: &'static str = "search_doc";
    const DESCRIPTION: &'static str = "Search documents, memory and past chats by words: retry with synonyms. \
        Only days: what was said then.";
    type Args = Args;

    fn plan(&self, _caller: &Caller, _args: &Args) -> Plan {
        Plan::read()
    }

    async fn call(&self, caller: &Caller, _permit: &dyn Permit, args: Args) -> ToolResult {
        let (from, to, scope) = (args.from.as_deref(), args.to.as_deref(), SearchScope::of(caller));
        let period = from.or(to).map(|_| Period::parse(from, to, self.zone)).transpose().map_err(ToolError)?;
        match (args.query.filter(|query| !query.trim().is_empty()), period) {
            (Some(query), _) => self.find(scope, Query::new(&query).during(period)).await,
            (None, Some(period)) if from.is_some() => {
                Ok(self.list(&self.index.said(scope, period, SAID_MESSAGES).await?).into())
            }
            (None, _) => Err(ToolError::new("Give a `query`, or `from` to see what was said from that day on.")),
        }
    }
}

fn name(source: &Source) -> String {
    match source {
        Source::File(path) => path.display().to_string(),
        Source::Memory(path) => {
            let scope = path.iter().skip_while(|folder| *folder != ".u1z").skip(2);
            format!("Memory {}", scope.collect::<std::path::PathBuf>().display())
        }
        Source::Conversation(scope, _) => conversation_name(*scope),
    }
}

fn conversation_name(scope: Scope) -> String {
    match scope {
        Scope::Member(_) => "A private conversation with this member".into(),
        Scope::Channel(channel) => format!("A conversation in <#{channel}>"),
    }
}

/// What was not searched, so that "nothing found" is not taken for "there is none".
fn gaps(findings: &Findings) -> Vec<String> {
    let mut gaps: Vec<_> = findings.missing.iter().map(|(_, why)| why.clone()).collect();
    if findings.unread > 0 {
        gaps.push(format!("{} documents are still being indexed. Search again to cover them.", findings.unread));
    }
    let scans = findings.unreadable.iter().filter(|(_, why)| *why == Unreadable::ScanPending).count();
    if scans > 0 {
        gaps.push(format!("{scans} photos or scans are still being read. Search again in a while to cover them."));
    }
    if !findings.unreadable.is_empty() {
        // A stranger may have chosen the name of a file that was sent, so those are only counted.
        let named =
            findings.unreadable.iter().filter(|(source, _)| !findings.is_outside(source)).take(NAMED_UNREADABLE);
        let lines = named.map(|(source, why)| format!("\n- {}: {}", name(source), why.explain(Words::English)));
        gaps.push(format!("Files searched by name only: {}{}", findings.unreadable.len(), lines.collect::<String>()));
    }
    gaps
}
