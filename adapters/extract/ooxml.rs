//! docx and pptx, which name their paragraphs, runs of text and tables alike.

use std::cell::RefCell;
use std::collections::HashMap;

use roxmltree::Node;
use u1z_core::attachments::Unreadable;

use super::markup::{self, Markup, Meaning, attribute, child, is_on, name, nearest, number};
use super::numbering::Numbering;
use super::package::Package;
use super::table::Area;

/// How the names of the parts with text start, in reading order.
const TEXT_PARTS: [&str; 7] = [
    "word/header",
    "word/document",
    "word/footnotes",
    "word/endnotes",
    "word/footer",
    "ppt/slides/slide",
    "ppt/notesSlides/notesSlide",
];
/// Styles that are based on each other may form a ring.
const MOST_BASE_STYLES: usize = 20;

pub fn text(package: &mut Package) -> Result<String, Unreadable> {
    let styles = package.part("word/styles.xml")?;
    let styles = styles.as_deref().map(markup::parse).transpose()?;
    let styles = styles.iter().flat_map(|styles| nearest(styles.root(), &["style"]));
    let numbering = package.part("word/numbering.xml")?;
    let numbering = numbering.as_deref().map(markup::parse).transpose()?;
    let office = Office {
        styles: styles.filter_map(|style| Some((attribute(style, "styleId")?, style))).collect(),
        numbering: RefCell::new(numbering.as_ref().map(|part| Numbering::of(part.root())).unwrap_or_default()),
    };
    package.text(&office, &TEXT_PARTS)
}

struct Office<'a> {
    styles: HashMap<&'a str, Node<'a, 'a>>,
    numbering: RefCell<Numbering<'a>>,
}

impl<'a> Office<'a> {
    /// The style that `reference` names, and then those that it is based on.
    fn style_and_bases(&self, reference: Option<Node>) -> Vec<Node<'a, 'a>> {
        let style = |reference: Option<Node>| self.styles.get(attribute(reference?, "val")?).copied();
        let bases = std::iter::successors(style(reference), |derived| style(child(*derived, &["basedOn"])));
        bases.take(MOST_BASE_STYLES).collect()
    }

    fn style_is_struck(&self, reference: Option<Node>) -> Option<bool> {
        self.style_and_bases(reference).into_iter().find_map(states_strike)
    }
}

impl Markup for Office<'_> {
    fn meaning<'a>(&self, element: Node<'a, 'a>) -> Result<Meaning<'a>, Unreadable> {
        Ok(match name(element) {
            // Tab stops, tracked changes that took text away, and a second copy of a text box.
            "pPr" | "del" | "moveFrom" | "Fallback" => Meaning::Hidden,
            "r" if child(element, &["rPr", "vanish"]).is_some_and(is_on) => Meaning::Hidden,
            "p" => Meaning::Paragraph,
            "br" | "cr" => Meaning::Sign("\n"),
            "tab" => Meaning::Sign(" "),
            "noBreakHyphen" => Meaning::Sign("-"),
            "tbl" if child(element, &["tblGrid", "gridCol"]).is_some_and(is_drawing) => {
                Meaning::Table(slide_cells(element), None)
            }
            "tbl" => Meaning::Table(word_cells(element), None),
            _ => Meaning::Container,
        })
    }

    fn holds_text(&self, element: Node) -> bool {
        name(element) == "t"
    }

    fn is_struck(&self, element: Node) -> Option<bool> {
        match name(element) {
            "p" => self.style_is_struck(child(element, &["pPr", "pStyle"])),
            "r" => states_strike(element).or_else(|| self.style_is_struck(child(element, &["rPr", "rStyle"]))),
            _ => None,
        }
    }

    fn next_label(&self, paragraph: Node) -> Option<String> {
        // A paragraph that was tracked as deleted has no number, and those after it move up.
        if ["del", "moveFrom"].iter().any(|change| child(paragraph, &["pPr", "rPr", change]).is_some()) {
            return None;
        }
        let styles = self.style_and_bases(child(paragraph, &["pPr", "pStyle"]));
        let stated = |property| {
            let own = child(paragraph, &["pPr", "numPr", property]);
            attribute(
                own.or_else(|| styles.iter().find_map(|style| child(*style, &["pPr", "numPr", property])))?,
                "val",
            )
        };
        let level = stated("ilvl").and_then(|level| level.parse().ok()).unwrap_or(0);
        self.numbering.borrow_mut().next_label(stated("numId")?, level)
    }
}

/// What a run or a style says itself: Word in elements, and PowerPoint in an attribute.
fn states_strike(element: Node) -> Option<bool> {
    let properties = child(element, &["rPr"])?;
    let lines = properties.children().filter(|property| matches!(name(*property), "strike" | "dstrike"));
    lines.map(is_on).max().or_else(|| attribute(properties, "strike").map(|line| line != "noStrike"))
}

fn is_drawing(element: Node) -> bool {
    element.tag_name().namespace().is_some_and(|namespace| namespace.contains("drawingml"))
}

/// A slide's table has an element for every place, also those that a merged cell covers.
fn slide_cells<'a>(table: Node<'a, 'a>) -> Vec<(Area, Node<'a, 'a>)> {
    let mut cells = Vec::new();
    for (row, row_element) in (0..).zip(nearest(table, &["tr"])) {
        for (column, cell) in (0..).zip(nearest(row_element, &["tc"])) {
            if !["hMerge", "vMerge"].iter().any(|merge| matches!(attribute(cell, merge), Some("1" | "true"))) {
                cells.push((Area::cell(row, column).spanning(number(cell, "rowSpan"), number(cell, "gridSpan")), cell));
            }
        }
    }
    cells
}

/// In Word a cell says how many columns it takes, and whether it continues the one above.
fn word_cells<'a>(table: Node<'a, 'a>) -> Vec<(Area, Node<'a, 'a>)> {
    let value = |element, path: [&str; 2]| number(child(element, &path)?, "val");
    let continues =
        |cell, merge| child(cell, &["tcPr", merge]).is_some_and(|it| attribute(it, "val") != Some("restart"));
    let mut cells: Vec<(Area, Node)> = Vec::new();
    let mut latest_in_column: HashMap<u32, usize> = HashMap::new();
    let rows = nearest(table, &["tr"]).into_iter().filter(|row| child(*row, &["trPr", "del"]).is_none());
    for (row, row_element) in (0..).zip(rows) {
        let mut column = value(row_element, ["trPr", "gridBefore"]).unwrap_or(0);
        for cell in nearest(row_element, &["tc"]) {
            let area = Area::cell(row, column).spanning(None, value(cell, ["tcPr", "gridSpan"]));
            if let Some(&above) = latest_in_column.get(&column).filter(|_| continues(cell, "vMerge")) {
                cells[above].0.rows = row - cells[above].0.row + 1;
            } else if let Some((left, _)) = cells.last_mut().filter(|_| continues(cell, "hMerge")) {
                left.columns = left.columns.saturating_add(area.columns);
            } else {
                latest_in_column.insert(column, cells.len());
                cells.push((area, cell));
            }
            column = column.saturating_add(area.columns);
        }
    }
    cells
}
