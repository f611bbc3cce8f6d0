//! A shopping list as links, one tap for each item, for when u1z cannot fill the cart itself.

use std::str::FromStr;

use url::{Url, form_urlencoded};

use crate::base::web_address;
use crate::tool::ToolError;
use crate::words::Words;

const USAGE: &str = "Write: links https://shop.example/search?q= milk 1L | tofu | eggs https://shop.example/product/7";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Links(pub Vec<(String, Url)>);

impl FromStr for Links {
    type Err = ToolError;

    /// A search address up to its `=`, then items between bars. An item may end with an address of its own.
    fn from_str(text: &str) -> Result<Self, ToolError> {
        let usage = || ToolError::new(USAGE);
        let (search, items) = text.split_once(' ').filter(|(search, _)| search.ends_with('=')).ok_or_else(usage)?;
        let link = |item: &str| match item.rsplit_once(' ').filter(|(_, last)| last.contains("://")) {
            Some((name, address)) => Some((name.trim().to_owned(), web_address(address)?)),
            None => {
                let query: String = form_urlencoded::byte_serialize(item.as_bytes()).collect();
                Some((item.to_owned(), web_address(&format!("{search}{query}"))?))
            }
        };
        let items = items.split('|').map(str::trim).filter(|item| !item.is_empty());
        let links: Option<Vec<_>> = items.map(link).collect();
        links.filter(|links| !links.is_empty()).map(Self).ok_or_else(usage)
    }
}

impl Links {
    /// The angle brackets keep Discord from fetching a preview of each.
    pub fn text(&self, words: Words) -> String {
        let line = |(name, url): &(String, Url)| {
            let name = name.replace('[', "(").replace(']', ")").replace('\\', "");
            format!("\n- [{name}](<{url}>)")
        };
        words.tap_to_shop() + &self.0.iter().map(line).collect::<String>()
    }
}
