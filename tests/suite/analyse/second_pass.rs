//! Analysing what has been analysed before.

use kouprey::{Engine, Game, Limits, Visit};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{SCHOLAR, analyse};
use crate::support::random_game;

/// Among them are words and commands like Kouprey's own.
const REMARKS: [&str; 8] = [
    "mine",
    "allows mate in 1",
    "gives stalemate. Oops",
    "[%clk 0:01:02] quick",
    "[%eval 1.5,20] [%eval x]",
    "[%kouprey] [%other a b] [% open",
    "Better:",
    "é . (was marked !)",
];

/// A random game with a user's marks, comments and variations.
fn annotated_by_user(seed: u64) -> Game {
    let (mut game, mut rng) = (random_game(seed, 14), fastrand::Rng::with_seed(seed));
    for ply in 0..game.plies().len() {
        let [parent, node] = [ply, ply + 1].map(|count| game.after(count).unwrap().id());
        let nags: Vec<u8> = (0..rng.usize(..3)).map(|_| rng.u8(1..10)).collect();
        game.set_nags(node, &nags).unwrap();
        if rng.bool() {
            game.set_comment(node, rng.choice(REMARKS).unwrap()).unwrap();
        }
        if rng.bool() {
            let other = rng.choice(game.plies()[ply].before.legal_moves());
            let first = game.add_line(parent, [other]).unwrap()[0];
            game.set_comment_before(first, rng.choice(["", "Better:"]).unwrap()).unwrap();
        }
    }
    game
}

fn users_variations(game: &Game) -> Vec<String> {
    let starts = game.walk().zip(game.walk().skip(1)).filter_map(|visits| match visits {
        (Visit::Open, Visit::Move(_, ply)) => Some(format!("{} {}", ply.comment_before, ply.san())),
        _ => None,
    });
    starts.filter(|start| !start.contains("[%kouprey")).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_second_pass_changes_nothing_and_leaves_no_trace_of_the_first(seed: u64) {
        let mut engine = Engine::new().unwrap();
        let mut pass = |pgn: &str, nodes| {
            engine.review(&Game::from_pgn(pgn).unwrap(), Limits::nodes(nodes)).annotated().pgn()
        };
        let game = annotated_by_user(seed);
        let (once, shallow) = (pass(&game.pgn(), 300), pass(&game.pgn(), 20));
        prop_assert_eq!(&pass(&once, 300), &once);

        // Only the order of a move's glyphs may tell that another pass came first.
        let sorted = |pgn: &str| {
            let mut game = Game::from_pgn(pgn).unwrap();
            for count in 1..=game.plies().len() {
                let mut nags = game.plies()[count - 1].nags.clone();
                nags.sort_unstable();
                game.set_nags(game.after(count).unwrap().id(), &nags).unwrap();
            }
            game.pgn()
        };
        prop_assert_eq!(sorted(&pass(&shallow, 300)), sorted(&once));

        let read_back = Game::from_pgn(&once).unwrap();
        prop_assert_eq!(users_variations(&read_back), users_variations(&game));
        for (ours, theirs) in read_back.plies().iter().zip(game.plies()) {
            let words = |ply: &kouprey::Ply| kouprey::Comment::from(ply.comment.as_str()).text;
            prop_assert!(words(ours).ends_with(&words(theirs)));
        }
    }
}

fn flat(pgn: &str) -> String {
    analyse(&[], pgn).out.replace('\n', " ")
}

#[test]
fn a_users_mark_that_is_replaced_stays_in_the_comment() {
    let once = analyse(&[], "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6?! 4. Qxf7# 1-0").out;
    assert_eq!(analyse(&[], &once).out, once);
    assert_eq!(Game::from_pgn(&once).unwrap().plies()[5].nags, [4]);
    assert!(flat(&once).contains("threatened (was marked ?!) }"), "{once}");
    assert_eq!(
        analyse(&["--format", "json"], &once).json()[0]["moves"][5]["comment"],
        "[%eval #1]"
    );
}

#[test]
fn what_the_user_adds_to_kouprey_s_notes_is_kept() {
    let edited = flat(SCHOLAR)
        .replace("] allows mate", "] Ouch: allows mate")
        .replace("threatened }", "threatened I knew it }")
        .replace("4. Qxf7#)", "4. Qxf7# { the end })")
        .replace("] [", "]\n[");
    let again = flat(&edited);
    assert!(
        again.contains("threatened. Ouch: I knew it }") && again.contains("{ the end }"),
        "{again}"
    );
    assert_eq!(again.matches("allows mate").count(), 1);

    let reworded = flat(&edited.replace("allows mate in 1", "walks into mate"));
    assert!(reworded.contains("Ouch: walks into mate with Qxf7#"), "{reworded}");
}

#[test]
fn the_notes_of_the_first_release_are_replaced_too() {
    let moves = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6";
    let plain = format!("{moves} $6 {{ mine }} (3... Qe7) 4. Qxf7# 1-0");
    let reason = "{ [%eval #1] allows mate in 1 }";
    let once =
        format!("{moves} $4 $6 {reason} {{ mine }} (3... Qe7) (3... g6 4. Qf3) 4. Qxf7# 1-0");
    let twice =
        once.replace("{ mine", "{ allows mate in 1 } { mine").replace(" 4. Qx", " (3... g6) 4. Qx");
    for released in [&once, &twice] {
        assert_eq!(flat(&format!("[WhiteBlunders \"0\"]\n\n{released}")), flat(&plain));
    }
    // Without its tags, the same words may be anyone's.
    assert_eq!(flat(&once).matches("allows mate in 1").count(), 2);
}
