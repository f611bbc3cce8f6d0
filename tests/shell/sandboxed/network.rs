//! The proxy, between real clients and a server of the test's own on loopback.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::http::{StatusCode, Uri};

use super::{assert_says, bash, working};
use crate::support::home::Home;
use crate::support::server::Server;

/// Serves the files that a command has put in its folder `www`, echoes a body, and notes each path.
struct Site {
    port: String,
    asked: Arc<Mutex<Vec<String>>>,
    _server: Server,
}

impl Site {
    fn start(home: &Home) -> Self {
        let (www, asked) = (home.path(working("www")), Arc::<Mutex<Vec<String>>>::default());
        let noted = asked.clone();
        let serve = move |uri: Uri, body: Bytes| async move {
            noted.lock().unwrap().push(uri.path().into());
            if body.is_empty() {
                std::fs::read(www.join(&uri.path()[1..])).or(Err(StatusCode::NOT_FOUND))
            } else {
                Ok(body.into())
            }
        };
        let server = Server::start(axum::Router::new().fallback(serve));
        Self { port: server.url().rsplit(':').next().unwrap().into(), asked, _server: server }
    }
}

fn with_localhost() -> Home {
    let mut home = Home::new();
    home.set("U1Z_LAN_HOSTS", "localhost");
    home
}

#[test]
fn curl_git_and_pip_work_unchanged() {
    let home = with_localhost();
    let site = Site::start(&home);
    let publish = r"mkdir -p www tea-1.dist-info; echo 'print(chr(0xcc28))' > tea.py; : > tea-1.dist-info/RECORD
        printf 'Metadata-Version: 2.1\nName: tea\nVersion: 1\n' > tea-1.dist-info/METADATA
        printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\n' > tea-1.dist-info/WHEEL
        python3 -m zipfile -c www/tea-1-py3-none-any.whl tea.py tea-1.dist-info
        git init -q; git add tea.py; git -c user.name=u1z -c user.email=u1z@localhost commit -qm tea
        git clone -q --bare . www/tea.git; git -C www/tea.git update-server-info";
    assert_says(&bash(&home, &format!("set -e; {publish}")), &["[exit code 0]"]);
    let fetch = "set -e; cd /tmp; curl -sS -d 우유 $site/echo; git clone -q $site/tea.git; python3 tea/tea.py
        python3 -m pip install -q --no-index --target lib $site/tea-1-py3-none-any.whl; python3 lib/tea.py";
    assert_says(
        &bash(&home, &format!("site=http://localhost:{}; {fetch}", site.port)),
        &["우유차\n차\n", "[exit code 0]"],
    );
}

#[test]
fn tls_passes_only_under_the_name_that_was_asked_for() {
    let home = with_localhost();
    let certify = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost \
        -keyout server.pem -out cert.pem && cat cert.pem >> server.pem && echo 안녕 > page";
    assert_says(&bash(&home, certify), &["[exit code 0]"]);
    let mut serve = Command::new("timeout");
    serve
        .args("300 openssl s_server -WWW -naccept 2 -accept 127.0.0.1:0".split(' '))
        .current_dir(home.path(working("")));
    let mut server = serve.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut said = BufReader::new(server.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    let port = said.find_map(|line| line.strip_prefix("ACCEPT 127.0.0.1:").map(String::from)).unwrap();

    let fetched = bash(&home, &format!("curl -sS --cacert cert.pem https://localhost:{port}/page"));
    let fronted = bash(&home, &format!("curl -sSk --connect-to ::localhost:{port} https://other.test/page"));
    assert_says(&fetched, &["안녕\n", "[exit code 0]"]);
    assert_says(&fronted, &["[Network: A connection to localhost asked for other.test"]);
    assert!(!fronted.contains("안녕"));
    server.wait().unwrap();
}

#[test]
fn a_refusal_reaches_the_model_in_words_and_nothing_reaches_the_server() {
    let mut home = with_localhost();
    let site = Site::start(&home);
    let check = |home: &Home, curl: &str, reason: &str| {
        assert_says(&bash(home, &format!("port={}; curl -fs {curl}", site.port)), &[reason]);
    };
    check(&home, "--noproxy '*' http://localhost:$port/direct", "[exit code 7]");
    check(&home, "http://127.0.0.1:$port/bare", "bare IP address");
    check(&home, "--proxytunnel http://localhost:$port/tunnel", "only TLS");
    check(&home, "localhost:$port/allowed --next -s -H 'Host: other.test' localhost:$port/second", "names must match");
    home.set("U1Z_HTTP_ADDR", format!("127.0.0.1:{}", site.port));
    check(&home, "http://localhost:$port/admin", "admin server");
    home.set("U1Z_PAYMENT_DOMAINS", "localhost");
    check(&home, "https://LOCALHOST.:$port/pay", "payment site");
    assert_eq!(*site.asked.lock().unwrap(), ["/allowed"]);
}
