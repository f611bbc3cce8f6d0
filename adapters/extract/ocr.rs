//! Reading the text in a picture, with Tesseract.

use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, Instant};

use image::GrayImage;
use image::imageops::{rotate90, rotate180, rotate270};
use u1z_core::attachments::Unreadable;

use super::rules::erase_rules;
use super::straighten::straighten;
use super::{Image, no_access, picture, tools};

/// About 240 dots an inch for an A4 page.
const LONGEST_SIDE: u32 = 2800;
/// Out of 100. Leaves and patterns in a photo are read as lines too, but with less.
const LEAST_CONFIDENCE: f32 = 50.0;
const SURE_CONFIDENCE: f32 = 80.0;
/// A phone that is held flat over a page can't tell which way is up.
const TURNS: [fn(&GrayImage) -> GrayImage; 3] = [rotate90, rotate270, rotate180];
/// A photo without text is unclear every way round, and may be slow to read.
const TIME_FOR_TURNS: Duration = Duration::from_secs(60);

pub fn text(file: File, image: Image) -> Result<String, Unreadable> {
    let (page, began) = (picture::open(file, image, LONGEST_SIDE)?.into_luma8(), Instant::now());
    let mut best = read(page.clone())?;
    for turn in TURNS {
        if best.is_clear() || began.elapsed() > TIME_FOR_TURNS {
            break;
        }
        let turned = read(turn(&page))?;
        if turned.sure_letters > best.sure_letters {
            best = turned;
        }
    }
    Ok(best.text)
}

/// The program writes to the current folder, which is this process's own.
fn read(page: GrayImage) -> Result<Reading, Unreadable> {
    let mut page = straighten(page);
    erase_rules(&mut page);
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
    let written = |name| fs::read_to_string(name).map_err(no_access);
    Ok(Reading::of(&written("out.txt")?, &written("out.tsv")?))
}

struct Reading {
    /// Without the lines that Tesseract doubts.
    text: String,
    letters: usize,
    sure_letters: usize,
}

impl Reading {
    /// Only `text` has Korean's spaces right, and only `table` has the confidence.
    fn of(text: &str, table: &str) -> Self {
        let words: Vec<_> = table.lines().skip(1).filter_map(Word::of_row).collect();
        let mut confidences = words
            .chunk_by(|one, next| one.line == next.line)
            .map(|line| line.iter().map(|word| word.confidence).sum::<f32>() / line.len() as f32);
        let lines = text.lines().map(u1z_core::base::text::one_line).filter(|line| !line.is_empty());
        let confident = lines.filter(|_| confidences.next().is_none_or(|mean| mean >= LEAST_CONFIDENCE));
        let sure_words = words.iter().filter(|word| word.confidence >= SURE_CONFIDENCE);
        Self {
            text: confident.map(|line| line + "\n").collect(),
            letters: words.iter().map(|word| word.letters).sum(),
            sure_letters: sure_words.map(|word| word.letters).sum(),
        }
    }

    /// A blank page is clear too.
    fn is_clear(&self) -> bool {
        2 * self.sure_letters >= self.letters
    }
}

struct Word<'a> {
    /// Its block, paragraph and line.
    line: [&'a str; 3],
    confidence: f32,
    letters: usize,
}

impl<'a> Word<'a> {
    /// `None` for the rows that stand for a block or a line.
    fn of_row(row: &'a str) -> Option<Self> {
        let cells: Vec<_> = row.split('\t').collect();
        let [_, _, block, paragraph, line, .., confidence, word] = cells[..] else { return None };
        let letters = word.trim().chars().count();
        (letters > 0).then_some(Self { line: [block, paragraph, line], confidence: confidence.parse().ok()?, letters })
    }
}
