//! odt, ods and odp, as LibreOffice saves them.

use std::collections::HashMap;

use roxmltree::Node;
use u1z_core::attachments::Unreadable;

use super::markup::{self, Markup, Meaning, attribute, child, name, nearest, number};
use super::package::Package;
use super::table::Area;
use super::text::Text;

/// A few bytes can repeat a cell a billion times.
const MOST_CELLS: u64 = 2_000_000;
/// Styles that are based on each other may form a ring.
const MOST_PARENT_STYLES: usize = 20;

pub fn text(package: &mut Package) -> Result<String, Unreadable> {
    let (content, styles) = (package.part("content.xml")?.unwrap_or_default(), package.part("styles.xml")?);
    let (content, styles) = (markup::parse(&content)?, styles.as_deref().map(markup::parse).transpose()?);
    let styles = styles.iter().chain([&content]).flat_map(|part| nearest(part.root(), &["style"]));
    let format = OpenDocument { styles: styles.filter_map(|style| Some((attribute(style, "name")?, style))).collect() };
    let mut text = Text::default();
    markup::write(&format, child(content.root_element(), &["body"]).ok_or(Unreadable::Damaged)?, false, &mut text)?;
    Ok(text.finish())
}

struct OpenDocument<'a> {
    styles: HashMap<&'a str, Node<'a, 'a>>,
}

impl Markup for OpenDocument<'_> {
    fn meaning<'a>(&self, element: Node<'a, 'a>) -> Result<Meaning<'a>, Unreadable> {
        Ok(match name(element) {
            "tracked-changes" | "annotation" => Meaning::Hidden,
            "p" | "h" => Meaning::Paragraph,
            "line-break" => Meaning::Sign("\n"),
            "s" | "tab" => Meaning::Sign(" "),
            "table" => {
                let sheet = attribute(element, "name").filter(|_| is_sheet(element));
                Meaning::Table(cells(element)?, sheet)
            }
            _ => Meaning::Container,
        })
    }

    fn holds_text(&self, element: Node) -> bool {
        element.ancestors().any(|outer| matches!(name(outer), "p" | "h"))
    }

    fn is_struck(&self, element: Node) -> Option<bool> {
        let style = |name: Option<&str>| self.styles.get(name?).copied();
        let own = style(attribute(element, "style-name").or_else(|| column_style(element)));
        let styles = std::iter::successors(own, |derived| style(attribute(*derived, "parent-style-name")));
        let line = |style| {
            let properties = child(style, &["text-properties"])?;
            attribute(properties, "text-line-through-style").or_else(|| attribute(properties, "text-line-through-type"))
        };
        styles.take(MOST_PARENT_STYLES).find_map(line).map(|line| line != "none")
    }
}

fn is_sheet(table: Node) -> bool {
    table.parent().is_some_and(|parent| name(parent) == "spreadsheet")
}

/// A cell without a style has that of its column.
fn column_style<'a>(cell: Node<'a, 'a>) -> Option<&'a str> {
    let table = Some(cell).filter(|cell| name(*cell) == "table-cell")?.ancestors().find(|it| name(*it) == "table")?;
    let before: u64 = cell.prev_siblings().skip(1).filter(Node::is_element).map(|it| u64::from(repeats(it))).sum();
    let mut columns =
        table.children().take_while(|it| name(*it) != "table-row").filter(|it| name(*it) == "table-column");
    let mut passed = 0;
    let column = columns.find(|column| {
        passed += u64::from(repeats(*column));
        passed > before
    });
    attribute(column?, "default-cell-style-name")
}

fn repeats(element: Node) -> u32 {
    number(element, "number-columns-repeated").or_else(|| number(element, "number-rows-repeated")).unwrap_or(1)
}

fn cells<'a>(table: Node<'a, 'a>) -> Result<Vec<(Area, Node<'a, 'a>)>, Unreadable> {
    let mut cells = Vec::new();
    let mut next_row: u32 = 0;
    for row_element in nearest(table, &["table-row"]) {
        let rows = next_row..next_row.saturating_add(repeats(row_element));
        let mut next_column: u32 = 0;
        for cell in nearest(row_element, &["table-cell", "covered-table-cell"]) {
            let columns = next_column..next_column.saturating_add(repeats(cell));
            next_column = columns.end;
            // A sheet is filled to its edges with empty cells.
            if name(cell) == "covered-table-cell" || is_sheet(table) && !cell.has_children() {
                continue;
            }
            if cells.len() as u64 + rows.len() as u64 * columns.len() as u64 > MOST_CELLS {
                return Err(Unreadable::TooLarge);
            }
            let (down, across) = (number(cell, "number-rows-spanned"), number(cell, "number-columns-spanned"));
            for row in rows.clone() {
                cells.extend(columns.clone().map(|column| (Area::cell(row, column).spanning(down, across), cell)));
            }
        }
        next_row = rows.end;
    }
    Ok(cells)
}
