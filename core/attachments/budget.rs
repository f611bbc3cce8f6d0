//! How much of the files that are sent goes to the model.
//!
//! Every request of a conversation carries its pictures and PDFs, and holds them in memory about four times over.

/// One picture, as it is prepared for the model.
pub const PICTURE_BYTES: u64 = 1 << 20;
/// Ten pictures, which is as many as a message on Discord holds.
const MESSAGE_MEDIA_BYTES: u64 = 10 * PICTURE_BYTES;
const CONVERSATION_MEDIA_BYTES: u64 = 12 * PICTURE_BYTES;
/// About twenty pages. The model reads on with the editor.
const FILE_TEXT_BYTES: usize = 48 * 1024;
const MESSAGE_TEXT_BYTES: usize = 4 * FILE_TEXT_BYTES;

/// What one file may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    pub media_bytes: u64,
    pub text_bytes: usize,
}

impl Allowance {
    /// A message's files get equal parts.
    pub fn among(files: usize) -> Self {
        let files = files.max(1);
        Self {
            media_bytes: MESSAGE_MEDIA_BYTES / files as u64,
            text_bytes: FILE_TEXT_BYTES.min(MESSAGE_TEXT_BYTES / files),
        }
    }
}

/// How many of a conversation's media must go, given their sizes from the oldest on. The newest always stays.
/// More go than need to, since each time that some do, the provider's cache is lost.
pub fn media_to_drop(sizes: &[u64]) -> usize {
    let mut total: u64 = sizes.iter().sum();
    if total <= CONVERSATION_MEDIA_BYTES {
        return 0;
    }
    let mut dropped = 0;
    while total > MESSAGE_MEDIA_BYTES && dropped + 1 < sizes.len() {
        total -= sizes[dropped];
        dropped += 1;
    }
    dropped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_media_make_room_and_one_messages_never_push_each_other_out() {
        let megabytes = |sizes: &[u64]| sizes.iter().map(|size| size * PICTURE_BYTES).collect::<Vec<_>>();
        assert_eq!(media_to_drop(&megabytes(&[1; 12])), 0);
        assert_eq!(media_to_drop(&megabytes(&[1; 13])), 3);
        assert_eq!(media_to_drop(&megabytes(&[9, 5, 5])), 1);
        assert_eq!(media_to_drop(&megabytes(&[25])), 0);
    }
}
