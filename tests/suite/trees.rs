//! A game as a tree: reading, walking, editing and writing it.

use std::time::Duration;

use kouprey::{
    Comment, Content, EditError, Evaluation, Game, GameResult, IllegalMove, Node, NodeId, Reader,
    Visit,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{public_data, random_game};

fn movetext(game: &Game) -> String {
    game.pgn().split_once("\n\n").unwrap().1.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn nodes(game: &Game) -> Vec<Node<'_>> {
    let moved = |visit| if let Visit::Move(node, _) = visit { Some(node) } else { None };
    [game.root()].into_iter().chain(game.walk().filter_map(moved)).collect()
}

fn node_of(game: &Game, san: &str) -> NodeId {
    nodes(game).iter().find(|node| node.ply().is_some_and(|ply| ply.san() == san)).unwrap().id()
}

#[test]
fn every_comment_and_glyph_finds_its_move() {
    for (text, expected) in [
        ("{a} {b} 1. {c} e4!? $1 ! {d} e5", "{ a b } 1. { c } e4 $5 $1 { d } 1... e5 *"),
        ("e4 ({a} ⌓ d4 {b}) $2 {c} e5", "1. e4 $2 ({ a } 1. d4 $142 { b }) { c } 1... e5 *"),
        ("e4 (d4) {a} (c4) {b} 1-0 {c}", "1. e4 { a b c } (1. d4) (1. c4) 1-0"),
        ("e4 (d4 (c4 c5) d5) ({a}) ()", "1. e4 { a } (1. d4 d5) (1. c4 c5) *"),
        ("e4 (e4 -- d4 1-0) e5", "1. e4 (1. e4 -- 2. d4 { 1-0 }) 1... e5 *"),
        ("(d4) e4", "1. e4 (1. d4) *"),
        ("[Event \"a\"] $1 {a} *", "{ a $1 } *"),
    ] {
        let game = Game::from_pgn(text).unwrap();
        assert_eq!(movetext(&game), expected);
        assert_eq!(Game::from_pgn(&game.pgn()).unwrap(), game);
    }
}

#[test]
fn games_that_differ_anywhere_are_not_equal() {
    let texts = [
        "e4 (d4) e5",
        "e4 (c4) e5",
        "e4 (d4 e5)",
        "e4 e5",
        "e4! (d4) e5",
        "{a} e4 (d4) e5",
        "e4 {a} (d4) e5",
        "e4 ({a} d4) e5",
        "e4 (d4) e5 1-0",
        "[ECO \"C\"] e4 (d4) e5",
    ];
    let games = texts.map(|text| Game::from_pgn(text).unwrap());
    for game in &games {
        assert_eq!(games.iter().filter(|other| *other == game).count(), 1);
    }
}

#[test]
fn lines_are_added_promoted_and_deleted() {
    let mut game = Game::from_pgn("1. e4 e5 (1... c5 2. Nf3 (2. c3 d5)) 2. Nc3 1-0").unwrap();
    let [e4, c5, d5] = ["e4", "c5", "d5"].map(|san| node_of(&game, san));
    let after_e4 = game.node(e4).unwrap().position();
    let [sicilian, french] = ["c5", "e6"].map(|san| after_e4.parse_move(san).unwrap());
    assert_eq!(game.add_move(e4, sicilian), Ok(c5));
    game.add_move(e4, french).unwrap();
    game.promote(d5).unwrap();
    assert_eq!(movetext(&game), "1. e4 e5 (1... c5 2. c3 (2. Nf3) 2... d5) (1... e6) 2. Nc3 1-0");

    game.promote(d5).unwrap();
    assert_eq!(movetext(&game), "1. e4 c5 (1... e5 2. Nc3) (1... e6) 2. c3 (2. Nf3) 2... d5 *");
    assert_eq!((game.end().id(), game.result()), (d5, GameResult::Unfinished));

    assert_eq!(game.delete(c5).unwrap().san(), "c5");
    assert_eq!(movetext(&game), "1. e4 e5 (1... e6) 2. Nc3 *");
    game.play("Nc6").unwrap();
    assert!(game.node(c5).is_none() && game.node(d5).is_none());

    let unchanged = game.clone();
    let refusal = IllegalMove::NoPiece { from: french.from() };
    assert!(game.add_line(e4, [french, french]).is_err_and(|error| error == refusal.into()));
    assert_eq!(game.delete(game.root().id()), Err(EditError::Root));
    assert_eq!(game, unchanged);
}

#[test]
fn undo_goes_back_and_not_into_a_variation() {
    let mut game = Game::from_pgn("1. e4 (1. d4) e5 (1... c5) (1... e6)").unwrap();
    assert_eq!(game.undo().unwrap().san(), "e5");
    assert_eq!(movetext(&game), "1. e4 (1. d4) *");
}

#[test]
fn a_variation_has_its_own_history() {
    let game = Game::from_pgn("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 e5 (Ng8)").unwrap();
    let occurrences =
        nodes(&game).iter().map(|node| node.history().occurrences()).collect::<Vec<_>>();
    assert_eq!(occurrences, [1, 1, 1, 1, 2, 2, 2, 2, 1, 3]);
}

#[test]
fn a_bad_line_keeps_its_good_moves_and_the_other_lines() {
    let text = "1. e4 (1. d4 d5 2. Ke3 Nf6) e5 2. Ke3 Nc6";
    let entry = Reader::new(text.as_bytes()).unwrap().next().unwrap().unwrap();
    let Content::Game(game) = &entry.content else { panic!("{entry:?}") };
    assert_eq!((movetext(game).as_str(), entry.problems.len()), ("1. e4 (1. d4 d5) 1... e5 *", 2));
}

#[test]
fn commands_are_values_and_none_is_lost() {
    let comment =
        Comment::from("a [%eval 0.17,20] [%emt 1:05] [%clk soon] b [%mine x y] [%csl Ga1,Rb2]");
    assert_eq!((comment.eval, comment.depth), (Some(Evaluation::Centipawns(17)), Some(20)));
    assert_eq!((comment.elapsed, comment.clock), (Some(Duration::from_secs(65)), None));
    assert_eq!(
        comment.to_string(),
        "[%eval 0.17,20] [%emt 0:01:05] [%csl Ga1,Rb2] [%clk soon] [%mine x y] a b"
    );
    for odd in ["[%eval NaN]", "[%clk -1]", "[%cal Gé1e2]", "[%cal Xa1a2]", "[%open", "[%bare]"] {
        assert_eq!(Comment::from(odd).to_string(), odd);
    }
}

#[test]
fn no_depth_of_nesting_overflows_the_stack() {
    let work = || {
        let mut game = Game::new();
        let mut id = game.root().id();
        for _ in 0..20_000 {
            game.add_line(id, [None]).unwrap();
            id = game.add_line(id, [None]).unwrap()[0];
        }
        assert_eq!(game.node(id).unwrap().path().len(), 20_000);
        assert!(game.clone() == game && game.pgn().matches('(').count() == 20_000);
        game.make_main_line(id).unwrap();
        assert_eq!(game.plies().len(), 20_000);
        game.delete(game.after(1).unwrap().id()).unwrap();
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn real_games_are_written_and_read_back_equal() {
    let Some(folder) = public_data("pgn") else { return };
    let mut count = 0;
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        for entry in Reader::open(&path).unwrap().filter(|_| path.extension().unwrap() == "pgn") {
            if let Content::Game(game) = entry.unwrap().content {
                assert!(Game::from_pgn(&game.pgn()).unwrap() == game, "{}", game.pgn());
                count += 1;
            }
        }
    }
    assert!(count > 2000);
}

/// A random game after random edits of every kind.
fn random_tree(seed: u64) -> Game {
    const WORDS: [&str; 20] = [
        "so", "good", "%", "[Event", "\"a\"]", "[", "[%clk", "0:01:02]", "{", "}", "(", ")", ";",
        "1-0", "1.", "e4", ">", "é象", "\n", "\r\n\n",
    ];
    let (mut rng, mut game) = (fastrand::Rng::with_seed(seed), random_game(seed, 12));
    for _ in 0..rng.usize(..150) {
        let node = rng.choice(nodes(&game)).unwrap();
        let (id, mv) = (node.id(), rng.choice(node.position().legal_moves()));
        let words: Vec<&str> = (0..rng.usize(..40)).filter_map(|_| rng.choice(WORDS)).collect();
        // Some of these are refused at the root, or for a pass in check.
        let _ = match rng.u8(..24) {
            0 => game.delete(id).map(drop),
            1 => game.promote(id),
            2 => game.make_main_line(id),
            3 | 4 => game.set_comment(id, &words.join(" ")),
            5 | 6 => game.set_comment_before(id, &words.join(" ")),
            7 => game.set_nags(id, &[rng.u8(..), rng.u8(..3), rng.u8(..3)]),
            8 => game.add_move(id, None).map(drop),
            9 | 10 => game.add_line(id, [mv]).map(drop),
            _ => game.add_move(id, mv).map(drop),
        };
    }
    game
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_random_tree_is_written_and_read_back_equal(seed: u64) {
        let game = random_tree(seed);
        let (pgn, read) = (game.pgn(), Game::from_pgn(&game.pgn()).unwrap());
        prop_assert!(read == game && read.pgn() == pgn, "{}", pgn);
        prop_assert!(pgn.lines().all(|line| line.len() < 80 || line.starts_with("[FEN")), "{}", pgn);
    }

    #[test]
    fn edits_keep_a_tree_in_order(seed: u64) {
        let game = random_tree(seed);
        let main: Vec<Node> = std::iter::successors(Some(game.root()), |node| node.next()).collect();
        prop_assert!(main.iter().filter_map(|node| node.ply()).eq(game.plies()));
        prop_assert_eq!(main.last().unwrap().position(), *game.position());
        for node in nodes(&game) {
            prop_assert_eq!(node.parent().map(Node::position), node.ply().map(|ply| ply.before));
            prop_assert_eq!(game.root().descend(&node.path()).unwrap().id(), node.id());
            prop_assert_eq!(node.is_on_main_line(), node.path().iter().all(|&child| child == 0));
        }
    }
}
