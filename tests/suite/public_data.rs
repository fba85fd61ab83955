//! Checks against public perft, PGN, Syzygy and Polyglot files. Each skips if its file is absent;
//! `KOUPREY_DATA` names the folder.

use std::fs;

use kouprey::{
    Board, Book, Color, Engine, Event, Game, GameResult, Limits, Piece, Position, Request, Setup,
    Square, Tablebases,
};

use crate::support::{public_data, run};

#[test]
fn perft_counts_are_exact() {
    let Some(folder) = public_data("perft") else { return };
    let mut checked = 0;
    for entry in fs::read_dir(folder).unwrap() {
        for line in fs::read_to_string(entry.unwrap().path()).unwrap().lines() {
            let mut parts = line.split(";D");
            let position: Position = parts.next().unwrap().parse().unwrap();
            for (depth, count) in parts.filter_map(|part| part.trim().split_once(' ')) {
                if let count @ ..1_000_000 = count.parse().unwrap() {
                    assert_eq!(position.perft(depth.parse().unwrap()), count, "{line}");
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 1000);
}

#[test]
fn real_pgn_files_read_as_python_chess_reads_them() {
    let Some(table) = public_data("pgn/expected.tsv") else { return };
    for row in fs::read_to_string(&table).unwrap().lines().skip(1) {
        let file = row.split('\t').next().unwrap();
        let games =
            run(&["check", "--json", table.with_file_name(file).to_str().unwrap()], "").json();
        let bad = games.iter().filter(|game| game["ok"] == false).count();
        assert_eq!(
            format!(
                "{file}\t{}\t{bad}\t{}",
                games.len(),
                games.last().unwrap()["fen"].as_str().unwrap()
            ),
            row
        );
    }
}

#[test]
fn won_four_piece_endings_are_converted_with_hardly_any_search() {
    let Some(folder) = public_data("syzygy") else { return };
    let (tablebases, complaints) = Tablebases::open([folder]);
    assert!(complaints.is_empty());
    let (mut engine, mut rng, mut converted) =
        (Engine::new().unwrap(), fastrand::Rng::with_seed(4), 0);
    let mut think = |game: &Game| {
        engine
            .search(Request {
                tablebases: tablebases.clone(),
                ..Request::new(game.history(), Limits::depth(1))
            })
            .wait()
    };
    while converted < 20 {
        let mut board = Board::empty();
        for symbol in ["KkQr", "KkBN", "KkRn", "KkPp", "KkRp"][converted % 5].chars() {
            let _ = board.place(
                Square::new(rng.u8(..8), rng.u8(..8)).unwrap(),
                Piece::from_symbol(symbol).unwrap(),
            );
        }
        let Ok(mut game) = Position::new(Setup::new(board, Color::White)).map(Game::from) else {
            continue;
        };
        if think(&game).score().centipawns() > 10_000 {
            while game.outcome().is_none() {
                game.play_move(think(&game).best_move().unwrap()).unwrap();
            }
            assert_eq!(game.result(), GameResult::WhiteWins, "{}", game.pgn());
            converted += 1;
        }
    }
}

#[test]
fn a_damaged_table_is_reported_and_play_goes_on() {
    let Some(table) = public_data("syzygy/KRvK.rtbw") else { return };
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("KRvK.rtbw"), vec![7; fs::read(table).unwrap().len()]).unwrap();
    fs::write(folder.path().join("KQvK.rtbw"), "cut short").unwrap();
    let (tablebases, complaints) = Tablebases::open([folder.path()]);
    assert!(complaints.len() == 1 && complaints[0].contains("KQvK.rtbw"));

    let position: Position = "8/8/8/4k3/8/8/n7/KR6 w - -".parse().unwrap();
    let mut engine = Engine::new().unwrap();
    let events: Vec<Event> = engine
        .search(Request { tablebases, ..Request::new(position, Limits::depth(5)) })
        .events()
        .iter()
        .collect();
    assert_eq!(events.iter().filter(|event| matches!(event, Event::Warning(_))).count(), 1);
    assert!(
        matches!(events.last(), Some(Event::BestMove(verdict)) if verdict.best_move().unwrap().to_string() == "a1a2")
    );
}

#[test]
fn the_book_is_read_and_used_only_when_asked_for() {
    let Some(path) = public_data("polyglot/performance.bin") else { return };
    let mut moves: Vec<String> = Book::open(&path)
        .unwrap()
        .moves(&Position::standard())
        .iter()
        .map(|(mv, _)| mv.to_string())
        .collect();
    moves.sort();
    assert_eq!(moves, ["c2c4", "d2d4", "e2e4"]);
    let script = format!(
        "setoption name BookFile value {}\ngo depth 2\nsetoption name OwnBook value true\ngo depth 200\n",
        path.display()
    );
    assert_eq!(run(&[], script).out.matches("info string book move").count(), 1);
}
