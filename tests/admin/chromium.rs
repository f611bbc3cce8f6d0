//! Real Chromium, driven through its DevTools pipe. It can reach nothing but 127.0.0.1.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use rustix::process::{Pid, Signal, getuid, kill_process_group};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::server::wait_for;

const FLAGS: [&str; 10] = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

pub struct Chromium {
    process: Child,
    output: BufReader<ChildStdout>,
    session: Option<Value>,
    _profile: TempDir,
}

impl Chromium {
    pub fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"]).args(FLAGS);
        command
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .args(getuid().is_root().then_some("--no-sandbox"));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0).spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, output, session: None, _profile: profile };
        let tab = browser.send("Target.createTarget", json!({"url": "about:blank"}));
        let attached = browser.send("Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true}));
        browser.session = Some(attached["sessionId"].clone());
        browser
    }

    /// The result, or null for an error.
    pub fn send(&mut self, method: &str, params: Value) -> Value {
        let mut request = json!({"id": 1, "method": method, "params": params});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        self.process.stdin.as_ref().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut message = Vec::new();
            self.output.read_until(0, &mut message).unwrap();
            assert_eq!(message.pop(), Some(0), "Chromium has ended");
            let mut message: Value = serde_json::from_slice(&message).unwrap();
            if message["id"] == 1 {
                return message["result"].take();
            }
        }
    }

    pub fn evaluate(&mut self, script: &str) -> Value {
        self.send("Runtime.evaluate", json!({"expression": script, "returnByValue": true}))["result"]["value"].take()
    }

    /// Runs a script that leaves the page, and gives the text of the next.
    fn leave(&mut self, script: &str) -> String {
        assert_eq!(self.evaluate(&format!("window.left = true; {script}; true")), true, "{script}");
        let text = "!window.left && document.readyState == 'complete' && document.body.innerText";
        wait_for("the next page", || self.evaluate(text).as_str().map(Into::into))
    }

    pub fn open(&mut self, url: &str) -> String {
        self.leave(&format!("location.href = {}", json!(url)))
    }

    pub fn click(&mut self, selector: &str) -> String {
        self.leave(&format!("document.querySelector('{selector}').click()"))
    }

    pub fn go_back(&mut self) -> String {
        self.leave("history.back()")
    }

    pub fn set_offline(&mut self, offline: bool) {
        self.send("Network.enable", json!({}));
        let network = json!({"offline": offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1});
        self.send("Network.emulateNetworkConditions", network);
    }

    /// Types over what the field holds.
    pub fn fill(&mut self, selector: &str, text: &str) {
        self.evaluate(&format!(
            "{{ const field = document.querySelector('{selector}'); field.focus(); field.select() }}"
        ));
        self.send("Input.insertText", json!({"text": text}));
    }

    pub fn emulate(&mut self, width: u32, scheme: &str) {
        let screen = json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": width < 600});
        self.send("Emulation.setDeviceMetricsOverride", screen);
        self.send(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        );
    }

    /// Leaves the whole page in `target/tmp/admin-<name>.png`.
    pub fn screenshot(&mut self, name: &str) {
        let shot = self.send("Page.captureScreenshot", json!({"captureBeyondViewport": true}));
        let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("admin-{name}.png"));
        std::fs::write(file, BASE64_STANDARD.decode(shot["data"].as_str().unwrap()).unwrap()).unwrap();
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.process), Signal::KILL);
        let _ = self.process.wait();
    }
}
