//! Where an entry's password may be typed.

use url::Url;

use crate::gate::HostName;

/// Sites that sign in on another host of theirs. Subdomains are not enough: on many sites anyone can have one.
const SIGN_IN_HOSTS: [(&str, &str); 4] = [
    ("naver.com", "nid.naver.com"),
    ("kakao.com", "accounts.kakao.com"),
    ("coupang.com", "login.coupang.com"),
    ("catchtable.co.kr", "app.catchtable.co.kr"),
];

/// Whether `page` is on the site of an entry whose address is `entry`, with nobody able to listen in.
pub fn is_own_site(entry: &Url, page: &Url, lan: &[HostName]) -> bool {
    let Some((site, host)) = HostName::of(entry).zip(HostName::of(page)) else { return false };
    let signs_in_there = SIGN_IN_HOSTS.iter().any(|(domain, at)| site.is_within(domain) && host.as_str() == *at);
    (page.scheme() == "https" || lan.contains(&host))
        && page.port() == entry.port()
        && (site.is_same_site(&host) || signs_in_there)
}
