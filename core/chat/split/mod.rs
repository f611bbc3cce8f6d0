//! Splitting a long text into messages.

use crate::base::text::fitting;

/// Discord's limit, counted here in UTF-16 units so that it holds however Discord counts.
pub const MESSAGE_LIMIT: usize = 2000;

const FENCE: &str = "```";
const LONGEST_LANGUAGE: usize = 20;

/// Parts of at most `limit` units, cut at natural breaks. A code block that spans a cut is closed and reopened.
pub fn split(text: &str, limit: usize) -> Vec<String> {
    let mut parts = Vec::new();
    let mut rest = text;
    let mut open: Option<&str> = None;
    while !rest.is_empty() {
        let mut part = open.map_or_else(String::new, |language| format!("{FENCE}{language}\n"));
        let piece = next_piece(rest, limit - part.len(), open);
        rest = &rest[piece.len()..];
        open = block_open_after(piece, open);
        part.push_str(piece);
        if open.is_some() {
            part.push_str(if piece.ends_with('\n') { "" } else { "\n" });
            part.push_str(FENCE);
        }
        if !piece.trim().is_empty() {
            parts.push(part);
        }
    }
    parts
}

fn next_piece<'a>(text: &'a str, room: usize, open: Option<&str>) -> &'a str {
    if fitting(text, room).len() == text.len() && block_open_after(text, open).is_none() {
        return text;
    }
    let fits = fitting(text, room - FENCE.len() - 1);
    if fits.len() == text.len() {
        return text;
    }
    let natural = ["\n\n", "\n", ". ", " "].into_iter().find_map(|gap| {
        let end = fits.rfind(gap)? + gap.len();
        (end > fits.len() / 2).then_some(end)
    });
    // A cut inside a run of backticks would tear a fence.
    let end = natural.unwrap_or_else(|| fits.trim_end_matches('`').len());
    match end {
        // One grapheme, or one run of backticks, is longer than a message.
        0 => &text[..text.floor_char_boundary((room - FENCE.len() - 1) / FENCE.len() * FENCE.len())],
        _ => &text[..end],
    }
}

/// The language of the code block that is open after `piece`.
fn block_open_after<'a>(piece: &'a str, mut open: Option<&'a str>) -> Option<&'a str> {
    for (at, _) in piece.match_indices(FENCE) {
        open = match open {
            Some(_) => None,
            None => Some(language(&piece[at + FENCE.len()..])),
        };
    }
    open
}

fn language(after_fence: &str) -> &str {
    let line = after_fence.split_once('\n').map_or("", |(line, _)| line);
    let is_name =
        line.len() <= LONGEST_LANGUAGE && line.chars().all(|c| c.is_ascii_alphanumeric() || "+#-".contains(c));
    if is_name { line } else { "" }
}

#[cfg(test)]
mod tests;
