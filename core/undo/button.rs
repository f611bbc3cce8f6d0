//! The button under a receipt.

use async_trait::async_trait;

use super::{Author, ChangeId, Undo, UndoAttempt, lines};
use crate::base::StoreResult;
use crate::base::text::{preview, width};
use crate::chat::{Button, Controls, Invoker, MESSAGE_LIMIT, Post, Press, Pressed, Tone};
use crate::transcript::Receipt;
use crate::words::Words;

const CONTROLS: &str = "undo";
/// Receipts take at most this many UTF-16 units, so that they fit in one message with their button.
const LONGEST_RECEIPTS: usize = 1200;
const LONGEST_RECEIPT: usize = 600;

/// The receipts, one under the other, with one button for all that can be undone.
pub fn receipt_post(receipts: &[Receipt], words: Words) -> Post {
    let mut lines = Vec::new();
    let mut used = 0;
    for (shown, receipt) in receipts.iter().enumerate() {
        let line = preview(&receipt.text, LONGEST_RECEIPT).into_owned();
        used += width(&line) + 1;
        if used > LONGEST_RECEIPTS {
            lines.push(words.more_changes(receipts.len() - shown));
            break;
        }
        lines.push(line);
    }
    let button = receipts.iter().find_map(|receipt| receipt.change).map(|change| undo_button(change, words));
    Post { buttons: Vec::from_iter(button), ..Post::text(lines.join("\n")) }
}

/// Undoes `change`, and whatever else its receipt shows.
fn undo_button(change: ChangeId, words: Words) -> Button {
    Button::new(CONTROLS, change, words.undo_label(), Tone::Neutral)
}

#[async_trait]
impl Controls for Undo {
    fn name(&self) -> &'static str {
        CONTROLS
    }

    async fn press(&self, invoker: &Invoker, press: &Press) -> StoreResult<Pressed> {
        let Ok(id) = press.action.parse() else { return Ok(Pressed::Stale) };
        let attempts = self.undo_receipt(id, &Author::of_press(invoker, self.clock.now())).await?;
        if !attempts.iter().any(UndoAttempt::is_undone) {
            return Ok(Pressed::Private(preview(&lines(&attempts, self.words), MESSAGE_LIMIT).into_owned()));
        }
        let mut outcome = self.words.undone_by(&invoker.member.name);
        let left: Vec<_> = attempts.into_iter().filter(UndoAttempt::is_left_in_place).collect();
        let pressed = undo_button(id, self.words);
        let mut buttons = press.buttons.clone();
        buttons.retain(|button| button.action != pressed.action);
        if !left.is_empty() {
            outcome = format!("{outcome}\n{}", preview(&lines(&left, self.words), MESSAGE_LIMIT / 2));
            buttons.insert(0, pressed);
        }
        let room = MESSAGE_LIMIT - width(&outcome) - 1;
        let text = format!("{}\n{outcome}", preview(&press.text, room));
        Ok(Pressed::Replace(Post { buttons, ..Post::text(text) }))
    }
}

impl UndoAttempt {
    fn is_left_in_place(&self) -> bool {
        !matches!(self, Self::Undone { .. } | Self::AlreadyUndone { .. })
    }
}
