//! Excel's workbooks before 2007.

use std::fs::File;
use std::io::{BufReader, Read, Seek};

use calamine::{Reader, Xls, XlsError};
use u1z_core::attachments::Unreadable;

use super::cells::{merged_area, value_text};
use super::table::{Area, Table};
use super::text::Text;
use super::xls_styles::Styles;
use super::{damaged, no_access};

/// Each sheet under its name. `stream` is the workbook's, within `file`.
pub fn text(mut stream: impl Read, mut file: &File) -> Result<String, Unreadable> {
    let mut records = Vec::new();
    stream.read_to_end(&mut records).map_err(damaged)?;
    file.rewind().map_err(no_access)?;
    let mut workbook = Xls::new(BufReader::new(file)).map_err(|error| match error {
        XlsError::Password => Unreadable::Locked,
        _ => Unreadable::Damaged,
    })?;
    let styles = Styles::of(&records)?;
    let mut text = Text::default();
    for (sheet, name) in workbook.sheet_names().iter().enumerate() {
        let (values, styled) = (workbook.worksheet_range(name).map_err(damaged)?, styles.styled_cells(sheet)?);
        let (top, left) = values.start().unwrap_or_default();
        let mut table = Table::default();
        for (row, column, value) in values.used_cells() {
            let (row, column) = (top + row as u32, left + column as u32);
            let (style, changes) = styled.get(&(row, column)).copied().unwrap_or_default();
            let mut content = Text::default();
            let units: Vec<_> = value_text(value, style.is_percent).encode_utf16().collect();
            content.push_units(&units, style.is_struck, changes);
            table.put(Area::cell(row, column), content);
        }
        let merges = workbook.merge_cells_by_sheet_name(name).map_err(damaged)?;
        merges.into_iter().for_each(|merged| table.merge(merged_area(merged)));
        text.heading(name);
        text.table(table)?;
    }
    Ok(text.finish())
}
