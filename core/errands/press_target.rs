//! The control that a press lands on, and its page.

use serde::Deserialize;
use url::Url;

use super::request::FormField;

/// What is under the pointer or has the focus, read from the live page.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct PressTarget {
    /// The tab's address, and then the frame's.
    pub pages: Vec<Url>,
    /// All that names it or a control around it, the most telling first.
    pub labels: Vec<String>,
    /// Where its link or form leads.
    pub destinations: Vec<Url>,
    pub is_link: bool,
    /// The text of the dialog or small box that it is in.
    pub surroundings: String,
    /// Without reviews and the footer.
    pub page_text: String,
    /// Which of `total`, `address` and `payment method` the page's markup names.
    pub page_markup: Vec<String>,
    /// What its form holds, under the labels that are shown.
    pub entries: Vec<FormField>,
    /// What it holds itself, if it is a field.
    pub value: String,
}
