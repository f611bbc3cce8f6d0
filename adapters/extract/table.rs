//! The one way that a table of any format becomes text.
//!
//! ```text
//! 구분 | 월 | 화
//! 중식 | 재량휴업일 | ←
//! ↑중식 |  | 땅콩조림
//! ```
//!
//! `←` is merged with the cell to its left, and `↑` with the one above, whose first words it repeats.

use std::collections::BTreeMap;
use std::ops::Range;

use u1z_core::attachments::Unreadable;
use u1z_core::base::text::preview;

use super::text::{Text, without_struck_text};

const SEPARATOR: &str = " | ";
const REPEATED_CHARACTERS: usize = 30;
/// That merged cells may cover in one table.
const MOST_COVERED: u64 = 1_000_000;

/// Where a cell is, counted from 0, and how many rows and columns it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub row: u32,
    pub column: u32,
    pub rows: u32,
    pub columns: u32,
}

impl Area {
    pub fn cell(row: u32, column: u32) -> Self {
        Self { row, column, rows: 1, columns: 1 }
    }

    pub fn spanning(self, rows: Option<u32>, columns: Option<u32>) -> Self {
        Self { rows: rows.unwrap_or(1).max(1), columns: columns.unwrap_or(1).max(1), ..self }
    }
}

/// Finds the places of cells that come in reading order, around those that reach down from earlier rows.
#[derive(Default)]
pub struct Placer {
    row: u32,
    column: u32,
    /// For each column, the first row that nothing covers.
    free_from: Vec<u32>,
}

impl Placer {
    /// As in HTML.
    const WIDEST_CELL: u32 = 1000;

    pub fn place(&mut self, rows: Option<u32>, columns: Option<u32>) -> Area {
        while self.free_from.get(self.column as usize).is_some_and(|free| *free > self.row) {
            self.column += 1;
        }
        let area = Area::cell(self.row, self.column).spanning(rows, columns.map(|wide| wide.min(Self::WIDEST_CELL)));
        self.column += area.columns;
        self.free_from.resize(self.free_from.len().max(self.column as usize), 0);
        self.free_from[area.column as usize..self.column as usize].fill(self.row.saturating_add(area.rows));
        area
    }

    pub fn end_row(&mut self) {
        (self.row, self.column) = (self.row + 1, 0);
    }
}

#[derive(Default)]
pub struct Table {
    /// By row and column. A sheet's stray cell in the last row costs no more than any other.
    cells: BTreeMap<(u32, u32), Cell>,
    merged: Vec<Area>,
}

enum Cell {
    Text(String),
    /// Its text has rows of its own, so it follows the outer table.
    WithTable(String),
}

impl Table {
    pub fn put(&mut self, area: Area, content: Text) {
        let cell = if content.has_table() { Cell::WithTable } else { Cell::Text };
        self.cells.insert((area.row, area.column), cell(content.finish().trim_matches('\n').to_owned()));
        self.merge(area);
    }

    pub fn merge(&mut self, area: Area) {
        if (area.rows, area.columns) != (1, 1) {
            self.merged.push(area);
        }
    }

    pub(super) fn render(mut self, out: &mut String) -> Result<(), Unreadable> {
        // A table of one column is a frame around paragraphs, as notices often have.
        let is_frame = self.cells.keys().all(|(_, column)| *column == 0);
        if !is_frame {
            self.mark_covered_cells()?;
        }
        let mut nested = Vec::new();
        let mut previous: Option<(u32, u32)> = None;
        for ((row, column), cell) in self.cells {
            let columns_passed = match previous.replace((row, column)) {
                Some((last_row, last_column)) if last_row == row => column - last_column,
                Some((last_row, _)) => {
                    out.push_str(if row - last_row > 1 { "\n\n" } else { "\n" });
                    column
                }
                None => column,
            };
            out.extend(std::iter::repeat_n(SEPARATOR, columns_passed as usize));
            match cell {
                Cell::Text(text) | Cell::WithTable(text) if is_frame => out.push_str(&text),
                Cell::Text(text) => out.push_str(&on_one_line(&text)),
                Cell::WithTable(text) => {
                    nested.push(text);
                    out.push_str(&format!("(*{})", nested.len()));
                }
            }
        }
        out.extend(previous.map(|_| '\n'));
        out.extend((1..).zip(nested).map(|(number, text)| format!("\n(*{number})\n{text}\n")));
        Ok(())
    }

    fn mark_covered_cells(&mut self) -> Result<(), Unreadable> {
        let height = self.cells.keys().next_back().map_or(0, |(row, _)| row.saturating_add(1));
        let width = self.cells.keys().map(|(_, column)| column.saturating_add(1)).max().unwrap_or(0);
        let mut covered = 0;
        for area in &self.merged {
            let label = match self.cells.get(&(area.row, area.column)) {
                Some(Cell::Text(text)) => on_one_line(&without_struck_text(text)),
                Some(Cell::WithTable(_)) => String::new(),
                None => continue,
            };
            let above = format!("↑{}", preview(&label, REPEATED_CHARACTERS));
            let rows = within_table(area.row, area.rows, height);
            let columns = within_table(area.column, area.columns, width);
            covered += rows.len() as u64 * columns.len() as u64;
            if covered > MOST_COVERED {
                return Err(Unreadable::TooLarge);
            }
            for place in rows.flat_map(|row| columns.clone().map(move |column| (row, column))).skip(1) {
                let mark = if place.1 == area.column { above.clone() } else { "←".into() };
                self.cells.insert(place, Cell::Text(mark));
            }
        }
        Ok(())
    }
}

/// The rows or columns of a merge. One that runs on to the sheet's edge ends with the last cell that has text.
fn within_table(first: u32, count: u32, table_end: u32) -> Range<u32> {
    const LONGEST_ORDINARY: u32 = 100;
    let end = first.saturating_add(count);
    first..if count > LONGEST_ORDINARY { end.min(table_end) } else { end }
}

fn on_one_line(text: &str) -> String {
    let lines: Vec<_> = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()).collect();
    lines.join(" / ").replace('|', "\\|")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rendered(cells: Vec<(Area, Text)>) -> Result<Text, Unreadable> {
        let (mut table, mut text) = (Table::default(), Text::default());
        cells.into_iter().for_each(|(area, content)| table.put(area, content));
        text.table(table).map(|()| text)
    }

    fn cell(row: u32, column: u32, words: &str) -> (Area, Text) {
        let mut text = Text::default();
        text.push(words, false);
        (Area::cell(row, column), text)
    }

    #[test]
    fn what_a_cell_holds_never_moves_the_cells_beside_it() {
        let inner = rendered(vec![cell(0, 0, "가"), cell(0, 1, "나")]).unwrap();
        let outer = rendered(vec![cell(0, 0, "밥\n국|찌개"), (Area::cell(0, 1), inner), cell(0, 3, "끝")]);
        assert_eq!(outer.unwrap().finish(), "밥 / 국\\|찌개 | (*1) |  | 끝\n\n(*1)\n가 | 나\n");
    }

    #[test]
    fn a_merge_ends_with_the_table_and_a_vast_one_is_refused() {
        let vast = || (Area::cell(0, 0).spanning(Some(u32::MAX), Some(u32::MAX)), cell(0, 0, "가").1);
        assert_eq!(rendered(vec![vast(), cell(1, 1, "")]).unwrap().finish(), "가 | ←\n↑가 | ←\n");
        assert_eq!(rendered(vec![vast(), cell(1 << 20, 99, "끝")]).err(), Some(Unreadable::TooLarge));
    }
}
