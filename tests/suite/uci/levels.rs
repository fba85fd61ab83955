//! Levels open as people do, and finish the endings of their rating.

use std::collections::BTreeMap;

use kouprey::{Engine, Game, GameResult, Level, Limits, Move, MoveKind, Position, Request};

use super::endings::search;
use super::{best_moves, last_info};

fn choose(engine: &mut Engine, game: &Game, level: Option<Level>) -> Move {
    let limits = if level.is_some() { Limits::depth(99) } else { Limits::nodes(3000) };
    let request = Request { level, ..Request::new(game.history(), limits) };
    engine.search(request).wait().best_move().unwrap()
}

#[test]
fn a_beginner_opens_with_usual_moves_and_castles() {
    const GAMES: usize = 60;
    let (mut engine, mut first, mut castled) = (Engine::new().unwrap(), BTreeMap::new(), 0);
    engine.set_hash(1).unwrap();
    for seed in 0..GAMES {
        let mut game = Game::new();
        while game.plies().len() < 30 && game.outcome().is_none() {
            let mv = choose(&mut engine, &game, Some(Level::new(1000, seed as u64)));
            castled += usize::from(mv.kind() == MoveKind::Castle);
            game.play_move(mv).unwrap();
        }
        *first.entry(game.plies()[0].san()).or_insert(0) += 1;
    }
    let usual: usize = ["e4", "d4", "Nf3", "c4"].iter().filter_map(|&san| first.get(san)).sum();
    assert!(usual >= GAMES * 8 / 10 && first.len() >= 3, "{first:?}");
    assert!(castled >= GAMES, "{castled} of {} sides castled", 2 * GAMES);
}

#[test]
fn a_level_mates_with_what_its_rating_can() {
    for (elo, fen) in [
        (1000, "8/8/8/4k3/8/8/8/1Q2K3 w - -"),
        (1400, "8/8/8/4k3/8/8/8/R3K3 w - -"),
        (1800, "8/8/8/4k3/8/8/8/R3K3 w - -"),
    ] {
        let mut game = Game::from(fen.parse::<Position>().unwrap());
        let mut engines = [Engine::new().unwrap(), Engine::new().unwrap()];
        while game.outcome().is_none() && game.position().halfmove_clock() < 100 {
            let side = game.turn().index();
            let level = (side == 0).then(|| Level::new(elo, 1));
            game.play_move(choose(&mut engines[side], &game, level)).unwrap();
        }
        assert_eq!(game.result(), GameResult::WhiteWins, "{elo}: {}", game.pgn());
    }
}

#[test]
fn a_search_for_a_mate_ignores_the_level() {
    let output =
        search("setoption name Skill Level value 0", "7k/8/5K2/8/8/8/8/6R1 w - -", "mate 2");
    assert!(last_info(&output).contains(" mate 2 ") && best_moves(&output) == ["f6f7"], "{output}");
}
