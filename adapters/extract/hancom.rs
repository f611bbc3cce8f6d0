//! Hancom's two XML formats: hwpx, and the older HWPML, whose names are in capitals.

use std::cell::Cell;
use std::collections::HashSet;

use roxmltree::Node;
use u1z_core::attachments::Unreadable;

use super::markup::{self, Markup, Meaning, attribute, child, name, nearest, number};
use super::package::Package;
use super::table::{Area, Placer};
use super::text::Text;

pub fn hwpx(package: &mut Package) -> Result<String, Unreadable> {
    let header = package.part("Contents/header.xml")?;
    let header = header.as_deref().map(markup::parse).transpose()?;
    let hancom = header.map_or_else(Hancom::default, |header| Hancom::with_shapes_in(header.root()));
    package.text(&hancom, &["Contents/section"])
}

pub fn hwpml(root: Node) -> Result<String, Unreadable> {
    let (hancom, mut text) = (Hancom::with_shapes_in(root), Text::default());
    markup::write(&hancom, child(root, &["BODY"]).ok_or(Unreadable::Damaged)?, false, &mut text)?;
    Ok(text.finish())
}

#[derive(Default)]
struct Hancom {
    /// The ids of the character shapes that strike text out.
    struck_shapes: HashSet<u32>,
    /// A tracked deletion lies between two marks, which may be paragraphs apart.
    is_in_deletion: Cell<bool>,
}

impl Hancom {
    fn with_shapes_in(header: Node) -> Self {
        let struck = nearest(header, &["charPr", "CHARSHAPE"]).into_iter().filter(|shape| {
            let line = child(*shape, &["strikeout"]).or_else(|| child(*shape, &["STRIKEOUT"]));
            line.is_some_and(is_drawn)
        });
        let struck_shapes = struck.filter_map(|shape| number(shape, "id").or_else(|| number(shape, "Id"))).collect();
        Self { struck_shapes, ..Self::default() }
    }
}

/// Hancom Office gives ordinary text a line of the shape `3D`, which it never draws.
fn is_drawn(line: Node) -> bool {
    let mut kinds = ["shape", "Shape", "Type"].into_iter().filter_map(|kind| attribute(line, kind));
    !kinds.any(|kind| kind.eq_ignore_ascii_case("none") || kind.contains("3D"))
}

impl Markup for Hancom {
    fn meaning<'a>(&self, element: Node<'a, 'a>) -> Result<Meaning<'a>, Unreadable> {
        Ok(match name(element) {
            "p" | "P" => Meaning::Paragraph,
            "lineBreak" | "LINEBREAK" => Meaning::Sign("\n"),
            "tab" | "fwSpace" | "nbSpace" | "TAB" | "FWSPACE" | "NBSPACE" => Meaning::Sign(" "),
            "hyphen" | "HYPEN" => Meaning::Sign("-"),
            "hiddenComment" | "HIDDENCOMMENT" => Meaning::Hidden,
            "tbl" | "TABLE" => {
                let cells = nearest(element, &["tc", "CELL"]).into_iter().map(|cell| Some((area(cell)?, cell)));
                Meaning::Table(cells.collect::<Option<_>>().unwrap_or_else(|| cells_in_order(element)), None)
            }
            mark @ ("deleteBegin" | "deleteEnd") => {
                self.is_in_deletion.set(mark == "deleteBegin");
                Meaning::Hidden
            }
            _ => Meaning::Container,
        })
    }

    fn holds_text(&self, element: Node) -> bool {
        matches!(name(element), "t" | "CHAR") && !self.is_in_deletion.get()
    }

    fn is_struck(&self, element: Node) -> Option<bool> {
        let shape = match name(element) {
            "run" => number(element, "charPrIDRef"),
            "TEXT" => number(element, "CharShape"),
            _ => None,
        };
        shape.map(|shape| self.struck_shapes.contains(&shape))
    }
}

fn area(cell: Node) -> Option<Area> {
    if name(cell) == "CELL" {
        let first = Area::cell(number(cell, "RowAddr")?, number(cell, "ColAddr")?);
        return Some(first.spanning(number(cell, "RowSpan"), number(cell, "ColSpan")));
    }
    let address = child(cell, &["cellAddr"])?;
    let span = |direction| number(child(cell, &["cellSpan"])?, direction);
    Some(
        Area::cell(number(address, "rowAddr")?, number(address, "colAddr")?).spanning(span("rowSpan"), span("colSpan")),
    )
}

/// For a program that writes cells without their addresses.
fn cells_in_order<'a>(table: Node<'a, 'a>) -> Vec<(Area, Node<'a, 'a>)> {
    let mut placer = Placer::default();
    let mut cells = Vec::new();
    for row in nearest(table, &["tr", "ROW"]) {
        for cell in nearest(row, &["tc", "CELL"]) {
            let span = |direction| number(child(cell, &["cellSpan"])?, direction);
            cells.push((placer.place(span("rowSpan"), span("colSpan")), cell));
        }
        placer.end_row();
    }
    cells
}
