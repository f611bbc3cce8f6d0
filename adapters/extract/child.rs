//! The process that parses one file, from its standard input to its standard output.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Command, exit};

use html2text::render::TrivialDecorator;
use rustix::process::{Resource, Rlimit, setrlimit};
use u1z_core::attachments::Unreadable;

use super::{Parser, damaged, hwp, no_access, office, picture, plain_text};

const MEMORY_BYTES: u64 = 512 << 20;
/// So that a reply never waits for the processor.
const NICENESS: i32 = 10;
/// Exit codes count from here through `REPORTED`, clear of those of `pdftotext`.
const FIRST_CODE: i32 = 110;
const REPORTED: [Unreadable; 7] = [
    Unreadable::Damaged,
    Unreadable::Encoding,
    Unreadable::PictureKind,
    Unreadable::TooLarge,
    Unreadable::TooManyPixels,
    Unreadable::NoPdfReader,
    Unreadable::Access,
];

pub fn run(parser: Parser, seconds: u32) -> ! {
    confine(seconds).and_then(|()| parse(parser)).unwrap_or_else(|why| fail(why));
    exit(0)
}

pub(super) fn failure(code: i32) -> Unreadable {
    (FIRST_CODE..).zip(REPORTED).find(|(known, _)| *known == code).map_or(Unreadable::Damaged, |(_, why)| why)
}

fn fail(why: Unreadable) -> ! {
    exit((FIRST_CODE..).zip(REPORTED).find(|(_, known)| *known == why).map_or(FIRST_CODE, |(code, _)| code))
}

/// All of these outlast an `exec`, and the death of u1z.
fn confine(seconds: u32) -> Result<(), Unreadable> {
    for (resource, most) in [(Resource::Data, MEMORY_BYTES), (Resource::Core, 0)] {
        setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) }).map_err(|_| Unreadable::Access)?;
    }
    // It only fails to lower the niceness.
    let _ = rustix::process::nice(NICENESS);
    // SAFETY: `alarm` only sets a timer, whose signal ends this process.
    unsafe { libc::alarm(seconds) };
    // Otherwise a panic aborts, and looks like a lack of memory.
    std::panic::set_hook(Box::new(|_| fail(Unreadable::Damaged)));
    Ok(())
}

fn parse(parser: Parser) -> Result<(), Unreadable> {
    let file = File::from(io::stdin().as_fd().try_clone_to_owned().map_err(no_access)?);
    let output = match parser {
        Parser::Html => html(&plain_text(file)?)?.into_bytes(),
        Parser::Hwp => hwp::text(file)?.into_bytes(),
        Parser::Pdf => return Err(become_pdftotext()),
        Parser::Paragraphs => office::paragraphs(file)?.into_bytes(),
        Parser::Sheets => office::sheets(file)?.into_bytes(),
        Parser::Picture => picture::fit(file)?,
    };
    io::stdout().write_all(&output).and_then(|()| io::stdout().flush()).map_err(no_access)
}

fn html(page: &str) -> Result<String, Unreadable> {
    /// Wide enough that a paragraph stays on one line.
    const WIDTH: usize = 10_000;
    let config = html2text::config::with_decorator(TrivialDecorator::new()).raw_mode(true).allow_width_overflow();
    config.string_from_read(page.as_bytes(), WIDTH).map_err(damaged)
}

/// Returns only if it could not be started.
fn become_pdftotext() -> Unreadable {
    match Command::new("pdftotext").args(["-q", "-layout", "-enc", "UTF-8", "-", "-"]).exec().kind() {
        io::ErrorKind::NotFound => Unreadable::NoPdfReader,
        _ => Unreadable::Access,
    }
}
