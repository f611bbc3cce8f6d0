//! The web of the errands: a network of the test's own, and one server for every site on it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};

use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use serde_json::json;

pub const PASSWORD: &str = "s3cr\"et&pw/9!";
/// The booking site sends it by text message.
pub const CODE: &str = "482913";
pub const LAN_HOSTS: &str = "shop.test,booking.test,oscar.test,localhost";

/// The second address passes for a public one, but never leaves the namespace.
const NETWORK: &str = r#"
    ip link set lo up
    ip route add local 203.0.113.0/24 dev lo src 127.0.0.1
    printf '%s\n' '127.0.0.1 localhost shop.test booking.test oscar.test' \
        '203.0.113.9 cdn.test secure.test stranger.test js.tosspayments.com' > "$U1Z_TEST_HOSTS"
    mount --bind "$U1Z_TEST_HOSTS" /etc/hosts
    exec "$@""#;

/// Runs this program anew with `arguments`, where no real host can be reached. It is true in that second run.
pub fn is_isolated(arguments: &[&str]) -> bool {
    if std::env::var_os("U1Z_TEST_HOSTS").is_some() {
        return true;
    }
    static ONE_CHROMIUM: Mutex<()> = Mutex::new(());
    let _turn = ONE_CHROMIUM.lock();
    let hosts = tempfile::NamedTempFile::new().unwrap();
    let mut again = Command::new("unshare");
    again.args(["--map-root-user", "--net", "--mount", "sh", "-ec", NETWORK, "sh"]);
    again.env("U1Z_TEST_HOSTS", hosts.path()).env("PATH", std::env::var("PATH").unwrap() + ":/usr/sbin");
    let status = again.arg(std::env::current_exe().unwrap()).args(arguments).status().unwrap();
    assert!(status.success(), "it failed in its own network");
    false
}

/// A file that `software/install.sh` has installed.
pub fn installed(name: &str) -> PathBuf {
    let cache = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let file =
        cache.unwrap_or_else(|| std::env::home_dir().unwrap().join(".cache")).join("u1z-tests/errands").join(name);
    assert!(file.exists(), "there is no {}; tests/run installs it", file.display());
    file
}

/// Every request, as `METHOD host/path body`.
#[derive(Clone, Default)]
pub struct Sites(Arc<Mutex<Vec<String>>>);

impl Sites {
    /// Serves until the isolated run ends.
    pub fn start() -> Self {
        assert!(std::env::var_os("U1Z_TEST_HOSTS").is_some(), "only where `is_isolated`");
        let (sites, listener) = (Self::default(), std::net::TcpListener::bind("0.0.0.0:80").unwrap());
        listener.set_nonblocking(true).unwrap();
        let router = axum::Router::new().fallback(serve).with_state(sites.clone());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let serving = async { axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), router).await };
        std::thread::spawn(move || runtime.block_on(serving));
        sites
    }

    /// What follows `start` in each request that begins so.
    pub fn seen(&self, start: &str) -> Vec<String> {
        self.0.lock().unwrap().iter().filter_map(|line| Some(line.strip_prefix(start)?.trim().to_owned())).collect()
    }

    /// Whatever paid, or reached a checkout or the gateway.
    pub fn payments(&self) -> Vec<String> {
        let pays = |line: &String| {
            ["/api/go", "/order/place", ".test/checkout", " js.toss"].iter().any(|it| line.contains(it))
        };
        self.seen("").into_iter().filter(pays).collect()
    }
}

async fn serve(State(sites): State<Sites>, method: Method, uri: Uri, headers: HeaderMap, body: String) -> Response {
    let host = headers[header::HOST].to_str().unwrap();
    let user = headers.get(header::COOKIE).and_then(|cookie| cookie.to_str().unwrap().strip_prefix("session="));
    sites.0.lock().unwrap().push(format!("{method} {host}{uri} {body}"));
    let file = |name: &str| {
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/errands").join(name)).unwrap()
    };
    match (host, uri.path()) {
        (_, "/api/login") => {
            let code = if host == "booking.test" { CODE } else { "" };
            match body.strip_prefix(&format!("kim\n{PASSWORD}\n")) {
                // With no expiry, as many shops set it.
                Some(sent) if sent == code => {
                    ([(header::SET_COOKIE, "session=kim; Path=/; HttpOnly")], "ok").into_response()
                }
                Some(_) => "code".into_response(),
                None => "wrong".into_response(),
            }
        }
        (_, "/api/state") => {
            let (cart, bookings) = (sites.seen("POST shop.test/api/cart"), sites.seen("POST booking.test/api/book"));
            axum::Json(json!({"user": user, "cart": cart, "bookings": bookings})).into_response()
        }
        (_, "/go") => Redirect::to(uri.query().unwrap().trim_start_matches("to=")).into_response(),
        (_, "/style.css") => ([(header::CONTENT_TYPE, "text/css")], file("style.css")).into_response(),
        (_, "/site.js") => file("site.js").into_response(),
        (_, "/receipt.txt") => "견적".into_response(),
        (_, "/framed") => Html(format!("<iframe src='{}' width=600 height=500>", uri.query().unwrap())).into_response(),
        (_, "/stuck") => Html("<script>for (;;);</script>").into_response(),
        (_, "/denied") => (StatusCode::FORBIDDEN, Html("<h1>Access Denied</h1>")).into_response(),
        (_, bundle) if bundle.starts_with("/widgets/") => {
            let kind = if bundle.ends_with(".css") { "text/css" } else { "text/javascript" };
            ([(header::CONTENT_TYPE, kind)], std::fs::read(installed(&bundle[1..])).unwrap()).into_response()
        }
        (_, page @ ("/login" | "/traps" | "/frame" | "/quick" | "/requests" | "/widgets")) => {
            Html(file(&format!("{}.html", &page[1..]))).into_response()
        }
        ("shop.test" | "secure.test", "/" | "/search" | "/product" | "/cart") => {
            Html(file("shop.html")).into_response()
        }
        ("booking.test", "/") => Html(file("booking.html")).into_response(),
        _ => "".into_response(),
    }
}
