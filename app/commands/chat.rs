//! `u1z chat`

use std::fs::File;
use std::io::{IsTerminal, Read};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use futures::future::join_all;
use u1z_adapters::terminal::{Session, Terminal};
use u1z_core::base::{ChannelId, QueueShare, TurnOutcome, within};
use u1z_core::conversation::Workers;
use u1z_core::models::Role;
use u1z_core::outbox_sender::OutboxSender;

use crate::settings::Settings;
use crate::wiring::{Assistant, Base, Features};
use crate::{handover, supervise};

const LONGEST_INPUT: u64 = 256 * 1024;
/// The last answer is printed at once, unless the store is failing.
const PRINT_WAIT: Duration = Duration::from_secs(5);
const CHORES_WAIT: Duration = Duration::from_secs(30);

#[derive(Default, clap::Args)]
pub struct Args {
    /// Answer this and exit. Without it, piped input is answered
    text: Vec<String>,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let once = one_message(args)?;
    let stop_signal = supervise::stop_signal()?;
    let base = Base::open().await?;
    handover::to_owner(&base).await?;
    let settings = &base.settings;
    let (slot, _claim) = free_slot(settings)?;
    let queue_share =
        QueueShare::Terminal { slot, alone: once.is_none() && settings.env.get("DISCORD_TOKEN").is_none() };
    let terminal = Terminal::new(
        ChannelId::Terminal(slot),
        settings.state("run/files"),
        base.members.clone(),
        base.clock.clone(),
        base.words,
    );
    let terminal = Arc::new(terminal);
    let features = Features { listeners: vec![terminal.clone()], ..Features::default() };
    let Assistant { router, workers, outbox_sender, models, services, background, chores, .. } =
        Assistant::assemble(&base, terminal.clone(), queue_share, features).await?;
    let session = Session::new(terminal, router);

    let talk = async {
        if let Some(text) = &once {
            answer_once(&session, &workers, &outbox_sender, text).await?;
            if let Some(_claim) = supervise::claim(settings, "background")? {
                within(&*base.clock, CHORES_WAIT, join_all(chores)).await;
            }
            return Ok(());
        }
        if models.model(Role::Main).is_none() {
            println!("{}", base.words.no_model());
        }
        Ok(session.converse().await?)
    };
    let work = async {
        match once {
            Some(_) => supervise::for_ever(services).await,
            None => supervise::run(settings, services, background).await,
        }
    };
    let ended = tokio::select! {
        talked = talk => talked,
        worked = work => worked,
        () = stop_signal => Err(anyhow::anyhow!("interrupted")),
    };
    // Nobody is left to read the answer, and the next chat should not open with it.
    if !workers.is_idle().await? {
        session.stop().await;
        workers.pause().await?;
    }
    ended
}

async fn answer_once(
    session: &Session,
    workers: &Workers,
    outbox_sender: &OutboxSender,
    text: &str,
) -> anyhow::Result<()> {
    let mut outcome = session.once(text).await?;
    // The turn that ended may have been one that an earlier run left unfinished.
    while matches!(outcome, TurnOutcome::Answered | TurnOutcome::Stopped) && !workers.is_idle().await? {
        outcome = session.next_turn().await;
    }
    let printed = async {
        while !outbox_sender.is_idle().await? {}
        anyhow::Ok(())
    };
    tokio::time::timeout(PRINT_WAIT, printed).await.context("the answer could not be stored")??;
    ensure!(outcome == TurnOutcome::Answered, "no answer, for the reason above");
    Ok(())
}

/// The text to answer once, or `None` to converse.
fn one_message(Args { text }: Args) -> anyhow::Result<Option<String>> {
    let mut input = text.join(" ").into_bytes();
    if text.is_empty() {
        if std::io::stdin().is_terminal() {
            return Ok(None);
        }
        std::io::stdin().take(LONGEST_INPUT + 1).read_to_end(&mut input).context("cannot read the input")?;
    }
    ensure!(
        input.len() as u64 <= LONGEST_INPUT,
        "the input is over {} KB; put it in a file under doc/ and ask about that",
        LONGEST_INPUT / 1024
    );
    match String::from_utf8(input) {
        Ok(text) if text.trim().is_empty() => {
            bail!("there is nothing to answer; give a message, as in `u1z chat \"안녕\"`")
        }
        Ok(text) if !text.contains('\0') => Ok(Some(text.trim_end_matches(['\r', '\n']).to_owned())),
        _ => bail!("the input is not UTF-8 text"),
    }
}

/// Each open terminal is a channel of its own.
fn free_slot(settings: &Settings) -> anyhow::Result<(u32, File)> {
    let mut slot = 0;
    loop {
        if let Some(claim) = supervise::claim(settings, &format!("terminal-{slot}"))? {
            return Ok((slot, claim));
        }
        slot += 1;
    }
}
