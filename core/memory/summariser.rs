//! Having the light model summarise a text of any length.

use crate::base::{StoreError, text};
use crate::models::{FinishReason, ModelError, ModelGateway, Purpose, Request, Role};
use crate::transcript::Entry;

/// Half of the largest piece is still an answer that a model can finish.
const LARGEST_PIECE: usize = 128 * 1024;
const SMALLEST_PIECE: usize = 2 * 1024;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SummaryError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error("the model's summary {0}")]
    Unusable(&'static str),
}

/// One kind of summary.
pub(super) trait SummaryKind: Sync {
    /// What the model is told before a piece.
    fn preface(&self, piece: &str) -> String;

    /// What to keep of its answer.
    fn accept<'a>(&self, piece: &str, answer: &'a str) -> Result<Option<&'a str>, SummaryError>;
}

/// Summarises `text` in as few pieces as fit the model, and joins what is kept of the answers.
pub(super) async fn summarise(
    models: &dyn ModelGateway,
    instructions: &str,
    kind: &impl SummaryKind,
    mut text: &str,
) -> Result<String, SummaryError> {
    // A token is about three bytes, so half of such a piece fits in the eighth of the context that an answer may take.
    let mut room = (models.window(Role::Light) / 2).clamp(SMALLEST_PIECE as u64, LARGEST_PIECE as u64) as usize;
    let mut kept = Vec::new();
    while !text.is_empty() {
        let piece = first_piece(text, room);
        // Not a note, which would lend the text the authority of u1z itself.
        let entry = Entry::Context { text: format!("{}\n\n{piece}", kind.preface(piece)) };
        let request = Request { system: instructions, tools: &[], entries: vec![&entry] };
        let answer = match models.ask(Role::Light, Purpose::Background, &request).await {
            Err(ModelError::TooLong) if piece.len() > SMALLEST_PIECE => {
                room = piece.len() / 2;
                continue;
            }
            answer => answer?,
        };
        match answer.stop {
            FinishReason::Done => kept.extend(kind.accept(piece, answer.reply.text.trim())?.map(text::clean)),
            FinishReason::CutOff => return Err(SummaryError::Unusable("was cut off at the token limit")),
            FinishReason::Refused => return Err(SummaryError::Unusable("was a refusal")),
        }
        text = &text[piece.len()..];
    }
    Ok(kept.join("\n"))
}

/// Pieces are of about one size, so that the last is no scrap, and end with a line where they can.
fn first_piece(text: &str, room: usize) -> &str {
    if text.len() <= room {
        return text;
    }
    let even = text::head(text, text.len().div_ceil(text.len().div_ceil(room)));
    even.rfind('\n').filter(|end| *end > even.len() / 2).map_or(even, |end| &even[..=end])
}
