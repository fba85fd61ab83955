//! Seeded properties of random games and placements, with shakmaty as the oracle.

use std::collections::HashSet;

use kouprey::{
    Board, Color, Game, Move, Network, Piece, Position, Setup, Square, SquareSet, Transcript,
    Variant,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::{CastlingMode, Chess, Position as _, PositionError};

use crate::support::{random_game, run};

/// Every legal move in coordinates and SAN, by shakmaty.
fn oracle_moves(position: &Position) -> Vec<(String, String)> {
    let read = position
        .shredder_fen()
        .parse::<Fen>()
        .unwrap()
        .into_position::<Chess>(CastlingMode::Chess960);
    let oracle = read
        .or_else(PositionError::ignore_too_much_material)
        .or_else(PositionError::ignore_impossible_check)
        .unwrap();
    assert_eq!(position.is_dead(), oracle.is_insufficient_material(), "{}", position.fen());
    let spell = |mv: shakmaty::Move| {
        (
            mv.to_uci(CastlingMode::Chess960).to_string(),
            SanPlus::from_move(oracle.clone(), mv).to_string(),
        )
    };
    let mut moves: Vec<_> = oracle.legal_moves().into_iter().map(spell).collect();
    moves.sort();
    moves
}

fn our_moves(position: &Position) -> Vec<(String, String)> {
    let mut moves: Vec<_> = position
        .legal_moves()
        .into_iter()
        .map(|mv| (mv.coordinates(Variant::Chess960), position.san(mv)))
        .collect();
    moves.sort();
    moves
}

/// Two kings and any other material.
fn random_placement(seed: u64) -> Option<Position> {
    let (mut rng, mut board) = (fastrand::Rng::with_seed(seed), Board::empty());
    for symbol in "Kk".chars().chain(
        (0..rng.usize(..30))
            .map(|_| rng.choice("PNBRQpnbrq".as_bytes()).map(|&c| c as char).unwrap())
            .collect::<Vec<_>>(),
    ) {
        let _ = board.place(
            Square::new(rng.u8(..8), rng.u8(1..7)).unwrap(),
            Piece::from_symbol(symbol).unwrap(),
        );
    }
    Position::new(Setup::new(board, Color::ALL[rng.usize(..2)])).ok()
}

/// Text made of a format's own pieces, which gets further into a reader than noise does.
fn jumble(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    let piece = prop_oneof![9 => prop::sample::select(pieces).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..most).prop_map(|pieces| pieces.concat())
}

const PGN_PIECES: &[&str] = &[
    "1.",
    "e4",
    "e5",
    "Nf3",
    "O-O",
    "x",
    "=Q",
    "+",
    "#",
    "!?",
    "$1",
    "$",
    "(",
    ")",
    "{",
    "}",
    ";",
    "%",
    "[",
    "]",
    "\"",
    "\\",
    "[Event \"a\"]",
    "[FEN \"",
    "1-0",
    "*",
    "--",
    "…",
    "♘",
    "½",
    "e.p.",
    " ",
    " ",
    " ",
    "\n",
    "\n",
];
const FEN_PIECES: &[&str] = &[
    "4k3/8/8/8/8/8/8/R3K2R",
    "8/",
    "k",
    "K",
    "7",
    "P",
    "/",
    " w",
    " b",
    " KQ",
    " Ha",
    " -",
    " e6",
    " 0",
    " 99999999999",
    " ",
];
const UCI_PIECES: &[&str] = &[
    "go nodes 9 ",
    "depth ",
    "mate ",
    "wtime ",
    "searchmoves ",
    "ponder ",
    "position ",
    "startpos ",
    "fen ",
    "moves ",
    "e2e4 ",
    "E7E5 ",
    "a7a8k ",
    "0000 ",
    "setoption ",
    "name ",
    "MultiPV ",
    "value ",
    "stop ",
    "-1 ",
    "300 ",
    "1e99 ",
    "\t",
    "\r",
    "\n",
    "\n",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn moves_and_san_agree_with_shakmaty_along_games(seed: u64) {
        for ply in random_game(seed, 150).plies() {
            prop_assert_eq!(our_moves(&ply.before), oracle_moves(&ply.before), "{}", ply.before.fen());
        }
    }

    #[test]
    fn moves_agree_with_shakmaty_with_any_material(seed: u32) {
        for position in (0..60).filter_map(|nth| random_placement(u64::from(seed) * 60 + nth)) {
            prop_assert_eq!(our_moves(&position), oracle_moves(&position), "{}", position.fen());
        }
    }

    /// `find_move` knows only the walk on the mailbox; the generator uses only bitboards.
    #[test]
    fn the_generator_and_the_walk_agree_with_any_material(seed: u32) {
        for position in (0..20).filter_map(|nth| random_placement(u64::from(seed) * 20 + nth)) {
            let pairs = SquareSet::ALL.flat_map(|from| SquareSet::ALL.map(move |to| (from, to)));
            let judged: HashSet<Move> = pairs.flat_map(|(from, to)| position.find_move(from, to, None)).collect();
            let generated = position.legal_moves().into_iter().filter(|mv| mv.promotion().is_none());
            prop_assert_eq!(judged, generated.collect(), "{}", position.fen());
        }
    }

    /// Equality takes in the keys, pins and sets, which reading a FEN works out afresh.
    #[test]
    fn fen_gives_back_the_position_that_moves_built_up(seed: u64) {
        for ply in random_game(seed, 150).plies() {
            prop_assert_eq!(ply.before.fen().parse(), Ok(ply.before));
            prop_assert_eq!(ply.before.shredder_fen().parse(), Ok(ply.before));
        }
    }

    #[test]
    fn every_spelling_of_a_move_reads_back(seed: u64) {
        for position in random_game(seed, 100).plies().iter().step_by(5).map(|ply| ply.before) {
            for mv in position.legal_moves() {
                for text in [position.san(mv), mv.to_string(), mv.coordinates(Variant::Chess960), mv.to_string().to_uppercase()] {
                    prop_assert_eq!(position.parse_move(&text), Ok(mv), "{} in {}", text, position.fen());
                }
            }
        }
    }

    #[test]
    fn pgn_gives_back_the_game_whatever_its_tags_say(seed: u64, name in jumble(PGN_PIECES, 12)) {
        let mut game = random_game(seed, 200);
        game.set_tag("White", &name);
        let read = Game::from_pgn(&game.pgn()).unwrap();
        prop_assert_eq!(read.plies(), game.plies());
        prop_assert_eq!(read.tag("White").unwrap(), name.replace(char::is_control, " "));
        prop_assert_eq!(read.pgn(), game.pgn());
    }

    #[test]
    fn undoing_everything_gives_back_the_start(seed: u64) {
        let mut game = random_game(seed, 200);
        let start = Game::from(*game.start());
        while game.undo().is_some() {}
        prop_assert_eq!(game, start);
    }

    #[test]
    fn problems_in_any_text_point_at_the_move_that_they_name(texts in prop::collection::vec(jumble(PGN_PIECES, 40), 40)) {
        // A zero byte has the whole text refused as binary.
        for text in texts.iter().filter(|text| !text.contains('\0')) {
            for problem in Transcript::check_all(text, &Default::default()).into_iter().flat_map(|game| game.problems) {
                let lines = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
                let found = lines.split(['\n', '\r']).nth(problem.place.line - 1).and_then(|line| line.chars().nth(problem.place.column - 1));
                let named = problem.written.and_then(|written| written.chars().next()).filter(|&c| c != '\u{fffd}');
                prop_assert!(found.is_some() && (named.is_none() || named == found), "{:?}", text);
            }
        }
    }

    #[test]
    fn any_fen_is_refused_or_can_be_written_back(texts in prop::collection::vec(jumble(FEN_PIECES, 8), 100)) {
        for position in texts.iter().filter_map(|text| text.parse::<Position>().ok()) {
            prop_assert_eq!(position.fen().parse(), Ok(position));
        }
    }

    #[test]
    fn noise_is_no_network(bytes: Vec<u8>) {
        prop_assert!(Network::from_bytes(&[b"KOUPNNUE".as_slice(), &bytes].concat()).is_err());
    }

    #[test]
    fn the_engine_outlives_any_lines(lines in jumble(UCI_PIECES, 300)) {
        let finished = run(&[], format!("{lines}\nstop\nposition fen 6k1/5ppp/8/8/8/8/8/R3K3 w - -\ngo depth 3\n"));
        prop_assert_eq!((finished.status, finished.out.lines().last()), (0, Some("bestmove a1a8")));
    }
}
