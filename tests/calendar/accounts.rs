//! The two kinds of account that every CalDAV scenario runs against.

use u1z_adapters::caldav::CalDav;

use super::google::Google;
use super::radicale::{Radicale, client};
use crate::support::home::Home;

pub struct Account {
    pub radicale: Radicale,
    pub google: Option<Google>,
}

/// Radicale itself, then another behind the stand-in for Google. Each has the calendar `/family/home/`.
pub fn both() -> impl Iterator<Item = Account> {
    [false, true].into_iter().map(|is_google| {
        eprintln!("behind Google: {is_google}");
        let radicale = Radicale::with_calendar();
        Account { google: is_google.then(|| Google::before(&radicale)), radicale }
    })
}

impl Account {
    pub fn configure(&self, home: &mut Home) {
        match &self.google {
            Some(google) => google.configure(home),
            None => self.radicale.configure(home),
        }
    }

    pub fn client(&self) -> CalDav {
        self.google.as_ref().map_or_else(|| client(&self.radicale.phone.url), Google::client)
    }
}
