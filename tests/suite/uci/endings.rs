//! Endings, the tablebases, and draws that have to be claimed.

use std::fs;
use std::path::Path;

use kouprey::{Move, Piece, Position};

use super::{best_moves, last_info, script};
use crate::support::{public_data, run};

/// What the engine says to `go LIMITS`, with chances shown.
pub fn search(options: &str, fen: &str, limits: &str) -> String {
    script(&format!(
        "setoption name UCI_ShowWDL value true\n{options}\nposition fen {fen}\ngo {limits}\n"
    ))
}

/// The score and chances of an `info` line, such as `cp 0 wdl 0 1000 0`.
fn verdict(info: &str) -> &str {
    info.split_once(" score ").unwrap().1.split_once(" nodes ").unwrap().0
}

fn tables_in(folder: &Path) -> String {
    format!("setoption name SyzygyPath value {}", folder.display())
}

/// Copies the tables whose names end in `suffix`.
fn copy_tables(from: &Path, suffix: &str, to: &Path) {
    for name in fs::read_dir(from).unwrap().map(|entry| entry.unwrap().file_name()) {
        if name.to_string_lossy().ends_with(suffix) {
            fs::copy(from.join(&name), to.join(&name)).unwrap();
        }
    }
}

const DRAW: &str = "cp 0 wdl 0 1000 0";
const TABLE_WIN: &str = "cp 20000 wdl 1000 0 0";

#[test]
fn certain_draws_are_shown_as_such() {
    for fen in [
        "7k/8/5K2/8/4N3/4N3/8/8 w - -",
        "7k/8/8/7P/5K1P/7P/4B3/8 w - -",
        "1b6/8/5b2/8/8/6kp/8/7K w - -",
        "8/8/8/4k3/8/8/4P3/4K3 w - -",
        "8/8/8/4k3/8/8/8/4K3 w - -",
        "7k/5Q2/6K1/8/8/8/8/8 b - -",
    ] {
        assert_eq!(verdict(last_info(&search("", fen, "nodes 5000"))), DRAW, "{fen}");
    }
}

/// The network scores mirror images alike, but the search tries their moves in another order, so
/// they are allowed a little more.
#[test]
fn the_network_knows_vancuras_draw_from_every_side() {
    for (fen, most) in [
        ("R7/6k1/P4r2/8/8/8/4K3/8 w - -", 50),
        ("7R/1k6/2r4P/8/8/8/3K4/8 w - -", 60),
        ("8/4k3/8/8/8/p4R2/6K1/r7 b - -", 60),
        ("8/3k4/8/8/8/2R4p/1K6/7r b - -", 60),
    ] {
        let output = search("", fen, "nodes 400000");
        let score = verdict(last_info(&output)).strip_prefix("cp ").unwrap().split(' ').next();
        assert!(score.unwrap().parse::<i32>().unwrap().abs() <= most, "{fen}: {score:?}");
    }
}

#[test]
fn two_knights_still_mate_a_king_that_walks_into_it() {
    let output = search("", "7k/5K2/5N2/4N3/8/8/8/8 w - -", "depth 5");
    assert_eq!(
        (verdict(last_info(&output)), best_moves(&output)[0]),
        ("mate 1 wdl 1000 0 0", "e5g6")
    );
}

#[test]
fn a_king_that_forks_both_minor_pieces_draws() {
    let output = search("", "8/8/5BN1/8/5k2/1K6/8/8 b - -", "depth 8");
    assert_eq!(best_moves(&output), ["f4f5"]);
}

#[test]
fn eval_shows_the_score_that_a_search_starts_from() {
    // Against a bare king a rule decides, and one move changes little of what it counts.
    let output = script("position fen 7k/8/8/8/8/8/8/1Q2K3 w - -\neval\n");
    let line = output.lines().find(|line| line.contains("the search starts from")).unwrap();
    let pawns: f64 = line.split_whitespace().find_map(|word| word.parse().ok()).unwrap();
    let searched = search("", "7k/8/8/8/8/8/8/1Q2K3 w - -", "depth 1");
    let centipawns: f64 = verdict(last_info(&searched)).split(' ').nth(1).unwrap().parse().unwrap();
    assert!((centipawns / 100.0 / pawns - 1.0).abs() < 0.05, "{pawns} and {centipawns}");
}

#[test]
fn a_table_win_must_come_before_the_fifty_moves_are_up() {
    let Some(folder) = public_data("syzygy") else { return };
    // Mate takes seven half-moves, which the tables round down to six.
    for (clock, expected) in [(93, TABLE_WIN), (94, DRAW)] {
        let fen = format!("8/8/1B6/8/8/7B/k1K5/8 w - - {clock} 90");
        assert_eq!(verdict(last_info(&search(&tables_in(&folder), &fen, "depth 1"))), expected);
    }
}

#[test]
fn each_of_several_lines_has_its_own_table_result() {
    let Some(folder) = public_data("syzygy") else { return };
    let options = tables_in(&folder) + "\nsetoption name MultiPV value 3";
    let output = search(&options, "8/4k3/8/2R5/3K4/8/4n3/8 w - -", "depth 4");
    let lines: Vec<_> =
        output.lines().filter(|line| line.contains(" score ")).map(verdict).collect();
    assert_eq!(lines[lines.len() - 3..], [TABLE_WIN, DRAW, DRAW]);
}

#[test]
fn wdl_files_alone_show_a_win_and_keep_it() {
    let Some(whole) = public_data("syzygy") else { return };
    let folder = tempfile::tempdir().unwrap();
    copy_tables(&whole, ".rtbw", folder.path());
    let options = tables_in(folder.path());
    let output = search(&options, "8/8/8/3rk3/8/8/8/KQ6 w - -", "depth 4");
    assert_eq!(verdict(last_info(&output)), TABLE_WIN);
    let only_win = |options| search(options, "8/4k3/8/2R5/3K4/8/4n3/8 w - -", "depth 1");
    assert_eq!(best_moves(&only_win(&options)), best_moves(&only_win(&tables_in(&whole))));
    // They cannot tell whether a win comes in time, and must not say that it does.
    let late = search(&options, "8/8/8/3rk3/8/8/8/KQ6 w - - 95 90", "depth 8");
    assert!(verdict(last_info(&late)).starts_with("cp 0 "), "{late}");
}

#[test]
fn a_folder_with_an_accent_is_found_from_utf8_and_from_latin1() {
    let Some(whole) = public_data("syzygy") else { return };
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("fins de partie é");
    fs::create_dir(&folder).unwrap();
    copy_tables(&whole, "KRvK.rtbw", &folder);
    let line = tables_in(&folder);
    for bytes in [line.clone().into_bytes(), line.chars().map(|letter| letter as u8).collect()] {
        assert!(run(&[], bytes).out.contains("found 1 tablebase file"));
    }
}

/// Whether White's move in `output` leaves its queen to be taken.
fn hangs_the_queen(fen: &str, output: &str) -> bool {
    let mut position: Position = fen.parse().unwrap();
    position.play(position.parse_move(best_moves(output)[0]).unwrap()).unwrap();
    let takes_queen = |reply: &Move| position.board()[reply.to()] == Some(Piece::WhiteQueen);
    position.legal_moves().iter().any(takes_queen)
}

#[test]
fn of_several_repetitions_the_safe_one_is_played() {
    let fen = "rr2k3/rr1ppp2/8/8/8/8/8/3Q3K w - - 0 1";
    let there_and_back = |to| format!("d1{to} e8f8 {to}d1 f8e8 ").repeat(2);
    let moves = ["a1", "b1", "d2", "a4", "b3"].map(there_and_back).concat();
    let output = search("", &format!("{fen} moves {moves}"), "depth 6");
    assert!(verdict(last_info(&output)).starts_with("cp 0 ") && !hangs_the_queen(fen, &output));
}

#[test]
fn a_draw_that_nobody_claims_does_not_cost_the_queen() {
    let level =
        |seed| format!("setoption name Skill Level value 16\nsetoption name Seed value {seed}");
    let mut all_options = vec![String::new(), level(1), level(2), level(3)];
    all_options.extend(public_data("syzygy").as_deref().map(tables_in));
    for options in &all_options {
        for clock in [96, 99, 100, 120] {
            let fen = format!("4k3/8/8/8/8/8/r7/3QK3 w - - {clock} 90");
            let output = search(options, &fen, "depth 8");
            assert!(!hangs_the_queen(&fen, &output), "{fen}: {output}");
        }
    }
    // Nor a mate in two, of which the second move would come too late.
    let output = search("", "7k/8/5K2/8/8/8/8/6R1 w - - 99 90", "depth 8");
    assert_eq!(best_moves(&output), ["f6f7"]);
}

#[test]
fn the_losing_side_still_takes_a_draw_that_it_can_claim() {
    let output = search("", "4k3/8/8/8/8/q7/1p1r4/1R2K3 w - - 99 90", "depth 8");
    assert!(!["e1d2", "b1b2"].contains(&best_moves(&output)[0]), "{output}");
}
