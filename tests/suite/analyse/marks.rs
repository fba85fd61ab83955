//! Marks and reasons, from real searches of clear-cut positions.

use kouprey::{Engine, Game, Limits, Mark, Motif, Reviewer};
use serde_json::{Value, json};

use crate::support::{public_data, run};

const OPERA: &str = "1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 \
    8. Nc3 c6 9. Bg5 b5 10. Nxb5 cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 \
    15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8#";

fn moves_with(options: &[&str], pgn: &str) -> Vec<Value> {
    let command = ["analyse", "-", "--nodes", "20000", "--jobs", "1", "--format", "json"];
    run(&[&command, options].concat(), pgn).json()[0]["moves"].as_array().unwrap().clone()
}

fn moves(pgn: &str) -> Vec<Value> {
    moves_with(&[], pgn)
}

fn from_fen(fen: &str, text: &str) -> Vec<Value> {
    moves(&format!("[FEN \"{fen}\"]\n\n{text} *"))
}

/// The judgement of one half-move, counted from 0.
fn judged(pgn: &str, ply: usize) -> kouprey::Judgement {
    let (game, mut engine) = (Game::from_pgn(pgn).unwrap(), Engine::new().unwrap());
    let mut reviewer = Reviewer::new(&mut engine, Limits::nodes(50_000));
    reviewer.judge_move(game.after(ply).unwrap(), game.plies()[ply].mv.unwrap()).unwrap()
}

fn last(pgn: &str) -> kouprey::Judgement {
    judged(pgn, Game::from_pgn(pgn).unwrap().plies().len() - 1)
}

fn sans(line: &Value) -> Vec<&str> {
    line.as_array().unwrap().iter().map(|step| step["san"].as_str().unwrap()).collect()
}

#[test]
fn a_blunder_comes_with_its_refutation_and_motifs() {
    let all = moves("1. e4 e5 2. Nf3 Qh4");
    let (sound, hangs) = (&all[2], &all[3]);
    assert_eq!(hangs["mark"], "??");
    assert_eq!(hangs["reason"], "loses the undefended queen on h4 to Nxh4");
    assert_eq!(sans(&hangs["refutation"])[0], "Nxh4");
    assert_eq!(hangs["motifs"], json!(["hangingPiece"]));
    let fields = |line: &Value| Vec::from_iter(line[0].as_object().unwrap().keys().cloned());
    assert_eq!(fields(&hangs["refutation"]), fields(&hangs["better"]));
    assert_eq!((&sound["refutation"], &sound["motifs"]), (&json!([]), &json!([])));
}

#[test]
fn a_fork_is_named_whether_it_is_allowed_or_missed() {
    let start = "[FEN \"r3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K3 b - -\"] h6";
    let allowed = last(start);
    assert!(allowed.reason().contains("Nc7+ forks the king and the rook on a8"));
    assert_eq!(allowed.motifs(), [Motif::Fork, Motif::IgnoredThreat]);
    assert_eq!(allowed.threat()[0], allowed.refutation()[0]);
    let missed = last(&format!("{start} h3"));
    assert!(missed.reason().starts_with("misses Nc7+, which forks the king and the rook on a8"));
    assert_eq!(missed.missed_motifs(), [Motif::Fork]);
}

#[test]
fn a_reason_names_no_wrong_piece_and_no_recapture() {
    let fen = "r1bqk1nr/pppp2pp/2n2p2/b3P3/1P6/2P1PN2/P4PPP/RNBQKB1R b KQkq - 0 6";
    let knight = last(&format!("[FEN \"{fen}\"] Nxb4"));
    assert!(knight.mark().is_some() && !knight.reason().contains("bishop to cxb4"));

    let fen = "1rqBk2r/Q2nb3/5p2/4p2p/4P1pP/8/PPP2PP1/2KR2NR b k - 0 27";
    let reason = last(&format!("[FEN \"{fen}\"] Bxd8")).reason();
    assert!(reason.contains("Rxd7") && !reason.contains("misses"), "{reason}");

    let reason = judged(OPERA, 7).reason();
    assert!(!reason.contains("allows Qxf3") && !reason.contains("to Qxf3"), "{reason}");
}

#[test]
fn words_agree_with_the_score() {
    let trap = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Nd4 4. Nxe5 Qg5 5. Nxf7";
    let (greedy, worse) = (judged(trap, 6), judged(trap, 8));
    let favours_white = greedy.score_after().centipawns() > 0;
    assert!(!(favours_white && greedy.reason().contains("loses")), "{}", greedy.reason());
    assert_eq!(worse.mark(), Some(Mark::Blunder));
    assert!(!worse.reason().contains("loses a pawn"), "{}", worse.reason());
}

#[test]
fn a_short_mate_that_is_missed_is_marked_but_not_one_that_is_a_move_slower() {
    let missed = last("[FEN \"6k1/5ppp/8/8/8/8/5PPP/1Q1R2K1 w - -\"] h3");
    assert!(missed.mark().is_some_and(|mark| !mark.is_praise()));
    assert!(missed.reason().starts_with("misses mate in 1 with "));
    assert_eq!(missed.missed_motifs(), [Motif::BackRankMate]);
    assert!(last("1. f3 e5 2. g4 a6").reason().contains("misses mate in 1 with Qh4#"));
    assert_eq!(last("[FEN \"7k/8/6K1/8/8/8/8/R7 w - -\"] Ra7").mark(), None);
}

#[test]
fn forced_and_null_moves_are_not_marked() {
    for unmarked in ["1. e4 f5 2. Qh5+ g6", "1. e4 --"] {
        assert!(moves(unmarked).last().unwrap()["mark"].is_null(), "{unmarked}");
    }
}

#[test]
fn a_draw_that_was_not_claimed_hides_no_blunder() {
    for clock in [99, 100, 120] {
        let all = from_fen(&format!("3rk3/8/8/8/8/8/8/2Q1K3 w - - {clock} 90"), "Qc8 Rxc8");
        assert_eq!(all[0]["mark"], "??", "{clock}");
        assert_eq!(all[0]["reason"], "loses the undefended queen on c8 to Rxc8", "{clock}");
    }
    let shuffle = "Kf1 Kf8 Ke1 Ke8 ".repeat(2);
    let all = from_fen("3rk3/8/8/8/8/8/8/2Q1K3 w - -", &format!("{shuffle} Qc8 Rxc8"));
    assert_eq!(all[8]["reason"], "loses the undefended queen on c8 to Rxc8");
}

#[test]
fn a_win_given_up_to_a_draw_names_the_draw() {
    let shuffle = "Kf1 Kf8 Kg1 Kg8 ".repeat(2);
    let repeats = &from_fen("6k1/1p3pp1/7p/8/8/7P/5PP1/Q5K1 w - -", &shuffle)[6];
    assert_eq!(repeats["reason"], "allows a draw by repetition with Kg8");
    assert_eq!(repeats["motifs"], json!(["repetition"]));

    let stalemate = last("[FEN \"7k/8/6K1/8/8/8/8/5Q2 w - -\"] Qf7");
    assert_eq!(stalemate.reason(), "gives stalemate; misses mate in 1 with Qf8#");
    assert_eq!((stalemate.motifs(), stalemate.refutation()), (&[Motif::Stalemate][..], &[][..]));
}

#[test]
fn a_sound_sacrifice_is_praised_but_no_recapture_or_forced_move() {
    let sacrifice = judged(OPERA, 30);
    assert_eq!(sacrifice.mark(), Some(Mark::Brilliant));
    assert_eq!(sacrifice.reason(), "offers the queen on b8: after Nxb8, White mates in 1");
    assert_eq!((sacrifice.continuation().len(), sacrifice.better_line().len()), (2, 0));
    // 5. Qxf3 and 16... Nxb8
    assert_eq!([8, 31].map(|ply| judged(OPERA, ply).mark()), [None, None]);
}

#[test]
fn an_only_move_is_praised_if_it_is_hard_to_see() {
    let mark = |(fen, text)| last(&format!("[FEN \"{fen}\"] {text}")).mark();
    // A network may happen to like one of these at a glance, but not all.
    let studies = [
        ("8/ppp5/8/PPP3k1/8/8/8/7K w - -", "b6"),
        ("7K/8/k1P5/7p/8/8/8/8 w - -", "Kg7"),
        ("7k/8/8/8/ppp3K1/8/PPP5/8 b - -", "b3"),
    ];
    assert!(studies.map(mark).contains(&Some(Mark::Good)));
    assert_eq!(mark(("r3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K3 w - -", "Nc7+")), None);
}

#[test]
fn a_sacrifice_is_not_praised_where_the_game_is_won_anyway() {
    let with_first_rank = |rank| {
        let fen = format!("4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/{rank} w k -");
        last(&format!("[FEN \"{fen}\"] Qb8+")).mark()
    };
    assert_eq!(["2KR4", "R1KR3R"].map(with_first_rank), [Some(Mark::Brilliant), None]);
}

#[test]
fn tablebases_decide_endings() {
    let Some(tables) = public_data("syzygy") else { return };
    let options = ["--syzygy", tables.to_str().unwrap()];
    let all = moves_with(&options, "[FEN \"8/8/8/3rk3/8/8/8/KQ6 w - -\"] Qb2+");
    assert!(all[0]["eval"]["cp"].as_i64().unwrap() > 10_000, "{}", all[0]);
    let all = moves_with(&options, "[FEN \"8/4k3/8/2R5/3K4/8/4n3/8 w - -\"] Kc4");
    assert_eq!((&all[0]["mark"], &all[0]["eval"]["cp"]), (&json!("??"), &json!(0)));
    assert!(all[0]["reason"].as_str().unwrap().starts_with("misses a"), "{}", all[0]["reason"]);
}

#[test]
fn a_folder_without_tables_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for (path, why) in [(folder.path().into(), "no table"), (folder.path().join("x"), "cannot use")]
    {
        let path: std::path::PathBuf = path;
        let finished = run(&["analyse", "-", "--syzygy", path.to_str().unwrap()], "1. e4");
        assert_eq!((finished.status, finished.out.as_str()), (2, ""));
        assert!(finished.err.contains(why) && finished.err.contains(path.to_str().unwrap()));
    }
}
