//! Reasons and motifs from given lines and scores, with no search.

use super::course::{Course, Step};
use super::judgement::Explanation;
use super::reason::Evidence;
use super::tactics::Attack;
use super::{Mark, Motif};
use crate::chess::Position;
use crate::score::Score;

/// `line` is a score for its first mover, in pawns or as `#` and the half-moves to mate, and SAN.
fn course(start: &Position, line: &str) -> Course {
    let (score, moves) = line.split_once(' ').unwrap();
    let score = match score.strip_prefix('#').map(|plies| plies.parse::<i32>().unwrap()) {
        Some(plies) => Score(Score::mating(plies.unsigned_abs() as usize).0 * plies.signum()),
        None => Score((score.parse::<f64>().unwrap() * 250.0) as i32),
    };
    let mut course = Course::new(&(*start).into(), score);
    for text in moves.split(' ') {
        let mv = course.end().position().parse_move(text);
        course.extend(&[mv.unwrap_or_else(|error| panic!("{text} in {line}: {error}"))]);
    }
    course
}

fn explain(fen: &str, played: &str, best: &str) -> Explanation {
    let start = fen.parse().unwrap();
    let (played, best) = (course(&start, played), course(&start, best));
    Evidence { previous: None, played, best, threat: None }.explain(Mark::Blunder)
}

fn tactics(fen: &str, moves: &str) -> Vec<(Motif, String)> {
    let steps: Vec<Step> = course(&fen.parse().unwrap(), &format!("0 {moves}")).steps;
    let found = Attack { previous: None, steps: &steps }.tactics();
    found.into_iter().map(|tactic| (tactic.motif, tactic.words)).collect()
}

#[test]
fn each_tactic_is_named_with_its_squares() {
    use Motif::*;
    for (fen, moves, motif, words) in [
        (
            "r3k3/8/8/3N4/8/8/8/4K3 w - -",
            "Nc7+ Kd7 Nxa8",
            Fork,
            "forks the king and the rook on a8",
        ),
        (
            "4k3/3p4/4q3/8/8/8/8/R4K1R w - -",
            "Re1 Qxe1+ Kxe1",
            Pin,
            "pins the queen on e6 to the king",
        ),
        (
            "4k3/3p4/4n3/8/5P2/8/8/4RK2 w - -",
            "f5 Kd8 fxe6",
            Pin,
            "attacks the knight on e6, which is pinned to the king",
        ),
        (
            "6k1/5p2/6n1/7Q/8/1B6/8/4K3 w - -",
            "Qxg6+",
            Pin,
            "works because the pawn on f7 is pinned to the king",
        ),
        (
            "4q3/8/8/4k3/8/8/8/R5K1 w - -",
            "Re1+ Kd5 Rxe8",
            Skewer,
            "skewers the king and the queen on e8",
        ),
        (
            "4k3/8/8/8/4N3/8/8/4RK2 w - -",
            "Nc5+",
            DiscoveredAttack,
            "uncovers check from the rook on e1",
        ),
        (
            "3q2k1/8/8/8/8/3B4/8/3R1K2 w - -",
            "Bh7+ Kxh7 Rxd8",
            DiscoveredAttack,
            "uncovers an attack by the rook on d1 on the queen on d8",
        ),
        ("4k3/8/8/3n4/8/8/8/3RK3 w - -", "Rxd5", HangingPiece, "takes the undefended knight on d5"),
        ("4k3/8/8/8/8/6P1/5P1b/5K2 w - -", "Kg2 Bxg3 fxg3", TrappedPiece, "traps the bishop on h2"),
        (
            "r1b1k1nr/pppp1Npp/8/8/2B5/8/8/4K3 w - -",
            "Kd2 a6 Nxh8",
            TrappedPiece,
            "leaves the rook on h8 trapped",
        ),
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - -", "Ra8#", BackRankMate, "mates on the back rank"),
        (
            "6k1/6p1/5n2/3b2B1/8/8/8/3RK3 w - -",
            "Bxf6 gxf6 Rxd5",
            CapturingDefender,
            "removes the defender of the bishop on d5",
        ),
        (
            "3qk3/8/8/8/2B5/8/8/3QK3 w - -",
            "Bf7+ Kxf7 Qxd8",
            Deflection,
            "deflects the king from the defence of the queen on d8",
        ),
        ("8/P6k/8/8/8/8/8/4K3 w - -", "a8=Q", Promotion, "promotes"),
    ] {
        let found = tactics(fen, moves);
        assert!(found.contains(&(motif, words.into())), "{moves}: {found:?}");
    }
}

#[test]
fn what_only_looks_like_a_tactic_is_not_named() {
    use Motif::*;
    for (fen, moves, motif) in [
        // The knight can be taken.
        ("r2bk3/8/8/3N4/8/8/8/4K3 w - -", "Nc7+ Kd7 Nxa8", Fork),
        // The second rook recaptures through the first.
        ("4k3/8/8/3n4/8/3R4/3r4/7K w - -", "Rxd5", HangingPiece),
        // The bishop could have gone by g3.
        ("4k3/p7/8/8/8/8/7b/5K2 w - -", "Kg2 Ke7 Kxh2", TrappedPiece),
        // The other king shuts this one in.
        ("6k1/8/6K1/8/8/8/8/R7 w - -", "Ra8#", BackRankMate),
        // The cheaper piece is in front.
        ("4q2k/8/8/4n3/8/8/8/R5K1 w - -", "Re1 Ng6 Rxe8+", Skewer),
    ] {
        let found = tactics(fen, moves);
        assert!(found.iter().all(|tactic| tactic.0 != motif), "{moves}: {found:?}");
    }
}

#[test]
fn a_refutation_ends_where_its_point_is_made() {
    let fork = explain(
        "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K3 b - -",
        "-4 h6 Nc7+ Kd7 Nxa8 g6 Ke2 g5 Ke3 f6",
        "4 Kd7 Ke2 Re8+ Kd2 Kd6 Nc3",
    );
    assert_eq!(fork.reason, "loses a rook: Nc7+ forks the king and the rook on a8");
    assert_eq!((fork.refutation.len(), fork.motifs), (3, vec![Motif::Fork]));
}

#[test]
fn material_is_counted_only_where_the_line_is_calm() {
    let fen = "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K3 b - -";
    let best = "4 Kd7 Ke2 Re8+ Kd2 Kd6 Nc3";
    // The knight does not get out of the corner.
    let played = "0 h6 Nc7+ Kd7 Nxa8 Kc8 Ke2 Kb8 Ke3 Kxa8 Ke4 Kb8 Ke5";
    assert!(explain(fen, played, best).reason.starts_with("loses the exchange: Nc7+ forks"));
}

#[test]
fn the_piece_that_is_lost_is_the_one_that_is_named() {
    let reason = explain(
        "r1bqk1nr/pppp2pp/2n2p2/b3P3/1P6/2P1PN2/P4PPP/RNBQKB1R b KQkq - 0 6",
        "-5 Nxb4 cxb4 Bxb4+ Bd2 Bxd2+ Nbxd2 Ne7 Bc4 d5",
        "-2 Bb6 a4 a6 Be2 Nge7 O-O",
    );
    assert_eq!(reason.reason, "loses a knight for two pawns to cxb4");
}

#[test]
fn a_move_that_takes_a_piece_does_not_miss_it() {
    let reason = explain(
        "1rqBk2r/Q2nb3/5p2/4p2p/4P1pP/8/PPP2PP1/2KR2NR b k - 0 27",
        "-1 Bxd8 Rxd7 Rf8 Ne2 Rg8 Rhd1 Rf8",
        "3 Rb7 Qa6 Kxd8 Ne2 Rc7 Qa4",
    );
    let expected = "takes a bishop but loses a knight to Rxd7; Rb7 wins a bishop and keeps it";
    assert_eq!(reason.reason, expected);
}

#[test]
fn a_recapture_is_no_reason() {
    let fen = "rn1qkbnr/ppp2ppp/3p4/4P3/4P1b1/5N2/PPP2PPP/RNBQKB1R b KQkq - 0 4";
    let reason = |best| explain(fen, "-1.6 Bxf3 Qxf3 dxe5 Bc4 Qd7 Nc3 Nf6 O-O", best).reason;
    assert_eq!(
        reason("-0.9 Nd7 Be2 dxe5 O-O Ngf6 Nc3 c6"),
        "leaves only White with the bishop pair; it leaves White clearly better; Nd7 was better"
    );
    assert_eq!(
        reason("-0.9 Nd7 Be2 Bxf3 Bxf3 dxe5 O-O Ngf6 Nc3"),
        "the loss is positional: it leaves White clearly better; Nd7 was better"
    );
}

#[test]
fn only_what_was_just_lost_is_won_back() {
    let reason = |fen: &str| {
        let before: Position = fen.parse().unwrap();
        let previous = Step::new(&before, before.parse_move("Qxh2").unwrap());
        let played = course(&previous.after, "-3 Kf3 Qh6 Ke4 Qe6+ Kf3 Qd6");
        let best = course(&previous.after, "9 Qxh2 Kf7 Qb2 Ke6 Qb3+ Ke7");
        let evidence = Evidence { previous: Some(previous), played, best, threat: None };
        evidence.explain(Mark::Blunder).reason
    };
    assert_eq!(
        reason("6k1/8/8/8/6K1/8/1Q5P/7q b - -"),
        "misses Qxh2, which wins the undefended queen on h2"
    );
    assert_eq!(reason("6k1/8/8/8/6K1/8/1Q5Q/7q b - -"), "misses Qxh2, which wins back the queen");
}

#[test]
fn a_quiet_move_is_said_to_win_material_only_with_the_moves_that_do() {
    let fen = "r3r1k1/pbpnqpb1/1p1p1n1p/4pP2/4P3/2NP2RN/PPPQB1PP/R5K1 b - -";
    let reason = |best| explain(fen, "-0.3 Nf8 Qxh6 Ng6 Qc1 Nf8 Qd2 a6", best).reason;
    assert!(
        reason("2.6 Kh7 Ng5+ Kh8 Rf1 hxg5 a3 a6 b3 Kg8")
            .contains("misses Kh7, which wins a knight after Kh7 Ng5+ Kh8 Rf1 hxg5")
    );
    assert!(!reason("2.6 Kh7 Ng5+ Kh8 Rf1 a6 Rf2 Kg8 Qc1 hxg5 a3 a5 b3 Kf8").contains("wins"));
}

#[test]
fn a_pawn_that_queens_is_not_a_queen_that_is_lost() {
    let reason = explain(
        "8/q4k2/8/6Q1/8/3p4/6K1/2R5 w - -",
        "-6 Qc5 Qxc5 Rxc5 d2 Kf3 d1=Q+ Kf4 Ke6 Kg5 Kd6",
        "6 Rf1+ Ke6 Kh3 Kd6 Kg4 Kc6",
    );
    assert_eq!(reason.reason, "lets Black promote a pawn after Qxc5 Rxc5 d2 Kf3 d1=Q+");
    assert_eq!(reason.motifs, [Motif::Promotion]);
}

#[test]
fn a_pawn_that_is_taken_as_a_queen_is_not_lost_to_a_quiet_reply() {
    let reason = explain(
        "1r6/8/3k3P/5R2/1p6/8/P5K1/8 w - -",
        "0 a3 b3 h7 Kc6 h8=Q Rxh8 Rf3 Rb8 Kg3 Kc7",
        "3 Rf6+ Ke5 Rg6 Kf5 Rg3 Ke5",
    );
    assert_eq!(reason.reason, "loses a pawn after b3 h7 Kc6 h8=Q Rxh8");
}

#[test]
fn material_is_a_reason_only_if_the_scores_and_the_other_line_agree() {
    let fen = "r1bqkbnr/pppp1ppp/8/4p3/2BnP3/5N2/PPPP1PPP/RNBQK2R w KQkq - 4 4";
    let reason = |score, best| {
        explain(fen, &format!("{score} Nxe5 Qg5 Bxf7+ Kd8 O-O Qxe5 c3 Ne6 d3"), best).reason
    };
    let castles = "1.5 O-O Nc6 d3 d6 c3 Be7";
    assert_eq!(reason(-1.0, castles), "loses a knight for two pawns after Qg5 Bxf7+ Kd8 O-O Qxe5");
    assert!(!reason(0.7, castles).contains("loses"));
    assert!(!reason(-1.0, "1.5 Ng5 Qxg5 O-O d6 c3 Ne6").contains("loses"));

    let pawn = |score| explain(fen, &format!("{score} b4 Bxb4 O-O d6 a4 Ne6"), castles).reason;
    assert_eq!(pawn(0.0), "loses a pawn to Bxb4");
    assert_eq!(pawn(-4.0), "loses a pawn to Bxb4; it leaves Black winning");
}

#[test]
fn a_change_on_the_board_is_a_reason_only_if_the_better_line_avoids_it() {
    let fen = "6k1/5pp1/8/2pp4/4P3/3P4/2r2PPP/R5K1 b - -";
    let played = "-1.5 c4 exd5 cxd3 Kf1 Kf8 Ke1 Ke7";
    assert_eq!(
        explain(fen, played, "0 d4 Kf1 Kf8 h3 Ke7 h4").reason,
        "gives White a passed pawn on d5; it leaves White clearly better; d4 was better"
    );
    assert!(!explain(fen, played, "0 Rc3 exd5 Rxd3 Kf1 Kf8 Ke1").reason.contains("passed"));

    let fen = "3q1rk1/6pp/8/8/8/8/5PPP/4QRK1 b - -";
    assert_eq!(
        explain(fen, "-1.5 g5 h3 Qd6 Kh1 Qd5 Kg1", "0 Re8 Qc1 Qd6 h3 Qe6 Kh1").reason,
        "leaves the king on g8 with one pawn for shelter; it leaves White clearly better; Re8 was better"
    );
    let amid_captures = explain(fen, "-1.5 g5 Qe7 Qxe7 h3 Qd6 Kh1", "0 Re8 Qc1 Qd6 h3 Qe6 Kh1");
    assert!(!amid_captures.reason.contains("shelter"), "{}", amid_captures.reason);
}

#[test]
fn a_piece_that_is_driven_back_is_named() {
    let reason = explain(
        "rnbqkbnr/ppp1pppp/8/3p4/2P5/8/PP1PPPPP/RNBQKBNR w KQkq - 0 2",
        "-0.5 Nc3 d4 Nb1 e5 d3 Nc6 g3",
        "0.4 cxd5 Qxd5 Nc3 Qa5 Nf3 e5 g3",
    );
    assert!(reason.reason.starts_with("allows d4, which drives the knight on c3 back to b1;"));
}

#[test]
fn a_perpetual_check_is_named_but_not_a_line_that_merely_repeats() {
    let fen = "7k/RQ6/8/8/7q/8/6P1/6K1 w - -";
    let best = "9 Qb8+ Qd8 Qxd8#";
    let checks = explain(fen, "0 Ra6 Qe1+ Kh2 Qh4+ Kg1 Qe1+", best);
    assert!(checks.reason.starts_with("allows a draw by perpetual check with Qe1+"));
    assert_eq!(checks.motifs, [Motif::Repetition]);
    assert!(!explain(fen, "0 Ra6 Qh5 Ra7 Qh4 Ra6 Qh5", best).reason.contains("draw"));
}

#[test]
fn a_mate_is_claimed_only_if_it_is_both_proved_and_shown() {
    let reason =
        |played| explain("r5k1/5ppp/8/8/8/8/5PPP/3R2K1 w - -", played, "0 h3 h6 Kh2 Kh7").reason;
    assert_eq!(reason("#-4 Rd2 Ra1+ Rd1 Rxd1#"), "allows mate in 2 with Ra1+, a back-rank mate");
    assert!(!reason("-5 Rd2 Ra1+ Rd1 Rxd1#").contains("mate"));
    assert!(!reason("#-4 Rd2 Ra1+ Rd1").contains("mate"));
}
