//! Errands in real Chromium, on django-oscar and the sites of `fixtures/errands`.

mod oscar;
mod outing;
mod sandboxed;
mod sites;

use crate::support::home::Home;

#[test]
fn without_its_programs_the_browser_is_not_offered() {
    let home = Home::new();
    home.config("[browser]\nchromium = '/nowhere/chromium'");
    home.chat("안녕");
    assert!(!home.model.last().tools().contains(&"browser".to_owned()));
}
