//! The text of a binary hwp file: its paragraphs, tables and text boxes.

use std::io::{Read, Seek};

use cfb::CompoundFile;
use u1z_core::attachments::Unreadable;

use super::bytes::{u16_at, u32_at};
use super::hwp_records::{Record, records, streams};
use super::table::{Area, Table};
use super::text::Text;

// The tags of records.
const CHARACTER_SHAPE: u32 = 21;
const PARAGRAPH: u32 = 66;
const PARAGRAPH_TEXT: u32 = 67;
const PARAGRAPH_SHAPES: u32 = 68;
const PARAGRAPH_RANGES: u32 = 70;
const CONTROL: u32 = 71;
const PARAGRAPH_LIST: u32 = 72;
const TABLE: u32 = 77;
/// The id of the control that is a hidden comment, stored backwards.
const HIDDEN_COMMENT: &[u8] = b"tmct";

pub fn text(storage: &mut CompoundFile<impl Read + Seek>) -> Result<String, Unreadable> {
    let streams = streams(storage)?;
    let shapes = records(&streams.info)?.into_iter().filter(|record| record.tag == CHARACTER_SHAPE);
    let mut text = Text::default();
    Document { struck_shapes: shapes.map(strikes).collect() }.write(&records(&streams.body)?, &mut text)?;
    Ok(text.finish())
}

/// Hancom Office gives ordinary text a line too, of a shape beyond the 13 that it draws.
fn strikes(shape: Record) -> bool {
    u32_at(shape.body, 46).is_ok_and(|properties| properties >> 18 & 0b111 != 0 && properties >> 26 & 0xf < 13)
}

struct Document {
    /// For each character shape, whether it strikes text out.
    struck_shapes: Vec<bool>,
}

impl Document {
    fn write(&self, records: &[Record], text: &mut Text) -> Result<(), Unreadable> {
        for (record, inner) in siblings(records) {
            match record.tag {
                PARAGRAPH => self.write_paragraph(inner, text)?,
                _ => self.write(inner, text)?,
            }
        }
        Ok(())
    }

    fn write_paragraph(&self, records: &[Record], text: &mut Text) -> Result<(), Unreadable> {
        let body = |tag| siblings(records).find(|(record, _)| record.tag == tag).map_or(&[][..], |(it, _)| it.body);
        let units: Vec<_> = body(PARAGRAPH_TEXT).as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
        let struck = self.struck_units(units.len(), body(PARAGRAPH_SHAPES), body(PARAGRAPH_RANGES))?;
        let mut controls = siblings(records).filter(|(record, _)| record.tag == CONTROL);
        text.start_line();
        let mut at = 0;
        while let Some(&unit) = units.get(at) {
            let length = match unit {
                1..=9 | 11 | 12 | 14..=23 => 8,
                0..32 => 1,
                _ => (at..units.len()).take_while(|next| units[*next] >= 32 && struck[*next] == struck[at]).count(),
            };
            match unit {
                9 | 30 | 31 => text.push(" ", struck[at]),
                10 => text.end_line(),
                24 => text.push("-", struck[at]),
                // These stand where the next control, such as a table or a picture, belongs.
                1..=3 | 11 | 12 | 14..=18 | 21..=23 => {
                    controls.next().map(|control| self.write_control(control, text)).transpose()?;
                }
                0..32 => {}
                _ => text.push(&String::from_utf16_lossy(&units[at..at + length]), struck[at]),
            }
            at += length;
        }
        controls.try_for_each(|control| self.write_control(control, text))?;
        text.start_line();
        Ok(())
    }

    /// `shapes` are pairs of a position and a shape. `ranges` are a start, an end and a tag.
    fn struck_units(&self, length: usize, shapes: &[u8], ranges: &[u8]) -> Result<Vec<bool>, Unreadable> {
        const TRACKED_DELETION: u32 = 0x11;
        let position = |pair: &[u8], at| u32_at(pair, at).map(|position| length.min(position as usize));
        let (mut struck, mut is_struck) = (Vec::new(), false);
        for pair in shapes.chunks(8) {
            struck.resize(position(pair, 0)?, is_struck);
            is_struck = self.struck_shapes.get(u32_at(pair, 4)? as usize) == Some(&true);
        }
        struck.resize(length, is_struck);
        for range in ranges.chunks_exact(12) {
            if u32_at(range, 8)? >> 24 == TRACKED_DELETION {
                struck.get_mut(position(range, 0)?..position(range, 4)?).unwrap_or_default().fill(true);
            }
        }
        Ok(struck)
    }

    fn write_control(&self, (control, inner): (Record, &[Record]), text: &mut Text) -> Result<(), Unreadable> {
        if control.body.starts_with(HIDDEN_COMMENT) {
            return Ok(());
        }
        let starts_here = |record: &Record, tag| record.tag == tag && record.level == control.level + 1;
        // What precedes a table's own record is its caption.
        let (caption, cells) =
            inner.split_at(inner.iter().position(|it| starts_here(it, TABLE)).unwrap_or(inner.len()));
        self.write(caption, text)?;
        if cells.is_empty() {
            return Ok(());
        }
        let mut table = Table::default();
        for cell in cells[1..].chunk_by(|_, next| !starts_here(next, PARAGRAPH_LIST)) {
            let field = |index: usize| u16_at(cell[0].body, 8 + 2 * index).map(u32::from);
            let (column, row, columns, rows) = (field(0)?, field(1)?, field(2)?, field(3)?);
            let mut content = Text::default();
            self.write(&cell[1..], &mut content)?;
            table.put(Area::cell(row, column).spanning(Some(rows), Some(columns)), content);
        }
        text.table(table)
    }
}

/// The outermost records, each with those that belong to it.
fn siblings<'a>(mut records: &'a [Record<'a>]) -> impl Iterator<Item = (Record<'a>, &'a [Record<'a>])> {
    std::iter::from_fn(move || {
        let first = *records.split_off_first()?;
        let inner = records.iter().take_while(|record| record.level > first.level).count();
        Some((first, records.split_off(..inner)?))
    })
}
