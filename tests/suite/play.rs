//! The play page's server. The page itself is tested in a browser, by `tests/browser.py`.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::support::Talk;

struct Server {
    _process: Talk,
    host: String,
}

impl Server {
    fn start() -> Self {
        let mut process = Talk::start(&["play", "--port", "0", "--no-open"]);
        let address = process.ask("", "http://127.0.0.1:").remove(0);
        Self { _process: process, host: address["http://".len()..address.len() - 1].into() }
    }

    /// The status and the body.
    fn send(&self, request: &str, headers: &str, body: &str) -> (u16, String) {
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).unwrap(), Vec::new());
        let fixed = format!(
            "Connection: close\r\nContent-Type: application/json\r\nContent-Length: {}",
            body.len()
        );
        // A refusal may come, and the connection close, before all is sent.
        let _ = stream.write_all(
            format!("{request} HTTP/1.1\r\n{headers}\r\n{fixed}\r\n\r\n{body}").as_bytes(),
        );
        let _ = stream.read_to_end(&mut answer);
        let answer = String::from_utf8(answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let (_, text) = self.send(
            &format!("POST /api/{path}"),
            &format!("Host: {}", self.host),
            &body.to_string(),
        );
        serde_json::from_str(&text).unwrap_or(Value::String(text))
    }
}

#[test]
fn only_the_page_itself_is_answered_and_no_file_is_served() {
    let server = Server::start();
    let ours = format!("Host: {}", server.host);
    let status = |request, headers: &str, body: &str| server.send(request, headers, body).0;
    assert_eq!(status("GET /", &ours, ""), 200);
    assert_eq!(status("GET /", "Host: elsewhere.example", ""), 403);
    assert_eq!(
        status(
            "POST /api/new",
            &format!("{ours}\r\nOrigin: http://elsewhere.example"),
            "\"standard\""
        ),
        403
    );
    assert_eq!(
        status(
            "POST /api/new",
            &format!("{ours}\r\nOrigin: http://{}", server.host),
            "\"standard\""
        ),
        200
    );
    assert_eq!(status("GET /../Cargo.toml", &ours, ""), 404);
    assert_eq!(status("POST /api/new", &ours, &" ".repeat((1 << 20) + 1)), 413);
}

#[test]
fn house_rules_bind_the_engine_and_can_end_a_game() {
    let server = Server::start();
    let record = |fen: &str| json!({"start": fen, "rules": {"noPromotion": true}});
    let reply =
        server.post("think", json!({"record": record("7k/P7/8/8/8/8/8/K7 w - -"), "millis": 20}));
    assert!(reply["move"]["san"].as_str().unwrap().starts_with('K'));
    let stuck = server.post("game", json!({"record": record("8/P7/8/8/8/8/2q5/K6k w - -")}));
    assert_eq!(stuck["view"]["status"], "Draw by stalemate under the house rules.");
}

#[test]
fn a_bad_paste_or_record_is_explained() {
    let server = Server::start();
    assert_eq!(
        server.post("new", json!({"pasted": "8/8/8/8/8/8/8/8 w - -"})),
        "Bad FEN: the white king is missing."
    );
    assert!(
        server
            .post("new", json!({"pasted": "1. e4\ne4"}))
            .as_str()
            .unwrap()
            .starts_with("Line 2, column 1: 1... e4 is illegal")
    );
    let mut record = server.post("new", json!("standard"));
    record["moves"] = json!(["e2e4", "e2e4"]);
    assert_eq!(server.post("pgn", record), "Half-move 2 is wrong: there is no piece on e2.");
}
