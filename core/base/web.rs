//! Telling a web address from any other URL.

use url::Url;

pub fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}
