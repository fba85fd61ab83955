//! UCI scripts, piped into the real binary.

mod endings;
mod levels;
mod resources;

use kouprey::Position;

use crate::support::{Talk, run};

const BACK_RANK: &str = "position fen 6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1";

fn script(lines: &str) -> String {
    let finished = run(&[], lines);
    assert_eq!((finished.status, finished.err.as_str()), (0, ""));
    finished.out
}

fn best_moves(output: &str) -> Vec<&str> {
    output.lines().filter_map(|line| line.strip_prefix("bestmove ")?.split(' ').next()).collect()
}

fn last_info(output: &str) -> &str {
    output.lines().rfind(|line| line.contains(" score ")).unwrap()
}

fn has_best_move(lines: &[String]) -> bool {
    lines.iter().any(|line| line.starts_with("bestmove"))
}

#[test]
fn the_handshake_declares_what_clients_need() {
    let output = script("\u{feff}uci\r\nisready\r\n");
    for name in [
        "Hash",
        "Threads",
        "Move Overhead",
        "SyzygyPath",
        "UCI_ShowWDL",
        "UCI_Chess960",
        "UCI_Elo",
        "MultiPV",
        "Ponder",
    ] {
        assert!(output.contains(&format!("option name {name} type ")), "{name}");
    }
    assert!(output.starts_with("id name Kouprey") && output.ends_with("uciok\nreadyok\n"));
}

#[test]
fn a_piped_search_runs_to_its_depth_and_an_endless_one_stops() {
    let output = script("position startpos\ngo depth 10");
    assert!(last_info(&output).starts_with("info depth 10 "));
    assert!(Position::standard().parse_move(best_moves(&output)[0]).is_ok());
    assert_eq!(best_moves(&script("go infinite\ngo ponder wtime 1 btime 1\ngo\n")).len(), 3);
}

#[test]
fn a_new_game_repeats_a_search_exactly() {
    let search = "ucinewgame\nposition startpos moves e2e4 c7c5\ngo nodes 30000\n";
    let output = script(&format!("{search}position startpos\ngo depth 8\n{search}"));
    let without_times = |answer: &str| {
        last_info(answer).split(" nps ").next().unwrap().to_owned()
            + last_info(answer).split(" pv ").last().unwrap()
    };
    let answers: Vec<&str> = output.split("bestmove").collect();
    assert_eq!(without_times(answers[0]), without_times(answers[2]));
    assert!(last_info(answers[0]).contains(" nodes 30000 "));
}

#[test]
fn a_line_stops_at_mate_also_with_a_warm_table() {
    let output = script(&"position fen 7k/8/5K2/8/8/8/8/6R1 w - - 0 1\ngo depth 8\n".repeat(2));
    for answer in output.split("bestmove").take(2) {
        assert!(
            last_info(answer).contains(" mate 2 ")
                && last_info(answer).ends_with(" pv f6f7 h8h7 g1h1"),
            "{answer}"
        );
    }
}

#[test]
fn a_sacrifice_followed_by_checks_beside_the_king_is_not_pruned() {
    let fen = "r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq - 0 1";
    let output = script(&format!("position fen {fen}\ngo depth 12"));
    assert!(last_info(&output).contains("score mate 3"), "{output}");
}

#[test]
fn a_mate_in_one_is_played_however_little_time_thirty_queens_leave() {
    let fen = "1QqQqQq1/r6Q/Q6q/q6Q/B2q4/q6Q/k6K/1qQ1QqRb w - -";
    for limit in ["movetime 150", "nodes 1"] {
        let output = script(&format!("position fen {fen}\ngo {limit}"));
        let mut position: Position = fen.parse().unwrap();
        position.play(position.parse_move(best_moves(&output)[0]).unwrap()).unwrap();
        assert!(position.is_checkmate() && last_info(&output).contains(" mate 1 "), "{output}");
    }
}

#[test]
fn a_finished_search_waits_for_stop_or_ponderhit() {
    let mut engine = Talk::start(&[]);
    for (go, release) in [("infinite", "stop"), ("ponder depth 239", "ponderhit")] {
        engine
            .ask(&format!("position fen 8/8/8/8/8/8/1r5k/K7 w - - 0 1\ngo {go}"), "info depth 239");
        assert!(!has_best_move(&engine.ask("setoption name Hash value 2\nisready", "readyok")));
        assert_eq!(engine.ask(release, "bestmove").pop().unwrap(), "bestmove a1b2");
    }
}

#[test]
fn racing_commands_give_one_move_for_each_go() {
    let round = "go infinite\nstop\ngo ponder movetime 1\nponderhit\nstop\ngo nodes 1\nsetoption name MultiPV value 2\n";
    let output = script(&format!(
        "setoption name Threads value 2\nposition fen 4k3/8/8/8/8/8/3q4/R3K2R w KQ - 0 1\n{}",
        round.repeat(50)
    ));
    assert_eq!(best_moves(&output).len(), 150);
    assert!(best_moves(&output).iter().all(|mv| ["e1d2", "e1f1"].contains(mv)));
}

#[test]
fn odd_limits_still_end_in_a_move() {
    let limits = [
        "wtime -40 btime 5000 winc 80",
        "wtime 400 btime 600000000 movestogo 1",
        "depth -1 ",
        "nodes 1e3",
        "foo depth 2",
        "movetime 0",
        "depth 1000 nodes 50",
    ];
    let output = script(&limits.map(|limit| format!("go {limit}\n")).concat());
    assert_eq!(
        best_moves(&output).iter().filter(|mv| Position::standard().parse_move(mv).is_ok()).count(),
        limits.len()
    );
    assert!(output.contains("info string skipped in go: foo"));
}

#[test]
fn a_bad_position_is_named_and_not_searched() {
    let endless = format!("startpos moves {}", "g1f3 ".repeat(1 << 20));
    for (position, why) in [
        ("fen 8/8/8/3k4/8/8/3P4/8 w - - 0 1", "the white king is missing"),
        ("startpos moves e2e4 e7e5 e1e3 b8c6", "illegal move e1e3"),
        ("startpos moves e2e4 Nf6", "illegal move Nf6"),
        ("startpos e2e4", "expected startpos or fen"),
        (&endless, "longer than the limit"),
    ] {
        let output = script(&format!("position {position}\ngo depth 3\n{BACK_RANK}\ngo depth 3\n"));
        assert!(output.starts_with("info string ") && output.contains(why), "{output}");
        assert_eq!(best_moves(&output), ["0000", "a1a8"]);
    }
}

#[test]
fn impossible_castling_rights_are_dropped() {
    let output = script("position fen 4k3/pppp4/8/8/8/8/PPPP4/4K3 w KQkq - 0 1\nd\n");
    assert!(
        output.contains("dropped the castling rights KQkq") && output.contains("4K3 w - - 0 1")
    );
}

#[test]
fn a_very_long_game_is_read_to_its_end() {
    let output = script(&format!(
        "position startpos moves {}f2f3 e7e5 g2g4\ngo depth 4\n",
        "g1f3 g8f6 f3g1 f6g8 ".repeat(300)
    ));
    assert_eq!(best_moves(&output), ["d8h4"]);
}

#[test]
fn castling_is_spelled_for_the_variant() {
    let search = "position fen 4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 1\ngo depth 4 searchmoves e1g1\n";
    assert_eq!(
        best_moves(&script(&format!("{search}setoption name UCI_Chess960 value True\n{search}"))),
        ["e1g1", "e1h1"]
    );
}

#[test]
fn an_option_that_cannot_be_had_says_so_and_play_goes_on() {
    for (setting, why) in [
        ("Hash value 1048576", "cannot set Hash"),
        ("Threads value many", "whole number"),
        ("EvalFile value Cargo.toml", "not a Kouprey network"),
        ("BookFile value Cargo.toml", "not a Polyglot book"),
        ("SyzygyPath value nowhere", "cannot use nowhere"),
        ("Skill Level value 99", "is taken as 20"),
    ] {
        let output = script(&format!("setoption name {setting}\n{BACK_RANK}\ngo depth 3\n"));
        assert!(output.contains(why) && best_moves(&output) == ["a1a8"], "{output}");
    }
}

#[test]
fn the_debug_log_has_both_directions() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a log.txt");
    script(&format!("setoption name Debug Log File value {}\nisready\n", path.display()));
    assert_eq!(std::fs::read_to_string(path).unwrap(), ">> isready\n<< readyok\n");
}

#[test]
fn the_extras_answer() {
    let output = script("go perft 3\neval\nhelp\nnonsense\n");
    for expected in [
        "e2e4: 600\n",
        "\nNodes searched: 8902\n",
        "king safety",
        "setoption name",
        "unknown command: nonsense",
    ] {
        assert!(output.contains(expected), "{expected}");
    }
    assert_eq!(run(&["perft", "4"], "").out, "197281\n");
    let bench = || run(&["bench", "4"], "").out.split(' ').map(String::from).collect::<Vec<_>>();
    let words = bench();
    assert_eq!((&words[0], words[1].as_str(), words[3].as_str()), (&bench()[0], "nodes", "nps\n"));
}

/// A change to the search or the evaluation changes this number on purpose. Nothing else may, on
/// any processor.
#[test]
fn the_bench_count_is_the_one_last_recorded() {
    assert_eq!(run(&["bench"], "").out.split(' ').next(), Some("726603"));
}
