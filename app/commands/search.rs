//! `u1z search`

use std::io::Write;
use std::num::NonZeroU16;

use anyhow::ensure;
use serde::Serialize;
use u1z_core::base::UserId;
use u1z_core::search::{Findings, Hit, Index, Query, SearchScope, Source};

use crate::wiring::{self, Base};

#[derive(clap::Args)]
pub struct Args {
    /// Words or a whole question, in quotes
    #[arg(allow_hyphen_values = true)]
    query: String,
    /// Print an array of hits, best first
    #[arg(long)]
    json: bool,
    /// The most hits to print
    #[arg(long, value_name = "N", default_value = "10")]
    limit: NonZeroU16,
    /// Search as this member's DM would: their files, memory and past conversations too
    #[arg(long, value_name = "USER_ID")]
    member: Option<UserId>,
}

#[derive(Serialize)]
struct Shown {
    path: String,
    snippet: String,
    kind: &'static str,
    date: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    unreadable: Option<String>,
    /// That came with a conversation.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    files: Vec<String>,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let base = Base::open().await?;
    if let Some(id) = args.member {
        let ids: Vec<_> = base.members.all().iter().map(|member| member.id.to_string()).collect();
        ensure!(base.members.get(id).is_some(), "{id} is not a member; the members are {}", ids.join(", "));
    }
    let index = wiring::search::index(&base, None);
    let findings =
        index.search(SearchScope::of_member(args.member), Query::new(&args.query), args.limit.get().into()).await?;
    let hits: Vec<_> = findings.hits.iter().map(|hit| shown(&base, hit, &findings)).collect();
    let mut out = std::io::stdout().lock();
    if args.json {
        writeln!(out, "{}", serde_json::to_string_pretty(&hits)?)?;
    } else if hits.is_empty() {
        writeln!(out, "{}", base.words.search_found_nothing())?;
    } else {
        for Shown { path, date, snippet, unreadable, files, .. } in hits {
            writeln!(
                out,
                "{} ({date})\n  {}",
                printable(&path),
                unreadable.filter(|_| snippet.is_empty()).unwrap_or(snippet)
            )?;
            files.iter().try_for_each(|file| writeln!(out, "  + {}", printable(file)))?;
        }
    }
    for (source, why) in &findings.unreadable {
        eprintln!("{}", base.words.search_name_only(printable(&locate(source).1), why.explain(base.words)));
    }
    for (folder, _) in &findings.missing {
        eprintln!("{}", base.words.search_folder_missing(folder.display()));
    }
    Ok(())
}

fn shown(base: &Base, hit: &Hit, findings: &Findings) -> Shown {
    let (kind, path) = locate(&hit.source);
    let unreadable = findings.why_unreadable(&hit.source).map(|why| why.explain(base.words));
    let files = findings.files_sent_in(&hit.source).into_iter().map(String::from).collect();
    Shown { files, path, snippet: base.redactor.redact(&hit.snippet), kind, date: hit.date(base.zone), unreadable }
}

fn locate(source: &Source) -> (&'static str, String) {
    match source {
        Source::File(path) => ("file", path.display().to_string()),
        Source::Memory(path) => ("memory", path.display().to_string()),
        Source::Conversation(scope, id) => ("conversation", format!("conversation/{scope}/{id}")),
    }
}

/// A file's name must not steer the terminal.
fn printable(path: &str) -> String {
    path.replace(char::is_control, "\u{fffd}")
}
