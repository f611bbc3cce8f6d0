//! django-oscar, shop software that this project didn't write, and a cart filled there as the skills teach.

use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command};

use tempfile::TempDir;

use super::outing::{Outing, Turn};
use super::sites::{PASSWORD, installed};
use crate::support::discord::{Button, MOM};
use crate::support::server::wait_for;

/// It speaks Korean. The same shop is at 8002 in Japanese, and at 8003 in German.
pub const SHOP: &str = "http://oscar.test:8001";
pub const ITEMS: [&str; 10] =
    ["무항생제", "유정란", "두부", "콩나물", "시금치", "양파", "사과", "마늘", "당근", "애호박"];

pub struct Oscar {
    server: Child,
    folder: TempDir,
}

impl Oscar {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let database = folder.path().join("shop.db");
        std::fs::copy(installed("shop.db"), &database).unwrap();
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/errands/software/shop.py");
        let mut python = Command::new(installed("python/bin/python"));
        let server = python.arg(script).arg("serve").arg(database).arg(PASSWORD).spawn().unwrap();
        let oscar = Self { server, folder };
        for port in 8001..=8003 {
            wait_for("the shop to open", || TcpStream::connect(("127.0.0.1", port)).ok());
        }
        oscar
    }

    /// The one value that a query of the shop's database gives, as text.
    pub fn value(&self, query: &str) -> String {
        let database = rusqlite::Connection::open(self.folder.path().join("shop.db")).unwrap();
        database.query_row(&format!("SELECT ifnull(({query}), '') || ''"), [], |row| row.get(0)).unwrap()
    }
}

impl Drop for Oscar {
    fn drop(&mut self) {
        let _ = self.server.kill().and(self.server.wait());
    }
}

/// Each model call adds the item that it has just found, and searches for the next.
pub fn fill_cart(outing: &Outing, items: &[&str]) -> Turn {
    let pages =
        items.iter().map(|item| format!("open {SHOP}/search/?q={item}")).chain([format!("open {SHOP}/basket/")]);
    let actions = ["login oscar"].into_iter().chain(std::iter::repeat("click {장바구니 담기}"));
    let calls = actions.zip(pages).map(|(action, page)| vec![action.to_owned(), page]);
    outing.batches(MOM, calls.collect(), Button::DANGER)
}
