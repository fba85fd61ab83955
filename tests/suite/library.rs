//! The board, the game, and the reasons that they give.

use kouprey::{
    Board, Color, Engine, Gait, Game, GameResult, IllegalMove, Level, Limits, MoveError, Outcome,
    Piece, Position, Request, Score, Square, SquareSet,
};

fn square(name: &str) -> Square {
    name.parse().unwrap()
}

fn after(fen: &str, moves: &str) -> Game {
    let mut game = if fen.is_empty() { Game::new() } else { Game::from_fen(fen).unwrap() };
    moves.split_whitespace().for_each(|text| _ = game.play(text).unwrap());
    game
}

#[test]
fn the_standard_board_prints_as_a_diagram() {
    let empty: String = (3..=6).rev().map(|rank| format!("{rank} . . . . . . . .\n")).collect();
    let expected = format!(
        "  a b c d e f g h\n8 r n b q k b n r\n7 p p p p p p p p\n{empty}2 P P P P P P P P\n1 R N B Q K B N R"
    );
    assert_eq!(Board::standard().to_string(), expected);
}

#[test]
fn a_set_up_board_has_no_turn_and_removes_a_captured_piece_once() {
    let mut board = Board::empty();
    for (name, piece) in
        [("a1", Piece::BlackRook), ("a5", Piece::WhitePawn), ("a7", Piece::WhitePawn)]
    {
        board.place(square(name), piece).unwrap();
    }
    assert_eq!(
        board.check_move(square("a1"), square("a7")),
        Err(IllegalMove::Blocked { at: square("a5") })
    );
    assert_eq!(
        board.make_move(square("a1"), square("a5")).unwrap().captured,
        Some((Piece::WhitePawn, square("a5")))
    );
    assert_eq!(board.make_move(square("a5"), square("b5")).unwrap().captured, None);
    assert_eq!(board.pieces(Color::White).collect::<Vec<_>>(), [(square("a7"), Piece::WhitePawn)]);
    assert_eq!(board.king(Color::White), None);
}

#[test]
fn an_amazon_is_one_more_row_of_steps() {
    const AMAZON: Gait = Gait {
        leaps: &[-33, -31, -18, -14, 14, 18, 31, 33],
        slides: &[-17, -16, -15, -1, 1, 15, 16, 17],
    };
    let board = *after("", "e4 d5 Nf3 Bg4").board();
    for from in SquareSet::ALL {
        let [queen, knight] =
            [Piece::WhiteQueen, Piece::WhiteKnight].map(|piece| board.reach(from, Gait::of(piece)));
        assert_eq!(board.reach(from, AMAZON), queen | knight);
    }
}

#[test]
fn an_illegal_move_says_why() {
    let castles = "4k3/8/8/8/8/5r2/8/RN2K2R w KQ -";
    for (fen, moves, text, why) in [
        ("", "", "e3e4", "there is no piece on e3"),
        ("", "", "e7e5", "the black pawn on e7 is not your piece"),
        ("", "", "g1g3", "a knight does not move from g1 to g3"),
        ("", "", "Bc4", "the way is blocked at e2"),
        ("", "e4 e5", "e5", "the way is blocked at e5"),
        ("", "", "Bg1-f3", "the piece on g1 is a knight, not a bishop"),
        (
            "",
            "e4 d5 e5 f5 a3 a6",
            "exf6",
            "a pawn moves diagonally only to capture, and there is nothing to take on f6",
        ),
        ("", "e4 d5", "d5", "White has no pawn that can go to d5"),
        ("", "d4 e6 Nc3 Bb4", "Ne4", "the king on e1 would be in check from the bishop on b4"),
        ("", "d4 e6 a4 Bb4+", "Nf3", "the king on e1 must escape check from the bishop on b4"),
        (
            "4k3/2p5/8/KP5r/8/8/8/8 b - -",
            "c5",
            "bxc6",
            "the king on a5 would be in check from the rook on h5",
        ),
        (castles, "", "O-O", "a king cannot castle through or into check, and f1 is attacked"),
        (castles, "", "e1c1", "the way is blocked at b1"),
        (castles, "Ra2 Re3+", "O-O", "a king cannot castle out of check"),
        (castles, "Rh2 Ra3 Rh1 Rb3", "e1g1", "White has no right to castle kingside"),
        ("", "Nf3 a6 d4 a5", "Nd2", "it could be Nbd2 or Nfd2"),
        (
            "4k3/P7/8/8/8/8/8/4K3 w - -",
            "",
            "a8",
            "a pawn on the last rank must become a queen, rook, bishop or knight",
        ),
        ("", "", "e4=Q", "only a pawn that reaches the last rank can promote"),
        ("", "f3 e5 g4 Qh4#", "a3", "the game is over"),
    ] {
        let mut game = after(fen, moves);
        assert_eq!(game.play(text).unwrap_err().to_string(), why, "{text}");
        assert_eq!(game, after(fen, moves));
    }
    assert!(matches!(Game::new().play("Sf3"), Err(MoveError::ForeignLetter { letter: 'S', .. })));
}

#[test]
fn every_outcome_comes_when_it_should() {
    let shuffle = |times| after("", &"Nf3 Nf6 Ng1 Ng8 ".repeat(times)).outcome();
    assert_eq!(
        [1, 2, 3, 4].map(shuffle),
        [None, Some(Outcome::Threefold), Some(Outcome::Threefold), Some(Outcome::Fivefold)]
    );
    let clock =
        |count, mv| after(&format!("6k1/5ppp/8/8/8/8/8/R3K3 w - - {count} 90"), mv).outcome();
    assert_eq!(
        [98, 99, 149].map(|count| clock(count, "Ra2")),
        [None, Some(Outcome::FiftyMoves), Some(Outcome::SeventyFiveMoves)]
    );
    assert_eq!(clock(149, "Ra8"), Some(Outcome::Checkmate { winner: Color::White }));
    assert_eq!(after("7k/8/6K1/8/8/8/8/5Q2 w - -", "Qf7").outcome(), Some(Outcome::Stalemate));
    assert_eq!(
        after("4k3/8/3b4/8/8/4n3/8/2B1K3 w - -", "Bxe3").outcome(),
        Some(Outcome::DeadMaterial)
    );
    assert_eq!(after("4k3/8/2b5/8/8/4n3/8/2B1K3 w - -", "Bxe3").outcome(), None);
    assert_eq!(after("", &"Nf3 Nf6 Ng1 Ng8 ".repeat(2)).result(), GameResult::Unfinished);
}

#[test]
fn captures_follow_play_and_undo() {
    let mut game = after("", "e2e4 a6 e4-e5 d5 e5xd6 Qd8xd6");
    assert_eq!(
        Color::ALL.map(|color| game.captured_by(color)),
        [[Piece::BlackPawn], [Piece::WhitePawn]]
    );
    game.undo();
    assert!(game.captured_by(Color::Black).is_empty());
    assert_eq!(game.plies()[4].played().unwrap().captured, Some((Piece::BlackPawn, square("d5"))));
}

#[test]
fn pgn_is_written_back_in_its_standard_form() {
    assert!(
        Game::from_pgn("1. d4 e6 2. c4 Bb4+ 3. Nc3 Nf6 4. e3 O-O 5. Nge2 *")
            .unwrap()
            .pgn()
            .contains("5. Ne2 *")
    );
    let game =
        Game::from_pgn("[FEN \"3k4/8/8/8/8/8/8/R3K3 w Q - 0 1\"]\n1. 0-0-0+ ; a } brace\nKe7 *")
            .unwrap();
    assert_eq!(game.fen(), "8/4k3/8/8/8/8/8/2KR4 w - - 2 2");
    assert!(game.pgn().ends_with("1. O-O-O+ { a ) brace } 1... Ke7 *\n\n"));
}

#[test]
fn the_chess960_starts_are_all_different_and_numbered_as_usual() {
    let keys: std::collections::HashSet<u64> =
        (0..960).map(|number| Position::chess960(number).key()).collect();
    assert_eq!((keys.len(), Position::chess960(518)), (960, Position::standard()));
    assert!(Position::chess960(0).fen().starts_with("bbqnnrkr/"));
}

#[test]
fn a_position_may_have_more_than_256_moves() {
    let position: Position = "QQQQQQBk/Q6B/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - -".parse().unwrap();
    assert!(position.count_moves() > 256);
    let verdict = Engine::new().unwrap().search(Request::new(position, Limits::depth(4))).wait();
    assert_eq!(verdict.score().mate_in(), Some(1));
}

#[test]
fn a_tag_value_that_looks_like_tags_stays_text() {
    for name in ["[Event \"a\"][Event \"a\"]", "x”] [Black “y", "C:\\", "\\\"]"] {
        let mut game = Game::new();
        game.set_tag("White", name);
        assert_eq!(Game::from_pgn(&game.pgn()).unwrap().tag("White"), Some(name));
    }
}

#[test]
fn a_bare_king_is_mated_with_queen_rook_or_bishop_and_knight() {
    let mut engine = Engine::new().unwrap();
    for fen in
        ["8/8/8/4k3/8/8/8/KQ6 w - -", "8/8/8/4k3/8/8/8/KR6 w - -", "8/8/8/4k3/8/8/8/KBN5 w - -"]
    {
        let mut game = Game::from_fen(fen).unwrap();
        while game.outcome().is_none() {
            let nodes = if game.turn() == Color::White { 100_000 } else { 10_000 };
            game.play_move(
                engine
                    .search(Request::new(game.history(), Limits::nodes(nodes)))
                    .wait()
                    .best_move()
                    .unwrap(),
            )
            .unwrap();
        }
        assert_eq!(game.result(), GameResult::WhiteWins, "{}", game.pgn());
    }
}

#[test]
fn a_larger_lead_scores_higher_even_when_both_are_won() {
    let scores = ["R7", "Q7", "QR6", "QQR5"].map(|pieces| {
        let position: Position = format!("8/7p/7k/8/8/8/{pieces}/4K3 w - -").parse().unwrap();
        Engine::new().unwrap().search(Request::new(position, Limits::depth(1))).wait().score()
    });
    let rises = |pair: &[Score]| pair[1].centipawns() > pair[0].centipawns() + 150;
    assert!(scores.windows(2).all(rises), "{scores:?}");
}

#[test]
fn a_level_repeats_itself_by_seed_and_loses_to_a_higher_one() {
    let play = |seed| {
        let (mut game, mut engines) =
            (Game::new(), [Engine::new().unwrap(), Engine::new().unwrap()]);
        while game.outcome().is_none() {
            let side = game.turn().index();
            let request = Request {
                level: Some(Level::new([600, 2200][side], seed)),
                ..Request::new(game.history(), Limits::depth(30))
            };
            game.play_move(engines[side].search(request).wait().best_move().unwrap()).unwrap();
        }
        game
    };
    let (first, other) = (play(1), play(2));
    assert_eq!((first.result(), other.result()), (GameResult::BlackWins, GameResult::BlackWins));
    assert!(first == play(1) && first != other);
}

#[test]
fn an_illegal_move_is_not_described_or_valued() {
    let (start, later) = (Position::standard(), *after("", "e4 d5").position());
    let capture = later.parse_move("exd5").unwrap();
    let refusal = IllegalMove::NoPiece { from: Square::E4 };
    assert_eq!((start.describe(capture), start.exchange(capture)), (Err(refusal), Err(refusal)));
    assert_eq!(later.describe(capture).unwrap().captured, Some((Piece::BlackPawn, Square::D5)));
    assert_eq!((start.victim(capture), later.victim(capture)), (None, Some(kouprey::Role::Pawn)));
}

#[test]
fn an_exchange_counts_only_legal_captures_that_pay() {
    for (fen, text, pawns) in [
        ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "Rxd5", 1),
        ("3rk3/3r4/8/3p4/8/8/3R4/3QK3 w - -", "Rxd5", 1 - 5),
        ("4k3/8/2p5/1B1p4/8/4N3/8/4K3 w - -", "Nxd5", 1),
        ("4k3/8/8/8/3p4/8/4P3/4K3 w - -", "e4", -1),
        ("r3k3/1P6/8/8/8/8/8/4K3 w - -", "b8=Q+", -1),
        ("4k3/8/8/8/8/8/8/4K2R w K -", "O-O", 0),
    ] {
        let position: Position = fen.parse().unwrap();
        assert_eq!(position.exchange(position.parse_move(text).unwrap()), Ok(pawns), "{fen}");
    }
}

#[test]
fn a_bad_board_names_its_rank() {
    for (board, why) in [
        ("k7/8/8/8/8/8/K7", "the board has 7 ranks, not 8"),
        ("k7/8/8/8/8/8/8/K7/", "the board has 9 ranks, not 8"),
        ("k7/8/45/7/8/8/8/K7", "rank 6 does not have 8 squares"),
        ("k7/88/8/8/8/8/8/K7", "rank 7 does not have 8 squares"),
        ("k7/8/8//8/8/8/K7", "rank 5 does not have 8 squares"),
        ("k7/8/8/8/8/8/8/K6", "rank 1 does not have 8 squares"),
        ("k7/8/8/8/8/8/8/K7R", "rank 1 does not have 8 squares"),
        ("k7/8/8/8/8/3é4/8/K7", "'é' on rank 3 is not a piece letter or a digit from 1 to 8"),
    ] {
        assert_eq!(format!("{board} w - -").parse::<Position>().unwrap_err().to_string(), why);
    }
}
