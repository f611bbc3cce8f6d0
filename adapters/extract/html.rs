//! Web pages, and the statements that banks write as one.

use scraper::{ElementRef, Html, Selector};
use u1z_core::attachments::Unreadable;

use super::table::{Placer, Table};
use super::text::Text;

const UNSHOWN: &str = "script style template noscript svg select";
const BLOCKS: &str = "address article aside blockquote caption center dd details div dl dt fieldset figcaption figure \
    footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary title ul";
const STRIKE: &str = "line-through";

pub fn text(source: &str) -> Result<String, Unreadable> {
    let document = Html::parse_document(source);
    let mut text = Text::default();
    Page { struck: struck_by_style_sheets(&document) }.write(document.root_element(), false, &mut text)?;
    Ok(text.finish())
}

struct Page {
    struck: Vec<Selector>,
}

impl Page {
    fn write(&self, element: ElementRef, is_struck: bool, text: &mut Text) -> Result<(), Unreadable> {
        let name = element.value().name();
        if is_among(name, UNSHOWN) {
            return Ok(());
        }
        let is_struck = is_struck || self.strikes(element);
        match name {
            "br" => text.end_line(),
            "table" => self.write_table(element, is_struck, text)?,
            _ if is_among(name, BLOCKS) => {
                text.start_line();
                self.write_children(element, is_struck, text)?;
                text.start_line();
            }
            _ => self.write_children(element, is_struck, text)?,
        }
        Ok(())
    }

    fn write_children(&self, element: ElementRef, is_struck: bool, text: &mut Text) -> Result<(), Unreadable> {
        for child in element.children() {
            match (ElementRef::wrap(child), child.value().as_text()) {
                (Some(inner), _) => self.write(inner, is_struck, text)?,
                (_, Some(run)) if element.value().name() == "pre" => text.push(run, is_struck),
                (_, Some(run)) => {
                    if run.starts_with(char::is_whitespace) {
                        text.space();
                    }
                    text.push(&run.split_whitespace().collect::<Vec<_>>().join(" "), is_struck);
                    if run.ends_with(char::is_whitespace) {
                        text.space();
                    }
                }
                (None, None) => {}
            }
        }
        Ok(())
    }

    fn write_table(&self, element: ElementRef, is_struck: bool, text: &mut Text) -> Result<(), Unreadable> {
        for caption in children(element, "caption") {
            self.write(caption, is_struck, text)?;
        }
        let (mut table, mut placer) = (Table::default(), Placer::default());
        // The parser puts every row in a group, and no cell reaches beyond its own.
        for group in children(element, "thead tbody tfoot") {
            let rows: Vec<_> = children(group, "tr").collect();
            for (rows_left, row) in (1..=rows.len() as u32).rev().zip(rows) {
                for cell in children(row, "td th") {
                    let span = |direction| cell.attr(direction)?.trim().parse::<u32>().ok();
                    let down = span("rowspan").map(|down| if down == 0 { rows_left } else { down.min(rows_left) });
                    let mut content = Text::default();
                    self.write(cell, is_struck || self.strikes(row), &mut content)?;
                    table.put(placer.place(down, span("colspan")), content);
                }
                placer.end_row();
            }
        }
        text.table(table)
    }

    fn strikes(&self, element: ElementRef) -> bool {
        is_among(element.value().name(), "s del strike")
            || element.attr("style").is_some_and(|style| style.to_ascii_lowercase().contains(STRIKE))
            || self.struck.iter().any(|selector| selector.matches(&element))
    }
}

/// Excel and shops strike text out by a class.
fn struck_by_style_sheets(document: &Html) -> Vec<Selector> {
    let sheets = document.root_element().descendent_elements().filter(|element| element.value().name() == "style");
    let sheets: String = sheets.flat_map(|sheet| sheet.text()).collect();
    let rules = sheets.split('}').filter_map(|rule| rule.rsplit_once('{')).filter(|(_, body)| body.contains(STRIKE));
    rules.filter_map(|(selector, _)| Selector::parse(selector.trim().trim_start_matches("<!--")).ok()).collect()
}

fn children<'a>(element: ElementRef<'a>, names: &'a str) -> impl Iterator<Item = ElementRef<'a>> {
    element.child_elements().filter(move |child| is_among(child.value().name(), names))
}

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}
