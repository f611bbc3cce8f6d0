//! The process that parses one file, from its standard input to its standard output.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::process::exit;

use rustix::process::{Resource, Rlimit, Signal, set_parent_process_death_signal, setrlimit};
use u1z_core::attachments::Unreadable;

use super::job::exit_code;
use super::{Container, Job, document, html, no_access, ocr, pdf, picture, plain_text};

const MEMORY_BYTES: u64 = 512 << 20;
/// So that a reply never waits for the processor.
const NICENESS: i32 = 10;
/// Nobody waits for this at all.
const OCR_NICENESS: i32 = 19;

pub fn run(job: Job, seconds: u32) -> ! {
    exit(confine(job, seconds).and_then(|()| work(job)).map_or_else(exit_code, |()| 0))
}

fn confine(job: Job, seconds: u32) -> Result<(), Unreadable> {
    for (resource, most) in [(Resource::Data, MEMORY_BYTES), (Resource::Core, 0)] {
        setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) }).map_err(|_| Unreadable::Access)?;
    }
    set_parent_process_death_signal(Some(Signal::KILL)).map_err(no_access)?;
    // It only fails to lower the niceness.
    let _ = rustix::process::nice(if matches!(job, Job::Ocr(_)) { OCR_NICENESS } else { NICENESS });
    // SAFETY: `alarm` only sets a timer, whose signal ends this process.
    unsafe { libc::alarm(seconds) };
    // Otherwise a panic aborts, and looks like a lack of memory.
    std::panic::set_hook(Box::new(|_| exit(exit_code(Unreadable::Damaged))));
    Ok(())
}

fn work(job: Job) -> Result<(), Unreadable> {
    let file = File::from(io::stdin().as_fd().try_clone_to_owned().map_err(no_access)?);
    let output = match job {
        Job::DocumentText(Container::Html) => html::text(&plain_text(file)?)?.into_bytes(),
        Job::DocumentText(Container::Xml) => document::in_xml(&plain_text(file)?)?.into_bytes(),
        Job::DocumentText(Container::Zip) => document::in_zip(file)?.into_bytes(),
        Job::DocumentText(Container::CompoundFile) => document::in_compound_file(&file)?.into_bytes(),
        Job::PdfText => pdf::text(file)?,
        Job::Show(image) => picture::for_model(file, image)?,
        Job::Ocr(image) => ocr::text(file, image)?.into_bytes(),
    };
    io::stdout().write_all(&output).and_then(|()| io::stdout().flush()).map_err(no_access)
}
