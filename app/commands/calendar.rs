//! `u1z calendar`

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use chrono::{NaiveDate, SecondsFormat, TimeDelta};
use serde_json::{Value, json};
use u1z_adapters::account::{as_caller, hand_over};
use u1z_adapters::home::write_atomically;
use u1z_core::base::Visible;
use u1z_core::calendar::{AgendaItem, Calendar, EventOwner, LARGEST_FILE, ShownEvent, Warning, When};
use u1z_core::words::Words;

use crate::wiring::{self, Base};

/// Long enough for the first copy of a large account.
const TIMEOUT: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add the events of an .ics file to the household's; those already there are not added again
    Import { file: PathBuf },
    /// Write the household's events as an .ics file
    Export {
        /// [default: standard output]
        file: Option<PathBuf>,
    },
    /// List the household's events and the holidays that overlap some days
    Show {
        /// The first day, as in 2027-03-01 [default: today]
        #[arg(long, value_name = "DAY", value_parser = day)]
        from: Option<NaiveDate>,
        /// The day after the last [default: a week on]
        #[arg(long, value_name = "DAY", value_parser = day)]
        to: Option<NaiveDate>,
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let base = Base::open().await?;
    let calendar = wiring::calendar::open(&base)?;
    match args.action {
        Action::Import { file } => import(&calendar, base.words, &file).await,
        Action::Export { file } => {
            let ics = calendar.export().await.context("cannot export the calendar")?;
            match file {
                Some(file) => {
                    let file = std::path::absolute(file)?;
                    as_caller(|| write_atomically(&file, ics.as_bytes()))?;
                    hand_over(&file);
                    Ok(())
                }
                None => print(&ics),
            }
        }
        Action::Show { from, to, json } => {
            let from = from.unwrap_or_else(|| calendar.today());
            show(&calendar, base.words, from, to.unwrap_or(from + TimeDelta::weeks(1)), json).await
        }
    }
}

async fn import(calendar: &Calendar, words: Words, file: &Path) -> anyhow::Result<()> {
    let failed = || format!("cannot import {}", file.display());
    let mut content = Vec::new();
    as_caller(|| File::open(file))
        .and_then(|file| file.take(LARGEST_FILE as u64 + 1).read_to_end(&mut content))
        .with_context(failed)?;
    ensure!(
        content.len() <= LARGEST_FILE,
        "{}: it is larger than {} MiB; export fewer years",
        failed(),
        LARGEST_FILE >> 20
    );
    let imported = calendar.import(&content).await.with_context(failed)?;
    print(&(words.calendar_imported(imported.added, imported.updated, imported.unchanged) + "\n"))?;
    imported.inconsistent.iter().for_each(|(title, how)| eprintln!("check {title:?}: {how}"));
    let mut problems: Vec<_> =
        imported.unreadable.iter().map(|(title, cause)| format!("left out {title:?}: {cause}")).collect();
    problems
        .extend(imported.outdated.iter().map(|title| format!("the calendar server refused the change to {title:?}")));
    if imported.refused > 0 {
        problems.push(format!("the calendar server refused {} events, which phones won't show", imported.refused));
    }
    ensure!(problems.is_empty(), "{}\ncorrect those in {} and import it again", problems.join("\n"), file.display());
    Ok(())
}

async fn show(calendar: &Calendar, words: Words, from: NaiveDate, to: NaiveDate, json: bool) -> anyhow::Result<()> {
    ensure!(from < to, "--to ({to}) must be after --from ({from}): it is the day after the last one shown");
    let view = calendar.view(&Visible::household(), from..to, TIMEOUT).await?;
    let outages: Vec<_> = view.warnings.iter().filter_map(Warning::outage).collect();
    if json {
        print(&format!("{:#}\n", view.items.iter().map(|item| to_json(item, words)).collect::<Value>()))?;
    } else if view.items.is_empty() && outages.is_empty() {
        print(&(words.calendar_empty() + "\n"))?;
    } else {
        print(&view.agenda(words, &(from..to)).lines.into_iter().map(|line| line + "\n").collect::<String>())?;
    }
    view.warnings.iter().for_each(|warning| eprintln!("{}", warning.worded(words)));
    ensure!(outages.is_empty(), "this list may be incomplete\n{}", outages.join("\n"));
    Ok(())
}

/// As in iCalendar, `end` is not part of the event.
fn to_json(item: &AgendaItem, words: Words) -> Value {
    match item {
        AgendaItem::Holiday(holiday) => json!({
            "start": holiday.day, "end": holiday.day.succ_opt(), "all_day": true,
            "summary": holiday.name(words), "holiday": true,
        }),
        AgendaItem::Event(ShownEvent { occurrence, about, .. }) => {
            let [start, end] = [occurrence.start, occurrence.end].map(|time| {
                if occurrence.all_day {
                    time.date_naive().to_string()
                } else {
                    time.to_rfc3339_opts(SecondsFormat::Secs, false)
                }
            });
            json!({
                "start": start, "end": end, "all_day": occurrence.all_day,
                "summary": occurrence.details.title, "holiday": false,
                "id": about.id, "location": occurrence.details.place, "repeats": occurrence.slot.is_some(),
                "note": occurrence.details.note,
                "who": occurrence.details.who.iter().map(|person| &person.name).collect::<Vec<_>>(),
                "subscription": if let EventOwner::Subscription(name) = &about.owner { Some(name) } else { None },
            })
        }
    }
}

fn day(text: &str) -> Result<NaiveDate, &'static str> {
    text.parse().ok().filter(|when: &When| when.is_day()).map(When::day).ok_or("write a real day, like 2027-03-01")
}

/// A reader that has had enough, such as `head`, is no failure.
fn print(text: &str) -> anyhow::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error).context("cannot write the output"),
        _ => Ok(()),
    }
}
