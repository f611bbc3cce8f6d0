//! A host's name, in the one spelling by which it is judged.

use std::fmt;
use std::str::FromStr;

use url::{Host, Url};

/// Lower-case ASCII with no final dot, as DNS is asked for it. An address is in its usual form, IPv6 in brackets.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HostName(String);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("write a host's name alone, such as example.com, with no https://, port, path or *")]
pub struct BadHost;

impl HostName {
    pub fn of(url: &Url) -> Option<Self> {
        url.host_str()?.parse().ok()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether they are equal but for a `www.`.
    pub fn is_same_site(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|host| host.0.strip_prefix("www.").unwrap_or(&host.0));
        ours == theirs
    }

    /// Whether it is `domain` or a subdomain of it.
    pub fn is_within(&self, domain: &str) -> bool {
        self.0.strip_suffix(domain).is_some_and(|front| front.is_empty() || front.ends_with('.'))
    }
}

impl FromStr for HostName {
    type Err = BadHost;

    /// Takes any case, full-width letters, other dots, invisible characters and percent escapes, as a browser does.
    fn from_str(text: &str) -> Result<Self, BadHost> {
        let host = Host::parse(text).or_else(|_| Host::parse(&format!("[{text}]"))).map_err(|_| BadHost)?;
        let Host::Domain(name) = host else { return Ok(Self(host.to_string())) };
        if name.ends_with('.') {
            // Without its final dots it may be an address.
            return name.trim_end_matches('.').parse();
        }
        let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        let label = |label: &str| (1..=63).contains(&label.len()) && label.bytes().all(plain);
        (name.len() <= 253 && name.split('.').all(label)).then(|| Self(name.clone())).ok_or(BadHost)
    }
}

impl fmt::Display for HostName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The names in one of the built-in lists.
pub(super) fn names_in(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_host_is_one_name() {
        let cases = [
            ("Shop.TEST.", Some("shop.test")),
            ("가게.test", Some("xn--o39akk.test")),
            ("0x7f.1", Some("127.0.0.1")),
            ("127.1..", Some("127.0.0.1")),
            ("::1", Some("[::1]")),
            ("[0::1]", Some("[::1]")),
            ("https://shop.test", None),
            ("shop.test:443", None),
            ("*.shop.test", None),
            ("a`b.test", None),
            ("shop..test", None),
            (".", None),
        ];
        for (text, expected) in cases {
            assert_eq!(text.parse::<HostName>().ok().as_ref().map(HostName::as_str), expected, "{text}");
        }
    }
}
