//! Scenarios: the admin server.

mod api;
mod browser;
mod chromium;
pub mod page;

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::Value;

use crate::support::household::Household;
use crate::support::server::{DEADLINE, wait_for};

pub const TOKEN: &str = "0123456789abcdef0123456789abcdef";
const BEARER: &str = "Authorization: Bearer 0123456789abcdef0123456789abcdef";
const MEMORY: &str = ".u1z/memory/MEMORY.txt";

/// It has a token, and is not started yet.
fn household() -> Household {
    let mut house = Household::new();
    house.home.set("U1Z_ADMIN_TOKEN", TOKEN);
    house
}

/// The admin server of a household, at the address that it logged last.
pub struct Site(String);

pub struct Reply {
    status: u16,
    head: String,
    pub body: String,
}

impl Site {
    fn start(house: &mut Household) -> Self {
        house.start();
        Self::of(house)
    }

    pub fn of(house: &Household) -> Self {
        let logged = || Some(house.log().rsplit_once("the admin page is at http://")?.1.split_once('/')?.0.into());
        Self(wait_for("the admin server", logged))
    }

    /// `request` is like `GET /health`.
    fn send(&self, request: &str, headers: &[&str], body: &str) -> Reply {
        let mut stream = TcpStream::connect(&self.0).unwrap();
        stream.set_read_timeout(Some(DEADLINE)).unwrap();
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        let head = format!("{request} HTTP/1.1\r\nHost: {}\r\nContent-Length: {}\r\n{headers}", self.0, body.len());
        // The server may answer and hang up before it has read a body.
        let _ = stream.write_all(format!("{head}\r\n{body}").as_bytes());
        let mut reply = Vec::new();
        let _ = stream.read_to_end(&mut reply);
        let reply = String::from_utf8(reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").expect("an answer");
        Reply { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    pub fn get(&self, path: &str, headers: &[&str]) -> Reply {
        self.send(&format!("GET {path}"), headers, "")
    }
}

impl Reply {
    fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}
