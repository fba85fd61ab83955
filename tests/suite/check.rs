//! `kouprey check`

use serde_json::{Value, json};

use crate::support::{problems, random_game, run};

const CLEAN: &str = "[Event \"Café Müller\"]\n[Result \"1-0\"]\n\n1. e4 d5 2. e5 f5 3. exf6 Nc6 4. fxg7 Bf5 5. gxh8=Q Qd7 6. Nf3 O-O-O 1-0\n";

fn games(text: impl AsRef<[u8]>) -> Vec<Value> {
    run(&["check", "--json", "-"], text).json()
}

#[test]
fn one_game_gets_its_diagram_and_outcome() {
    let finished = run(&["check", "-"], "f2f3 e7-e5 g4 Qd8-h4");
    assert_eq!(finished.status, 0);
    assert!(finished.out.ends_with(
        "1 R N B Q K B N R\ncheckmate, Black wins\n1 game, 0 problems (0 errors, 0 warnings)\n"
    ));
    assert!(run(&["check", "--diagrams", "-"], "Nf3").out.contains("3 . . . . . * . *\n"));
}

#[test]
fn json_has_the_documented_fields() {
    let problem = json!({"severity": "error", "line": 2, "column": 7, "move": "Ke6", "message": "1... Ke6 is illegal: Black has no king that can go to e6"});
    let fen = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1";
    let expected = json!({"file": "<stdin>", "game": 1, "tags": {"White": "A \"B\""}, "ok": false, "plies": 1, "fen": fen, "outcome": null, "problems": [problem]});
    assert_eq!(games("[White \"A \\\"B\\\"\"]\n1. e4 Ke6 2. d4"), [expected]);
}

#[test]
fn files_as_people_save_them_read_alike() {
    let expected = games(CLEAN);
    assert_eq!((&expected[0]["plies"], &expected[0]["problems"]), (&json!(12), &json!([])));
    let utf16: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(games(utf16), expected);
    assert_eq!(games(CLEAN.chars().map(|c| c as u8).collect::<Vec<_>>()), expected);
    for (old, new) in [
        ("[Event", "\u{feff}[Event"),
        ("[Event", "My best games, 1999\n\n[Event"),
        ("[Event", "% exported\n; by hand\n{ a note }\n[Event"),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n\n", "\n"),
        ("\n", " "),
        (". ", "."),
        (". ", ".\u{a0}"),
        ("O-O-O", "0-0-0"),
        ("O-O-O", "0–0–0"),
        ("=Q", "Q"),
        ("=Q", "(Q)"),
        ("exf6", "exf6 e.p."),
        ("exf6", "exf6e.p."),
        ("Nc6", "♞c6"),
        ("Nc6", "3... Nb8-c6!? $14 +/- ⩲"),
        ("Nc6", "Nc6± (3… Nxf6 {x\n[Event \"no\"]\n} (3... -- 4. fxg7)) ; 4. Ke9\n"),
        ("O 1-0", "O 1–0 {resigns}"),
    ] {
        assert_eq!(games(CLEAN.replace(old, new)), expected, "{new}");
    }
}

#[test]
fn games_part_without_tags_results_or_blank_lines() {
    let plies =
        |text| games(text).iter().map(|game| game["plies"].as_u64().unwrap()).collect::<Vec<_>>();
    assert_eq!(plies("1. e4 e5\n1. d4 d5 2. c4 * c4 1-0"), [2, 3, 1]);
    assert_eq!(
        plies("[Event \"a\"]\n[Event \"b\"]\n1. e4\n[Event \"c\"]\n1. e4\n1. ... e5"),
        [0, 1, 2]
    );
}

#[test]
fn nothing_wrong_passes_in_silence() {
    for (text, expected) in [
        (
            "1. Sf3",
            "1:4: error: game 1: 1. Sf3 is unreadable: S is not one of the piece letters KQRBN",
        ),
        ("1. e4 banana 2. d4", "1:7: error: game 1: 1... banana is unreadable"),
        ("e2e9\ne2e4", "1:1: error: game 1: 1. e2e9 is unreadable"),
        ("e9 e5", "1:1: error: game 1: 1. e9 is unreadable"),
        ("1. e4 (1. d4 d4) e5", "1:14: error: game 1: 1... d4 is illegal"),
        (
            "1. f3 e5 2. g4 Qh4# 1-0",
            "1:21: error: game 1: the result is 1-0, but the game ends in checkmate, Black wins",
        ),
        (
            "[Result \"0-1\"]\n[FEN \"7k/8/6K1/8/8/8/8/5Q2 w - -\"]\nQf7 *",
            "1:2: error: game 1: the result is 0-1, but the game ends in draw by stalemate",
        ),
        (
            "1. f3 e5 2. g4 Qh4# 3. a3",
            "1:24: error: game 1: 3. a3 is illegal: the game has ended in checkmate",
        ),
        ("1. e4 (1. d4", "1:7: error: game 1: this variation is never closed"),
        ("1. e4) e5", "1:6: error: game 1: this bracket closes no variation"),
        ("1. e4 {é\n[Event \"b\"]\n1. d4 {x}", "1:7: error: game 1: this comment is never closed"),
        ("[Event \"a]\n1. e4", "1:1: error: game 1: this is not a tag"),
        ("[FEN \"8/8 w - -\"]", "1:2: error: game 1: the FEN tag is wrong"),
        ("[Variant \"Atomic\"]\ne4", "1:2: error: game 1: the variant atomic is not chess"),
        ("* {é} 1. Nxf3", "1:10: warning: game 2: 1. Nxf3 is written as a capture"),
        ("1. e4 f5 2. Qh5#", "1:13: warning: game 1: 2. Qh5# is written as mate"),
        (
            "[FEN \"4k3/8/8/8/8/8/8/R3K3 w KQ -\"]",
            "1:2: warning: game 1: the castling rights K are impossible",
        ),
        ("dear diary", "1:1: error: there is text here, but no game"),
        (
            &format!("e4 {}", "(e4 ".repeat(1001)),
            "1:4004: error: game 1: variations are nested more than 1000 deep",
        ),
    ] {
        let found = problems(text);
        assert!(found.len() == 1 && found[0].starts_with(expected), "{found:?}");
    }
}

#[test]
fn the_exit_status_tells_errors_from_warnings_and_failure() {
    let status = |arguments: &[&str], text| run(&[&["check"], arguments].concat(), text).status;
    assert_eq!(
        [status(&["-"], "e4+"), status(&["--strict", "-"], "e4+"), status(&["-"], "e5")],
        [0, 1, 1]
    );
    assert_eq!([status(&["missing.pgn", "-"], "e4"), status(&["--pieces", "KK", "-"], "")], [2, 2]);
    assert_eq!(status(&["--pieces", "RDTFC", "-"], "1. e4 Cf6 2. Re2"), 0);
}

#[test]
fn a_long_stream_keeps_its_order_and_places_on_any_number_of_threads() {
    let tagged: String = (0..400).map(|seed| random_game(seed, 150).pgn()).collect();
    let bare = "1. e4 {\n[Event \"x\"]\n} e5\n".repeat(20_000);
    for (text, count) in [(tagged, 400), (bare, 20_000)] {
        let (lines, text) = (text.lines().count(), text + "1. e5");
        let [one, many] =
            ["1", "4"].map(|jobs| run(&["check", "--json", "--jobs", jobs, "-"], &text));
        assert!(one.out == many.out);
        let last = many.json().pop().unwrap();
        assert_eq!(
            (&last["game"], &last["problems"][0]["line"]),
            (&json!(count + 1), &json!(lines + 1))
        );
        assert!(many.err.contains("1 problem "));
    }
}

#[test]
fn a_game_beyond_the_limit_is_refused_and_the_next_is_checked() {
    let found =
        games(format!("{CLEAN}[Event \"big\"]\n1. e4 {{{}}} *\n{CLEAN}", "word ".repeat(2 << 20)));
    assert_eq!(
        found.iter().map(|game| game["ok"].as_bool().unwrap()).collect::<Vec<_>>(),
        [true, false, true]
    );
    assert_eq!(
        (&found[1]["problems"][0]["line"], &found[1]["problems"][0]["message"]),
        (&json!(5), &json!("this game is larger than the limit of 8 MB"))
    );
}

#[test]
fn what_follows_too_much_white_space_is_not_lost_in_silence() {
    assert!(problems(&(" ".repeat(9 << 20) + "e4"))[0].ends_with("larger than the limit of 8 MB"));
}
