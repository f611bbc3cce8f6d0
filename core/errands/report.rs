//! What the model is told of a page, given what it has already seen.

use url::Url;

use super::BrowserPage;
use super::outline::Outline;
use crate::secrets::Redactor;
use crate::tool::Output;

/// A result this short is no page, and must not make the page before it fade.
const BRIEF: usize = 600;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportExtent {
    /// This part, with nothing left out.
    Part(usize),
    /// The first part, without the menus of the page before.
    NewPage,
    /// The lines that changed, if it is still the same page.
    Changes,
}

#[derive(Default)]
pub struct Reporter {
    shown_url: Option<Url>,
    shown: Outline,
    notes: Vec<String>,
}

impl Reporter {
    /// The next report ends with it.
    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    pub fn report(&mut self, page: &BrowserPage, extent: ReportExtent, redactor: &Redactor) -> Output {
        let mut text = String::new();
        if let Some(question) = &page.dialog {
            self.note(format!("A dialog asks: {question} Answer with dialog accept or dialog dismiss."));
        } else if let Some(failure) = &page.failure {
            self.note(format!("{} did not load. {failure}", page.url.as_ref().map_or("", Url::as_str)));
            (self.shown_url, self.shown) = Default::default();
        } else {
            let outline = Outline::of(&redactor.redact(&page.tree));
            let is_same_page = extent == ReportExtent::Changes && self.shown_url == page.url;
            let changes = is_same_page.then(|| outline.changes_since(&self.shown)).flatten();
            text = changes.unwrap_or_else(|| self.whole(page, &outline, extent));
            (self.shown_url, self.shown) = (page.url.clone(), outline);
        }
        text.extend(self.notes.drain(..).map(|note| format!("[{note}]\n")));
        Output { fleeting: text.len() > BRIEF, ..Output::outside(text.trim_end()) }
    }

    fn whole(&self, page: &BrowserPage, outline: &Outline, extent: ReportExtent) -> String {
        let popup = if page.is_popup { "\n[A pop-up. Leave it with: tab close]" } else { "" };
        let address = page.url.as_ref().map_or("", Url::as_str);
        let part = match extent {
            ReportExtent::Part(number) => outline.part(number),
            // It reaches at least as far as the whole page's first part, so part 2 skips nothing.
            ReportExtent::NewPage | ReportExtent::Changes => outline.without_menus_of(&self.shown).part(1),
        };
        format!("{}\n{address}{popup}\n{part}", page.title)
    }
}
