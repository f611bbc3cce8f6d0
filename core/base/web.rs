//! Telling a web address from any other URL.

use url::Url;

pub fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// A web address as people type it, with or without `https://`.
pub fn web_address(typed: &str) -> Option<Url> {
    let url = if typed.contains("://") { Url::parse(typed) } else { Url::parse(&format!("https://{typed}")) };
    url.ok().filter(is_web)
}
