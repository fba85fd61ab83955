//! Makes `habits.txt` and `repertoire.txt` from public games:
//! `cargo test --lib refit -- --ignored`.
//!
//! The Lichess games of `large.pgn` are left out, for `scripts/levels.py` to measure on.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use super::habits::{ROW, WEIGHTS, traits};
use crate::chess::{Move, Position};
use crate::eval::data::public_data;
use crate::game::Game;
use crate::reader::Reader;

const CREDIT: &str = "\
# Made by fit.rs from public games: masters' from The Week in Chess and other tournament files,
# amateurs' from the Lichess database and a Chess.com export. docs/uci.md has the sources.";

/// How often each amateur's game is learned from, since there are few of them.
const AMATEUR_REPEATS: usize = 4;
const EPOCHS: usize = 3;
const LEARNING_RATE: f64 = 0.1;
const REPERTOIRE_PLIES: usize = 10;

#[test]
#[ignore = "it rewrites source files"]
fn refit() {
    let is_online = |game: &Game| game.tag("Site").is_some_and(|site| site.contains("lichess"));
    let masters: Vec<Game> =
        games("large.pgn").into_iter().filter(|game| !is_online(game)).collect();
    let lichess = games("lichess-clocks.pgn");
    // These are all one player's games, so they say little about which openings are popular.
    let amateurs = [games("chesscom-clocks.pgn"), lichess.clone()].concat();
    let repeated = (0..AMATEUR_REPEATS).flat_map(|_| &amateurs);
    println!("{} masters' games and {} amateurs'", masters.len(), amateurs.len());

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/search/levels");
    fs::write(folder.join("habits.txt"), habits(masters.iter().chain(repeated))).unwrap();
    fs::write(folder.join("repertoire.txt"), repertoire([&masters, &lichess])).unwrap();
}

/// The games of a file that start from the usual position.
fn games(name: &str) -> Vec<Game> {
    let reader = Reader::open(public_data(&format!("pgn/{name}")).unwrap()).unwrap();
    let games = reader.games().flatten();
    games.filter(|game| *game.start() == Position::standard()).collect()
}

/// Multinomial logistic regression over each position's legal moves, by AdaGrad.
fn habits<'a>(games: impl Iterator<Item = &'a Game>) -> String {
    let plies = games.flat_map(Game::plies);
    let mut choices: Vec<(&Position, Move)> =
        plies.filter_map(|ply| Some((&ply.before, ply.mv?))).collect();
    let (mut weights, mut squares) = (vec![0.0; WEIGHTS], vec![1.0; WEIGHTS]);
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..EPOCHS {
        rng.shuffle(&mut choices);
        for &(position, played) in &choices {
            let moves = position.legal_moves();
            let traits: Vec<_> = moves.iter().map(|&mv| traits(position, mv)).collect();
            let odds_of = |traits: &[usize]| traits.iter().map(|&i| weights[i]).sum::<f64>().exp();
            let odds: Vec<f64> = traits.iter().map(|traits| odds_of(traits)).collect();
            let total: f64 = odds.iter().sum();
            for ((&mv, traits), odds) in moves.iter().zip(&traits).zip(odds) {
                let slope = f64::from(mv == played) - odds / total;
                for &index in traits {
                    squares[index] += slope * slope;
                    weights[index] += LEARNING_RATE * slope / f64::sqrt(squares[index]);
                }
            }
        }
    }
    let mut text = format!("{CREDIT}\n# The weights of habits.rs, in tenths.\n");
    for row in weights.chunks(ROW) {
        let tenths: Vec<_> = row.iter().map(|w| ((10.0 * w).round() as i8).to_string()).collect();
        writeln!(text, "{}", tenths.join(" ")).unwrap();
    }
    text
}

/// Counts the lines that masters and amateurs opened with, and keeps those seen several times.
fn repertoire(groups: [&[Game]; 2]) -> String {
    let mut counts: BTreeMap<String, [u32; 2]> = BTreeMap::new();
    for (group, games) in groups.into_iter().enumerate() {
        for game in games {
            let mut line = String::new();
            for ply in game.plies().iter().take(REPERTOIRE_PLIES) {
                write!(line, " {}", ply.san()).unwrap();
                counts.entry(line.clone()).or_default()[group] += 1;
            }
        }
    }
    let mut text = format!("{CREDIT}\n# Masters' games, amateurs' games, and the line.\n");
    for (line, [masters, amateurs]) in counts {
        if masters + 2 * amateurs >= 4 {
            writeln!(text, "{masters} {amateurs}{line}").unwrap();
        }
    }
    text
}
