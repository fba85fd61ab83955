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
        "Line 1, column 1: bad FEN: the white king is missing."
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

#[test]
fn a_pasted_game_is_downloaded_whole_and_can_be_played_on() {
    let server = Server::start();
    let pasted =
        "https://example.org/game/live/1/2\r{Start} 1. e4! (1. d4 $1) e5 ; note\r2. Nf3 (2. f4) *";
    let mut record = server.post("new", json!({"pasted": pasted}));
    let start = "{ Start } 1. e4 $1 (1. d4 $1) 1... e5 { note }";
    let movetext = |record: &Value| {
        server
            .post("pgn", record.clone())
            .as_str()
            .unwrap()
            .split("\n\n")
            .nth(1)
            .unwrap()
            .to_owned()
    };
    assert_eq!(movetext(&record), format!("{start} 2. Nf3 (2. f4) *"));
    record["moves"] = json!(["e2e4", "e7e5", "g1f3", "b8c6"]);
    assert_eq!(movetext(&record), format!("{start} 2. Nf3 (2. f4) 2... Nc6 *"));
    record["moves"] = json!(["e2e4", "e7e5", "b1c3"]);
    record["comments"] = json!([]);
    assert_eq!(movetext(&record), format!("{start} 2. Nc3 *"));
}

#[test]
fn a_pasted_fen_is_read_as_a_file_is() {
    let server = Server::start();
    let record =
        server.post("new", json!({"pasted": "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\n1. Ra8#"}));
    assert_eq!(record["moves"], json!(["a1a8"]));
    let record = server.post("new", json!({"pasted": "r3k2r/8/8/8/8/8/8/R4K1R w KQkq -"}));
    assert_eq!(record["start"], "r3k2r/8/8/8/8/8/8/R4K1R w kq - 0 1");
    assert!(record["warning"].as_str().unwrap().contains("the castling rights KQ are impossible"));
}

#[test]
fn a_game_saved_in_the_first_format_opens_whole() {
    let record = json!({
        "start": "4k3/8/8/8/8/8/8/1R2K3 w Q - 0 1",
        "moves": ["e1b1", "0000"],
        "comments": ["castles", ""],
        "tags": [["White", "A"]],
        "rules": {"noEnPassant": false, "noPromotion": false},
        "ending": "blackResigned",
    });
    let pgn = Server::start().post("pgn", record);
    let pgn = pgn.as_str().unwrap();
    assert!(
        pgn.contains("[White \"A\"]") && pgn.ends_with("1. O-O-O { castles } 1... -- 1-0\n\n"),
        "{pgn}"
    );
}
