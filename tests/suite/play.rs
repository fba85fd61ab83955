//! The page's server. The page itself is tested in a browser, in `tests/browser/`.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::support::{Talk, public_data, random_game};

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

    fn connect(&self, request: &str, headers: &str, body: &str) -> TcpStream {
        let (mut stream, length) = (TcpStream::connect(&self.host).unwrap(), body.len());
        let fixed = format!("Content-Type: application/json\r\nContent-Length: {length}");
        let whole = format!("{request} HTTP/1.0\r\n{headers}\r\n{fixed}\r\n\r\n{body}");
        // A refusal may come, and the connection close, before all is sent.
        let _ = stream.write_all(whole.as_bytes());
        stream
    }

    /// The status and the body.
    fn send(&self, request: &str, headers: &str, body: &str) -> (u16, String) {
        let mut answer = Vec::new();
        let _ = self.connect(request, headers, body).read_to_end(&mut answer);
        let answer = String::from_utf8(answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    /// The answer as JSON, its last line if it is a stream, or else as a string.
    fn post_text(&self, path: &str, body: &str) -> Value {
        let (_, text) =
            self.send(&format!("POST /api/{path}"), &format!("Host: {}", self.host), body);
        serde_json::from_str(text.lines().last().unwrap()).unwrap_or(Value::String(text))
    }

    fn post(&self, path: &str, body: Value) -> Value {
        self.post_text(path, &body.to_string())
    }

    fn paste(&self, text: &str) -> Value {
        self.post_text("file/0", text)["record"].take()
    }

    fn edit(&self, record: &Value, edit: Value) -> Value {
        self.post("game", json!({"record": record, "edit": edit}))
    }

    fn movetext(&self, record: &Value) -> String {
        let pgn = self.post("pgn", record.clone());
        pgn.as_str().unwrap().split("\n\n").nth(1).unwrap().into()
    }
}

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

#[test]
fn only_the_page_itself_is_answered_and_no_file_is_served() {
    let server = Server::start();
    let ours = format!("Host: {}", server.host);
    let status = |request: &str, headers: &str, body: &str| server.send(request, headers, body).0;
    assert_eq!(status("GET /", &ours, ""), 200);
    assert_eq!(status("GET /", "Host: elsewhere.example", ""), 403);
    assert_eq!(status("GET /../Cargo.toml", &ours, ""), 404);
    let from_the_page = format!("{ours}\r\nOrigin: http://{}", server.host);
    assert_eq!(status("POST /api/new", &from_the_page, "\"standard\""), 200);

    for path in "new game pgn file file/0 think lines review attempt".split(' ') {
        let request = format!("POST /api/{path}");
        let from_elsewhere = format!("{ours}\r\nOrigin: http://elsewhere.example");
        assert_eq!(status(&request, &from_elsewhere, ""), 403, "{path}");
        assert_eq!(status(&request, "Host: elsewhere.example", ""), 403, "{path}");
        let limit = if path.starts_with("file") { 64 << 20 } else { 1 << 20 };
        assert_eq!(status(&request, &ours, &" ".repeat(limit + 1)), 413, "{path}");
    }
}

#[test]
fn the_stated_limits_hold() {
    let server = Server::start();
    let refusal = |answer: Value| answer.as_str().unwrap().to_owned();
    let shuffles = |count| "Nf3 Nf6 Ng1 Ng8 ".repeat(count);
    let longest = server.edit(&server.paste(&shuffles(5000)), Value::Null);
    assert_eq!(longest["view"]["nodes"].as_array().unwrap().len(), 20_001);
    let too_long = format!("e4 ({}) *", shuffles(5000));
    assert!(refusal(server.post_text("file/0", &too_long)).contains("20000 half-moves"));
    assert!(refusal(server.post("review", json!({"pgn": too_long}))).contains("20000 half-moves"));
    let spot = json!({"start": START, "moves": vec!["0000"; 30_000]});
    let wanted = json!({"spot": spot, "millis": 1, "lines": 1});
    assert!(refusal(server.post("lines", wanted)).contains("20000 half-moves"));
    assert!(refusal(server.post_text("file", &"1. e4 *\n".repeat(100_001))).contains("100000"));
    let comment = json!({"kind": "comment", "at": [], "text": "word ".repeat(200_000)});
    assert!(refusal(server.edit(&server.paste("1. e4"), comment)).contains("limit of 1 MB"));

    // With no limit of its own, this search would take a day.
    let wanted = json!({"spot": {"start": START, "moves": []}, "millis": 86_400_000, "lines": 99});
    assert_eq!(server.post("lines", wanted)["lines"].as_array().unwrap().len(), 5);
}

#[test]
fn a_fifth_search_waits_until_a_page_stops_listening() {
    let server = Server::start();
    let ask = |path: &str, body: Value| {
        let host = format!("Host: {}", server.host);
        server.connect(&format!("POST /api/{path}"), &host, &body.to_string())
    };
    let review = |_| {
        let lines =
            BufReader::new(ask("review", json!({"pgn": random_game(1, 200).pgn()}))).lines();
        let mut notes = lines.map(Result::unwrap).filter(|line| line.starts_with('{'));
        notes.next().unwrap();
        notes
    };
    let mut reviews = [(); 4].map(review);
    let mut fifth = ask("think", json!({"spot": {"start": START, "moves": []}, "millis": 1}));
    reviews[3].nth(1).unwrap();
    fifth.set_nonblocking(true).unwrap();
    assert_eq!(fifth.peek(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock);

    drop(reviews);
    fifth.set_nonblocking(false).unwrap();
    assert!(std::io::read_to_string(&mut fifth).unwrap().contains("\"san\""));
}

#[test]
fn house_rules_bind_the_engine_and_the_review_and_can_end_a_game() {
    let (server, rules) = (Server::start(), json!({"noPromotion": true}));
    let spot = json!({"start": "7k/P7/8/8/8/8/8/K7 w - -", "moves": [], "rules": rules});
    let reply = server.post("think", json!({"spot": spot, "millis": 20}));
    assert!(reply["move"]["san"].as_str().unwrap().starts_with('K'));
    let blunders = |rules: &Value| {
        let record = json!({"pgn": "[FEN \"8/P1k5/8/8/8/8/8/7K w - -\"] Kg2 *", "rules": rules});
        server.post("review", record)["figures"]["white"]["blunders"].as_u64()
    };
    assert_eq!((blunders(&json!({})), blunders(&rules)), (Some(1), Some(0)));

    let record = json!({"pgn": "8/P7/8/8/8/8/2q5/K6k w - -", "rules": rules});
    let stuck = server.edit(&record, Value::Null);
    assert_eq!(
        stuck["view"]["nodes"][0]["scene"]["status"],
        "Draw by stalemate under the house rules."
    );
    assert_eq!(server.movetext(&stuck["record"]), "1/2-1/2");
    let freed = server.edit(&stuck["record"], json!({"kind": "rules", "rules": {}}));
    assert_eq!(freed["view"]["result"], Value::Null);
}

#[test]
fn a_resignation_is_a_draw_if_the_other_side_could_never_mate() {
    let server = Server::start();
    for (pieces, result) in [
        ("7k/8/8/8/8/8/8/KQ6", "1/2-1/2"),
        ("6nk/8/8/8/8/8/8/KQ6", "1/2-1/2"),
        ("6nk/8/8/8/8/8/8/KR6", "0-1"),
        ("6bk/8/8/8/8/8/8/KR6", "1/2-1/2"),
        ("6bk/8/8/8/8/8/1P6/K7", "0-1"),
        ("7k/7p/8/8/8/8/8/KQ6", "0-1"),
    ] {
        let record = server.paste(&format!("{pieces} w - -"));
        let resigned = server.edit(&record, json!({"kind": "resign", "white": true}));
        assert_eq!(resigned["view"]["result"], result, "{pieces}");
    }
}

#[test]
fn scenes_that_the_page_has_are_not_sent_again_and_it_ends_up_with_the_same_view() {
    let server = Server::start();
    let pasted = server.paste("1. e4 a6 (1... c5 2. Nf3 (2. c3)) 2. e5 d5 (2... f5) 3. d4 1-0");
    let mut shown = server.edit(&pasted, Value::Null);
    for edit in [
        json!({"kind": "add", "at": [0], "moves": ["e7e5", "g1f3"], "keepsMainLine": true}),
        json!({"kind": "add", "at": [0, 0, 0, 0, 0], "moves": ["e7e6"], "keepsMainLine": true}),
        json!({"kind": "rules", "rules": {"noEnPassant": true, "noPromotion": false}}),
        json!({"kind": "takeBack", "plies": 1}),
        json!({"kind": "resign", "white": true}),
        json!({"kind": "makeMainLine", "at": [0, 1]}),
        json!({"kind": "delete", "at": [0, 1]}),
    ] {
        let whole = server.edit(&shown["record"], edit.clone());
        let mut brief =
            server.post("game", json!({"record": shown["record"], "edit": edit, "isShown": true}));
        assert_eq!(brief == whole, edit["kind"] == "rules", "{edit}");
        for node in brief["view"]["nodes"].as_array_mut().unwrap() {
            if let Some(place) = node["scene"].as_u64() {
                node["scene"] = shown["view"]["nodes"][place as usize]["scene"].clone();
            }
        }
        assert_eq!(brief, whole, "{edit}");
        shown = whole;
    }
}

#[test]
fn a_bad_paste_record_or_edit_is_explained() {
    let server = Server::start();
    assert_eq!(
        server.post_text("file/0", "8/8/8/8/8/8/8/8 w - -"),
        "Line 1, column 1: bad FEN: the white king is missing."
    );
    let illegal = server.post_text("file/0", "1. e4\ne4");
    assert!(illegal.as_str().unwrap().starts_with("Line 2, column 1: 1... e4 is illegal"));
    assert_eq!(server.post_text("file", " "), "There is no game or position in this.");
    assert_eq!(server.post_text("file/1", "1. e4"), "The file has no such game.");
    let record = json!({"start": START, "moves": ["e2e4", "e2e4"]});
    assert_eq!(server.post("pgn", record), "Half-move 2 is wrong: there is no piece on e2.");

    let mut record = server.paste("1. e4");
    let delete = |at: &[usize]| server.edit(&record, json!({"kind": "delete", "at": at}));
    assert_eq!(delete(&[1]), "That move is no longer in the game.");
    assert!(delete(&[]).as_str().unwrap().starts_with("This needs a move"));
    record["review"] = json!({"notes": [{"eval": {"cp": 0}, "mark": "?", "better": "e2e5"}]});
    assert_eq!(server.post("pgn", record), "The review does not fit half-move 1.");
}

#[test]
fn a_pasted_game_is_downloaded_whole_and_can_be_played_on() {
    let server = Server::start();
    let pasted =
        "https://example.org/game/live/1/2\r{Start} 1. e4! (1. d4 $1) e5 ; note\r2. Nf3 (2. f4) *";
    let (record, start) = (server.paste(pasted), "{ Start } 1. e4 $1 (1. d4 $1) 1... e5 { note }");
    assert_eq!(server.movetext(&record), format!("{start} 2. Nf3 (2. f4) *"));
    let played = server.edit(&record, json!({"kind": "play", "text": "Nc6"}));
    assert_eq!(server.movetext(&played["record"]), format!("{start} 2. Nf3 (2. f4) 2... Nc6 *"));
}

#[test]
fn a_pasted_fen_is_read_as_a_file_is() {
    let server = Server::start();
    let record = server.paste("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\n1. Ra8#");
    assert_eq!(server.movetext(&record), "1. Ra8# 1-0");
    let picked = server.post_text("file/0", "r3k2r/8/8/8/8/8/8/R4K1R w KQkq -");
    let view = &server.edit(&picked["record"], Value::Null)["view"];
    assert_eq!(view["nodes"][0]["scene"]["fen"], "r3k2r/8/8/8/8/8/8/R4K1R w kq - 0 1");
    assert!(picked["warning"].as_str().unwrap().contains("the castling rights KQ are impossible"));
}

#[test]
fn a_game_saved_in_the_first_format_opens_whole() {
    let server = Server::start();
    let upgraded = |record: Value| server.edit(&record, Value::Null)["record"].take();
    let record = upgraded(json!({
        "start": "4k3/8/8/8/8/8/8/1R2K3 w Q - 0 1",
        "moves": ["e1b1", "0000"],
        "comments": ["castles", ""],
        "tags": [["White", "A"]],
        "rules": {"noEnPassant": false, "noPromotion": true},
        "ending": "blackResigned",
    }));
    assert!(record["pgn"].as_str().unwrap().contains("[White \"A\"]"));
    assert_eq!(record["rules"]["noPromotion"], true);
    assert_eq!(server.movetext(&record), "1. O-O-O { castles } 1... -- 1-0");

    let shuffle = ["g1f3", "g8f6", "f3g1", "f6g8"].repeat(2);
    for (ending, result) in [
        ("whiteResigned", "0-1"),
        ("claimed", "1/2-1/2"),
        ("whiteWon", "1-0"),
        ("blackWon", "0-1"),
        ("drawn", "1/2-1/2"),
    ] {
        let record = upgraded(json!({"start": START, "moves": shuffle, "ending": ending}));
        assert!(server.movetext(&record).ends_with(&format!("4. Ng1 Ng8 {result}")), "{ending}");
    }

    let source = "1. e4! (1. d4) e5 2. Nf3 (2. f4) 1-0";
    let record = json!({"start": START, "moves": ["e2e4", "e7e5", "b1c3"], "source": source});
    assert_eq!(server.movetext(&upgraded(record)), "1. e4 $1 (1. d4) 1... e5 2. Nc3 *");
}

#[test]
fn every_public_game_comes_back_from_its_record_as_it_went_in() {
    let Some(folder) = public_data("pgn") else { return };
    let server = Server::start();
    for name in "chess960rwch lichess-analysed lichess-study-queen-vs-pawn no_moves_two_games \
        null-moves odds setup seventy-five-moves stockfish-learning"
        .split_whitespace()
    {
        let path = folder.join(format!("{name}.pgn"));
        for game in kouprey::Reader::open(path).unwrap().games().flatten().take(20) {
            let opened = server.edit(&server.paste(&game.pgn()), Value::Null);
            assert_eq!(server.post("pgn", opened["record"].clone()), game.pgn(), "{name}");
        }
    }
}
