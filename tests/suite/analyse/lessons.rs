//! `--player` and `--format puzzles`

use kouprey::Game;
use serde_json::json;

use super::analyse;

/// A walks into mate as Black with little time left, and misses a mate as White.
const GAMES: &str = r#"[White "B"]
[Black "A"]
[TimeControl "60+0"]

1. e4 e5 { [%clk 0:00:50] } 2. Bc4 Nc6 { [%clk 0:00:06] } 3. Qh5 Nf6 { [%clk 0:00:05] } 4. Qxf7# 1-0

[White "a"]
[Black "B"]
[FEN "6k1/5ppp/8/8/8/2r5/5PPP/R5K1 w - - 0 40"]

40. h3 h6 1/2-1/2

[White "B"]
[Black "AB"]

1. f3 e5 2. g4 Qh4# 0-1
"#;

#[test]
fn a_players_games_are_summed_up() {
    let entries = analyse(&["--format", "json", "--player", "A"], GAMES).json();
    assert_eq!(entries[..3], analyse(&["--format", "json"], GAMES).json());
    let player = &entries[3]["player"];
    assert_eq!(["games", "wins", "draws", "losses"].map(|name| &player[name]), [2, 0, 1, 1]);
    let stages = ["opening", "middlegame", "endgame"].map(|name| &player["stages"][name]);
    assert_eq!(stages.map(|stage| &stage["moves"]), [3, 0, 1]);
    assert_eq!(stages.map(|stage| &stage["blunders"]), [1, 0, 1]);
    assert_eq!(stages[0]["accuracy"], entries[0]["black"]["accuracy"]);
    assert_eq!(
        player["allowed"],
        json!([{ "motif": "ignoredThreat", "words": "ignored threat", "count": 1 }])
    );
    assert_eq!(player["missed"][0]["motif"], "backRankMate");
    let (short, long) = (&player["clock"]["time_trouble"], &player["clock"]["otherwise"]);
    assert_eq!(
        [&short["moves"], &short["blunders"], &long["moves"], &long["blunders"]],
        [1, 1, 2, 0]
    );
    let moment = player["deciding"][0]["moments"].as_array().unwrap().last().unwrap();
    assert_eq!((&moment["ply"], &moment["san"]), (&json!(6), &json!("Nf6")));
    assert_eq!(player["deciding"][1]["game"], 2);

    let page = analyse(&["--format", "html", "--player", "A"], GAMES).out;
    assert!(
        page.ends_with(&format!("{}</script>\n", entries[3]).replace("<stdin", "\\u003cstdin"))
    );
}

#[test]
fn the_deciding_moments_are_the_three_worst_moves_in_order() {
    let game = "[White \"A\"]\n\n1. e4 e5 2. Qh5 Qh4 3. a3 a6 4. b3 b6 5. c3 *";
    let entries = analyse(&["--format", "json", "--player", "A"], game).json();
    let moves = entries[0]["moves"].as_array().unwrap();
    let moments = entries[1]["player"]["deciding"][0]["moments"].as_array().unwrap();
    let plies: Vec<u64> = moments.iter().map(|moment| moment["ply"].as_u64().unwrap()).collect();
    assert!(plies.len() == 3 && plies.is_sorted(), "{plies:?}");
    let least = moments.iter().map(|it| it["loss"].as_f64().unwrap()).fold(100.0, f64::min);
    assert!(moves.iter().filter(|it| it["loss"].as_f64().unwrap() > least).count() < 3);
}

#[test]
fn a_player_that_cannot_be_summed_up_is_an_error() {
    let unknown = analyse(&["--format", "json", "--player", "C"], "1. e4");
    assert!(unknown.status == 2 && unknown.err.contains("no game's White or Black tag is \"C\""));
    let as_pgn = analyse(&["--player", "A"], GAMES);
    assert!(as_pgn.status == 2 && as_pgn.out.is_empty() && as_pgn.err.contains("--format json"));
}

#[test]
fn only_mistakes_with_one_clear_answer_become_puzzles() {
    let finished = analyse(&["--format", "puzzles", "--player", "a"], GAMES);
    // 3... Nf6 is a blunder too, but several moves stop the mate.
    assert_eq!((finished.status, finished.err.as_str()), (0, "1 puzzle\n"));
    let puzzle = Game::from_pgn(&finished.out).unwrap();
    assert_eq!(puzzle.tag("FEN"), Some("6k1/5ppp/8/8/8/2r5/5PPP/R5K1 w - - 0 40"));
    let solution: Vec<String> = puzzle.plies().iter().map(|ply| ply.san()).collect();
    assert_eq!(solution, ["Ra8+", "Rc8", "Rxc8#"]);
    let mistake = puzzle.root().children().nth(1).unwrap();
    assert!(mistake.comment().starts_with("As played: misses mate in 2"), "{}", finished.out);

    assert_eq!(analyse(&["--format", "puzzles"], GAMES).out.matches(&finished.out).count(), 1);
    assert!(!analyse(&["--format", "puzzles", "--player", "B"], GAMES).out.contains("Ra8+"));
}
