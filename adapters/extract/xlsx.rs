//! Excel's workbooks since 2007.

use std::collections::HashMap;
use std::io::{Cursor, Write};

use calamine::{DataRef, Reader, Xlsx, XlsxError};
use u1z_core::attachments::Unreadable;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::cells::{is_percent_format, merged_area, value_text};
use super::damaged;
use super::markup::{self, child, is_on, name};
use super::package::Package;
use super::table::{Area, Table};
use super::text::Text;

/// Noncharacters, which no document holds. They say how the text after them is shown.
const STRUCK: char = '\u{fdd0}';
const NOT_STRUCK: char = '\u{fdd1}';

type Workbook = Xlsx<Cursor<Vec<u8>>>;

/// Each sheet under its name.
pub fn text(package: &mut Package) -> Result<String, Unreadable> {
    let mut workbook = Xlsx::new(Cursor::new(with_marked_runs(package)?)).map_err(damaged)?;
    let mut text = Text::default();
    for name in workbook.sheet_names() {
        text.heading(&name);
        match sheet(&mut workbook, &name) {
            Ok(table) => text.table(table)?,
            // A sheet may be only a chart.
            Err(XlsxError::NotAWorksheet(_)) => {}
            Err(error) => return Err(damaged(error)),
        }
    }
    Ok(text.finish())
}

/// Cell by cell: as a grid, one stray cell in the last row would take a gigabyte.
fn sheet(workbook: &mut Workbook, name: &str) -> Result<Table, XlsxError> {
    let mut table = Table::default();
    // For each cell without a value, whether it is struck out.
    let mut blanks = HashMap::new();
    let mut cells = workbook.worksheet_cells_reader(name)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id()? {
        let ((row, column), style) = (cell.get_position(), cells.styles().get(style));
        let is_struck = style.and_then(|style| style.font.as_ref()).is_some_and(|font| font.has_strikethrough());
        let format = style.and_then(|style| style.number_format.as_ref());
        let is_percent = format.is_some_and(|format| is_percent_format(&format.format_code));
        let value = value_text(&cell.get_value().clone().into(), is_percent);
        if !value.is_empty() {
            table.put(Area::cell(row, column), content(&value, is_struck));
        } else if *cell.get_value() == DataRef::Empty {
            blanks.insert((row, column), is_struck);
        }
    }
    drop(cells);
    if !blanks.is_empty() {
        // A program that does not calculate, such as openpyxl, stores a formula without its value.
        let mut cells = workbook.worksheet_cells_reader(name)?;
        while let Some(formula) = cells.next_formula()? {
            let (row, column) = formula.get_position();
            if let Some(&is_struck) = blanks.get(&(row, column)).filter(|_| !formula.get_value().is_empty()) {
                table.put(Area::cell(row, column), content(&format!("={}", formula.get_value()), is_struck));
            }
        }
    }
    workbook.merge_cells_by_sheet_name(name)?.into_iter().for_each(|merged| table.merge(merged_area(merged)));
    Ok(table)
}

fn content(value: &str, mut is_struck: bool) -> Text {
    let mut text = Text::default();
    for run in value.split_inclusive([STRUCK, NOT_STRUCK]) {
        text.push(run.trim_end_matches([STRUCK, NOT_STRUCK]), is_struck);
        is_struck = run.ends_with(STRUCK);
    }
    text
}

/// calamine joins the runs of a cell and forgets their fonts. It is given a copy whose text tells them.
fn with_marked_runs(package: &mut Package) -> Result<Vec<u8>, Unreadable> {
    let has_struck_font = package.part("xl/styles.xml")?.is_some_and(|styles| styles.contains("strike"));
    let names = package.archive.file_names().flatten().filter(|name| name.ends_with(".xml") || name.ends_with(".rels"));
    let names: Vec<_> = names.map(|name| name.into_owned()).collect();
    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    for name in names {
        let mut xml = package.part(&name)?.unwrap_or_default();
        if xml.contains("rPr>") && (has_struck_font || xml.contains("strike")) {
            xml = mark_runs(&xml)?;
        }
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        copy.start_file(name, stored).map_err(damaged)?;
        copy.write_all(xml.as_bytes()).map_err(damaged)?;
    }
    Ok(copy.finish().map_err(damaged)?.into_inner())
}

/// `<r><rPr><strike/></rPr><t>금</t></r>` gets [`STRUCK`] before `금`. A run without `rPr` has the cell's font.
fn mark_runs(xml: &str) -> Result<String, Unreadable> {
    let (mut marked, mut copied) = (String::new(), 0);
    for run in markup::parse(xml)?.descendants().filter(|element| name(*element) == "r") {
        if let (Some(font), Some(words)) = (child(run, &["rPr"]), child(run, &["t"]).and_then(|t| t.first_child())) {
            marked += &xml[copied..words.range().start];
            marked.push(if child(font, &["strike"]).is_some_and(is_on) { STRUCK } else { NOT_STRUCK });
            copied = words.range().start;
        }
    }
    Ok(marked + &xml[copied..])
}
