//! A real Radicale server on loopback, and a phone that uses it too.

use std::fs::{self, File};
use std::process::{Child, Command};

use reqwest::{Method, StatusCode};
use tempfile::TempDir;
use u1z_adapters::caldav::{CalDav, Login};

use crate::support::home::Home;
use crate::support::server::wait_for;

pub const PASSWORD: &str = "radicale-test-password";

pub struct Radicale {
    pub phone: Phone,
    process: Child,
    _folder: TempDir,
}

/// The second client.
#[derive(Clone)]
pub struct Phone {
    pub url: String,
}

impl Radicale {
    /// The account `family` has no calendar yet.
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let config = "[server]\nhosts = 127.0.0.1:0\n[logging]\nlevel = info\n[storage]\nfilesystem_folder = data\n\
                      [auth]\ntype = htpasswd\nhtpasswd_filename = users\nhtpasswd_encryption = plain\ndelay = 0\n\
                      [rights]\ntype = owner_only";
        fs::write(folder.path().join("config"), config).unwrap();
        fs::write(folder.path().join("users"), format!("family:{PASSWORD}")).unwrap();
        let log = folder.path().join("log");
        let mut command = Command::new("radicale");
        command.args(["--config", "config"]).current_dir(&folder).stderr(File::create(&log).unwrap());
        let process = command.spawn().expect("radicale is installed");
        let mut radicale = Self { phone: Phone { url: String::new() }, process, _folder: folder };
        radicale.phone.url = wait_for("Radicale to listen", || {
            let log = fs::read_to_string(&log).unwrap();
            assert!(radicale.process.try_wait().unwrap().is_none(), "{log}");
            let (address, _) = log.split_once("Listening on '")?.1.split_once('\'')?;
            Some(format!("http://{}", address.replace(['[', ']'], "")))
        });
        radicale
    }

    /// With the calendar `/family/home/`.
    pub fn with_calendar() -> Self {
        let radicale = Self::start();
        radicale.phone.make_calendar("home", "가족");
        radicale
    }

    pub fn configure(&self, home: &mut Home) {
        home.set("CALDAV_URL", &self.phone.url).set("CALDAV_USERNAME", "family").set("CALDAV_PASSWORD", PASSWORD);
    }

    pub fn stop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl Drop for Radicale {
    fn drop(&mut self) {
        self.stop();
    }
}

/// u1z's own client for the account at `url`.
pub fn client(url: &str) -> CalDav {
    CalDav::new(url.parse().unwrap(), Some(Login::Password { username: "family".into(), password: PASSWORD.into() }))
}

impl Phone {
    pub fn make_calendar(&self, folder: &str, name: &str) {
        let body = format!(
            r#"<C:mkcalendar xmlns="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav">
               <set><prop><displayname>{name}</displayname></prop></set></C:mkcalendar>"#
        );
        self.expect("MKCALENDAR", &format!("/family/{folder}/"), &body);
    }

    /// The path of the only event in `/family/home/`.
    pub fn only_event(&self) -> String {
        let listing = self.expect("PROPFIND", "/family/home/", "");
        let paths: Vec<_> = listing.split(['<', '>']).filter(|text| text.ends_with(".ics")).collect();
        assert_eq!(paths.len(), 1, "{listing}");
        paths[0].into()
    }

    /// Unfolded.
    pub fn get(&self, path: &str) -> String {
        self.expect("GET", path, "").replace("\r\n ", "")
    }

    /// Tries until nobody else has written in between, as a phone does.
    pub fn edit(&self, path: &str, change: impl Fn(&str) -> String) {
        wait_for("the phone's change to be taken", || {
            let (_, etag, ics) = self.send("GET", path, None, "");
            let (status, ..) = self.send("PUT", path, Some(&etag), &change(&ics));
            assert!(status.is_success() || status == StatusCode::PRECONDITION_FAILED, "{status}");
            status.is_success().then_some(())
        });
    }

    #[track_caller]
    pub fn expect(&self, method: &str, path: &str, body: &str) -> String {
        let (status, _, text) = self.send(method, path, None, body);
        assert!(status.is_success(), "{method} {path}: {status}");
        text
    }

    /// On a thread of its own, so that it can be called from anywhere.
    pub fn send(&self, method: &str, path: &str, if_match: Option<&str>, body: &str) -> (StatusCode, String, String) {
        let exchange = async {
            let client = u1z_adapters::http::builder().tls_certs_only([]).build().unwrap();
            let mut request =
                client.request(Method::from_bytes(method.as_bytes()).unwrap(), format!("{}{path}", self.url));
            if let Some(etag) = if_match {
                request = request.header("If-Match", etag);
            }
            let request = request.basic_auth("family", Some(PASSWORD)).header("Depth", "1").body(body.to_owned());
            let response = request.send().await.unwrap();
            let etag = response.headers().get("ETag").map(|etag| etag.to_str().unwrap().to_owned());
            (response.status(), etag.unwrap_or_default(), response.text().await.unwrap())
        };
        let run = || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(exchange);
        std::thread::scope(|scope| scope.spawn(run).join().unwrap())
    }
}

/// The account as a plainer server would offer it: found only by `/.well-known/caldav`, with no ETags and no REPORT.
pub fn plainer(phone: Phone) -> axum::Router {
    use axum::http::Uri;
    use axum::response::{IntoResponse, Redirect};
    axum::Router::new().fallback(async move |method: Method, uri: Uri, body: String| {
        match (method.as_str(), uri.path()) {
            (_, "/.well-known/caldav") => Redirect::permanent("/family/").into_response(),
            ("REPORT", _) | (_, "/") => StatusCode::NOT_IMPLEMENTED.into_response(),
            (method, path) => {
                let (status, _, text) = phone.send(method, path, None, &body);
                (status, text.replace("getetag", "unknown").replace("getctag", "unknown")).into_response()
            }
        }
    })
}
