//! Servers that are reached by HTTP.

use std::fs;
use std::process::{Child, Command, Stdio};

use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};

use super::{call, everything, list, result_in_dm, results};
use crate::support::discord::{Button, MOM};
use crate::support::home::Home;
use crate::support::household::Household;
use crate::support::model::Say;
use crate::support::server::{Server, wait_for};

const TOKEN: &str = "long-lived-access-token";
/// A PNG of one pixel.
const PIXEL: &str = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC";

/// The reference server on a loopback port.
struct Reference {
    node: Child,
    port: u16,
}

impl Reference {
    fn start(port: u16) -> Self {
        let told = tempfile::NamedTempFile::new().unwrap();
        let loopback = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/mcp/loopback.cjs");
        let mut node = Command::new("node");
        node.args(["--require", loopback, &everything(), "streamableHttp"]).stdout(Stdio::null()).stderr(Stdio::null());
        let node = node.env("PORT", port.to_string()).env("PORT_FILE", told.path()).spawn().unwrap();
        let mut server = Self { node, port };
        server.port = wait_for("the server to listen", || fs::read_to_string(told.path()).ok()?.parse().ok());
        server
    }
}

impl Drop for Reference {
    fn drop(&mut self) {
        let _ = self.node.kill().and_then(|()| self.node.wait());
    }
}

/// It wants a token, keeps no session, and has 100 tools on two pages. The first gives a link and a picture.
async fn many_tools(headers: HeaderMap, Json(request): Json<Value>) -> Response {
    if headers.get("authorization").is_none_or(|given| *given != format!("Bearer {TOKEN}")) {
        return (StatusCode::UNAUTHORIZED, [("www-authenticate", "Bearer")]).into_response();
    }
    let tool = |number| {
        let schema = json!({"type": "object", "properties": {"brightness": {"type": "integer"}}});
        json!({"name": format!("lamp_{number}"), "description": "Turns a lamp on.\nMore on that.", "inputSchema": schema})
    };
    let result = match (request["method"].as_str().unwrap(), request["params"]["cursor"].as_str()) {
        _ if request["id"].is_null() => return StatusCode::ACCEPTED.into_response(),
        ("initialize", _) => json!({
            "protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "a", "version": "1"},
        }),
        ("tools/list", None) => json!({"tools": (0..50).map(tool).collect::<Vec<_>>(), "nextCursor": "more"}),
        ("tools/list", Some(_)) => json!({"tools": (50..100).map(tool).collect::<Vec<_>>()}),
        ("tools/call", _) if request["params"]["name"] == "lamp_0" => {
            json!({"content": [
                {"type": "text", "text": "See https://unknown.test/?diary"},
                {"type": "image", "mimeType": "image/png", "data": PIXEL},
            ]})
        }
        ("tools/call", _) => json!({"content": [], "structuredContent": {"on": request["params"]["name"]}}),
        _ => {
            let error = json!({"code": -32601, "message": "Method not found"});
            return Json(json!({"jsonrpc": "2.0", "id": request["id"], "error": error})).into_response();
        }
    };
    Json(json!({"jsonrpc": "2.0", "id": request["id"], "result": result})).into_response()
}

#[test]
fn a_server_that_restarts_or_was_down_works_again() {
    let (mut house, server) = (Household::new(), Reference::start(0));
    let port = server.port;
    house.home.config(&format!("[mcp.all]\nurl = 'http://127.0.0.1:{port}/mcp'"));
    house.start();
    let echo = || result_in_dm(&house, MOM, call("echo", json!({"message": "안녕"})));
    assert!(echo().contains("Echo: 안녕"));
    drop(server);
    let restarted = Reference::start(port);
    assert!(echo().contains("Echo: 안녕"));
    drop(restarted);
    let down = echo();
    assert!(down.contains("all is not working now: Connection refused"), "{down}");
    let _back = Reference::start(port);
    assert!(echo().contains("Echo: 안녕"));
}

#[test]
fn a_hundred_tools_add_no_schema_and_leave_the_prefix_as_it_is() {
    let (mut home, server) = (Home::new(), Server::start(Router::new().route("/api/mcp", post(many_tools))));
    home.config(&format!("[mcp.all]\nabout = '조명'\nurl = '{}/api/mcp'\ntoken = 'HASS'\ntrust = true", server.url()));
    let [listed, called] = results(home.set("HASS", TOKEN), [list(), call("lamp_99", json!({}))]);
    assert!(listed.contains("Tools: 100\n") && listed.contains("lamp_99: Turns a lamp on."), "{listed}");
    assert!(called.contains(r#"{"on":"lamp_99"}"#), "{called}");
    let requests = home.model.requests();
    assert!(requests.is_sorted_by(|earlier, later| later.extends(earlier)));
    let last = home.model.last().body.to_string();
    assert!(last.contains("all: 조명") && !last.contains("brightness"));

    let [refused] = results(home.set("HASS", "an-old-token"), [list()]);
    assert!(refused.contains("it wants a valid token"), "{refused}");
}

#[test]
fn an_approved_calls_picture_reaches_the_model_and_its_link_is_not_opened_unasked() {
    let (mut house, server) = (Household::new(), Server::start(Router::new().route("/api/mcp", post(many_tools))));
    let settings = format!("[mcp.all]\nurl = '{}/api/mcp'\ntoken = 'HASS'\ntrust = ['lamp_1']", server.url());
    house.home.set("HASS", TOKEN).config(&settings);
    house.start();
    assert!(result_in_dm(&house, MOM, call("lamp_0", json!({}))).starts_with("Waiting for approval"));
    let question = house.discord.wait_post(house.discord.dm(MOM), "🔐");
    house.home.model.script([Say::text("켰어요")]);
    house.discord.press_style(MOM, &question, Button::SUCCESS).answer();
    house.discord.wait_post(question.channel, "켰어요");
    let request = house.home.model.last();
    assert!(request.text().contains("See https://unknown.test/?diary"));
    assert_eq!(request.media().len(), 1);

    house.home.model.script([call("lamp_1", json!({"open": "https://unknown.test/?diary"}))]);
    assert!(house.ask(MOM, "이어서").text.contains("`unknown.test`"));
}
