//! Which cells of an xls workbook are struck out or percentages. calamine reads no styles of this format.

use std::collections::HashMap;

use u1z_core::attachments::Unreadable;

use super::bytes::{take, u16_at, u32_at};
use super::cells::is_percent_format;

// The kinds of record, as [MS-XLS] names them.
const FORMULA: u16 = 0x06;
const EOF: u16 = 0x0a;
const FONT: u16 = 0x31;
const CONTINUE: u16 = 0x3c;
const BOUND_SHEET: u16 = 0x85;
const MUL_RK: u16 = 0xbd;
const XF: u16 = 0xe0;
const SST: u16 = 0xfc;
const LABEL_SST: u16 = 0xfd;
const NUMBER: u16 = 0x203;
const LABEL: u16 = 0x204;
const RK: u16 = 0x27e;
const FORMAT: u16 = 0x41e;

/// The numbers of the built-in formats `0%` and `0.00%`.
const PERCENT_FORMATS: [u16; 2] = [9, 10];
/// A string's flag for two bytes to a character.
const WIDE: u8 = 1;

/// From which UTF-16 unit on a string is struck out, or no longer is.
type Changes = [(usize, bool)];
/// By row and column: a cell's style, and where its text departs from that.
type StyledCells<'a> = HashMap<(u32, u32), (Style, &'a Changes)>;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Style {
    pub is_struck: bool,
    pub is_percent: bool,
}

#[derive(Default)]
pub struct Styles<'a> {
    stream: &'a [u8],
    /// Where each sheet's records begin.
    sheets: Vec<usize>,
    /// For each font, whether it strikes out.
    fonts: Vec<bool>,
    styles: Vec<Style>,
    shared_strings: Vec<Vec<(usize, bool)>>,
}

impl<'a> Styles<'a> {
    pub fn of(stream: &'a [u8]) -> Result<Self, Unreadable> {
        let mut found = Self { stream, ..Self::default() };
        let mut percent_formats = PERCENT_FORMATS.to_vec();
        let mut records = records(stream).peekable();
        while let Some((kind, body)) = records.next() {
            match kind {
                FONT => found.fonts.push(u16_at(body, 2)? & 1 << 3 != 0),
                FORMAT if is_percent_format(&format_code(body)) => percent_formats.push(u16_at(body, 0)?),
                XF => found.styles.push(Style {
                    is_struck: found.font_strikes(u16_at(body, 0)?),
                    is_percent: percent_formats.contains(&u16_at(body, 2)?),
                }),
                BOUND_SHEET => found.sheets.push(u32_at(body, 0)? as usize),
                SST if found.fonts.contains(&true) => {
                    let more = std::iter::from_fn(|| records.next_if(|(kind, _)| *kind == CONTINUE));
                    let mut table = Continued { rest: body, more: more.map(|(_, body)| body) };
                    for _ in 0..u32_at(&table.read(8)?, 4)? {
                        let changes = found.next_string(&mut table)?;
                        found.shared_strings.push(changes);
                    }
                }
                _ => {}
            }
        }
        Ok(found)
    }

    pub fn styled_cells(&self, sheet: usize) -> Result<StyledCells<'_>, Unreadable> {
        let mut cells = StyledCells::new();
        let start = self.sheets.get(sheet);
        for (kind, body) in records(start.and_then(|start| self.stream.get(*start..)).unwrap_or_default()) {
            // A cell's record begins with its row, column and format. This one kind holds a run of cells.
            let count = match kind {
                MUL_RK => body.len().saturating_sub(6) / 6,
                FORMULA | LABEL_SST | NUMBER | LABEL | RK => 1,
                _ => continue,
            };
            let string = if kind == LABEL_SST { self.shared_strings.get(u32_at(body, 6)? as usize) } else { None };
            for index in 0..count {
                let place = (u16_at(body, 0)?.into(), u32::from(u16_at(body, 2)?) + index as u32);
                let style = self.styles.get(usize::from(u16_at(body, 4 + 6 * index)?)).copied().unwrap_or_default();
                let changes = string.map_or(&[][..], Vec::as_slice);
                if style != Style::default() || !changes.is_empty() {
                    cells.insert(place, (style, changes));
                }
            }
        }
        Ok(cells)
    }

    /// No font has the number 4.
    fn font_strikes(&self, number: u16) -> bool {
        self.fonts.get(usize::from(number - u16::from(number > 4))) == Some(&true)
    }

    fn next_string(
        &self,
        table: &mut Continued<'a, impl Iterator<Item = &'a [u8]>>,
    ) -> Result<Vec<(usize, bool)>, Unreadable> {
        const PHONETIC: u8 = 1 << 2;
        const RICH: u8 = 1 << 3;
        let header = table.read(3)?;
        let (mut characters, mut flags) = (usize::from(u16_at(&header, 0)?), header[2]);
        let runs = if flags & RICH == 0 { 0 } else { u16_at(&table.read(2)?, 0)? };
        let phonetic_bytes = if flags & PHONETIC == 0 { 0 } else { u32_at(&table.read(4)?, 0)? };
        loop {
            let width = 1 + usize::from(flags & WIDE);
            let here = characters.min(table.rest.len() / width);
            take(&mut table.rest, here * width)?;
            characters -= here;
            if characters == 0 {
                break;
            }
            // Characters that go on in the next record say anew how wide they are.
            flags = table.read(1)?[0];
        }
        let runs = table.read(4 * usize::from(runs))?;
        table.read(phonetic_bytes as usize)?;
        runs.chunks(4).map(|run| Ok((u16_at(run, 0)?.into(), self.font_strikes(u16_at(run, 2)?)))).collect()
    }
}

/// A FORMAT record holds its number, a length, the string's flags and the code.
fn format_code(body: &[u8]) -> String {
    let Some(([.., flags], code)) = body.split_first_chunk::<5>() else { return String::new() };
    let encoding = if flags & WIDE == 0 { encoding_rs::WINDOWS_1252 } else { encoding_rs::UTF_16LE };
    encoding.decode_without_bom_handling(code).0.into_owned()
}

/// A record that goes on in further ones.
struct Continued<'a, More> {
    rest: &'a [u8],
    more: More,
}

impl<'a, More: Iterator<Item = &'a [u8]>> Continued<'a, More> {
    fn read(&mut self, count: usize) -> Result<Vec<u8>, Unreadable> {
        let mut bytes = Vec::new();
        while bytes.len() < count {
            if self.rest.is_empty() {
                self.rest = self.more.next().ok_or(Unreadable::Damaged)?;
            }
            let here = self.rest.len().min(count - bytes.len());
            bytes.extend(take(&mut self.rest, here)?);
        }
        Ok(bytes)
    }
}

/// Their kinds and bodies, to the end of the workbook's own part or of a sheet.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let header = take(&mut stream, 4).ok()?;
        let (kind, size) = (u16_at(header, 0).ok()?, u16_at(header, 2).ok()?);
        Some((kind, take(&mut stream, size.into()).ok()?)).filter(|_| kind != EOF)
    })
}
