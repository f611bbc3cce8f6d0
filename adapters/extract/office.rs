//! The text of office files.

use std::fs::File;
use std::io::{BufReader, Read};

use calamine::{Data, Reader, Xlsx, XlsxError};
use chrono::NaiveTime;
use roxmltree::{Document, Node};
use u1z_core::attachments::Unreadable;
use zip::ZipArchive;

use super::{UNPACKED_BYTES, damaged};

/// How the names of the parts with text start, in reading order.
const TEXT_PARTS: [&str; 8] = [
    "word/header",
    "word/document",
    "word/footnotes",
    "word/endnotes",
    "word/footer",
    "ppt/slides/slide",
    "ppt/notesSlides/notesSlide",
    "Contents/section",
];
const CELL_END: &str = " | ";

/// docx, pptx and hwpx name their paragraphs, runs of text and tables alike.
pub fn paragraphs(file: File) -> Result<String, Unreadable> {
    let mut archive = unpack(&file)?;
    let order = |name: &str| TEXT_PARTS.iter().position(|start| name.starts_with(start) && name.ends_with(".xml"));
    // A shorter name goes first, so that slide2 precedes slide10.
    let names = archive.file_names().flatten();
    let mut parts: Vec<_> = names.filter_map(|name| Some((order(&name)?, name.len(), name.into_owned()))).collect();
    parts.sort();
    if parts.is_empty() {
        return Err(Unreadable::Damaged);
    }
    let mut text = String::new();
    for (_, _, name) in parts {
        let mut xml = String::new();
        archive.by_name(&name).map_err(damaged)?.take(UNPACKED_BYTES).read_to_string(&mut xml).map_err(damaged)?;
        write_text(Document::parse(&xml).map_err(damaged)?.root(), &mut text);
    }
    Ok(text)
}

fn write_text(element: Node, text: &mut String) {
    let name = element.tag_name().name();
    // Tab stops, text that was moved away, and a second copy of a text box.
    if matches!(name, "pPr" | "moveFrom" | "Fallback") {
        return;
    }
    // A table or text box stands inside a paragraph, and may follow its words.
    if name == "p" && !(text.is_empty() || text.ends_with('\n') || text.ends_with(CELL_END)) {
        text.push('\n');
    }
    for child in element.children() {
        match child.text() {
            Some(run) if child.is_text() && name == "t" => text.push_str(run),
            _ => write_text(child, text),
        }
    }
    match name {
        "p" | "br" | "lineBreak" => text.push('\n'),
        "tab" | "fwSpace" | "nbSpace" => text.push(' '),
        "noBreakHyphen" => text.push('-'),
        "tc" => replace_end(text, "\n", CELL_END),
        "tr" => replace_end(text, CELL_END, "\n"),
        _ => {}
    }
}

fn replace_end(text: &mut String, old: &str, new: &str) {
    text.truncate(text.strip_suffix(old).unwrap_or(text).len());
    text.push_str(new);
}

/// Each sheet under its name, with a line for each row.
pub fn sheets(file: File) -> Result<String, Unreadable> {
    unpack(&file)?;
    let mut workbook = Xlsx::new(BufReader::new(file)).map_err(damaged)?;
    let mut text = String::new();
    for name in workbook.sheet_names() {
        text.extend(["# ", &name, "\n"]);
        match write_rows(&mut workbook, &name, &mut text) {
            // A sheet may be only a chart.
            Ok(()) | Err(XlsxError::NotAWorksheet(_)) => {}
            Err(error) => return Err(damaged(error)),
        }
    }
    Ok(text)
}

/// Cell by cell: as a grid, one stray cell in the last row would take a gigabyte.
fn write_rows(workbook: &mut Xlsx<BufReader<File>>, sheet: &str, text: &mut String) -> Result<(), XlsxError> {
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
    let mut last = None;
    while let Some(cell) = cells.next_cell()? {
        let ((row, column), value) = (cell.get_position(), cell_text(&cell.get_value().clone().into()));
        if value.is_empty() {
            continue;
        }
        let passed = match last.replace((row, column)) {
            Some((last_row, last_column)) if last_row == row => column.saturating_sub(last_column),
            Some(_) => {
                text.push('\n');
                column
            }
            None => column,
        };
        text.extend([CELL_END.repeat(passed as usize), value.replace(['\r', '\n'], " ")]);
    }
    text.extend(last.map(|_| '\n'));
    Ok(())
}

/// A date is stored as a count of days, and a time of day as a fraction of one.
fn cell_text(cell: &Data) -> String {
    let Data::DateTime(serial) = cell else { return cell.to_string() };
    match (serial.as_datetime(), serial.as_duration()) {
        (_, Some(span)) if serial.is_duration() || serial.as_f64() < 1.0 => {
            format!("{:02}:{:02}", span.num_hours(), span.num_minutes() % 60)
        }
        (Some(time), _) if time.time() == NaiveTime::MIN => time.date().to_string(),
        (Some(time), _) => time.to_string(),
        (None, _) => cell.to_string(),
    }
}

/// A file that lies about its size meets the limits of memory and time.
fn unpack(file: &File) -> Result<ZipArchive<BufReader<&File>>, Unreadable> {
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    let mut unpacked: u64 = 0;
    for index in 0..archive.len() {
        let part = archive.by_index_raw(index).map_err(damaged)?;
        if part.name_raw().ends_with(b".xml") {
            unpacked = unpacked.saturating_add(part.size());
        }
    }
    if unpacked > UNPACKED_BYTES { Err(Unreadable::TooLarge) } else { Ok(archive) }
}
