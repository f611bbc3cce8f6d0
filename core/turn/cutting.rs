//! Keeping a conversation within the model's window: when to cut, and where.

use super::ModelInput;
use super::view::Cuts;
use crate::models::{BYTES_PER_TOKEN, Request};
use crate::transcript::{Cut, Entry, Reply};

/// Old pages fade in batches of this size, since every cut costs the cache from there on.
const FLEETING_BYTES: usize = 12_000;

/// The steps that bring a conversation down to a size, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CutPlan {
    pub shorten_before: usize,
    pub summarise_before: Option<usize>,
}

/// The size to cut the entries down to, if they have nearly filled the window.
pub fn wanted_size(input: &ModelInput, window: u64) -> Option<usize> {
    let fixed = Request { system: &input.system_prompt, tools: &input.tools, ..Request::default() }.tokens();
    // With no room at all, cutting can't help, and only the provider knows whether it fits.
    let room = (window as usize).checked_sub(fixed).filter(|&room| room > 0)?;
    let bytes = || visible_size(&input.entries);
    let counted = counted_tokens(&input.entries).map(|tokens| tokens.saturating_sub(fixed));
    let used = counted.unwrap_or_else(|| bytes() / BYTES_PER_TOKEN);
    (used > room / 5 * 4).then(|| bytes() * (room / 2) / used)
}

pub fn visible_size(entries: &[Entry]) -> usize {
    size_under(&Cuts::of(entries), entries)
}

/// The provider's last count, plus a guess for what has come since. A cut outdates it.
fn counted_tokens(entries: &[Entry]) -> Option<usize> {
    let last = entries.iter().rposition(|entry| matches!(entry, Entry::Reply(_) | Entry::Cut(_)))?;
    let Entry::Reply(Reply { tokens: tokens @ 1.., .. }) = entries[last] else { return None };
    Some(tokens as usize + entries[last + 1..].iter().map(Entry::size).sum::<usize>() / BYTES_PER_TOKEN)
}

/// The gentlest cuts that leave at most `bytes`. What the model has not seen yet is touched last.
pub fn plan_cuts(entries: &[Entry], bytes: usize) -> CutPlan {
    let cuts = Cuts::of(entries);
    let unseen = entries.iter().rposition(|entry| matches!(entry, Entry::Reply(_))).unwrap_or(0);
    let fresh: usize =
        (unseen..entries.len()).filter_map(|index| cuts.show(index, &entries[index])).map(|entry| entry.size()).sum();
    let shorten_before = if fresh <= bytes { unseen } else { entries.len() };
    let cuts = Cuts { shortened: cuts.shortened.max(shorten_before), ..cuts };
    if size_under(&cuts, entries) <= bytes {
        return CutPlan { shorten_before, summarise_before: None };
    }
    // The other half is for the summary.
    let allowed = if fresh <= bytes { fresh.max(bytes / 2) } else { bytes / 2 };
    let mut kept = 0;
    let mut boundary = entries.len();
    for index in (cuts.summarised..entries.len()).rev() {
        kept += cuts.show(index, &entries[index]).map_or(0, |entry| entry.size());
        if kept > allowed {
            break;
        }
        // Never at a result, which stays with its call.
        if matches!(entries[index], Entry::Note { .. } | Entry::Message(_) | Entry::Reply(_)) {
            boundary = index;
        }
    }
    CutPlan { shorten_before, summarise_before: Some(boundary) }
}

/// The cut that fades old pages, once enough of them have piled up.
pub fn fade(entries: &[Entry]) -> Option<Cut> {
    let cuts = Cuts::of(entries);
    let is_fleeting = |entry: &Entry| matches!(entry, Entry::Result(result) if result.fleeting);
    let newest = entries.iter().rposition(is_fleeting)?;
    let before = entries[..newest].iter().rposition(|entry| matches!(entry, Entry::Reply(_)))?;
    let stale = entries.get(cuts.faded.max(cuts.shortened).max(cuts.summarised)..before)?;
    (stale.iter().filter(|entry| is_fleeting(entry)).map(Entry::size).sum::<usize>() > FLEETING_BYTES)
        .then_some(Cut::Fade { before })
}

fn size_under(cuts: &Cuts, entries: &[Entry]) -> usize {
    cuts.view(entries).iter().map(|entry| entry.size()).sum()
}
