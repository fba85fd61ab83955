//! Times the library beside shakmaty, on seeded random games. Run it with `cargo bench`, or
//! with `cargo bench --bench library -- FILE...` to time the reading of those PGN files too.

mod reading;

use std::hint::black_box;

use cpu_time::ProcessTime;
use kouprey::{Game, Position, Transcript};
use shakmaty::{CastlingMode, Chess, Position as _, fen::Fen, san::SanPlus};

const ROUNDS: usize = 5;

/// The best of a few runs, in microseconds of processor time for each of `count` items.
fn time<T>(count: usize, mut work: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let started = ProcessTime::now();
        black_box(work());
        started.elapsed()
    };
    (0..ROUNDS).map(once).min().unwrap_or_default().as_secs_f64() * 1e6 / count as f64
}

fn row(name: &str, ours: f64, theirs: Option<f64>) {
    let peer = theirs.map(|theirs| format!("; peer {theirs:.3} µs, {:.2}x", theirs / ours));
    println!("{name}: {ours:.3} µs{}", peer.unwrap_or_default());
}

fn random_game(rng: &mut fastrand::Rng, plies: usize) -> Game {
    let mut game = Game::new();
    while let Some(mv) = rng.choice(game.position().legal_moves())
        && game.plies().len() < plies
        && game.play_move(mv).is_ok()
    {}
    game
}

fn positions(games: &[Game]) {
    let plies: Vec<_> = games.iter().flat_map(Game::plies).take(5000).collect();
    let fens: Vec<String> = plies.iter().map(|ply| ply.before.fen()).collect();
    let sans: Vec<String> = plies.iter().map(|ply| ply.san()).collect();
    let read = |fen: &String| -> Chess {
        fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap()
    };
    let theirs: Vec<Chess> = fens.iter().map(read).collect();
    let their_move = |at: usize| sans[at].parse::<SanPlus>().unwrap().san.to_move(&theirs[at]);
    let their_moves: Vec<_> = (0..plies.len()).map(|at| their_move(at).unwrap()).collect();

    macro_rules! compare {
        ($name:literal, |$at:ident| $ours:expr, $theirs:expr) => {
            let count = plies.len();
            let ours = time(count, || (0..count).for_each(|$at| _ = black_box(&$ours)));
            let theirs = time(count, || (0..count).for_each(|$at| _ = black_box(&$theirs)));
            row($name, ours, Some(theirs));
        };
    }
    compare!("legal moves", |at| plies[at].before.legal_moves(), theirs[at].legal_moves());
    compare!("read FEN", |at| fens[at].parse::<Position>(), read(&fens[at]));
    compare!(
        "write FEN",
        |at| plies[at].before.fen(),
        Fen::from_position(&theirs[at], shakmaty::EnPassantMode::Legal).to_string()
    );
    compare!("read SAN", |at| plies[at].before.parse_move(&sans[at]), their_move(at));
    compare!(
        "write SAN",
        |at| plies[at].san(),
        SanPlus::from_move(theirs[at].clone(), their_moves[at]).to_string()
    );
}

fn whole_game(game: &Game) {
    let (count, pgn) = (game.plies().len(), game.pgn());
    let sans: Vec<String> = game.plies().iter().map(|ply| ply.san()).collect();
    let each = |name: &str, micros| row(&format!("{name}, a move of {count}"), micros, None);
    let play = || {
        let mut game = Game::new();
        sans.iter().try_for_each(|san| game.play(san).map(drop)).unwrap();
    };
    each("Game::play", time(count, play));
    each("Game::pgn", time(count, || game.pgn()));
    each("Game::from_pgn", time(count, || Game::from_pgn(&pgn).unwrap()));
    each("Transcript", time(count, || Transcript::check_all(&pgn, &Default::default())));
}

fn main() {
    let mut rng = fastrand::Rng::with_seed(1);
    let games: Vec<Game> = (0..100).map(|_| random_game(&mut rng, 120)).collect();
    positions(&games);
    whole_game(&random_game(&mut rng, 20));
    let long = (0..200).map(|_| random_game(&mut rng, usize::MAX));
    whole_game(&long.max_by_key(|game| game.plies().len()).unwrap());
    std::env::args()
        .skip(1)
        .filter(|it| !it.starts_with('-'))
        .for_each(|path| reading::compare(&path));
    #[cfg(feature = "engine")]
    engine();
}

#[cfg(feature = "engine")]
fn engine() {
    use kouprey::{Engine, Limits, Request};

    row("Engine::new", time(1, || Engine::new().unwrap()), None);
    let mut engine = Engine::new().unwrap();
    let search = || engine.search(Request::new(Position::standard(), Limits::depth(1))).wait();
    row("a search to depth 1", time(1, search), None);
}
