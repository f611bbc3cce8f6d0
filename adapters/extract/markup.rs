//! Walking a document in XML. Each format says what its elements mean.

use roxmltree::{Document, Node};
use u1z_core::attachments::Unreadable;

use super::damaged;
use super::table::{Area, Table};
use super::text::Text;

pub enum Meaning<'a> {
    /// Only what it holds matters.
    Container,
    /// Neither it nor what it holds is shown.
    Hidden,
    Paragraph,
    /// It stands for these characters.
    Sign(&'static str),
    /// Its cells, and the name of the sheet that it is.
    Table(Vec<(Area, Node<'a, 'a>)>, Option<&'a str>),
}

pub trait Markup {
    fn meaning<'a>(&self, element: Node<'a, 'a>) -> Result<Meaning<'a>, Unreadable>;

    /// Whether the characters directly inside it are the document's.
    fn holds_text(&self, element: Node) -> bool;

    /// `None` if it is as its parent is.
    fn is_struck(&self, element: Node) -> Option<bool>;

    /// The automatic number of a paragraph. It is asked once for each, in reading order.
    fn next_label(&self, _paragraph: Node) -> Option<String> {
        None
    }
}

pub fn parse(xml: &str) -> Result<Document<'_>, Unreadable> {
    // HWPML declares `&nbsp;`. The parser reads no outside file, and bounds what entities expand to.
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    Document::parse_with_options(xml, options).map_err(damaged)
}

pub fn write<'a>(
    markup: &dyn Markup,
    element: Node<'a, 'a>,
    is_struck: bool,
    text: &mut Text,
) -> Result<(), Unreadable> {
    let is_struck = markup.is_struck(element).unwrap_or(is_struck);
    match markup.meaning(element)? {
        Meaning::Container => write_children(markup, element, is_struck, text)?,
        Meaning::Hidden => {}
        Meaning::Paragraph => {
            // A text box stands inside a paragraph, and may follow its words.
            text.start_line();
            if let Some(label) = markup.next_label(element) {
                text.push(&format!("{label} "), is_struck);
            }
            write_children(markup, element, is_struck, text)?;
            text.start_line();
        }
        Meaning::Sign(sign) => text.push(sign, is_struck),
        Meaning::Table(cells, sheet) => {
            let mut table = Table::default();
            for (area, cell) in cells {
                let mut content = Text::default();
                write_children(markup, cell, markup.is_struck(cell).unwrap_or(false), &mut content)?;
                table.put(area, content);
            }
            sheet.inspect(|name| text.heading(name));
            text.table(table)?;
            // A table's caption is outside its cells.
            for caption in element.children().filter(|child| name(*child) == "caption") {
                write_children(markup, caption, false, text)?;
            }
        }
    }
    Ok(())
}

fn write_children<'a>(
    markup: &dyn Markup,
    element: Node<'a, 'a>,
    is_struck: bool,
    text: &mut Text,
) -> Result<(), Unreadable> {
    for child in element.children() {
        if child.is_element() {
            write(markup, child, is_struck, text)?;
        } else if child.is_text() && markup.holds_text(element) {
            text.push(child.text().unwrap_or_default(), is_struck);
        }
    }
    Ok(())
}

/// Without its namespace, which differs between a format's editions.
pub fn name<'a>(element: Node<'a, 'a>) -> &'a str {
    element.tag_name().name()
}

/// In whichever namespace.
pub fn attribute<'a>(element: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    element.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

pub fn number(element: Node, name: &str) -> Option<u32> {
    attribute(element, name)?.parse().ok()
}

/// The element that is reached through children of these names.
pub fn child<'a>(element: Node<'a, 'a>, path: &[&str]) -> Option<Node<'a, 'a>> {
    path.iter().try_fold(element, |parent, wanted| parent.children().find(|child| name(*child) == *wanted))
}

/// The nearest descendants with one of these names. Rows and cells may be wrapped, as in a form's field.
pub fn nearest<'a>(element: Node<'a, 'a>, names: &[&str]) -> Vec<Node<'a, 'a>> {
    let found = |child| if names.contains(&name(child)) { vec![child] } else { nearest(child, names) };
    element.children().flat_map(found).collect()
}

/// A switch of Office's, such as `<w:strike/>`, is on unless its value says otherwise.
pub fn is_on(switch: Node) -> bool {
    !matches!(attribute(switch, "val"), Some("0" | "false" | "off"))
}
