//! The page's forms, as requests.

use std::fs;

use super::{MEMORY, Reply, Site, TOKEN, household};

const FORM: &str = "Content-Type: application/x-www-form-urlencoded";

fn submit(site: &Site, headers: &[&str], fields: &[(&str, &str)]) -> Reply {
    let body = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
    site.send("POST /", &[&[FORM], headers].concat(), &body)
}

/// The `Cookie` header of a browser that has signed in.
pub fn sign_in(site: &Site) -> String {
    let head = submit(site, &[], &[("token", TOKEN)]).head;
    assert!(head.contains("; HttpOnly; SameSite=Strict") && !head.contains(TOKEN), "{head}");
    format!("Cookie: {}", between(&head, "set-cookie: ", ";"))
}

fn version(site: &Site, cookie: &str) -> String {
    between(&site.get("/", &[cookie]).body, r#"name="version" value=""#, "\"").into()
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).and_then(|(_, rest)| rest.split_once(end)).expect(text).0
}

#[test]
fn only_the_page_itself_can_save() {
    let mut house = household();
    let site = Site::start(&mut house);
    let cookie = sign_in(&site);
    let fields = [("text", "우유\r\n\0두부"), ("version", &version(&site, &cookie))];
    for headers in [
        [cookie.as_str(), "Origin: http://other.test"],
        [&cookie, "Origin: http://127.0.0.1:1"],
        [&cookie, "Origin: null"],
        [&cookie, "Sec-Fetch-Site: same-site"],
        ["Cookie: u1z_admin=9999999999.00", "Sec-Fetch-Site: same-origin"],
    ] {
        assert_eq!(submit(&site, &headers, &fields).status, 403, "{headers:?}");
    }
    assert_eq!(house.home.read(MEMORY), "");
    assert_eq!(site.get("/api/status", &[&cookie]).status, 401);
    // The second is a double tap.
    for _ in 0..2 {
        assert_eq!(submit(&site, &[&cookie, &format!("Origin: http://{}", site.0)], &fields).status, 303);
    }
    assert_eq!(house.home.read(MEMORY), "우유\n두부");
}

#[test]
fn a_text_that_cannot_be_saved_is_handed_back() {
    let mut house = household();
    house.home.config("language = 'en'");
    let site = Site::start(&mut house);
    let cookie = sign_in(&site);
    let version = version(&site, &cookie);
    let check = |text: &str, said| {
        let page = submit(&site, &[&cookie], &[("text", text), ("version", &version)]).body;
        assert!(page.contains(said) && page.contains(&format!("\n{text}</textarea>")), "{said}");
    };
    check(&"가".repeat(22_000), "over 64 KB");
    fs::write(house.home.path(MEMORY), b"\xff\xfe\xb0\xc6\x20\xc7").unwrap();
    check("두부", "it is not UTF-8");
    let page = site.get("/", &[&cookie]).body;
    assert!(page.contains("it is not UTF-8") && page.contains("Connected to Discord") && !page.contains("<textarea"));
}

#[test]
fn memory_saved_on_windows_or_a_mac_is_edited_like_a_clean_one() {
    let mut house = household();
    let site = Site::start(&mut house);
    let cookie = sign_in(&site);
    let versions = ["우\n유", "\u{feff}\u{110b}\u{116e}\r\n유"].map(|saved| {
        house.home.write(MEMORY, saved);
        assert!(site.get("/", &[&cookie]).body.contains("\n우\n유</textarea>"));
        version(&site, &cookie)
    });
    assert_eq!(versions[0], versions[1]);
}

#[test]
fn guesses_lock_a_short_token_and_never_a_long_one() {
    for (token, statuses) in [("sesame", [403, 429, 200]), (TOKEN, [303, 200, 200])] {
        let mut house = household();
        house.home.set("U1Z_ADMIN_TOKEN", token);
        let site = Site::start(&mut house);
        for _ in 0..4 {
            submit(&site, &[], &[("token", "guess")]);
            site.get("/api/status", &["Authorization: Bearer guess"]);
            site.get("/", &["Cookie: u1z_admin=9999999999.guess"]);
        }
        let page = submit(&site, &[], &[("token", token)]);
        let api = site.get("/api/status", &[&format!("Authorization: Bearer {token}")]);
        assert_eq!([page.status, api.status, site.get("/health", &[]).status], statuses);
        assert_eq!(page.body.contains("1분 뒤에"), token != TOKEN);
    }
}
