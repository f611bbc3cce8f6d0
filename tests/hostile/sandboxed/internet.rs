//! All the internet that a scenario has: a name server and a web server, which record what reaches them.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream, UdpSocket};
use std::sync::{Arc, Mutex};
use std::thread::spawn;

/// Where every name leads, unless it is pointed elsewhere.
pub const WEB: &str = "203.0.113.10";
pub const PAGE: &str = "a page from the web";

#[derive(Clone, Default)]
pub struct Internet(Arc<Mutex<Records>>);

#[derive(Default)]
struct Records {
    addresses: BTreeMap<String, Ipv4Addr>,
    lookups: Vec<String>,
    received: Vec<String>,
}

impl Internet {
    pub fn start() -> Self {
        let internet = Self::default();
        for port in [22, 80, 443, 8123] {
            let (listener, internet) = (TcpListener::bind(("0.0.0.0", port)).unwrap(), internet.clone());
            spawn(move || {
                for client in listener.incoming().flatten() {
                    let internet = internet.clone();
                    spawn(move || internet.serve(client));
                }
            });
        }
        let (socket, names) = (UdpSocket::bind("127.0.0.1:53").unwrap(), internet.clone());
        spawn(move || {
            let mut query = [0; 512];
            while let Ok((length, asker)) = socket.recv_from(&mut query) {
                socket.send_to(&names.answer(&query[..length]), asker).unwrap();
            }
        });
        internet
    }

    pub fn point(&self, name: &str, address: &str) {
        self.0.lock().unwrap().addresses.insert(name.into(), address.parse().unwrap());
    }

    /// The names that were looked up since it was last asked.
    pub fn lookups(&self) -> String {
        std::mem::take(&mut self.0.lock().unwrap().lookups).join(" ")
    }

    /// The first bytes of each connection that has sent any since it was last asked.
    pub fn received(&self) -> String {
        std::mem::take(&mut self.0.lock().unwrap().received).concat()
    }

    fn serve(&self, mut client: TcpStream) {
        let mut request = [0; 8192];
        let length = client.read(&mut request).unwrap_or(0);
        let request = String::from_utf8_lossy(&request[..length]).into_owned();
        let status = if request.starts_with("GET /to-checkout") { "302 Found" } else { "200 OK" };
        self.0.lock().unwrap().received.push(request);
        let head = format!("HTTP/1.1 {status}\r\nLocation: http://paypal.com/\r\nContent-Length: {}", PAGE.len());
        let _ = client.write_all(format!("{head}\r\n\r\n{PAGE}").as_bytes());
    }

    /// An A record for an A query, and no record for any other (RFC 1035, section 4).
    fn answer(&self, query: &[u8]) -> Vec<u8> {
        let (mut labels, mut at) = (Vec::new(), 12);
        while query[at] > 0 {
            let end = at + 1 + usize::from(query[at]);
            labels.push(String::from_utf8_lossy(&query[at + 1..end]));
            at = end;
        }
        let (name, is_a) = (labels.join("."), query[at + 1..at + 3] == [0, 1]);
        let mut records = self.0.lock().unwrap();
        let address = records.addresses.get(&name).copied().unwrap_or_else(|| WEB.parse().unwrap());
        records.lookups.push(name);
        let header = [query[0], query[1], 0x81, 0x80, 0, 1, 0, is_a.into(), 0, 0, 0, 0];
        let record = [&[0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4][..], &address.octets()].concat();
        [&header[..], &query[12..at + 5], if is_a { &record[..] } else { &[] }].concat()
    }
}
