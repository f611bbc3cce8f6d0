//! Reading the text in a picture, with Tesseract.

use std::fs::{self, File};
use std::process::Command;

use u1z_core::attachments::Unreadable;

use super::straighten::straighten;
use super::{Image, no_access, picture, tools};

/// About 240 dots an inch for an A4 page.
const LONGEST_SIDE: u32 = 2800;
/// Out of 100. Leaves and patterns in a photo are read as lines too, but with less.
const LEAST_CONFIDENCE: f32 = 50.0;

/// The program writes to the current folder, which is this process's own.
pub fn text(file: File, image: Image) -> Result<String, Unreadable> {
    let page = straighten(picture::open(file, image, LONGEST_SIDE)?.into_luma8());
    let pgm = [format!("P5 {} {} 255\n", page.width(), page.height()).as_bytes(), &page].concat();
    let mut command = Command::new("tesseract");
    // As one block: its analysis of layouts takes Hangul for vertical writing.
    command.args(["stdin", "out", "-l", "kor+eng", "--psm", "6", "-c", "preserve_interword_spaces=1", "txt", "tsv"]);
    let output = tools::run(command.env("OMP_THREAD_LIMIT", "1"), tools::input(&pgm)?, Unreadable::NoOcr)?;
    if tools::complains_of(&output, "Failed loading language") {
        return Err(Unreadable::NoOcr);
    }
    if !output.status.success() {
        return Err(Unreadable::Damaged);
    }
    let read = |name| fs::read_to_string(name).map_err(no_access);
    Ok(confident_lines(&read("out.txt")?, &read("out.tsv")?))
}

/// Only `text` has Korean's spaces right, and only `words` has the confidence: a row for each word, in which
/// columns 2 to 4 name its line, 10 is its confidence and 11 the word.
fn confident_lines(text: &str, words: &str) -> String {
    let rows = words.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>());
    let words: Vec<_> = rows.filter(|row| row.get(11).is_some_and(|word| !word.trim().is_empty())).collect();
    let mut confidences = words
        .chunk_by(|one, next| one[2..5] == next[2..5])
        .map(|line| line.iter().filter_map(|word| word[10].parse::<f32>().ok()).sum::<f32>() / line.len() as f32);
    let lines = text.lines().map(u1z_core::base::text::one_line).filter(|line| !line.is_empty());
    lines.filter(|_| confidences.next().is_none_or(|mean| mean >= LEAST_CONFIDENCE)).map(|line| line + "\n").collect()
}
