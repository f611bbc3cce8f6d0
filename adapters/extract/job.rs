//! What the server asks of the child process, and how that says why it failed.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use u1z_core::attachments::Unreadable;

use super::format::Container;

/// Exit codes count from here through `REPORTED`.
const FIRST_CODE: i32 = 110;
const REPORTED: [Unreadable; 12] = [
    Unreadable::Damaged,
    Unreadable::Locked,
    Unreadable::Kind,
    Unreadable::OldKind,
    Unreadable::Encoding,
    Unreadable::PictureKind,
    Unreadable::TooLarge,
    Unreadable::TooManyPixels,
    Unreadable::NoPdfReader,
    Unreadable::NoHeicReader,
    Unreadable::NoOcr,
    Unreadable::Access,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Job {
    DocumentText(Container),
    /// A form feed ends each page.
    PdfText,
    /// A JPEG or PNG for a model.
    Show(Image),
    /// The text that it shows.
    Ocr(Image),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Image {
    Picture,
    /// Counted from 1.
    PdfPage(usize),
}

impl FromStr for Job {
    type Err = serde_json::Error;

    fn from_str(json: &str) -> Result<Self, Self::Err> {
        serde_json::from_str(json)
    }
}

pub fn exit_code(why: Unreadable) -> i32 {
    (FIRST_CODE..).zip(REPORTED).find(|(_, known)| *known == why).map_or(FIRST_CODE, |(code, _)| code)
}

pub fn failure(exit_code: i32) -> Unreadable {
    (FIRST_CODE..).zip(REPORTED).find(|(known, _)| *known == exit_code).map_or(Unreadable::Damaged, |(_, why)| why)
}
