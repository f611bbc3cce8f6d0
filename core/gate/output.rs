//! What the model is given of a tool's output.

use std::sync::Arc;

use crate::base::Caller;
use crate::base::text::{head, tail};
use crate::files::LongOutputStore;
use crate::secrets::Redactor;

pub const MOST_SHOWN: usize = 16_000;
const MOST_KEPT: usize = 10_000_000;

pub struct OutputLimit {
    pub redactor: Arc<Redactor>,
    pub long_outputs: Arc<dyn LongOutputStore>,
}

impl OutputLimit {
    /// Redacts first, because a cut through a secret would leave a half that nothing recognises.
    pub(super) async fn apply(&self, caller: &Caller, output: String) -> String {
        let text = self.redactor.redact(&output);
        drop(output);
        if text.len() <= MOST_SHOWN {
            return text;
        }
        let (bytes, lines) = (text.len(), text.lines().count());
        let rest = self.keep(caller, &text).await;
        let note = format!("\n[… cut here: the output has {bytes} bytes in {lines} lines. {rest} …]\n");
        let half = MOST_SHOWN.saturating_sub(note.len()) / 2;
        [head(&text, half), &note, tail(&text, half)].concat()
    }

    async fn keep(&self, caller: &Caller, text: &str) -> String {
        match self.long_outputs.keep(caller, head(text, MOST_KEPT)).await {
            Ok(path) if text.len() > MOST_KEPT => format!("Read its first 10 MB in parts from {}", path.display()),
            Ok(path) => format!("Read the rest in parts from {}", path.display()),
            Err(error) => format!("The rest could not be kept: {error}"),
        }
    }
}
