//! PDFs, through poppler.

use std::fs::File;
use std::process::Command;

use u1z_core::attachments::Unreadable;

use super::tools;

pub fn text(file: File) -> Result<Vec<u8>, Unreadable> {
    poppler(Command::new("pdftotext").args(["-layout", "-enc", "UTF-8", "-", "-"]), file)
}

/// As a JPEG whose longer side has `pixels`.
pub fn page(file: File, number: usize, pixels: u32) -> Result<Vec<u8>, Unreadable> {
    let (number, pixels) = (number.to_string(), pixels.to_string());
    let options = ["-f", &number, "-l", &number, "-scale-to", &pixels, "-jpeg", "-jpegopt", "quality=95", "-"];
    poppler(Command::new("pdftoppm").args(options), file)
}

fn poppler(command: &mut Command, file: File) -> Result<Vec<u8>, Unreadable> {
    match tools::run(command, file, Unreadable::NoPdfReader)? {
        output if output.status.success() => Ok(output.stdout),
        output if tools::complains_of(&output, "Incorrect password") => Err(Unreadable::Locked),
        _ => Err(Unreadable::Damaged),
    }
}
