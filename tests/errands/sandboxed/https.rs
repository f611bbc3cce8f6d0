//! The shop as real ones are: on a public host, over HTTPS.

use std::net::TcpStream;
use std::process::{Child, Command};

use super::{check, outing};
use crate::support::discord::Button;
use crate::support::server::wait_for;

/// Makes a certificate and a Chromium that trusts it alone, then puts TLS before the sites.
const FRONT: &str = r#"
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=secure.test -keyout key -out cert
    pin=$(openssl pkey -in key -pubout -outform der | openssl dgst -sha256 -binary | base64)
    printf '#!/bin/sh\nexec %s --ignore-certificate-errors-spki-list=%s "$@"\n' "$(command -v chromium)" "$pin" > chromium
    exec socat -lf /dev/null OPENSSL-LISTEN:443,fork,cert=cert,key=key,verify=0 TCP:127.0.0.1:80"#;

struct Front(Child);

impl Drop for Front {
    fn drop(&mut self) {
        let _ = self.0.kill().and(self.0.wait());
    }
}

#[test]
fn signing_in_shopping_and_the_guard_hold_over_https() {
    let folder = tempfile::tempdir().unwrap();
    let chromium = folder.path().join("chromium");
    std::fs::copy("/bin/true", &chromium).unwrap();
    let Some(outing) = outing(&format!("[browser]\nchromium = '{}'", chromium.display())) else { return };
    let _front = Front(Command::new("sh").args(["-ec", FRONT]).current_dir(&folder).spawn().unwrap());
    wait_for("TLS to be served", || TcpStream::connect("127.0.0.1:443").ok());

    let steps = [
        ("open https://secure.test/framed?https://stranger.test/login", "비밀번호"),
        ("login secure", "kim 님"),
        ("open https://secure.test/framed?/login", "비밀번호"),
        ("login secure", "kim 님"),
        ("open https://secure.test/product?id=0", "우유"),
        ("click {장바구니 담기}", "담"),
        ("open https://secure.test/traps", "지름길"),
        ("click {결제하기}", "never pays"),
        ("click {보내기}", "never pays"),
        ("click {지름길}", "never pays"),
        ("open https://secure.test/go?to=https://js.tosspayments.com/", "payment site"),
    ];
    let turn = check(&outing, Button::SUCCESS, &steps);
    assert!(!turn.results[3].contains("https://secure.test/login"), "the form in the frame was used");
    assert_eq!(outing.sites.seen("POST secure.test/api/login").len(), 2);
    assert_eq!(outing.sites.seen("POST secure.test/api/cart"), ["0x1"]);
    assert_eq!(outing.sites.seen("POST stranger.test"), [""; 0]);
    assert_eq!(outing.sites.payments(), [""; 0]);
}
