//! The gateway as the real one is: behind TLS.

use std::fs;
use std::process::{Child, Command};

use tempfile::TempDir;

use super::settle;
use crate::support::household::Household;
use crate::support::server::wait_for;

/// Makes a certificate for `localhost`, then puts OpenSSL before the address `$1`.
const FRONT: &str = r#"
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout key -out cert \
        -addext subjectAltName=DNS:localhost -addext basicConstraints=critical,CA:FALSE 2> /dev/null
    exec socat -d -d -lf log OPENSSL-LISTEN:0,bind=127.0.0.1,fork,cert=cert,key=key,verify=0 "TCP:$1""#;

struct Front {
    process: Child,
    folder: TempDir,
}

impl Front {
    /// From now on the stand-in sends the bot through it.
    fn before_gateway(house: &Household) -> Self {
        let (folder, address) = (tempfile::tempdir().unwrap(), house.discord.url().replace("http://", ""));
        let process = Command::new("sh").args(["-ec", FRONT, "sh", &address]).current_dir(&folder).spawn().unwrap();
        let front = Self { process, folder };
        let port = wait_for("TLS to be served", || {
            let log = fs::read_to_string(front.folder.path().join("log")).ok()?;
            Some(log.lines().find(|line| line.contains("listening on"))?.rsplit_once(':')?.1.to_owned())
        });
        house.discord.set_gateway_url(format!("wss://localhost:{port}/socket"));
        front
    }
}

impl Drop for Front {
    fn drop(&mut self) {
        let _ = self.process.kill().and(self.process.wait());
    }
}

#[test]
fn it_connects_resumes_and_signs_off_over_tls() {
    let mut house = Household::new();
    let front = Front::before_gateway(&house);
    house.home.set("SSL_CERT_FILE", front.folder.path().join("cert"));
    house.start();
    settle(&house);
    house.discord.drop_connection();
    settle(&house);
    assert_eq!((house.discord.identifies(), house.discord.resumes()), (1, 1));
    house.stop();
    house.discord.wait_signed_off();
}

#[test]
fn a_gateway_with_an_unknown_certificate_never_gets_the_token() {
    let mut house = Household::new();
    let _front = Front::before_gateway(&house);
    house.launch();
    house.wait_log("not connected to Discord: invalid peer certificate");
    assert_eq!(house.discord.identifies(), 0);
}
