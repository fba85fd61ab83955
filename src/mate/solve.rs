//! Solving a problem: the shortest mate and all its keys.

use std::io;
use std::time::{Duration, Instant};

use super::prover::{GoOn, Interrupted, MOST_MOVES, Prover};
use crate::chess::{Move, Position};

/// Positions that are quickly searched. Most problems take fewer, and clearing a large proof table
/// for them would take far longer than solving them.
const QUICK: u64 = 200_000;

/// What [`solve`] found out.
///
/// ```
/// let solution = kouprey::solve(&kouprey::Position::standard(), 2, None, 1)?;
/// assert!(solution.complete && solution.keys.is_empty());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Solution {
    /// For each first move that mates in the fewest moves found, a line to the mate.
    pub keys: Vec<Vec<Move>>,
    /// It is proved that there is no mate in this many moves.
    pub none_within: u32,
    /// Whether the search was exhaustive: then `keys` has every key of the shortest mate, or is
    /// empty because there is no mate.
    pub complete: bool,
}

impl Solution {
    /// The moves that the shortest mate found takes.
    pub fn moves(&self) -> Option<u32> {
        self.keys.iter().map(|line| line.len().div_ceil(2) as u32).max()
    }
}

/// Looks for a forced mate in at most `moves` (up to 250) for the side to move. As in composed
/// problems, the fifty-move rule does not apply. It fails only if the memory cannot be had.
///
/// ```
/// let position = "7k/8/5K2/8/8/8/8/6R1 w - -".parse()?;
/// let solution = kouprey::solve(&position, 5, None, 16)?;
/// assert_eq!((solution.moves(), solution.keys.len()), (Some(2), 1));
/// assert_eq!(position.san(solution.keys[0][0]), "Kf7");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve(
    position: &Position,
    moves: u32,
    time: Option<Duration>,
    megabytes: usize,
) -> io::Result<Solution> {
    let (started, mut solution) = (Instant::now(), Solution::default());
    let in_time = || time.is_none_or(|time| started.elapsed() < time);
    for (megabytes, most_nodes) in [(1, QUICK), (megabytes, u64::MAX)] {
        let mut prover = Prover::for_problem(position.turn(), megabytes)?;
        let go_on = &mut |nodes| nodes < most_nodes && in_time();
        solution.complete =
            narrow(&mut prover, position, moves.min(MOST_MOVES), &mut solution, go_on).is_ok();
        if solution.complete || !in_time() {
            break;
        }
    }
    Ok(solution)
}

/// Closes in on the shortest mate from both sides, then tries every other first move.
///
/// The sides take turns of growing length. A long forcing mate is found at once from above, but
/// with few pieces a far limit lets the search wander, and counting up from below is quicker.
fn narrow(
    prover: &mut Prover,
    position: &Position,
    most: u32,
    solution: &mut Solution,
    go_on: GoOn,
) -> Result<(), Interrupted> {
    let (legal, mut from_below, mut turn_ends) = (position.legal_moves(), true, QUICK / 2);
    loop {
        let ceiling = solution.moves().map_or(most, |moves| moves - 1);
        if solution.none_within >= ceiling {
            break;
        }
        let moves = if from_below { solution.none_within + 1 } else { ceiling };
        match prover.find(position, &legal, moves, &mut |nodes| nodes < turn_ends && go_on(nodes)) {
            Ok(Some(line)) => solution.keys = vec![line],
            Ok(None) => solution.none_within = moves,
            Err(Interrupted) if prover.nodes() < turn_ends => return Err(Interrupted),
            Err(Interrupted) => (from_below, turn_ends) = (!from_below, prover.nodes() * 3 / 2),
        }
    }
    solution.keys.truncate(1);
    let Some((moves, known)) = solution.moves().zip(solution.keys.first().map(|line| line[0]))
    else {
        return Ok(());
    };
    for &key in legal.iter().filter(|&&key| key != known) {
        solution.keys.extend(prover.find(position, &[key], moves, go_on)?);
    }
    Ok(())
}
