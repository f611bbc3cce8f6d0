//! Where a password may go.

use crate::errands::login::is_own_site;

#[test]
fn a_password_goes_to_its_own_site_alone() {
    let cases = [
        ("https://www.oasis.co.kr", "https://oasis.co.kr/login", true),
        ("https://naver.com", "https://nid.naver.com/nidlogin.login", true),
        ("https://www.kakao.com", "https://accounts.kakao.com/login", true),
        ("http://nas.lan:8080", "http://nas.lan:8080/in", true),
        ("http://nas.lan:8080", "http://nas.lan:9090/in", false),
        ("https://www.oasis.co.kr", "http://www.oasis.co.kr/login", false),
        ("https://www.oasis.co.kr", "https://nid.naver.com", false),
        ("https://naver.com", "https://blog.naver.com/anyone", false),
        ("https://tistory.com", "https://login.tistory.com", false),
        ("https://oasis.co.kr", "https://oasis.co.kr.stranger.test", false),
    ];
    for (entry, page, expected) in cases {
        let own = is_own_site(&entry.parse().unwrap(), &page.parse().unwrap(), &["nas.lan".parse().unwrap()]);
        assert_eq!(own, expected, "{entry} on {page}");
    }
}
