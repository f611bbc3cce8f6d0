//! The `search_doc` tool.

use std::sync::Arc;

use async_trait::async_trait;
use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Findings, Hit, Index, Query, SearchScope, Source};
use crate::base::{Caller, Scope};
use crate::tool::{Output, Permit, Plan, Tool, ToolResult};
use crate::words::Words;

const HITS: usize = 6;
const NAMED_UNREADABLE: usize = 5;

pub struct SearchDoc {
    index: Arc<dyn Index>,
    zone: Tz,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// Keywords or a question
    query: String,
}

impl SearchDoc {
    pub fn new(index: Arc<dyn Index>, zone: Tz) -> Self {
        Self { index, zone }
    }

    fn describe(&self, hit: &Hit, findings: &Findings) -> String {
        let text = match findings.why_unreadable(&hit.source) {
            Some(why) => format!("Only its name matches. {}", why.explain(Words::English)),
            None if hit.snippet.is_empty() => "Only its name matches. It holds no text.".into(),
            None => hit.snippet.clone(),
        };
        format!("{} ({})\n{text}", name(&hit.source), hit.date(self.zone))
    }
}

#[async_trait]
impl Tool for SearchDoc {
    const NAME: &'static str = "search_doc";
    const DESCRIPTION: &'static str =
        "Search documents, file names, memory and past conversations. Matches words, not meaning: retry with synonyms.";
    type Args = Args;

    fn plan(&self, _caller: &Caller, _args: &Args) -> Plan {
        Plan::read()
    }

    async fn call(&self, caller: &Caller, _permit: &dyn Permit, args: Args) -> ToolResult {
        let findings = self.index.search(SearchScope::of(caller), Query::new(&args.query), HITS).await?;
        let mut parts: Vec<_> = findings.hits.iter().map(|hit| self.describe(hit, &findings)).collect();
        if parts.is_empty() {
            parts.push("Nothing found.".into());
        }
        parts.extend(gaps(&findings));
        let outside = findings.hits.iter().any(|hit| findings.is_outside(&hit.source));
        Ok(Output { outside, ..parts.join("\n\n").into() })
    }
}

fn name(source: &Source) -> String {
    match source {
        Source::File(path) => path.display().to_string(),
        Source::Memory(path) => {
            let scope = path.iter().skip_while(|folder| *folder != ".u1z").skip(2);
            format!("Memory {}", scope.collect::<std::path::PathBuf>().display())
        }
        Source::Conversation(Scope::Member(_), _) => "A private conversation with this member".into(),
        Source::Conversation(Scope::Channel(channel), _) => format!("A conversation in <#{channel}>"),
    }
}

/// What was not searched, so that "nothing found" is not taken for "there is none".
fn gaps(findings: &Findings) -> Vec<String> {
    let mut gaps: Vec<_> = findings.missing.iter().map(|(_, why)| why.clone()).collect();
    if findings.unread > 0 {
        gaps.push(format!("{} documents are still being indexed. Search again to cover them.", findings.unread));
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
