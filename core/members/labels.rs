//! How a person is named to the owner, who must not take one for another.

use crate::base::Member;
use crate::base::text::preview;
use crate::chat::ServerUser;
use crate::words::Words;

const LONGEST_NAME: usize = 32;

/// What cannot be copied from someone else comes first.
pub fn introduction(ServerUser { person, account }: &ServerUser, words: Words) -> String {
    words.account_and_name(plain(account), person.id, plain(&person.name))
}

pub fn label(person: &Member) -> String {
    format!("`{}` ({})", plain(&person.name), person.id)
}

/// People choose their own names, so nothing in one may end a code span, break a line or turn the text around.
fn plain(name: &str) -> String {
    let kept =
        name.chars().map(|letter| if letter.is_alphanumeric() || " ._-".contains(letter) { letter } else { '?' });
    preview(&kept.collect::<String>(), LONGEST_NAME).into()
}
