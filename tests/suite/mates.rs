//! `solve` and `go mate`.

use kouprey::{Move, Position, solve};

use crate::support::{random_game, run};

fn after(position: &Position, mv: Move) -> Position {
    let mut next = *position;
    next.play(mv).unwrap();
    next
}

/// Whether a move forces mate within `moves`, by trying everything.
fn forces_mate(position: &Position, mv: Move, moves: u32) -> bool {
    let next = after(position, mv);
    let is_answered = |reply: Move| {
        let again = after(&next, reply);
        again.legal_moves().into_iter().any(|mv| forces_mate(&again, mv, moves - 1))
    };
    next.is_checkmate()
        || moves > 1 && next.count_moves() > 0 && next.legal_moves().into_iter().all(is_answered)
}

#[test]
fn solve_agrees_with_brute_force_on_mates_in_one_to_three() {
    let mut seen = [0; 4];
    for position in (0..150).map(|seed| *random_game(seed, 60 + seed as usize).position()) {
        let keys_for = |moves| {
            position
                .legal_moves()
                .into_iter()
                .filter(|&mv| forces_mate(&position, mv, moves))
                .collect::<Vec<_>>()
        };
        let (moves, keys) = (1..=3)
            .map(|moves| (moves, keys_for(moves)))
            .find(|(_, keys)| !keys.is_empty())
            .unwrap_or_default();
        seen[moves as usize] += 1;

        let solution = solve(&position, 3, None, 1).unwrap();
        assert_eq!(
            (solution.complete, solution.moves().unwrap_or(0), solution.keys.len()),
            (true, moves, keys.len()),
            "{}",
            position.fen()
        );
        for line in solution.keys {
            assert!(
                keys.contains(&line[0])
                    && line.iter().fold(position, |now, &mv| after(&now, mv)).is_checkmate()
            );
        }
    }
    assert!(seen.iter().all(|&count| count >= 3), "too few of some length: {seen:?}");
}

#[test]
fn no_mate_is_said_only_after_an_exhaustive_search() {
    let answer = |fen, options: &[&str]| {
        let finished = run(&[&["solve", fen], options].concat(), "");
        (finished.status, finished.out)
    };
    let (rook, start) = ("7k/8/5K2/8/8/8/8/6R1 w - -", &Position::standard().fen());
    assert_eq!(
        answer(rook, &["--mate", "9"]),
        (0, "mate in 2, the shortest, with 1 key\n1. Kf7 Kh7 2. Rh1#\n".into())
    );
    assert_eq!(
        answer(rook, &["--mate", "1"]),
        (1, "no mate in 1: every try has been refuted\n".into())
    );
    assert_eq!(
        answer(start, &["--mate", "30", "--movetime", "50"]),
        (3, "mate in 30 not found within the limit of 50 ms\n".into())
    );
}

#[test]
fn a_far_limit_gives_the_same_answer_as_a_tight_one() {
    let position: Position = "8/2k5/8/3K4/8/8/8/1R6 w - -".parse().unwrap();
    let far = solve(&position, 250, None, 16).unwrap();
    let tight = solve(&position, far.moves().unwrap(), None, 16).unwrap();
    assert!(far.complete && far.moves() > Some(4));
    assert_eq!((far.moves(), far.keys.len()), (tight.moves(), tight.keys.len()));
}

#[test]
fn go_mate_ends_either_way_and_respects_the_fifty_move_rule() {
    let go = |clock| {
        run(&[], format!("position fen 7k/8/5K2/8/8/8/8/6R1 w - - {clock} 90\ngo mate 2\n")).out
    };
    assert!(
        go(97).contains("score mate 2 ") && go(97).contains(" pv f6f7 h8h7 g1h1\nbestmove f6f7")
    );
    assert!(go(98).contains("there is no mate in 2") && !go(98).contains("score mate"));
}
