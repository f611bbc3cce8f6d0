//! Excel's XML of 2003, which some web sites send as `.xls`.

use std::collections::HashSet;

use roxmltree::Node;
use u1z_core::attachments::Unreadable;

use super::markup::{self, Markup, Meaning, attribute, child, name, nearest, number};
use super::table::Area;
use super::text::Text;

pub fn text(root: Node) -> Result<String, Unreadable> {
    let is_struck =
        |style: &Node| child(*style, &["Font"]).is_some_and(|font| number(font, "StrikeThrough") == Some(1));
    let styles = nearest(root, &["Style"]).into_iter().filter(is_struck);
    let workbook = Workbook { struck_styles: styles.filter_map(|style| attribute(style, "ID")).collect() };
    let mut text = Text::default();
    markup::write(&workbook, root, false, &mut text)?;
    Ok(text.finish())
}

struct Workbook<'a> {
    struck_styles: HashSet<&'a str>,
}

impl Markup for Workbook<'_> {
    fn meaning<'a>(&self, element: Node<'a, 'a>) -> Result<Meaning<'a>, Unreadable> {
        Ok(match name(element) {
            "Worksheet" => Meaning::Table(cells(element), attribute(element, "Name")),
            "Comment" => Meaning::Hidden,
            _ => Meaning::Container,
        })
    }

    fn holds_text(&self, element: Node) -> bool {
        element.ancestors().any(|outer| name(outer) == "Data")
    }

    fn is_struck(&self, element: Node) -> Option<bool> {
        let has_struck_style = attribute(element, "StyleID").is_some_and(|style| self.struck_styles.contains(style));
        (name(element) == "S" || has_struck_style).then_some(true)
    }
}

/// A row or cell follows the last one, unless it has an index, which counts from 1.
fn cells<'a>(sheet: Node<'a, 'a>) -> Vec<(Area, Node<'a, 'a>)> {
    let place = |element, next: u32| number(element, "Index").map_or(next, |index| index.saturating_sub(1));
    let mut cells = Vec::new();
    let mut next_row = 0;
    for row_element in nearest(sheet, &["Row"]) {
        let (row, mut next_column) = (place(row_element, next_row), 0);
        for cell in nearest(row_element, &["Cell"]) {
            let span = |direction| number(cell, direction).map(|more| more.saturating_add(1));
            let area = Area::cell(row, place(cell, next_column)).spanning(span("MergeDown"), span("MergeAcross"));
            next_column = area.column.saturating_add(area.columns);
            cells.push((area, cell));
        }
        next_row = row.saturating_add(1).saturating_add(number(row_element, "Span").unwrap_or(0));
    }
    cells
}
