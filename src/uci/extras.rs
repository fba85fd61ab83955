//! The commands for people that the protocol does not have.

use std::fmt::Write;
use std::io;
use std::time::Instant;

use super::output::Output;
use crate::search::{BENCH_DEPTH, bench_positions, static_score};
use crate::{Engine, Limits, Network, Position, Request, Score, eval};

pub const HELP: &str = "\
Kouprey is a chess engine that speaks UCI, usually to a chess GUI. By hand:
  position startpos moves e2e4 e7e5    set the position (or: position fen FEN moves ...)
  go depth 20                          search (also: movetime MS, nodes N, mate N, infinite)
  stop                                 end the search
  uci                                  list the options
  setoption name Threads value 2       set one
  d                                    show the board
  eval                                 explain the position term by term
  go perft 5                           count the move tree
  bench                                search fixed positions and give the speed
  quit                                 leave
For the subcommands, run kouprey --help in a shell.";

pub fn display(position: &Position) -> String {
    format!("{}\nFen: {}\nKey: {:016X}", position.board(), position.fen(), position.key())
}

pub fn evaluation(position: &Position, network: &Network) -> String {
    let mut text = String::from("In pawns, from White's side:\n");
    let terms = eval::explain(position);
    for (name, centipawns) in
        eval::TERMS.into_iter().zip(terms).chain([("classical total", terms.iter().sum())])
    {
        let _ = writeln!(text, "  {name:<16}{:+7.2}", f64::from(centipawns) / 100.0);
    }
    let score = Score(static_score(position, network).0 * position.turn().sign());
    let _ = write!(
        text,
        "  {:<16}{:+7.2}  (what the search starts from)",
        "static score",
        f64::from(score.centipawns()) / 100.0
    );
    text
}

pub fn perft(position: &Position, depth: u8, output: &mut Output) -> io::Result<()> {
    let mut total = 0;
    for mv in position.legal_moves() {
        let count = position.after(mv).perft(depth - 1);
        total += count;
        output.text(&format!("{}: {count}", mv.coordinates(output.variant)));
        if count > 1_000_000 {
            output.flush()?;
        }
    }
    output.text(&format!("\nNodes searched: {total}"));
    Ok(())
}

/// Searches the bench positions, and returns the line that testing frameworks read.
pub fn bench(engine: &mut Engine, depth: Option<u32>) -> String {
    engine.new_game();
    let (limits, started) = (Limits::depth(depth.unwrap_or(BENCH_DEPTH)), Instant::now());
    let nodes: u64 = bench_positions()
        .map(|position| engine.search(Request::new(position, limits)).wait().nodes)
        .sum();
    format!("{nodes} nodes {} nps", (nodes as f64 / started.elapsed().as_secs_f64()) as u64)
}
